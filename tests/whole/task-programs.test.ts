import { eventually, matching } from "@cellwright/host/fixtures/waits";
import { afterAll, expect, test } from "vitest";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
afterAll(() => lab.close());

const task = `
version: 1
name: tidy
goal: Leave the table as it is.
reset: Clear the table.
photos: [set.png]
resetProgram: ./reset
judge: program
judgeProgram: ./judge
timeLimit: 10
`;
const pixel =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const prompted = async (shape) =>
  (await matching(() => lab.cellwright("prompts"), { items: [shape] }, eventually)).items[0];

test("a task's own programs reset and judge an attended cell, and an operator confirms both", async () => {
  lab.write({
    "task/tidy.yaml": task,
    "task/set.png": Buffer.from(pixel, "base64"),
    "task/reset/main.ts": "export function main(ctx) { ctx.log('swept'); }",
    "task/judge/main.ts": "export function main() { return { success: true, why: 'nothing moved' }; }",
    "idle/main.ts": "export function main() {}",
  });
  await lab.up("--sim", 1, "--sim-operator", 1);
  const job = await lab.cellwright("deploy", "./idle", "--task", "task/tidy.yaml", "--episodes", 1);
  expect(job).toMatchObject({ photos: [expect.any(String)] });

  const reset = await prompted({ request: { kind: "reset", handsOn: false, photos: job.photos } });
  await lab.cellwright("prompts", "answer", reset.id, "--done");
  const proposal = { success: true, conditions: [{ description: "nothing moved" }] };
  const verdict = await prompted({ verdict: { proposal } });
  await lab.cellwright("prompts", "answer", verdict.id, "--verdict", "success");

  expect(await lab.cellwright("deployments", "show", job.id)).toMatchObject({ succeeded: 1, attempts: 1 });
  const { items } = await lab.cellwright("audit", "search", "swept");
  expect(items).toMatchObject([{ record: { actor: `program:${job.resetProgram.hash}` } }]);
});

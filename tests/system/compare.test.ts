import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";

test("pick-brick is confirmed over a program that does nothing, by the simulator's own progress score", async () => {
  const lab = disposableLab();
  lab.write({
    "idle/main.ts": "export function main() { return { success: true, scores: { progress: 1 } }; }",
  });
  await lab.up("--sim", 1);
  const compare = (...more) =>
    lab.cellwright("compare", "./idle", "pick-brick", "--task", "pick-brick", ...more);

  expect((await compare("--metric", "spl")).error.message).toMatch(/On offer: success, speed, progress/);
  const done = await compare("--metric", "progress", "--episodes", 40, "--wait");
  expect(done).toMatchObject({ state: "finished", confirmed: true, result: { means: { baseline: 0 } } });
  expect(done.episodes).toBeLessThan(40);
  expect(await lab.cellwright("comparisons", "pairs", done.id)).toHaveLength(done.result.pairs);
});

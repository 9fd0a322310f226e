import { until } from "@cellwright/host/fixtures/waits";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test, vi } from "vitest";
import { ada, simulatedCell, task } from "../../edge/fixtures/cells.ts";
import { disposableLab } from "../fixtures/disposable-lab.ts";

const strict = "await ctx.check('near', 2, 1);";
const ofKind = ({ events }, kind) => events.filter((event) => event.kind === kind).map(({ data }) => data);

async function answerReset(site) {
  await until(() => expect(site.cell.operator.isAwaited).toBe(true));
  const { id } = ofKind(site, "prompt.asked").at(-1);
  site.cell.operator.answer({ prompt: id, ok: true, note: "", onSite: true }, ada);
}

test("a lifted check is recorded and stops nothing, while other checks and the gate still do", async () => {
  const site = await simulatedCell();
  const lift = ["near", "outside_workspace"];
  const body = `await ctx.check('near', 0, 1); ${strict} await ctx.check('far', 2, 1);`;
  expect((await site.start(body, { lift }).ended).reason.details.name).toBe("far");
  expect(ofKind(site, "check").map(({ passed, lifted }) => [passed, lifted])).toEqual([
    [true, undefined],
    [false, true],
    [false, undefined],
  ]);
  const plunge = `${strict} await ctx.call('move_pose', { position: [0.3, 0, -1] });`;
  expect((await site.start(plunge, { lift }).ended).reason.code).toBe("outside_workspace");

  vi.spyOn(site.cell, "simulated", "get").mockReturnValue(false);
  expect(() => site.start(strict, { lift })).toThrow(/physical cell/);
  expect(site.cell.episode).toBeUndefined();
});

test("a reset or judge program's checks are never lifted", async () => {
  const site = await simulatedCell({ simulation: { operator: true } });
  const helper = site.program(`${strict} return { success: true };`);
  const episode = site.start(strict, {
    lift: ["near"],
    task: { ...task, judge: "program", spotCheck: 0 },
    resetProgram: helper,
    judgeProgram: helper,
  });
  await answerReset(site);
  expect(await episode.ended).toMatchObject({ outcome: "pending", verdict: null });
  expect(ofKind(site, "check").map(({ lifted }) => lifted)).toEqual([undefined, true, undefined]);
});

test("a call for help that outlasts the arming fails, and a hold in the judge program is marked as such", async () => {
  const site = await simulatedCell({ simulation: { operator: true } });
  const help = "await ctx.call('request_operator', { kind: 'help', message: 'Stuck.' });";
  const asked = (count) => until(() => expect(ofKind(site, "prompt.asked")).toHaveLength(count));
  const stuck = site.start(help);
  await answerReset(site);
  await asked(2);
  await site.cell.arm({ seconds: 0.05, clears: [] }, ada);
  expect(await stuck.ended).toMatchObject({ outcome: "failed", reason: { code: "timeout" } });

  await site.cell.arm({ clears: [] }, ada);
  const judged = site.start("", { task: { ...task, judge: "program" }, judgeProgram: site.program(help) });
  await answerReset(site);
  await asked(4);
  await site.cell.safety.hold({ id: newId(), reason: "" }, ada);
  expect(await judged.ended).toMatchObject({
    outcome: "interrupted",
    reason: { code: "held", details: { during: "judge" } },
  });
});

test("try explains a stop by lifting each check in the replay's way", async () => {
  const lab = disposableLab();
  lab.write({
    "idle/main.ts": `export async function main(ctx) { ${strict} await ctx.check('far', 3, 1); }`,
  });
  const { results } = await lab.edge("try", "./idle", "--task", "pick-brick", "--explain");
  expect(results[0].replay).toMatchObject({
    check: "near",
    needed: true,
    reproduced: true,
    why: expect.stringMatching(/"near" and "far" lifted.*Not met/),
  });
});

import { until } from "@cellwright/host/fixtures/waits";
import { distance } from "@cellwright/protocol/geometry/vector";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { ada, simulatedCell, task } from "../fixtures/cells.ts";
import { withOpenResets } from "../journal/unfinished.ts";

const home = [0.3, 0, 0.25];
const away = "await ctx.call('move_pose', { position: [0.45, 0.25, 0.12] });";

async function attendedCell() {
  const site = await simulatedCell({ simulation: { operator: true } });
  const of = (kind) => site.events.filter((event) => event.kind === kind);
  let seen = 0;
  return {
    ...site,
    of,
    async nextPrompt() {
      await until(() => expect(of("prompt.asked").length).toBeGreaterThan(seen));
      return of("prompt.asked")[seen++].data;
    },
    answer: ({ id }, more) =>
      site.cell.operator.answer({ prompt: id, ok: true, note: "", onSite: true, ...more }, ada),
  };
}

test("the arm is parked and cannot move until someone on site ends the reset, and the verdict is left to a person", async () => {
  const site = await attendedCell();
  const first = site.start(away);
  site.answer(await site.nextPrompt());
  expect(await first.ended).toMatchObject({ outcome: "pending", verdict: null });
  expect(distance(await site.tcp(), home)).toBeGreaterThan(0.2);

  const second = site.start("return 1;");
  const prompt = await site.nextPrompt();
  expect(prompt).toMatchObject({ kind: "reset", handsOn: true, message: "" });
  expect(distance(await site.tcp(), home)).toBeLessThan(0.001);
  expect(site.of("step.started")).toMatchObject([{ data: { name: "park" }, actor: "cell:test" }]);
  await site.cell.arm({ clears: [prompt.id] }, ada);
  const move = { tool: "move_pose", args: { position: [0.35, 0, 0.25] }, ...ada };
  await expect(site.cell.robot.call(second.lease, move)).rejects.toThrow(/on site must say that it is done/);
  expect(() => site.answer(prompt, { onSite: false })).toThrow(/Only someone on site/);
  site.answer(prompt);
  expect(() => site.answer(prompt)).toThrow(/no longer open/);
  expect(await second.ended).toMatchObject({ outcome: "pending", claim: 1 });
});

test("a hands-on reset outlasts its episode and the daemon, and is not asked for twice", async () => {
  const site = await attendedCell();
  const cancelled = site.start("return 1;");
  const prompt = await site.nextPrompt();
  expect(await cancelled.finish(ada.actor)).toMatchObject({ outcome: "interrupted" });
  expect(site.cell.ready).toBe(false);
  expect(withOpenResets({ holds: [], cleared: [] }, site.events).holds).toMatchObject([
    { id: prompt.id, kind: "reset" },
  ]);

  const { latch } = site.cell.safety.interlock;
  site.answer(prompt);
  expect(withOpenResets(latch, site.events).holds).toEqual([]);
  expect(await site.start("return 1;").ended).toMatchObject({ outcome: "pending" });
  expect(site.of("prompt.asked")).toHaveLength(1);
  site.start("return 1;");
  expect(await site.nextPrompt()).toMatchObject({ handsOn: true });
});

test("a reset program's work is confirmed from afar, and a person steps in when it fails or is turned down", async () => {
  const site = await attendedCell();
  const run = (reset, spotCheck) =>
    site.start("await ctx.step('own', () => {});", {
      task: { ...task, spotCheck },
      resetProgram: site.program(reset),
    });
  expect(await run("await ctx.step('tidy', () => {});", 0).ended).toMatchObject({ outcome: "pending" });
  expect(site.of("step.started").map(({ data }) => data)).toEqual([
    { step: 1, name: "reset", parent: null },
    { step: 2, name: "tidy", parent: 1 },
    { step: 3, name: "own", parent: null },
  ]);

  const checked = run("", 1);
  const question = await site.nextPrompt();
  expect(question.handsOn).toBe(false);
  site.answer(question, { ok: false, onSite: false, note: "The brick is still in the tray." });
  const turnedDown = await site.nextPrompt();
  expect(turnedDown).toMatchObject({ handsOn: true, message: expect.stringContaining("still in the tray") });
  site.answer(turnedDown);
  await checked.ended;

  run("await ctx.check('brick found', 0, { min: 1 });", 0);
  expect(await site.nextPrompt()).toMatchObject({
    handsOn: true,
    message: expect.stringContaining('Check "brick found" failed'),
  });
});

test.each([
  ["return { success: true };", 0, "succeeded", true],
  ["return { success: false, why: 'the tray is empty' };", 0, "failed", false],
  ["return { success: true };", 1, "pending", true],
  ["return 'yes';", 0, "pending", undefined],
  ["throw new Error('blind');", 0, "pending", undefined],
])(
  "a judge program that says %s, with spot checks at %d, leaves the episode %s",
  async (body, spotCheck, outcome, success) => {
    const site = await simulatedCell();
    const judged = { task: { ...task, judge: "program", spotCheck }, judgeProgram: site.program(body) };
    const ending = await site.start("return { success: true };", judged).ended;
    expect([ending.outcome, ending.verdict?.success]).toEqual([outcome, success]);
  },
);

test("a judge program's scores reach the verdict, and one out of range leaves the episode to a person", async () => {
  const site = await simulatedCell();
  const judged = (height) =>
    site.start("return { scores: { height: 1 } };", {
      task: { ...task, judge: "program", spotCheck: 0 },
      judgeProgram: site.program(`return { success: true, scores: { height: ${height} } };`),
    }).ended;
  expect((await judged(0.5)).verdict.scores).toEqual({ height: 0.5 });
  expect(await judged(2)).toMatchObject({ outcome: "pending", verdict: null });
});

test("a program gets an operator's help, and its question lapses if it is held meanwhile", async () => {
  const site = await attendedCell();
  const episode = site.start(
    "const ask = () => ctx.call('request_operator', { kind: 'help', message: 'Which?' }); ctx.log((await ask()).answer); await ask();",
  );
  site.answer(await site.nextPrompt());
  site.answer(await site.nextPrompt(), { note: "The red one.", onSite: false });
  const { id } = await site.nextPrompt();
  await site.cell.safety.hold({ id: newId(), reason: "" }, ada);
  expect((await episode.ended).outcome).toBe("interrupted");
  expect(site.of("log")).toMatchObject([{ data: { message: "The red one." } }]);
  expect(site.of("prompt.closed").at(-1).data).toEqual({ id, answer: null });
});

test("a program that has to succeed alone gets its reset, and can ask nobody for more", async () => {
  const site = await attendedCell();
  const episode = site.start("await ctx.call('request_operator', { kind: 'help' });", { unassisted: true });
  site.answer(await site.nextPrompt());
  expect(await episode.ended).toMatchObject({
    outcome: "failed",
    reason: { message: expect.stringContaining("succeed alone") },
  });
  expect(site.of("prompt.asked")).toHaveLength(1);
});

test("a program calls on an operator no more often than its order allows", async () => {
  const site = await attendedCell();
  const episode = site.start("for (;;) await ctx.call('request_operator', { kind: 'help' });", { mayAsk: 1 });
  site.answer(await site.nextPrompt());
  site.answer(await site.nextPrompt());
  expect((await episode.ended).reason.message).toContain("cap on prompts");
  expect(site.of("prompt.asked")).toHaveLength(2);
});

test("a move made by hand is halted before anyone is asked to reach in", async () => {
  const { byHand, cell } = await simulatedCell({ simulation: { operator: true, pace: 1 } });
  const { call } = await byHand();
  call("request_operator", { kind: "reset" }).catch(() => {});
  const { halts } = cell.safety;
  await until(() => expect(cell.operator.isAwaited).toBe(true));
  expect(cell.safety.halts).toBeGreaterThan(halts);
});

test("hand control can be finished while its question is unanswered", async () => {
  const site = await attendedCell();
  const taken = site.byHand({ task });
  site.answer(await site.nextPrompt());
  const { episode, call } = await taken;
  call("request_operator", { kind: "help" }).catch(() => {});
  await site.nextPrompt();
  expect((await episode.finish(ada.actor)).outcome).toBe("interrupted");
});

test("a reset that a program asks for is really asked, and its parking is a step of its own", async () => {
  const site = await attendedCell();
  const cancelled = site.start("return 1;");
  const prompt = await site.nextPrompt();
  await cancelled.finish(ada.actor);
  site.answer(prompt);
  const episode = site.start(
    `${away} await ctx.call('request_operator', { kind: 'reset' }); await ctx.step('again', () => {});`,
  );
  site.answer(await site.nextPrompt());
  await episode.ended;
  expect(site.of("step.started").map(({ data }) => [data.step, data.name])).toEqual([
    [1, "park"],
    [2, "again"],
  ]);
});

/** Hand control of a task, with the arm away from home and a reset just asked for. */
async function aboutToPark() {
  const site = await attendedCell();
  const taken = site.byHand({ task });
  site.answer(await site.nextPrompt());
  const { episode, call } = await taken;
  await call("move_pose", { position: [0.33, 0, 0.25] });
  call("request_operator", { kind: "reset" }).catch(() => {});
  return { site, episode, call };
}

test("a halt that comes before parking's first move keeps the arm where it is", async () => {
  const { site, call } = await aboutToPark();
  await call("hold");
  expect((await site.nextPrompt()).message).toContain("could not be parked");
  expect(distance(await site.tcp(), [0.33, 0, 0.25])).toBeLessThan(0.001);
});

test("hand control that is finished while the arm parks waits for no operator", async () => {
  const { site, episode } = await aboutToPark();
  expect((await episode.finish(ada.actor)).outcome).toBe("interrupted");
  expect(site.of("prompt.asked")).toHaveLength(1);
});

test("what a task's own programs ask of an operator does not read as help for the program", async () => {
  const site = await attendedCell();
  const episode = site.start("return 1;", {
    unassisted: true,
    task: { ...task, judge: "program", spotCheck: 0 },
    resetProgram: site.program("await ctx.call('request_operator', { kind: 'reset' });"),
    judgeProgram: site.program("await ctx.call('request_operator', { kind: 'help' });"),
  });
  site.answer(await site.nextPrompt());
  await until(() => expect(site.of("step.started").at(-1).data.name).toBe("judge"));
  // The cloud takes a second reset, or any answer after the first, for a person's help.
  expect(site.of("episode.reset")).toHaveLength(1);
  expect((await episode.ended).outcome).toBe("pending");
  expect(site.of("prompt.asked")).toHaveLength(1);
});

import { until } from "@cellwright/host/fixtures/waits";
import { CellwrightError } from "@cellwright/protocol/errors";
import { distance } from "@cellwright/protocol/geometry/vector";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { ada, simulatedCell, task } from "../fixtures/cells.ts";

const move = "await ctx.call('move_pose', { position: [0.35, 0, 0.2] });";

test("a program that only claims success fails", async () => {
  const { start } = await simulatedCell();
  expect(await start("return { ok: true, success: true };").ended).toMatchObject({
    outcome: "failed",
    reason: null,
    verdict: { success: false },
    claim: { ok: true },
  });
});

test("after each way that a program can go wrong, the arm is at rest and the next episode runs", async () => {
  const { start, cell } = await simulatedCell();
  const cases = [
    ["\nthrow new Error('no brick');", "program_crashed", /no brick \(main.ts:4\)/],
    ["await ctx.call('move_pose', { position: [NaN, 0, 0.2] });", "invalid_input", /NaN.*\(main.ts:3\)/],
    ["throw Object.assign(new Error('mine'), { code: 'held' });", "program_crashed", /mine/],
    ["ctx.call('fly'); await ctx.call('status'); await ctx.call('status');", "unknown_tool", /fly/],
    ["await new Promise(() => {});", "program_crashed", /nothing can settle/],
    ["const f = () => f() + 1; f();", "program_crashed", /call stack/],
    ["const keep = []; for (;;) keep.push(new Uint8Array(2 ** 26).fill(1));", "program_limit", /512 MB/],
    ["for (;;) ctx.log('again');", "program_limit", /more than 10000/],
    [
      "for (;;) await ctx.call('status', { pad: 'x'.repeat(30000) }).catch(() => {});",
      "program_limit",
      /8 MB/,
    ],
    ["for (;;);", "program_limit", /5 s of CPU/],
  ];
  for (const [body, code, message] of cases) {
    const ending = await start(`${move}\n${body}`).ended;
    expect(ending, body).toMatchObject({
      outcome: "failed",
      reason: { code, message: expect.stringMatching(message) },
    });
    expect(await cell.robot.status()).toMatchObject({ moving: false, armed: true });
    expect(await start(`${move} return 7;`).ended).toMatchObject({ reason: null, claim: 7 });
  }
});

test.each([
  ["throws", "throw new Error('no brick');", "program_crashed"],
  [
    "loses its process",
    "for (const keep = []; ; ) keep.push(new Uint8Array(2 ** 26).fill(1));",
    "program_limit",
  ],
])(
  "in real time, a program that %s mid-move halts the arm, and starts no other move",
  async (_, crash, code) => {
    const { start, tcp, events } = await simulatedCell({ simulation: { clock: "wall" } });
    const { outcome, reason } = await start(`
    ctx.call('move_pose', { position: [0.5, 0, 0.25], speed: 0.01 });
    ctx.call('move_pose', { position: [0.3, 0.1, 0.25], speed: 0.2 });
    ctx.log('last words');
    for (let busy = 0; busy < 2e8; busy++);
    ${crash}`).ended;
    expect([outcome, reason.code]).toEqual(["failed", code]);
    const dataOf = (wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);
    expect(dataOf("call.ended")).toMatchObject([
      { error: { code: "halted" } },
      { error: { code: "halted" } },
    ]);
    expect(dataOf("log")).toEqual([{ message: "last words" }]);
    expect(distance(await tcp(), [0.3, 0, 0.25])).toBeLessThan(0.1);
  },
);

test("on the virtual clock, a crash cuts no move short, so that load changes no episode", async () => {
  const { start, tcp } = await simulatedCell();
  const { reason } = await start(`${move.replace("await ", "")} throw new Error('no brick');`).ended;
  expect(reason.code).toBe("program_crashed");
  expect(distance(await tcp(), [0.35, 0, 0.2])).toBeLessThan(0.001);
});

test("a camera that is bumped in a reset which the program asked for ends the episode", async () => {
  const { start, cell, events, tcp } = await simulatedCell();
  const resets = () => events.filter(({ kind }) => kind === "episode.reset").length;
  cell.rig.mounts.check = async () => {
    if (resets() > 1) throw new CellwrightError("uncalibrated", "Camera front has moved.");
    return {};
  };
  const ask = "await ctx.call('request_operator', { kind: 'reset' }).catch(() => {});";
  expect(await start(`${ask} ${move}`).ended).toMatchObject({
    outcome: "interrupted",
    reason: { code: "uncalibrated" },
  });
  expect(distance(await tcp(), [0.3, 0, 0.25])).toBeLessThan(0.001);
});

test("the host decides a check, and a program cannot catch its way past one", async () => {
  const site = await simulatedCell();
  const body = `await ctx.step('look', async () => {
    await ctx.check('near', 0.002, 0.005);
    await ctx.check('wide', 0.02, { min: 0.03, max: 0.04 }).catch(() => {});
  }); ${move}`;
  const { outcome, reason } = await site.start(body).ended;
  expect([outcome, reason.message]).toEqual([
    "failed",
    'Check "wide" failed: measured 0.02; it must be at least 0.03 and at most 0.04.',
  ]);
  const checks = site.events.filter(({ kind }) => kind === "check").map(({ data }) => data);
  expect(checks).toMatchObject([
    { step: 1, passed: true, margin: expect.closeTo(0.003) },
    { step: 1, passed: false, margin: expect.closeTo(-0.01) },
  ]);
  expect(distance(await site.tcp(), [0.3, 0, 0.25])).toBeLessThan(1e-4);
  expect((await site.start("await ctx.check('x', NaN, 1);").ended).reason.code).toBe("check_failed");
});

test("a refusal can be caught, but the time limit and a collision cannot", async () => {
  const { start } = await simulatedCell({ simulation: { tableHeight: 0.05 } });
  const caught = (args) =>
    `return ctx.call('move_pose', ${JSON.stringify(args)}).catch((error) => error.code);`;
  expect((await start(caught({ position: [0.3, 0, -1] })).ended).claim).toBe("outside_workspace");
  const late = await start(caught({ position: [0.5, 0, 0.25], speed: 0.01 }), {
    task: { ...task, timeLimit: 2 },
  }).ended;
  expect(late).toMatchObject({
    outcome: "failed",
    reason: { code: "timeout" },
    seconds: expect.closeTo(2, 0),
  });
  expect(await start(caught({ position: [0.3, 0, 0.02] })).ended).toMatchObject({
    outcome: "failed",
    reason: { code: "collision" },
  });
  expect(await start(move).ended).toMatchObject({ reason: null });
});

test("a person's hold interrupts a program, and that is not held against it", async () => {
  const { start, cell, events } = await simulatedCell({ simulation: { pace: 1 } });
  const episode = start(
    "for (;;) await ctx.call('move_pose', { position: [0.5, 0, 0.2], speed: 0.01 }).catch(() => {});",
  );
  await until(() => expect(events.at(-1).kind).toBe("call.started"));
  await cell.safety.hold({ id: newId(), reason: "lunch" }, ada);
  expect(await episode.ended).toMatchObject({
    outcome: "interrupted",
    reason: { code: "held" },
    verdict: null,
  });
  expect(cell.ready).toBe(false);
});

test("a program reaches nothing but ctx, and keeps nothing between episodes", async () => {
  const { start } = await simulatedCell();
  const body = `const attempt = (act) => { try { return act() === undefined ? 'absent' : 'reached'; } catch { return 'refused'; } };
    return { runs: ++main.runs, cell: Object.keys(ctx).sort(), ways: [
      () => globalThis.process, () => globalThis.fetch, () => globalThis['req' + 'uire'], () => globalThis.setTimeout,
      () => Date.now(), () => Math.random(), () => ctx.call.constructor('return process')(),
      () => (globalThis.kept = 1), () => (Object.prototype.kept = 1), () => (Float32Array.prototype.kept = 1),
    ].map(attempt) }; } main.runs = 0; {`;
  for (let run = 0; run < 2; run++) {
    const { claim } = await start(body).ended;
    expect(claim.ways).not.toContain("reached");
    expect(claim).toMatchObject({
      runs: 1,
      cell: ["call", "cell", "check", "log", "model", "params", "remote", "step", "task"],
    });
  }
});

test.each([
  ['import "../../package.json";', /outside the program's folder/],
  ['import "/etc/hostname";', /outside the program's folder/],
  ['import "node:fs";', /outside the program's folder/],
  ['import "@cellwright/edge/sim/stage";', /outside the program's folder/],
  ['import "./lib/../../secret.ts";', /outside the program's folder/],
  ['const name = "package"; await import("../" + name + ".json");', /does not build/],
  ['import "./absent.ts";', /has no file/],
  ["let = ;", /helper.ts:1/],
])("a program that says %s is refused", async (source, message) => {
  const { start } = await simulatedCell();
  const { outcome, reason } = await start("} import './helper.ts'; {", { files: { "helper.ts": source } })
    .ended;
  expect([outcome, reason.code]).toEqual(["refused", "program_refused"]);
  expect(reason.message).toMatch(message);
});

import { newId } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import { judgeStop } from "@cellwright/protocol/rules/replays";
import { expect, test } from "vitest";
import { disposableCloud, until } from "../../fixtures/disposable-cloud.ts";
import { ending } from "../../fixtures/scripted-cell.ts";
import { pick, startEpisode, synced, uploadPictures } from "../../traces/fixtures/rehearsal.ts";
import { buildReport } from "./report.ts";

const check = (name, measured, max, more) => [
  "check",
  { name, step: 2, measured, max, margin: max - measured, passed: measured <= max, ...more },
];
const stopAt = (measured, name = "offset") => ({
  ...ending("failed"),
  reason: { code: "check_failed", message: "Too far.", details: { name, measured } },
});
const opening = [
  ["episode.reset", { cleared: [] }],
  ["step.started", { step: 1, name: "pick", parent: null }],
  ["step.started", { step: 2, name: "grasp", parent: 1 }],
  ["call.started", { call: 1, step: 2, tool: "move_pose", args: { position: [0.312345678, 1e-17, 0.2] } }],
  ["call.ended", { call: 1, result: { joints: [1, 2, 3], error_mm: 0.123456 } }],
];
const judging = [["step.started", { step: 3, name: "judge", parent: null }, "cell:a"], check("secret", 1, 2)];
const recordsOf = (events) =>
  events.map(([kind, data, actor = "program:p"]) => ({ kind, data, actor, t: 1 }));
const row = (ended, more) => ({
  id: "e",
  state: "ended",
  phase: "begun",
  judgements: null,
  ...ended,
  ...more,
});

test("a report names the step, the check, the last calls and where the last success went another way", () => {
  const run = (tilt, offset) => [...opening, check("tilt", tilt, 100), check("offset", offset, 0.005)];
  const { result } = buildReport({
    episode: row(stopAt(0.0061234)),
    records: recordsOf(run(12, 0.0061234)),
    success: { id: "s", records: recordsOf(run(10, 0.001)) },
  });
  expect(result).toMatchObject({
    step: "pick > grasp",
    check: { name: "offset", measured: 0.006123, limit: "<= 0.005", margin: -0.001123 },
    last: { 0: "1.0s move_pose {position:[0.3123,0,0.2]} -> {error_mm:0.1235}" },
    lastSuccess: {
      parts: {
        here: 'check "offset" failed in pick > grasp',
        there: 'check "offset" passed in pick > grasp',
      },
      moved: [{ name: "offset", here: 0.006123, there: 0.001 }, { name: "tilt" }],
    },
  });
});

test("a crash is placed in the step where it arose, unless the program got over it", () => {
  const unwound = [...opening, ...[2, 1].map((step) => ["step.ended", { step, ok: false }])];
  const stepOf = (events) =>
    buildReport({ episode: row(ending("failed", "program_crashed")), records: recordsOf(events) }).result
      .step;
  expect(stepOf(unwound)).toBe("pick > grasp");
  expect(stepOf([...unwound.slice(0, -1), ["log", { message: "again" }]])).toBe("pick");
});

test("a report holds no seed, scene or other program's records, and stays short", () => {
  const truth = { seed: 987654321, task: { scene: "secret" } };
  const chatter = Array.from({ length: 2000 }, (_, call) => [
    ["call.started", { call, step: 2, tool: "status", args: { pad: Array(500).fill("x".repeat(500)) } }],
    ["log", { message: "y".repeat(2000) }],
  ]).flat();
  const records = recordsOf([
    ["episode.started", truth],
    ["log", { message: "the reset program's secret" }],
    ...opening,
    ...chatter,
    ["attempt.ordered", truth],
    ...judging,
  ]);
  const reason = { code: "collision", message: "Bump.", details: truth };
  const episode = row(ending("failed"), { ...truth, reason });
  const text = JSON.stringify(buildReport({ episode, records, success: { id: "s", records } }));
  expect(text).toContain("Bump.");
  expect(text).not.toMatch(/secret|987654321|seed|scene/);
  expect(text.length).toBeLessThan(3000);

  const unset = row(ending("refused"), { phase: null, reason: { code: "invalid_input", message: "secret" } });
  expect(JSON.stringify(buildReport({ episode: unset, records: [] }))).not.toContain("secret");
});

test.each([
  ["succeeds", ending("succeeded"), 7, { needed: false, reproduced: true }],
  ["fails", ending("failed", "collision"), 7, { needed: true, reproduced: true }],
  ["meets another check", stopAt(1, "held"), 7, { needed: null, why: expect.stringContaining('"held"') }],
  ["is interrupted", ending("interrupted", "held"), 7, { needed: null }],
  ["measures otherwise", ending("succeeded"), 8, { needed: false, reproduced: false }],
  ["passes the check", ending("succeeded"), undefined, { needed: null, reproduced: false }],
])("a stop is judged by a replay that %s", (_, ended, measured, verdict) => {
  const lifted = measured ? [{ name: "offset", measured }] : [];
  expect(judgeStop(stopAt(7), { ...ended, lifted })).toMatchObject(verdict);
});

test("margins cover a deployment's runs, leave out its judge, and count what a replay showed", async () => {
  const site = await disposableCloud();
  const orders = [];
  const say = (events) => {
    for (const [kind, data, actor = "program:p"] of events) cell.record(kind, data, { actor });
  };
  const cell = await site.addCell("a", {
    run(order) {
      const measured = [1, 7, 4, 2][orders.push(order) - 1];
      say([
        ...opening,
        check("offset", 0, 5),
        check("offset", measured, 5),
        check("offset", 0.5, 5),
        ...judging,
      ]);
      return measured > 5 ? stopAt(measured) : ending("succeeded");
    },
  });
  const { id: deployment } = await site.ended(await site.deploy(4));
  const margins = () => site.api.reports.margins.query({ deployment });
  const figures = { runs: 4, failures: 1, min: 1, median: 3, max: 7, worstSuccessMargin: 1 };
  expect(await margins()).toEqual([{ name: "offset", limit: "<= 5", ...figures }]);

  const order = { ...orders[1], episode: newId(), slot: null, lift: ["offset"] };
  cell.episode = { order, actor: "cell:a", trace: newId() };
  cell.record("episode.started", { ...order, profile: "sim", profileHash: "0".repeat(64) });
  say([...opening, check("offset", 7, 5, { lifted: true }), check("offset", 9, 5, { lifted: true })]);
  cell.end(ending("succeeded"));
  await until(async () => (await margins())[0].replays.notNeeded);
  expect(await margins()).toMatchObject([{ ...figures, replays: { needed: 0, notNeeded: 1, undecided: 0 } }]);
  expect((await site.api.reports.episode.query({ id: orders[1].episode })).result).toMatchObject({
    replay: { needed: false, reproduced: true },
    lastSuccess: { episode: orders[3].episode },
  });
});

test("a report's pictures are the last frame and the end of the footage, each a blob of its own", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { run: () => undefined });
  const { id } = await startEpisode(site, cell);
  const pictures = await uploadPictures(cell);
  pick(cell, pictures, ending("failed"));
  await synced(cell);
  expect((await site.api.reports.episode.query({ id })).images).toEqual([
    { label: "wrist at 0 s in pick > look", blob: pictures.color },
    { label: "wrist at the end", blob: sha256(pictures.jpegs[1]) },
  ]);
});

test("a graph's report names the node and round, unless it was the task's reset that failed", () => {
  const reason = { code: "internal", message: "It threw.", details: { node: "pick/grasp", rounds: [2, 0] } };
  const nodeIn = (phase) =>
    buildReport({ episode: row({ reason, seconds: 1 }, { phase }), records: [] }).result.node;
  expect([nodeIn("begun"), nodeIn("resetting")]).toEqual(["pick/grasp in round 2", undefined]);
});

test("a limit is marked as varying when only some runs have one of its bounds", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", {
    run({ slot }) {
      cell.record(...check("offset", 2, 5, slot.index === 0 ? { min: 1 } : {}), { actor: "program:p" });
      return ending("succeeded");
    },
  });
  const { id: deployment } = await site.ended(await site.deploy(2));
  expect(await site.api.reports.margins.query({ deployment })).toMatchObject([
    { limit: "<= 5", limitVaries: true },
  ]);
});

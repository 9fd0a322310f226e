import { maxMessageNesting } from "@cellwright/protocol/messages/wire";
import { wilsonInterval } from "@cellwright/protocol/proportion";
import { rangeOf } from "@cellwright/protocol/rules/periods";
import { expect, onTestFinished, test, vi } from "vitest";
import { stats } from "../cli/stats.ts";
import { pointCommandsAt } from "../fixtures/commands.ts";
import { disposableCloud, failure, task, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { startEpisode, synced } from "../traces/fixtures/rehearsal.ts";
import { spellsOf } from "./spells.ts";

const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];
const noon = Date.UTC(2030, 0, 1, 12);

/** A cloud whose wall clock stands at noon until it is set. */
async function siteAtNoon() {
  let now = noon;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const at = (seconds) => {
    now = noon + seconds * 1000;
  };
  return { site: await disposableCloud(), at };
}

test("success counts scored episodes alone, by bucket and by series, and follows a correction", async () => {
  const { site, at } = await siteAtNoon();
  const endings = ["succeeded", "interrupted", "failed", "succeeded", "succeeded", "succeeded"];
  await site.addCell("a", { run: () => ending(endings.shift()) });
  const first = await site.ended(await site.deploy(3));
  at(2 * 3600);
  await site.ended(await site.deploy(2, { task: { ...task, name: "other" } }));

  const read = (query) => site.api.usage.success.query(query);
  const byTask = await read({ by: "task", bucket: "hour" });
  expect(byTask.overall).toMatchObject({ episodes: 5, succeeded: 4, rate: 0.8, ...wilsonInterval(4, 5) });
  expect(byTask.overall.points).toMatchObject([
    { start: noon, episodes: 3, succeeded: 2, ...wilsonInterval(2, 3) },
    { start: noon + 2 * hour, episodes: 2, succeeded: 2 },
  ]);
  expect(byTask.series.map(({ key, episodes }) => [key, episodes])).toEqual([
    ["pick-brick", 3],
    ["other", 2],
  ]);
  expect(await read({ by: "deployment", limit: 1 })).toMatchObject({
    series: [{ key: first.id }],
    omitted: 1,
  });
  expect((await read({ program: "idle", cell: "a", from: noon + hour })).overall.episodes).toBe(2);
  expect((await read({ cell: "b" })).overall).toMatchObject({ episodes: 0, rate: null, points: [] });

  const [wrong] = await site.episodes();
  await site.api.episodes.correct.mutate({ id: wrong.id, success: false, note: "It fell." });
  const corrected = await read({ deployment: first.id, bucket: "day" });
  expect(corrected.overall.points).toMatchObject([{ start: noon - 12 * hour, episodes: 3, succeeded: 1 }]);
  await site.restart({ rebuild: true });
  expect(await read({ deployment: first.id, bucket: "day" })).toEqual(corrected);
});

test("cell use splits wall time at the buckets' edges, under way, once ended and once rebuilt", async () => {
  const { site, at } = await siteAtNoon();
  const cell = await site.addCell("a", { run: () => undefined });
  await site.enrol("b");
  await startEpisode(site, cell);
  const say = async (seconds, kind, data) => {
    at(seconds);
    cell.record(kind, data);
    await synced(cell);
  };
  const read = async () => (await site.api.usage.arms.query({ from: noon, bucket: "minute" })).cells;
  const id = "1".repeat(32);
  await say(0, "prompt.asked", { id, kind: "reset", handsOn: true, message: "" });
  at(30);
  expect((await read())[0]).toMatchObject({ waiting: 30, inEpisodes: 0, idle: 0 });

  await say(40, "prompt.closed", { id, answer: { ok: true, note: "" } });
  await say(41, "call.started", { call: 1, step: null, tool: "observe", args: {} });
  await say(45, "call.ended", { call: 1 });
  await say(50, "call.started", { call: 2, step: null, tool: "move_pose", args: {} });
  await say(75, "call.ended", { call: 2 });
  at(80);
  cell.end(ending("succeeded"));
  await synced(cell);
  at(100);
  const [a, b] = await read();
  expect(a).toMatchObject({ cell: "a", waiting: 40, inEpisodes: 40, moving: 25, idle: 20 });
  expect(a.points).toEqual([
    { start: noon, waiting: 40, inEpisodes: 20, moving: 10, idle: 0 },
    { start: noon + minute, waiting: 0, inEpisodes: 20, moving: 15, idle: 20 },
  ]);
  expect(b).toMatchObject({ cell: "b", idle: 100 });

  await site.api.episodes.correct.mutate({ id: (await site.episodes())[0].id, success: false, note: "No." });
  expect(await read()).toEqual([a, b]);
  await site.restart({ rebuild: true });
  expect(await read()).toEqual([a, b]);
  expect(await failure(site.api.usage.arms.query({ cell: "c" }))).toMatchObject({ code: "not_found" });
});

test("a house robot's moves count as moving, and its looks do not", () => {
  const marksOf = (tool) =>
    ["call.started", "call.ended"].map((kind, at) => ({
      source: "cell",
      kind,
      id: 1,
      tool,
      at,
      receivedAt: at,
    }));
  const activities = ["walk", "go_to", "look"].map((tool) => spellsOf(marksOf(tool))[0].activity);
  expect(activities).toEqual(["moving", "moving", "working"]);
});

test("a range chooses its bucket, and refuses more points than a chart can show", () => {
  const bucketFor = (age) => rangeOf({}, noon - age, noon).bucket;
  expect([hour, 2 * day, 90 * day].map(bucketFor)).toEqual(["minute", "hour", "day"]);
  expect(() => rangeOf({ from: 0, bucket: "minute" }, 0, noon)).toThrow("over 1000 minutes");
  expect(() => rangeOf({ from: 9, to: 3 }, 0, noon)).toThrow("ends before");
});

test("stats prints success, cell use and operator wait", async () => {
  const site = await disposableCloud();
  const log = pointCommandsAt(site.cloud);
  await site.addCell("a");
  await site.ended(await site.deploy(4));
  await stats({ by: "cell", since: Date.now() - 3_600_000 });
  expect(log.mock.lastCall[0]).toMatch(
    /\na +4\/4 +100\.0% +51\.0% to 100\.0%\n\nCELL USE.*\na .*\n\nNo prompt/,
  );
});

test("a record nested as deep as the link allows does not stop its journal", async () => {
  const site = await disposableCloud();
  // The record and its data are two levels.
  const levels = maxMessageNesting - 2;
  const claim = JSON.parse("[".repeat(levels) + "]".repeat(levels));
  await site.addCell("a", { run: () => ({ ...ending("succeeded"), claim }) });
  expect(await site.ended(await site.deploy(2))).toMatchObject({ succeeded: 2, attempts: 2 });
});

/** A cell that was under hand control for 10 s from noon, and then lost its power. */
async function lostUnderHandControl() {
  const { site, at } = await siteAtNoon();
  const cell = await site.addCell("a");
  await site.api.cells.callTool.mutate({ cell: "a", tool: "observe", args: {} });
  at(10);
  cell.record("call.started", { call: 1, step: null, tool: "observe", args: {} });
  await synced(cell);
  await cell.vanish();
  await until(() => expect(site.cloud.fleet.presences.get("a")).toBeUndefined());
  at(3600);
  return { site, use: async () => (await site.api.usage.arms.query({ from: noon })).cells[0] };
}

test("a cell that went offline under hand control is idle from its last record", async () => {
  const { use } = await lostUnderHandControl();
  expect(await use()).toMatchObject({ inEpisodes: 10, idle: 3590 });
});

test("revoking a cell ends its hand control, and keeps the time that it took", async () => {
  const { site, use } = await lostUnderHandControl();
  await site.api.cells.revoke.mutate({ cell: "a" });
  for (const rebuild of [false, true]) {
    await site.restart({ rebuild });
    expect(await site.episodes()).toMatchObject([{ state: "lost", reason: { message: "a was revoked." } }]);
    expect(await use()).toMatchObject({ inEpisodes: 10, idle: 3590 });
  }
});

test("stats says when its buckets do not reach back to the first episode", async () => {
  const { site, at } = await siteAtNoon();
  const log = pointCommandsAt(site.cloud);
  await site.addCell("a");
  await site.ended(await site.deploy(2));
  at(24 * 3600);
  await stats({ every: "hour" });
  expect(log.mock.lastCall[0]).toMatch(/^SUCCESS.*\nall +2\/2/);
  await stats({ every: "minute" });
  expect(log.mock.lastCall[0]).toMatch(
    /^Success and cell use cover only 1,000 minutes, from 2030-01-01T19:21Z/,
  );
});

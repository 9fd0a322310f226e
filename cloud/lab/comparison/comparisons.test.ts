import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { disposableCloud, failure, task, until } from "../../fixtures/disposable-cloud.ts";
import { failCommits } from "../../fixtures/full-disk.ts";
import { ending } from "../../fixtures/scripted-cell.ts";
import { named, starts } from "../../jobs/fixtures/steps.ts";
import { offlineGrace } from "../../jobs/supervision.ts";
import { causeOf } from "../../people/credentials.ts";
import { successCounts } from "../../usage/tables.ts";
import { candidateWins, compare, isCandidate, reaches } from "./fixtures/sides.ts";
import { drawScenes } from "./order.ts";

test("a clear gain is confirmed early, on shared scenes, and is final through a rebuild", async () => {
  const site = await disposableCloud();
  await Promise.all(["a", "b"].map((name) => site.addCell(name, candidateWins)));
  const done = await reaches(site, await compare(site), { state: "finished" });
  expect(done).toMatchObject({ confirmed: true, ending: "confirmed", blind: false, attempt: 1 });
  expect(done.result.means).toEqual({ baseline: 0, candidate: 1 });
  expect(done.episodes).toBeLessThan(2 * done.result.pairs + 16);
  expect(done.result.pairs).toBeLessThan(20);

  const byId = new Map((await site.episodes()).map((episode) => [episode.id, episode]));
  const pairs = await site.api.comparisons.pairs.query({ id: done.id });
  const sides = (name) => pairs.map((pair) => byId.get(pair[name].episode));
  expect(sides("baseline").map(({ seed }) => seed)).toEqual(sides("candidate").map(({ seed }) => seed));
  expect(new Set(sides("candidate").map(({ programName }) => programName))).toEqual(new Set(["zebra"]));

  const correction = { id: pairs[0].baseline.episode, success: true, note: "It was in." };
  expect((await failure(site.api.episodes.correct.mutate(correction))).message).toMatch(/result is final/);
  expect((await site.api.episodes.get.query(correction)).episode.final).toBe(true);
  expect(site.cloud.core.store.db.select().from(successCounts).all()).toEqual([]);
  expect(
    (await site.deploy(3, { rollout: {}, selector: { labels: { no: "cell" } } })).rollout.from,
  ).toBeNull();
  await site.restart({ rebuild: true });
  expect((await site.api.comparisons.get.query({ id: done.id })).result).toEqual(done.result);
});

test("later pairs wait for a slow first one, no verdict that is not blind can be corrected, and a restart scores nothing", async () => {
  const site = await disposableCloud();
  const slow = await site.addCell("slow", { run: () => undefined });
  const created = await compare(site, { episodes: 20 });
  await until(() => expect(slow.episode).not.toBeNull());
  const quick = await site.addCell("quick", { run: () => ending("succeeded") });
  // Eight slots a cell past the unscored one, and no further.
  await reaches(site, created, { episodes: 15, active: 1, result: { pairs: 0 } });
  const { id } = (await site.episodes()).find(({ programName, slot }) => programName === "yak" && slot > 1);
  const correction = site.api.episodes.correct.mutate({ id, success: false, note: "It fell out." });
  expect((await failure(correction)).message).toMatch(/not blind/);

  await site.restart();
  await Promise.all([slow, quick].map((cell) => cell.vanish().then(() => cell.connect())));
  slow.script.run = quick.script.run;
  slow.end(ending("succeeded"));
  const { result } = await reaches(site, created, { state: "finished", ending: "budget", confirmed: false });
  expect(result).toMatchObject({ pairs: 10, means: { baseline: 1, candidate: 1 } });
  expect(await site.episodes()).toHaveLength(20);
});

test("a lost attempt or a program's own halt fails and is not tried again, while a person's hold scores nothing", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { run: () => undefined });
  const created = await compare(site, { episodes: 2 });
  const running = (count) => until(() => expect(starts(cell)).toHaveLength(count));
  await running(1);
  cell.record("episode.reset", { cleared: [] });
  cell.end(ending("interrupted", "held"));
  await running(2);
  await cell.vanish();
  await cell.boot().connect();
  await running(3);
  cell.record("episode.reset", { cleared: [] });
  cell.end(ending("interrupted", "halted"));
  await reaches(site, created, {
    state: "finished",
    result: { pairs: 1, means: { baseline: 0, candidate: 0 } },
  });
  expect((await site.episodes()).map(({ slot, score }) => [slot, score])).toEqual([
    [0, null],
    [0, "failed"],
    [1, "failed"],
  ]);
});

test("a lost attempt's ending that arrives after the end changes neither its pair nor the result", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { run: () => undefined });
  const created = await compare(site, { episodes: 2 });
  await until(() => expect(starts(cell)).toHaveLength(1));
  await cell.vanish();
  cell.end(ending("succeeded"));
  await until(() => expect(site.cloud.fleet.presences.get("a")).toBeUndefined());
  await site.skip(offlineGrace + 2);
  await site.addCell("b", { run: () => ending("failed") });
  const { result } = await reaches(site, created, { state: "finished", result: { pairs: 1, gain: 0 } });
  await cell.connect();
  await until(() => expect(site.records("episode.ended")).toHaveLength(2));
  expect((await site.episodes()).map(({ outcome }) => outcome)).toEqual(["succeeded", "failed"]);
  expect(await site.api.comparisons.pairs.query(created)).toMatchObject([
    { baseline: { score: 0 }, candidate: { score: 0 } },
  ]);
  await reaches(site, created, { result });
});

test("a model call that cannot reach the cloud costs the side that uses models nothing", async () => {
  const site = await disposableCloud();
  const endings = [ending("interrupted", "offline")];
  endings[0].reason.details = { during: "model call" };
  const cell = await site.addCell("a", {
    run() {
      cell.record("episode.reset", { cleared: [] });
      return endings.shift() ?? ending("succeeded");
    },
  });
  const { result } = await reaches(site, await compare(site, { episodes: 2 }), { state: "finished" });
  expect(result.means).toEqual({ baseline: 1, candidate: 1 });
});

test("an order that a stopping daemon never heard is tried again, and scores nothing", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { hears: ({ type }) => type !== "command" });
  const created = await compare(site, { episodes: 2 });
  await until(() => expect(site.records("attempt.ordered")).toHaveLength(1));
  cell.record("cell.stopped", {});
  await until(() => expect(site.records("cell.stopped")).toHaveLength(1));
  await cell.vanish();
  await site.addCell("b");
  await site.skip(offlineGrace + 4);
  await reaches(site, created, { state: "finished", result: { means: { baseline: 1, candidate: 1 } } });
  expect((await site.episodes())[0]).toMatchObject({ cell: "a", state: "declined", score: null });
});

test("an order that a cell never heard before someone took it is tried again, and scores nothing", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { hears: ({ type }) => type !== "command" });
  const created = await compare(site, { episodes: 2 });
  await until(() => expect(cell.received.some(({ type }) => type === "command")).toBe(true));
  cell.epoch += 2;
  await cell.report();
  await until(async () => expect((await site.episodes())[0].state).not.toBe("ordered"));
  cell.script.hears = undefined;
  const { result } = await reaches(site, created, { state: "finished" });
  expect(result.means).toEqual({ baseline: 1, candidate: 1 });
});

test("earlier comparisons lower the level, cancelled ones too, but not one whose program never built", async () => {
  const site = await disposableCloud();
  const refusing = (order) => (isCandidate(order) ? ending("refused", "program_refused") : ending("failed"));
  const cell = await site.addCell("a", { run: refusing });
  await reaches(site, await compare(site), { state: "failed", reason: { code: "program_refused" } });
  await cell.vanish();

  const first = await compare(site);
  expect(await site.api.comparisons.pause.mutate({ id: first.id })).toMatchObject({ status: "paused" });
  expect(await site.api.comparisons.cancel.mutate({ id: first.id })).toMatchObject({ state: "cancelled" });
  const disguised = {
    baseline: named("renamed, with a comment"),
    task: { ...task, name: "copy", goal: "Go." },
  };
  const second = await compare(site, disguised);
  const baseline = { name: "yak", files: { "main.ts": "export function main(ctx) { ctx.log(1); }" } };
  expect(await compare(site, { baseline })).toMatchObject({ attempt: 1 });
  const other = await compare(site, { metric: "speed" });
  expect([first, second, other].map(({ attempt }) => attempt)).toEqual([1, 2, 1]);
  expect(second.level).toBeLessThan(first.level);
});

test("a judge program's score can be the metric, and one that it does not give ends the comparison", async () => {
  const site = await disposableCloud();
  const run = (order) => ({
    ...ending("failed"),
    claim: { scores: { height: 1, style: 1 } },
    verdict: { success: false, conditions: [], scores: { height: isCandidate(order) ? 0.75 : 0.25 } },
  });
  await site.addCell("a", { run });
  const judged = { task: { ...task, judge: "program", judgeProgram: "./eye" }, judgeProgram: named("eye") };
  const { result } = await reaches(site, await compare(site, { ...judged, metric: "height", episodes: 4 }), {
    state: "finished",
  });
  expect(result.means).toEqual({ baseline: 0.25, candidate: 0.75 });
  const failed = await reaches(site, await compare(site, { ...judged, metric: "style" }), {
    state: "failed",
  });
  expect(failed.reason.message).toMatch(/On offer: success, speed, height\.$/);

  const refusal = async (more) => (await failure(compare(site, more))).message;
  expect(await refusal({ metric: "height" })).toMatch(/success, speed, progress/);
  expect(await refusal({ candidate: named("yak") })).toMatch(/are the same/);
  expect(await refusal({ episodes: 5 })).toMatch(/even number/);
});

test("an end that cannot be committed is tried again at each tick, not without pause", async () => {
  const site = await disposableCloud();
  await site.addCell("a");
  let [tries, isFull] = [0, true];
  failCommits(() => isFull && site.records("comparison.ended").length > 0 && ++tries);
  const created = await compare(site, { episodes: 2 });
  await until(() => expect(tries).toBeGreaterThan(0));
  const before = tries;
  for (let turn = 0; turn < 100; turn++) await setImmediate();
  expect(tries - before).toBeLessThan(50);
  isFull = false;
  await reaches(site, created, { state: "finished", result: { pairs: 1 } });
});

test("a comparison whose cancelling was not committed still ends by its test", async () => {
  const site = await disposableCloud();
  const { comparisons, core } = site.cloud;
  const created = await compare(site, { episodes: 2 });
  failCommits(() => comparisons.get(created.id).state === "cancelled");
  const cancelled = comparisons.steer(created.id, "cancel", causeOf("owner"));
  // So that it is looked at in that same commit.
  core.changes.emit("deployments", created.run);
  await expect(cancelled).rejects.toThrow("full");
  await site.addCell("a");
  await reaches(site, created, { state: "finished", result: { pairs: 1 } });
});

test("scenes are distinct, and none is excluded", () => {
  const draws = [5, 5, 7, 9, 11];
  expect(drawScenes(2, new Set([7]), () => draws.shift())).toEqual([5, 9]);
});

// Each job runs on the real cloud, while the first commit of each kind of record fails, and a seeded share of the others.
import { setImmediate } from "node:timers/promises";
import { disposableCloud, task } from "@cellwright/cloud/fixtures/disposable-cloud";
import { failCommits } from "@cellwright/cloud/fixtures/full-disk";
import { ending } from "@cellwright/cloud/fixtures/scripted-cell";
import { named, starts } from "@cellwright/cloud/jobs/fixtures/steps";
import { compare, isCandidate } from "@cellwright/cloud/lab/comparison/fixtures/sides";
import { exploring, source } from "@cellwright/cloud/lab/exploration/fixtures/exploring";
import { bySkill, edit, files, scriptOptimizer } from "@cellwright/cloud/lab/search/fixtures/searching";
import { Random } from "@cellwright/protocol/random";
import { describe, expect, test } from "vitest";

const share = 0.1;
/** A loop that spun would try a commit at every one of these turns of the event loop. */
const turnsWhileFull = 60;

/** What the cloud's timers and the cells' own repeats would do, without the wait. */
async function nudge(site, cells) {
  const { scheduler, comparisons, searches, explorations } = site.cloud;
  await Promise.all(cells.map((cell) => cell.resend()));
  scheduler.sweep();
  for (const part of [comparisons, searches, explorations]) part.tick();
}

/** Runs until `isOver()`, and resolves with how many faults it met. */
async function endure(fault, site, cells, isOver) {
  const random = new Random(1);
  const valuesOf = (query) => site.cloud.core.store.db.values(query).flat();
  const progress = () => [
    site.cloud.core.ledger.size,
    valuesOf("select count(distinct kind) from ledger")[0],
  ];
  let [reached, kinds] = progress();
  let [faults, tries, isFull, isSpared] = [0, 0, false, false];
  failCommits(() => {
    if (isSpared) return false;
    if (isFull) return ++tries > 0;
    const [size, kindsNow] = progress();
    const fails = kindsNow > kinds || (size > reached && random.next() < share);
    [reached, kinds] = [Math.max(reached, size), Math.max(kinds, kindsNow)];
    isFull = fails && fault !== "fails once";
    return fails && ++faults > 0;
  });

  while (!isOver()) {
    if (isFull && fault === "crashes the cloud") {
      await site.cloud.close();
      isSpared = true;
      await site.start();
      [isSpared, isFull] = [false, false];
      await Promise.all(cells.map((cell) => cell.vanish().then(() => cell.connect())));
    } else if (isFull) {
      await nudge(site, cells);
      tries = 0;
      for (let turn = 0; turn < turnsWhileFull; turn++) await setImmediate();
      expect(tries).toBeLessThan(turnsWhileFull / 2);
      isFull = false;
    }
    const isStalled = valuesOf("select id from searches").some((id) => site.cloud.searches.whyStalled(id));
    // Time passes, even if the commit that `skip` ends with fails.
    if (isStalled) await site.skip(4).catch(() => {});
    await nudge(site, cells);
  }
  isSpared = true;
  return faults;
}

/** No slot was run twice, or lost. */
function expectEachRunOnce(site, cells) {
  const slots = cells.flatMap(starts).flatMap(({ slot }) => (slot ? `${slot.job}/${slot.index}` : []));
  expect(new Set(slots).size).toBe(slots.length);
  expect(site.records("attempt.lost")).toEqual([]);
}

const addCells = (site, run) => Promise.all(["a", "b"].map((name) => site.addCell(name, { run })));

describe.each(["fails once", "fills the disk for a while", "crashes the cloud"])(
  "if a commit %s",
  (fault) => {
    test("a comparison takes every pair once, and confirms", async () => {
      const site = await disposableCloud();
      const run = (order) => ending(isCandidate(order) || order.slot.index < 2 ? "succeeded" : "failed");
      const cells = await addCells(site, run);
      const { id } = await compare(site, { episodes: 24, precision: 0.001 });
      const now = () => site.cloud.comparisons.get(id);
      expect(await endure(fault, site, cells, () => now().state !== "running")).toBeGreaterThan(2);
      expect(now()).toMatchObject({ state: "finished", episodes: 24, attempt: 1, confirmed: true });
      expect(now().result).toMatchObject({ pairs: 12, means: { baseline: 1 / 12, candidate: 1 } });
      expect(site.records("comparison.ended")).toHaveLength(1);
      expectEachRunOnce(site, cells);
    });

    test("a rollout passes one stage and rolls back in the next, on the same evidence", async () => {
      const site = await disposableCloud();
      let runs = 0;
      const run = ({ program }) => ending(program.name === "new" && ++runs === 4 ? "failed" : "succeeded");
      const cells = await addCells(site, run);
      const stages = [1, 1].map((cells) => ({ cells, episodes: 3, minSuccess: 1 }));
      const { id } = await site.deploy(10, {
        program: named("new"),
        rollout: { from: named("old"), stages },
      });
      const now = () => site.cloud.deployments.get(id);
      expect(await endure(fault, site, cells, () => now().state !== "running")).toBeGreaterThan(2);
      expect(now()).toMatchObject({ status: "rolled_back", done: 10, succeeded: 3, failed: 1 });
      expect(site.records("rollout.advanced")).toMatchObject([{ data: { evidence: { succeeded: 3 } } }]);
      expect(site.records("rollout.rolled_back")).toMatchObject([{ data: { stage: 1 } }]);
      expectEachRunOnce(site, cells);
    });

    test("a search makes the same choices, within its cap, and confirms once", async () => {
      scriptOptimizer([edit({ skill: 1 })]);
      const program = { name: "draft", files, params: { skill: 0 } };
      const site = await disposableCloud();
      const cells = await addCells(site, bySkill);
      const asked = { program, task, optimizer: "scripted", episodes: 40 };
      const { id } = await site.api.searches.create.mutate(asked);
      const now = () => site.cloud.searches.history(id);
      expect(await endure(fault, site, cells, () => now().state !== "running")).toBeGreaterThan(2);
      expect(now().candidates.map(({ scores }) => scores)).toEqual([Array(8).fill(0), Array(8).fill(1)]);
      const search = await site.api.searches.get.query({ id });
      expect(search).toMatchObject({ state: "finished", confirmed: true, gain: expect.closeTo(1) });
      expect(search.episodes).toBeLessThanOrEqual(40);
      expect(site.records("comparison.created")).toMatchObject([{ data: { spec: { attempt: 1 } } }]);
      expectEachRunOnce(site, cells);
    });

    test("an exploration's deploy phase is scored once, and ends it", async () => {
      const { site, cell, id, solve, use } = await exploring({ deployEpisodes: 4 });
      await solve();
      await use("submit", source("first"));
      await use("deploy");
      const now = () => site.cloud.explorations.history(id);
      expect(await endure(fault, site, [cell], () => now().state !== "running")).toBeGreaterThan(0);
      expect(now()).toMatchObject({ state: "finished", runs: [{ succeeded: 4 }] });
      expectEachRunOnce(site, [cell]);
    });
  },
);

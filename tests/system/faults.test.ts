import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundleWorker } from "../faults/bundle.ts";
import { launch } from "../faults/launch.ts";
import { plantedBugs } from "../faults/planted.ts";
import { addTo, emptyTally, summarize } from "../faults/tally.ts";

const folder = mkdtempSync(join(tmpdir(), "cellwright-faults-"));
let worker: string;
beforeAll(async () => {
  worker = await bundleWorker(join(folder, "whole"));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function reportsOf(worker, run) {
  const reports = [];
  for await (const report of launch(worker, run)) reports.push(report);
  return reports;
}

test("300 seeds of faults break no promise, and each replays exactly by itself", async () => {
  const reports = await reportsOf(worker, { from: 1, seeds: 300, realSignatures: true });
  const total = summarize(reports.reduce(addTo, emptyTally()));
  // To see one: npm run faults -- --seed SEED
  expect(total.failures).toEqual([]);
  expect(total).toMatchObject({ seeds: 300, recordsLost: 0 });
  expect(total.motions).toBeGreaterThan(500);
  expect(total.recordsAcknowledged).toBeGreaterThan(4000);
  expect(Object.keys(total.faults)).toEqual(
    expect.arrayContaining([
      ...["messageLost", "messageDuplicated", "messageDelayed", "messageReordered", "partition"],
      ...["cellKill", "cellPowerCut", "cloudKill", "cloudPowerCut", "tornFile", "unsyncedNameLost"],
      ...["writeRefusedByAFullDisk", "commitRefusedByAFullDisk", "wallClockJump"],
    ]),
  );

  const lines: string[] = [];
  const [alone] = await reportsOf(worker, { from: 300, seeds: 1, trace: (line) => lines.push(line) });
  expect(alone.fingerprint).toBe(reports.at(-1).fingerprint);
  expect(lines.join("\n")).toMatch(/cell-a +writes 1 cell.started/);
});

test("the checker catches each planted bug, by the promise that it breaks", async () => {
  const bugs = Object.entries(plantedBugs).filter(([, { rare }]) => !rare);
  const faulty = await bundleWorker(join(folder, "planted"), { planted: true });
  // Each stops at the first seed that catches it, mostly within twenty.
  const reports = await reportsOf(faulty, { from: 1, seeds: 1500, plant: bugs.map(([name]) => name) });
  expect(reports.map(({ plantedBug, failures }) => [plantedBug, failures[0]?.rule])).toEqual(
    bugs.map(([name, { breaks }]) => [name, breaks]),
  );
});

test("a seed that never ends is named", async () => {
  const spinner = join(folder, "spinner.mjs");
  writeFileSync(spinner, "console.log(7); for (;;);");
  await expect(reportsOf(spinner, { from: 7, seeds: 1, patienceMs: 50 })).rejects.toThrow(
    "Seed 7 never ends",
  );
});

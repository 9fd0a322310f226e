import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { solveMount } from "@cellwright/edge/calibration/solve/mount";
import { calibrateSolve } from "@cellwright/edge/cli/calibrate-solve";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { distance } from "@cellwright/protocol/geometry/vector";
import { median } from "@cellwright/protocol/median";
import { describe, expect, onTestFinished, test, vi } from "vitest";

if (!process.env.CELLWRIGHT_ORACLES) throw new Error("Set CELLWRIGHT_ORACLES to the folder of oracle files.");

function casesOf(set) {
  const packed = readFileSync(join(process.env.CELLWRIGHT_ORACLES, "hand-eye", `${set}.jsonl.gz`));
  return gunzipSync(packed)
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

describe.each([
  { set: "exact-robot", share: 0.5, stale: 0 },
  { set: "narrow", share: 0.5, stale: 0 },
  { set: "stale-poses", share: 0.5, stale: 2 },
  { set: "noisy-robot", share: 1, stale: 0 },
])("on $set", ({ set, share, stale }) => {
  const cases = casesOf(set);
  let solved = [];
  const results = () => {
    if (solved.length > 0) return solved;
    solved = cases.map(({ capture, mount }) => {
      const solution = solveMount(capture);
      return { ...solution, errorMm: 1000 * distance(solution.mount.position, mount.position) };
    });
    return solved;
  };

  test(`the median position error is under ${share} times that of OpenCV's best solver`, () => {
    const solvers = Object.keys(cases[0].opencvErrorMm);
    const best = Math.min(...solvers.map((name) => median(cases.map((each) => each.opencvErrorMm[name]))));
    expect(median(results().map(({ errorMm }) => errorMm))).toBeLessThan(share * best);
  });

  test("the stated uncertainty is the size of the real error", () => {
    const ratio = median(results().map(({ errorMm, uncertainty }) => errorMm / uncertainty.positionMm));
    expect(ratio).toBeGreaterThan(0.5);
    expect(ratio).toBeLessThan(1.5);
  });

  test(`a typical capture has ${stale} views rejected, and none has more`, () => {
    const counts = results().map(({ views }) => views.filter(({ rejected }) => rejected).length);
    expect([median(counts), Math.max(...counts)]).toEqual([stale, stale]);
  });
});

test("the command gives the same answer for a capture alone and for a line with a false truth", async () => {
  const scratch = temporaryFolder();
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const [first, second] = casesOf("stale-poses");
  for (const content of [first.capture, { ...second, capture: first.capture }]) {
    writeFileSync(join(scratch, "capture.json"), JSON.stringify(content));
    await calibrateSolve(join(scratch, "capture.json"));
  }
  expect(log.mock.calls[0][0]).toContain("Views used    18 of 20");
  expect(log.mock.calls[1]).toEqual(log.mock.calls[0]);
});

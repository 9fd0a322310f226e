import { Random } from "@cellwright/protocol/random";
import { expect, test } from "vitest";
import { exceeds } from "./betting.ts";
import { confirmationOf, endingOf, levelOf, overallLevel, usefulPrecision } from "./confirmation.ts";
import { simulateTest } from "./fixtures/simulation.ts";
import { World } from "./fixtures/world.ts";
import { meanOf, sumOf } from "./scores.ts";
import { threePassOf } from "./three-pass.ts";

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const share = (count: number, holds: (seed: number) => boolean) =>
  times(count, holds).filter(Boolean).length / count;
const same = (count: number, score: number) => times(count, () => score);
const first = { attempt: 1 };

// Each has a mean of 0. In the last, the candidate is nearly always a little better, and now and then fails badly.
const nulls: [string, (random: Random) => number][] = [
  ["successes", (random) => Number(random.next() < 0.5) - Number(random.next() < 0.5)],
  ["partial credit", (random) => random.next() - random.next()],
  ["rare disasters", (random) => (random.next() < 0.05 ? -0.95 : 0.05)],
];

test.each(nulls)("looking after every pair keeps within the level, with %s", (_, draw) => {
  const random = new Random(1);
  const fooled = share(1500, () =>
    exceeds(
      times(400, () => draw(random)),
      0,
      levelOf(1),
    ),
  );
  expect(fooled).toBeLessThanOrEqual(levelOf(1));
  expect(fooled).toBeGreaterThan(levelOf(1) / 10);
});

test("the levels of any number of confirmations add up to no more than the overall level", () => {
  const total = sumOf(times(10_000, (index) => levelOf(index + 1)));
  expect(total).toBeLessThan(overallLevel);
  expect(total).toBeCloseTo(overallLevel, 5);
  expect(() => levelOf(0)).toThrow(/counted from 1/);
});

test("a later attempt needs more evidence", () => {
  const pairs = { baseline: same(10, 0), candidate: same(10, 1) };
  expect(confirmationOf(pairs, first).verdict).toBe("confirmed");
  expect(confirmationOf(pairs, { attempt: 3 }).verdict).toBe("directional");
});

test.each([-0.2, 0, 0.1])("the interval holds a true gain of %s, and agrees with the test", (gain) => {
  const covered = share(200, (seed) => {
    const rates = { baseline: 0.5, candidate: 0.5 + gain };
    const { pairs, ending } = simulateTest(new World(seed, 0.8), rates, { ...first, maxPairs: 200 });
    const { interval, verdict } = confirmationOf(pairs, first);
    expect(verdict === "confirmed").toBe(ending === "confirmed");
    expect(interval.low > 0).toBe(ending === "confirmed");
    return interval.low <= gain && gain <= interval.high;
  });
  expect(covered).toBeGreaterThanOrEqual(0.95);
});

test("partial credit is covered too, and the interval narrows as pairs come in", () => {
  const random = new Random(2);
  const covered = share(60, () => {
    const baseline = times(300, () => random.between(0.2, 0.7));
    const candidate = baseline.map((score) => score + random.between(-0.2, 0.3));
    const early = confirmationOf({ baseline, candidate: candidate.slice(0, 50) }, first).interval;
    const { interval, verdict } = confirmationOf({ baseline, candidate }, first);
    expect(verdict).toBe("confirmed");
    expect(interval.high - interval.low).toBeLessThan((early.high - early.low) / 2);
    return interval.low <= 0.05 && 0.05 <= interval.high;
  });
  expect(covered).toBeGreaterThanOrEqual(0.95);
});

test("going on to a useful precision takes most of the luck out of the gain", () => {
  const excessAt = (precision?: number) =>
    meanOf(
      times(200, (seed) => {
        const terms = { ...first, maxPairs: 1000, precision };
        return simulateTest(new World(seed, 0.8), { baseline: 0.4, candidate: 0.55 }, terms).gain - 0.15;
      }),
    );
  expect(excessAt()).toBeGreaterThan(0.02);
  expect(Math.abs(excessAt(usefulPrecision))).toBeLessThan(0.007);
});

test("a gain confirmed on few pairs is called rough", () => {
  const roughAt = (count: number) =>
    confirmationOf({ baseline: same(count, 0), candidate: same(count, 1) }, first).rough;
  expect([roughAt(10), roughAt(100)]).toEqual([true, false]);
});

test("a worse candidate is given up early, unless futility is off", () => {
  const run = (futility: boolean) =>
    simulateTest(new World(1, 0.8), { baseline: 0.5, candidate: 0.4 }, { ...first, maxPairs: 500, futility });
  expect(run(true).ending).toBe("futile");
  expect(run(true).episodes).toBeLessThan(300);
  expect(run(false)).toMatchObject({ ending: "budget", episodes: 1000 });
  expect(confirmationOf(run(false).pairs, first)).toMatchObject({ verdict: "no gain" });
});

test("no pairs show nothing, and no budget ends the test", () => {
  const none = { baseline: [], candidate: [1] };
  expect(confirmationOf(none, first)).toMatchObject({
    verdict: "no gain",
    pairs: 0,
    interval: { low: -1, high: 1 },
  });
  expect(endingOf(none, { ...first, maxPairs: 0 })).toBe("budget");
  expect(endingOf(none, { ...first, maxPairs: 99 })).toBeNull();
});

test.each([1.5, -0.1, Number.NaN])("a score of %s is refused", (score) => {
  expect(() => confirmationOf({ baseline: [0], candidate: [score] }, first)).toThrow(/between 0 and 1/);
});

test("three passes say whether the bands part, and never confirm", () => {
  const baseline = [0.3, 0.4, 0.5].map((mean) => same(4, mean));
  const against = (means: number[]) =>
    threePassOf({ baseline, candidate: means.map((mean) => same(4, mean)) });
  expect(against([1, 1, 1])).toMatchObject({ verdict: "directional", separated: true });
  expect(against([0.45, 0.55, 0.65])).toMatchObject({ verdict: "directional", separated: false });
  expect(against([1, 1]).separated).toBe(false);
  expect(against([0, 0, 0]).verdict).toBe("no gain");
});

test("a large gain on many pairs is not called rough, though its error is over three points", () => {
  const baseline = Array.from({ length: 200 }, (_, scene) => scene % 2);
  const { error, rough } = confirmationOf({ baseline, candidate: same(200, 1) }, first);
  expect(error).toBeGreaterThan(0.03);
  expect(rough).toBe(false);
});

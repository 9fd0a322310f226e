import { CellwrightError } from "@cellwright/protocol/errors";
import { exceeds, lowerBound, winningSum } from "./betting.ts";
import { normalBelow } from "./normal.ts";
import { differencesOf, meanOf, scatterOf, sumOf } from "./scores.ts";

export type Verdict = "confirmed" | "directional" | "no gain";

/**
 * Each program's scores on the same scenes, in an order fixed before any was run, up to its first scene without
 * a score. Taking pairs in the order in which they finish would favour whichever outcome is quicker.
 */
interface Pairs {
  baseline: readonly number[];
  candidate: readonly number[];
}

export interface TestTerms {
  /** 1 for the first confirmation against this baseline, task and metric. Abandoned ones count. */
  attempt: number;
  /** The most pairs that the budget allows. */
  maxPairs: number;
  /** Once a gain is confirmed, go on until its standard error is this small. See `usefulPrecision`. */
  precision?: number | undefined;
  /** Whether to give up when confirming has become unlikely. The default is true. */
  futility?: boolean | undefined;
}

export interface Confirmation {
  /** As things stand. Once confirmed, it stays so. */
  verdict: Verdict;
  pairs: number;
  /** The mean difference and its standard error. */
  gain: number;
  error: number;
  /** Holds the true gain with 95% confidence, at all looks at once. `low` is over 0 exactly when confirmed. */
  interval: { low: number; high: number };
  level: number;
  /** Confirmed on so few pairs that `gain` is probably too high: a test tends to end on a lucky stretch. */
  rough: boolean;
}

export type Ending = "confirmed" | "futile" | "budget";

/** The chance that any confirmation against one baseline, task and metric is ever false. */
export const overallLevel = 0.05;
/** Most baselines are tested once or twice, so the first test gets most of the level. */
const firstLevel = 0.04;
/** A standard error at which a gain is right to within 6 points, 19 times in 20. */
export const usefulPrecision = 0.03;
/** A test is given up when its chance of confirming is under this: the more pairs that would save, the sooner. */
const hopeless = (pairsLeft: number) => Math.min(0.11, Math.max(0.01, pairsLeft / 16_000));
/** Fewer pairs than this say too little of their own variance to give up on. */
const fewestPairs = 30;

/** 0.04, 0.005, 0.0017, 0.0008, ...: they add up to `overallLevel`. */
export function levelOf(attempt: number): number {
  if (!Number.isInteger(attempt) || attempt < 1) {
    throw new CellwrightError("invalid_input", `Confirmations are counted from 1, not ${attempt}.`);
  }
  return attempt === 1 ? firstLevel : (overallLevel - firstLevel) / (attempt * (attempt - 1));
}

/** Counts one more decisive pair than was seen, so that a few equal pairs do not pass for certainty. */
const varianceOf = (differences: number[]) => (scatterOf(differences) + 1) / (differences.length + 1);
const errorOf = (differences: number[]) =>
  Math.sqrt(varianceOf(differences) / Math.max(1, differences.length));

/** What the pairs show. Valid at any time, however often it is asked. */
export function confirmationOf(pairs: Pairs, { attempt }: Pick<TestTerms, "attempt">): Confirmation {
  const differences = differencesOf(pairs.baseline, pairs.candidate);
  const level = levelOf(attempt);
  const low = lowerBound(differences, level);
  const losses = differences.map((difference) => -difference);
  const high = Math.max(low, -lowerBound(losses, overallLevel - level));
  const gain = Math.min(high, Math.max(low, meanOf(differences)));
  const error = errorOf(differences);
  const verdict = low > 0 ? "confirmed" : gain > error ? "directional" : "no gain";
  // A test crosses its line as `low` passes 0. Long after that, no lucky stretch chose the moment.
  const rough = verdict === "confirmed" && error > usefulPrecision && low < 0.75 * gain;
  return { verdict, pairs: differences.length, gain, error, interval: { low, high }, level, rough };
}

/** Why the test is over, or null while it goes on. */
export function endingOf(pairs: Pairs, terms: TestTerms): Ending | null {
  const differences = differencesOf(pairs.baseline, pairs.candidate);
  const level = levelOf(terms.attempt);
  const spent = differences.length >= terms.maxPairs;
  if (exceeds(differences, 0, level)) {
    return spent || errorOf(differences) <= (terms.precision ?? Infinity) ? "confirmed" : null;
  }
  if (spent) return "budget";
  if (terms.futility === false || differences.length < fewestPairs) return null;
  const chance = chanceOfConfirming(differences, terms.maxPairs, level);
  return chance < hopeless(terms.maxPairs - differences.length) ? "futile" : null;
}

/** Allows both for the luck of the pairs to come and for how little is known of the gain. */
function chanceOfConfirming(differences: number[], maxPairs: number, level: number): number {
  const [done, left] = [differences.length, maxPairs - differences.length];
  const variance = varianceOf(differences);
  const expected = (sumOf(differences) * maxPairs) / done;
  const deviation = Math.sqrt(variance * left * (1 + left / done));
  return normalBelow((expected - winningSum(maxPairs, variance, level)) / deviation);
}

import { type Split, splitBudget } from "./budget.ts";
import { detectableGain, type Noise } from "./power.ts";
import { differencesOf, meanOf, sumOf } from "./scores.ts";

interface Pilot extends Noise {
  /** Of one episode, from start to start on one cell. */
  seconds: number;
  cost: number;
}

interface Estimate {
  split: Split;
  /** If the whole cap is spent. The proposer's own time and cost are not in them. */
  seconds: number;
  cost: number;
  /** What the reserved pairs confirm four times in five. Null if no possible gain is large enough. */
  smallestGain: number | null;
}

/**
 * From two runs of the baseline on the same scenes. A program that repeats itself exactly says nothing of how an
 * edit will differ from it, so the discordance is at least two fifths of what unrelated runs would have.
 */
export function noiseOf(first: readonly number[], second: readonly number[]): Noise {
  const all = [...first, ...second];
  const rate = meanOf(all);
  // One success and one failure are added, so that a short pilot does not pass for a noiseless one.
  const variance = (sumOf(all.map((score) => (score - rate) ** 2)) + 0.5) / (all.length + 2);
  const seen = meanOf(differencesOf(first, second).map((difference) => difference ** 2));
  return { rate, discordance: Math.max(seen, 0.4 * 2 * variance) };
}

export function estimateOf(
  pilot: Pilot,
  plan: { episodes: number; cells: number; attempt: number },
): Estimate {
  const split = splitBudget(plan.episodes);
  // One candidate at a time cannot keep more cells busy than it has episodes.
  const busy = Math.max(1, Math.min(plan.cells, split.race / split.candidates));
  return {
    split,
    seconds: (plan.episodes * pilot.seconds) / busy,
    cost: plan.episodes * pilot.cost,
    smallestGain: detectableGain(split.confirmation / 2, pilot, plan.attempt),
  };
}

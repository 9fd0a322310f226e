import { confirmationOf, endingOf } from "../statistics/confirmation.ts";
import { meanOf } from "../statistics/scores.ts";
import type { History } from "./history.ts";
import type { ComparisonEnd, Result } from "./spec.ts";

const scoresIn = ({ pairs }: History) => ({
  baseline: pairs.map(({ baseline }) => baseline.score),
  candidate: pairs.map(({ candidate }) => candidate.score),
});

export function resultOf(history: History): Result {
  const scores = scoresIn(history);
  const means = { baseline: meanOf(scores.baseline), candidate: meanOf(scores.candidate) };
  return { ...confirmationOf(scores, history.spec), means };
}

/** How a comparison ends now, or undefined while its run should go on. The scheduler orders the episodes. */
export function endOf(history: History): ComparisonEnd | undefined {
  const { spec, run, maxPairs, unscored } = history;
  if (unscored) {
    return { state: "failed", reason: unscored, ending: null, result: resultOf({ ...history, pairs: [] }) };
  }
  const ending = endingOf(scoresIn(history), { ...spec, maxPairs });
  if (ending) return { state: "finished", reason: null, ending, result: resultOf(history) };
  if (run.state === "running") return undefined;
  return {
    state: run.state,
    reason: run.reason,
    ending,
    cap: run.cap ?? undefined,
    result: resultOf(history),
  };
}

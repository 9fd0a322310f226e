import type { ComparisonRow } from "../comparison/tables.ts";
import { type Cap, capReached, capReason, isBroke, type Used } from "./budget.ts";
import { type History, type OpenRun, openTurn } from "./history.ts";
import type { Move } from "./optimizer.ts";
import { type Race, raceOf } from "./selection.ts";
import type { SearchEnd } from "./spec.ts";

/** An optimizer that makes this many moves without a new candidate has run out of ideas. */
const maxBarrenTurns = 100;

export type Step =
  | { score: OpenRun }
  | { order: Race["heats"] }
  | { move: Exclude<Move, { stop: string } | { wait: true }> }
  | { close: string }
  /** `cut` is why the race stops short. */
  | { freeze: { cut?: string } }
  | { ablate: true }
  | { end: SearchEnd };

interface Situation {
  history: History;
  used: Used;
  confirmation: ComparisonRow | null;
  /** How many cells suit it. */
  cells: number;
  /** Asks the optimizer. */
  propose(race: Race): Move;
}

const finished: Step = { end: { state: "finished", reason: null } };
const hasEnded = ({ state }: OpenRun) => state !== "running";

/** The one thing to do next, if there is any. */
export function nextStep(situation: Situation): Step | undefined {
  const { history, used, confirmation } = situation;
  const { state, phase, open, spec, paused } = history;
  if (state !== "running") return undefined;
  if (phase === "search") return searching(situation);

  const ended = open.find(hasEnded);
  if (ended) return { score: ended };
  const reached = capReached(spec, used, "all");
  if (open.length > 0 || confirmation?.state === "running")
    return reached && { end: { state: "finished", cap: reached, reason: capReason(spec, reached) } };
  if (!confirmation || phase === "ablate") return finished;
  const { reason, result } = confirmation;
  const cap = confirmation.cap ?? undefined;
  if (confirmation.state !== "finished" || cap) return { end: { state: confirmation.state, reason, cap } };
  if (result?.verdict !== "confirmed" || reached) return finished;
  return paused ? undefined : { ablate: true };
}

/**
 * The race's scores are taken in one run at a time, in the order that the runs were ordered, and all that follows
 * from each is done before the next. So its choices do not depend on which cell is quicker.
 */
function searching({ history, used, cells, propose }: Situation): Step | undefined {
  const { spec, open, closed, paused, candidates } = history;
  const refusal = candidates[0]?.refusal;
  if (refusal) return { end: { state: "failed", reason: refusal } };
  const cut: Cap | undefined = open.find(({ cap }) => cap)?.cap ?? capReached(spec, used, "search");
  if (cut) return { freeze: { cut: `It used the search's share of the cap on ${cut}.` } };
  if (!closed && isBroke(spec, used)) return { close: "It reached the cap on spend." };
  if (paused) return undefined;

  const race = raceOf(history, cells);
  if (race.heats.length > 0) return { order: race.heats };
  const turn = openTurn(history);
  if (!closed && !turn && !open.some(({ outage }) => outage)) {
    const step = proposing(history, race, propose);
    if (step) return step;
  }
  const due =
    open.find((run) => run.purpose === "smoke" && hasEnded(run)) ??
    open.find(({ purpose }) => purpose === "search");
  if (due && hasEnded(due)) return { score: due };
  return closed && open.length === 0 ? { freeze: {} } : undefined;
}

function proposing(history: History, race: Race, propose: Situation["propose"]): Step | undefined {
  const { turns, candidates, open } = history;
  if (race.isFull) return undefined;
  if (race.room < 1)
    return open.length > 0 ? undefined : { close: "It has tried all that the episodes allow." };
  const barren = turns.length - 1 - (candidates.at(-1)?.turn ?? -1);
  if (barren >= maxBarrenTurns) return { close: `${barren} moves in a row gave no new candidate.` };
  const move = propose(race);
  if ("stop" in move) return { close: move.stop };
  if (!("wait" in move)) return { move };
  return open.length > 0 ? undefined : { close: "The optimizer has nothing more to propose." };
}

/** Why an agent should wait and spend nothing. */
export function whyWait({ paused, open }: Pick<History, "paused" | "open">): string | undefined {
  if (paused) return "A person has paused the search.";
  const outage = open.find(({ outage }) => outage)?.outage;
  return outage ? `The search is paused until the model ${outage.model} answers again.` : undefined;
}

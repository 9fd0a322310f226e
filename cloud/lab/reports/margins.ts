import type { StopVerdict } from "@cellwright/protocol/rules/replays";
import { figure, limitText } from "./brief.ts";

/** One check over many runs. Each run gives its first failure, or else its closest pass. */
interface CheckTally {
  name: string;
  /** How many runs reached it. */
  runs: number;
  failures: number;
  /** The finite ones, in any order. */
  measures: number[];
  /** In the latest run. */
  limit: { min?: number | null; max?: number | null };
  limitVaries: boolean;
  worstSuccessMargin: number | null;
}

export type CheckMargins = ReturnType<typeof summarise>;

/** The checks that failed most lead, and the rest keep their order. */
export function marginsFrom(tallies: readonly CheckTally[], replays: readonly StopVerdict[]): CheckMargins[] {
  return tallies.map((tally) => summarise(tally, replays)).sort((a, b) => b.failures - a.failures);
}

function summarise(tally: CheckTally, replays: readonly StopVerdict[]) {
  const { name, runs, failures } = tally;
  const measures = Float64Array.from(tally.measures).sort();
  const [lower, upper] = [measures[(measures.length - 1) >> 1], measures[measures.length >> 1]];
  const replayed = replays.filter(({ check }) => check === name);
  const found = (answer: boolean | null) => replayed.filter(({ needed }) => needed === answer).length;
  return {
    name,
    runs,
    failures,
    min: figure(measures[0] ?? null),
    median: lower === undefined || upper === undefined ? null : figure((lower + upper) / 2),
    max: figure(measures.at(-1) ?? null),
    limit: limitText(tally.limit),
    limitVaries: tally.limitVaries || undefined,
    worstSuccessMargin: figure(tally.worstSuccessMargin),
    /** What replays said of its stops. */
    replays:
      replayed.length > 0
        ? { needed: found(true), notNeeded: found(false), undecided: found(null) }
        : undefined,
  };
}

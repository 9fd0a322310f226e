import { CellwrightError } from "@cellwright/protocol/errors";
import { findJob } from "../../jobs/queries.ts";
import { describeJob, type survey } from "../../jobs/views.ts";
import { promptsAsked } from "../../prompts/counts.ts";
import type { Db } from "../../store/connect.ts";
import { levelOf } from "../statistics/confirmation.ts";
import { endedLate, readHistory, type Side } from "./history.ts";
import { resultOf } from "./plan.ts";
import type { ComparisonRow } from "./tables.ts";

export type Comparison = ReturnType<typeof describeComparison>;

export function describeComparison(db: Db, row: ComparisonRow, cells: ReturnType<typeof survey>) {
  const { id, run, parent, spec, state, reason, ending, cap, actor, createdAt, endedAt } = row;
  const { family: _, ...terms } = spec;
  const job = findJob(db, run);
  const { task, selector, caps, priority, models, ...progress } = describeJob(db, job, cells);
  const blind = job.spec.pairs?.blind ?? false;
  // A standing that moved after each pair would tell the operator which program they had just judged.
  const result = row.result ?? (blind ? null : resultOf(readHistory(db, row)));
  const underWay = job.state === "running" ? progress.status : "running";
  return {
    ...{ id, run, parent, state, reason, ending, cap, blind, ...terms },
    ...{ task: task.name, selector, caps, priority, models: models ?? null },
    status: state === "running" ? underWay : cap ? ("capped" as const) : state,
    paused: job.paused,
    outage: job.outage,
    waiting: progress.waiting,
    level: levelOf(spec.attempt),
    /** Null while it is blind and running. */
    result,
    confirmed: result?.verdict === "confirmed",
    gain: result?.gain ?? null,
    /** `episodes` have been scored, of at most `maxEpisodes`. A few may be past the last pair that the test took. */
    episodes: progress.done,
    maxEpisodes: job.spec.episodes,
    ...{ active: progress.active, pending: progress.pending, spent: progress.spent },
    prompts: promptsAsked(db, run),
    ...{ actor, createdAt, endedAt },
  };
}

/** The pairs that the test has taken, in its order and with the scores that it took. */
export function pairsOf(db: Db, row: ComparisonRow) {
  if (row.state === "running" && findJob(db, row.run).spec.pairs?.blind) {
    throw new CellwrightError("forbidden", `Comparison ${row.id} is blind until it ends or is cancelled.`);
  }
  const late = endedLate(db, row);
  const asTaken = (side: Side) => (late.has(side.episode) ? { ...side, score: 0 } : side);
  return readHistory(db, row)
    .pairs.slice(0, row.result?.pairs)
    .map(({ baseline, candidate }) => ({ baseline: asTaken(baseline), candidate: asTaken(candidate) }));
}

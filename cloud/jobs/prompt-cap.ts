import { and, count, inArray, sql } from "drizzle-orm";
import { bound, liveAttemptsOf } from "../episodes/queries.ts";
import { type Episode, episodes, isLive } from "../episodes/tables.ts";
import { promptsAsked } from "../prompts/counts.ts";
import { prompts } from "../prompts/tables.ts";
import { type Db, prepared } from "../store/connect.ts";
import { promptsHeld } from "./fit.ts";
import type { Crew } from "./roster.ts";
import { asksEach } from "./spec.ts";
import { type Job, jobs } from "./tables.ts";

const runsOfParents = (db: Db) =>
  db
    .select({ id: jobs.id })
    .from(jobs)
    .where(sql`${jobs.parent} in (select value from json_each(${bound("parents")}))`);
const askedByRuns = prepared((db) =>
  db
    .select({ asked: count() })
    .from(prompts)
    .where(inArray(prompts.chargedTo, runsOfParents(db))),
);
const liveInRuns = prepared((db) =>
  db
    .select({ job: episodes.job, cell: episodes.cell, phase: episodes.phase })
    .from(episodes)
    // The unary plus keeps SQLite on the small index of live episodes.
    .where(and(isLive, inArray(sql`+${episodes.job}`, runsOfParents(db)))),
);

/** How many prompts all the runs of these jobs have put to operators. */
export const promptsOfRuns = (db: Db, parents: string[]) =>
  askedByRuns(db).get({ parents: JSON.stringify(parents) })?.asked ?? 0;

/**
 * What counts against a job's cap: the `prompts` that were asked or that attempts under way may yet ask, and how many
 * of the latter are `heldByOthers`, the runs that share the cap.
 */
export function promptsTaken(db: Db, { id, spec }: Job, { attended, suitable }: Crew) {
  if (spec.caps.prompts === undefined) return { prompts: 0, heldByOthers: 0 };
  const owedBy = (attempts: Pick<Episode, "cell" | "phase">[]) =>
    attempts.reduce((sum, { cell, phase }) => {
      const isAttended = attended.has(cell) || !suitable.has(cell);
      const { reset, verdict } = promptsHeld(spec, isAttended);
      // A spot check that is turned down leads to a second question.
      const resets = phase === null ? reset : phase === "awaiting_reset" ? Math.max(0, reset - 1) : 0;
      return sum + verdict + resets + (isAttended ? asksEach(spec) : 0);
    }, 0);
  const parents = spec.promptsOf;
  const live = parents ? liveInRuns(db).all({ parents: JSON.stringify(parents) }) : [];
  const heldByOthers = owedBy(live.filter(({ job }) => job !== id));
  const asked = parents ? promptsOfRuns(db, parents) : promptsAsked(db, id);
  return { prompts: asked + owedBy(liveAttemptsOf(db, id)) + heldByOthers, heldByOthers };
}

/** How often the program of a live attempt may call on an operator: its share, or what the cap leaves of that. */
export function asksAllowed(db: Db, job: Job, crew: Crew): number | undefined {
  const cap = job.spec.caps.prompts;
  if (cap === undefined || job.spec.unassisted) return undefined;
  const excess = promptsTaken(db, job, crew).prompts - cap;
  return Math.max(0, asksEach(job.spec) - Math.max(0, excess));
}

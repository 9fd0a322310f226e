import { CellwrightError } from "@cellwright/protocol/errors";
import { and, eq, sql } from "drizzle-orm";
import { jobs } from "../jobs/tables.ts";
import { entries } from "../ledger/tables.ts";
import type { Db } from "../store/connect.ts";
import { type Episode, episodes, isBlind } from "./tables.ts";

const until = "until its blind comparison ends or is cancelled";

const isBlindRun = and(eq(jobs.state, "running"), sql`${jobs.spec} ->> '$.pairs.blind'`);

/** What people and the cell did, and the film. Any other kind of record may name or betray the program. */
const isNeutral = sql`(${entries.actor} not like 'program:%' and (${entries.kind} in ('footage', 'episode.reset')
  or ${entries.kind} like 'prompt.%' or ${entries.kind} like 'verdict.%' or ${entries.kind} like 'cell.%'))`;

/**
 * Whether a ledger entry may be read now. The one that creates a blind run holds the order of its pairs, and the
 * cloud's account of a model call names its episode by the trace.
 */
export const isDisclosed = sql`(+${entries.position} not in (select position from ${jobs} where ${isBlindRun})
  and (+${entries.kind} not like 'model.%' or +${entries.actor} not in (select 'job:' || id from ${jobs} where ${isBlindRun}))
  and (+${entries.episode} is null or ${isNeutral}
    or +${entries.episode} not in (select id from ${episodes} where ${isBlind})))`;

/** The comparison, if any, whose secrets a whole copy of the ledger would give away. */
export function blindComparison(db: Db): string | undefined {
  return db.select({ parent: jobs.parent }).from(jobs).where(isBlindRun).get()?.parent ?? undefined;
}

/** A blind row names no program, but the reason for a stop is in the program's own words. */
export function shownEpisode(episode: Episode): Episode {
  const { blind, reason } = episode;
  if (!blind || !reason) return episode;
  return {
    ...episode,
    reason: { code: reason.code, message: `Stopped (${reason.code}). The rest is withheld ${until}.` },
  };
}

export function requireDisclosed(episode: Episode): Episode {
  if (!episode.blind) return episode;
  throw new CellwrightError("forbidden", `The record of episode ${episode.id} is withheld ${until}.`);
}

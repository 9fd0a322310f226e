import { CellwrightError } from "@cellwright/protocol/errors";
import { nameSchema } from "@cellwright/protocol/parse";
import { outcomes } from "@cellwright/protocol/record/events";
import { hashSchema, idSchema } from "@cellwright/protocol/record/ids";
import { and, desc, eq, gt, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { sentPrograms } from "../jobs/tables.ts";
import type { Entry } from "../ledger/entry.ts";
import { entries } from "../ledger/tables.ts";
import { type Db, prepared } from "../store/connect.ts";
import { type PageRequest, pageSchema, toPage } from "../store/pages.ts";
import { isDisclosed, shownEpisode } from "./blind.ts";
import { type Episode, episodes, isLive } from "./tables.ts";

/** A value of a prepared query, passed to SQLite as it is given. */
export const bound = (name: string) => sql`${sql.placeholder(name)}`;

export const episodeFilterSchema = pageSchema.extend({
  deployment: idSchema.optional(),
  cell: nameSchema.optional(),
  outcome: z.enum(outcomes).optional(),
  task: nameSchema.optional(),
  /** A name or a whole hash. */
  program: z.string().min(1).max(100).optional(),
});
export type EpisodeFilter = z.infer<typeof episodeFilterSchema>;

/** Newest first. */
export function listEpisodes(db: Db, filter: EpisodeFilter) {
  const { deployment, cell, outcome, task, program, cursor, limit } = filter;
  const programColumn = hashSchema.safeParse(program).success ? episodes.programHash : episodes.programName;
  const filters = [
    deployment ? eq(episodes.job, deployment) : undefined,
    cell ? eq(episodes.cell, cell) : undefined,
    outcome ? eq(episodes.outcome, outcome) : undefined,
    task ? eq(episodes.task, task) : undefined,
    program ? eq(programColumn, program) : undefined,
  ].filter(Boolean);
  const matches = and(...filters, cursor ? lt(episodes.position, cursor) : undefined);
  // Left to itself SQLite takes one filter's index and reads each row to try the others, several times slower.
  const narrowed = sql`position in (select position from ${episodes} indexed by episodes_filters
    where ${matches} order by position desc limit ${limit + 1})`;
  const found = db
    .select()
    .from(episodes)
    .where(filters.length > 1 ? narrowed : matches);
  return toPage(
    found
      .orderBy(desc(episodes.position))
      .limit(limit + 1)
      .all()
      .map(shownEpisode),
    limit,
  );
}

const byId = prepared((db) =>
  db
    .select()
    .from(episodes)
    .where(eq(episodes.id, sql.placeholder("id"))),
);

export function findEpisode(db: Db, id: string): Episode | undefined {
  return byId(db).get({ id });
}

export function requireEpisode(db: Db, id: string): Episode {
  const episode = findEpisode(db, id);
  if (!episode) throw new CellwrightError("not_found", `There is no episode ${id}.`);
  return episode;
}

/** An episode with a page of its ledger entries, oldest first. */
export function readEpisode(db: Db, { id, cursor, limit }: PageRequest & { id: string }) {
  const episode = requireEpisode(db, id);
  // The unary plus keeps SQLite on the episode's index rather than the cell's.
  const own = and(eq(entries.episode, id), sql`+${entries.cell} = ${episode.cell}`);
  const rows = db
    .select({ position: entries.position, text: entries.text })
    .from(entries)
    .where(and(own, gt(entries.position, cursor ?? 0), episode.blind ? isDisclosed : undefined))
    .orderBy(entries.position)
    .limit(limit + 1)
    .all();
  const { items, nextCursor } = toPage(rows, limit);
  const records = items.map(({ position, text }): Entry => ({ position, record: JSON.parse(text) }));
  return { episode: shownEpisode(episode), entries: records, nextCursor };
}

const { id, cell, job, actor, trace, boot, epoch, stage, phase, state } = episodes;
const live = (db: Db, also?: SQL) =>
  db
    .select({ id, cell, job, actor, trace, boot, epoch, stage, phase, state })
    .from(episodes)
    // The unary plus keeps SQLite on the small index of live episodes.
    .where(and(isLive, sql`+${job} is not null`, also));
const liveAnywhere = prepared((db) => live(db));
const liveOnCell = prepared((db) => live(db, eq(cell, bound("cell"))));
const liveOfJob = prepared((db) => live(db, sql`+${job} = ${bound("job")}`));

export type LiveAttempt = ReturnType<typeof liveAttempts>[number];

/** Attempts that are ordered or running, on one cell or on all. */
export function liveAttempts(db: Db, cell?: string) {
  return cell === undefined ? liveAnywhere(db).all() : liveOnCell(db).all({ cell });
}

export const liveAttemptsOf = (db: Db, job: string) => liveOfJob(db).all({ job });

/** Whether the daemon that was given an order closed its journal without having started it. */
export function wasMissed(db: Db, { id, cell, boot }: LiveAttempt): boolean {
  const ofBoot = and(eq(entries.cell, cell), eq(entries.boot, boot));
  const last = db.select({ kind: entries.kind }).from(entries).where(ofBoot).orderBy(desc(entries.seq));
  return last.limit(1).get()?.kind === "cell.stopped" && findEpisode(db, id)?.state === "ordered";
}

/** Whether the cloud ever ordered the cell to run that program, as a controller or to reset or judge. */
export function wasSent(db: Db, cell: string, programHash: string): boolean {
  const sent = and(eq(sentPrograms.cell, cell), eq(sentPrograms.hash, programHash));
  return db.select().from(sentPrograms).where(sent).get() !== undefined;
}

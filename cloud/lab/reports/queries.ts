import { type BlobStore, withStoredBlob } from "@cellwright/host/blobs";
import { judgeStop, type StopVerdict } from "@cellwright/protocol/rules/replays";
import { and, count, desc, eq, ne, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { requireDisclosed } from "../../episodes/blind.ts";
import { findEpisode, readEpisode, requireEpisode } from "../../episodes/queries.ts";
import { type Episode, episodes } from "../../episodes/tables.ts";
import { finalPictures } from "../../prompts/pictures.ts";
import type { Db } from "../../store/connect.ts";
import { type CheckMargins, marginsFrom } from "./margins.ts";
import { buildReport, type Report } from "./report.ts";
import { checkResults, programRuns } from "./tables.ts";

/** Above what the sandbox lets three programs write. */
const maxRecords = 100_000;
const maxFootagePictures = 2;

export const recordsOf = (db: Db, id: string) =>
  readEpisode(db, { id, limit: maxRecords }).entries.map(({ record }) => record);

/** One bound value, so that the query's text is the same for any number of ids. */
const oneOf = (ids: readonly string[]) => sql`(select value from json_each(${JSON.stringify(ids)}))`;

export interface ReportOptions {
  /** The episode to compare with, or null for none. By default, the last success of its job or else its program. */
  lastSuccess?: string | null;
}

/** Why an episode ended as it did, with what its replay showed if it has had one. */
export function reportOf(db: Db, id: string, { lastSuccess }: ReportOptions = {}): Report {
  const episode = requireDisclosed(requireEpisode(db, id));
  const other = lastSuccess === undefined ? lastSuccessFor(db, episode) : lastSuccess;
  return buildReport({
    episode,
    records: recordsOf(db, id),
    success: other && other !== id ? { id: other, records: recordsOf(db, other) } : undefined,
    replay: stopVerdictOf(db, id),
  });
}

/** As `reportOf`, with the scene as the episode left it. That picture is cut from the footage and stored. */
export async function reportWithFootage(db: Db, blobs: BlobStore, id: string, options?: ReportOptions) {
  const { result, images } = reportOf(db, id, options);
  const pictures = finalPictures(db, { cell: requireEpisode(db, id).cell, episode: id });
  // A cell uploads its blobs after the records that name them.
  const arrived = await withStoredBlob(blobs, images);
  for (const { camera, blob, offset, bytes } of pictures.slice(0, maxFootagePictures)) {
    if (!(await blobs.has(blob))) continue;
    const picture = (await blobs.get(blob)).subarray(offset, offset + bytes);
    arrived.push({ label: `${camera} at the end`, blob: await blobs.put(picture) });
  }
  return { result, images: arrived };
}

function lastSuccessFor(db: Db, { job, task, programName, outcome }: Episode): string | undefined {
  if (outcome === "succeeded" || task === null || programName === null) return undefined;
  const latest = (within?: SQL) =>
    db
      .select({ id: episodes.id })
      .from(episodes)
      .innerJoin(programRuns, and(eq(programRuns.episode, episodes.id), eq(programRuns.replay, false)))
      .where(and(within, eq(episodes.outcome, "succeeded"), eq(episodes.task, task)))
      .orderBy(desc(episodes.position))
      .limit(1)
      .all()[0]?.id;
  return (job ? latest(eq(episodes.job, job)) : undefined) ?? latest(eq(episodes.programName, programName));
}

/** Whether a check was right to stop an episode. Undefined until a replay with the same inputs has ended. */
export function stopVerdictOf(db: Db, id: string): StopVerdict | undefined {
  return stopVerdicts(db, eq(episodes.id, id))[0];
}

/** One for each chosen episode that has been replayed: from its latest replay that decided, or else its latest. */
function stopVerdicts(db: Db, chosen: SQL | undefined): StopVerdict[] {
  const [again, replays] = [alias(programRuns, "again"), alias(episodes, "replays")];
  const pairs = db
    .select({ id: episodes.id, reason: episodes.reason, replay: again.episode })
    .from(episodes)
    .innerJoin(programRuns, eq(programRuns.episode, episodes.id))
    .innerJoin(again, and(eq(again.inputs, programRuns.inputs), eq(again.replay, true)))
    .innerJoin(replays, and(eq(replays.id, again.episode), sql`+${replays.state} = 'ended'`))
    .where(and(chosen, sql`+${episodes.outcome} = 'failed'`, ne(again.episode, episodes.id)))
    .orderBy(replays.position);
  const verdicts = new Map<string, StopVerdict>();
  for (const { id, reason, replay } of pairs.all()) {
    const ending = findEpisode(db, replay);
    const lifted = db
      .select()
      .from(checkResults)
      .where(and(eq(checkResults.episode, replay), eq(checkResults.lifted, true)))
      .all();
    const verdict = ending && judgeStop({ reason }, { ...ending, lifted });
    const isDecided = typeof verdicts.get(id)?.needed === "boolean";
    if (verdict && (verdict.needed !== null || !isDecided)) verdicts.set(id, verdict);
  }
  return [...verdicts.values()];
}

/** Episodes by id, or those of some jobs, perhaps of one version of the program. */
type RunFilter = readonly string[] | { jobs: readonly string[]; programHash?: string };

/** Each check's margins over the chosen runs. Replays are not runs: they are found, and counted apart. */
export function marginsOf(db: Db, filter: RunFilter): CheckMargins[] {
  const chosen =
    "jobs" in filter
      ? and(
          sql`${episodes.job} in ${oneOf(filter.jobs)}`,
          sql`not ${episodes.blind}`,
          filter.programHash ? sql`+${episodes.programHash} = ${filter.programHash}` : undefined,
        )
      : sql`${episodes.id} in ${oneOf(filter)}`;
  const { name, measured, min, max, margin, passed } = checkResults;
  const succeeded = sql`${episodes.outcome} is 'succeeded'`;
  const tallies = db
    .select({
      name,
      runs: count(),
      failures: sql<number>`sum(not ${passed})`,
      // One value rather than a row for each run, which the driver would take far longer to hand over.
      measures: sql<string>`json_group_array(${measured}) filter (where ${measured} is not null)`,
      worstSuccessMargin: sql<number | null>`min(${margin}) filter (where ${succeeded})`,
      limitVaries:
        sql`count(distinct ifnull(${min}, '')) > 1 or count(distinct ifnull(${max}, '')) > 1`.mapWith(
          Boolean,
        ),
      latest: sql<number>`max(${checkResults}.rowid)`,
    })
    .from(episodes)
    .innerJoin(programRuns, and(eq(programRuns.episode, episodes.id), eq(programRuns.replay, false)))
    .innerJoin(checkResults, eq(checkResults.episode, episodes.id))
    .where(chosen)
    .groupBy(name)
    .orderBy(sql`min(${checkResults}.rowid)`)
    .all();
  const limitAt = (rowid: number) =>
    db.select({ min, max }).from(checkResults).where(sql`rowid = ${rowid}`).all()[0];
  return marginsFrom(
    tallies.map((tally) => ({
      ...tally,
      measures: JSON.parse(tally.measures),
      limit: limitAt(tally.latest) ?? {},
    })),
    stopVerdicts(db, chosen),
  );
}

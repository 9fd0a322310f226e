import { nameSchema } from "@cellwright/protocol/parse";
import { wilsonInterval } from "@cellwright/protocol/proportion";
import { idSchema } from "@cellwright/protocol/record/ids";
import { bucketMs, floorTo, type Range, rangeOf, rangeSchema } from "@cellwright/protocol/rules/periods";
import { and, desc, eq, gte, lt, or, type SQL, type SQLWrapper, sql, sum } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../store/connect.ts";
import { successCounts as counts } from "./tables.ts";

export const successQuerySchema = rangeSchema.extend({
  /** Gives a series for each, beside the overall one. */
  by: z.enum(["deployment", "program", "task", "cell"]).optional(),
  deployment: idSchema.optional(),
  /** A name or a hash. */
  program: z.string().max(100).optional(),
  task: z.string().max(100).optional(),
  cell: nameSchema.optional(),
  /** How many series, those with most episodes first. */
  limit: z.int().min(1).max(100).default(20),
});

type Dimension = NonNullable<z.infer<typeof successQuerySchema>["by"]>;
type Count = [start: number, episodes: number, succeeded: number];

/** A success rate, with Wilson's 95% interval. */
export function rated(episodes: number, succeeded: number) {
  const rate = episodes > 0 ? succeeded / episodes : null;
  return { episodes, succeeded, rate, ...wilsonInterval(succeeded, episodes) };
}

/** A bucket with no scored episode has no point. */
function seriesOf(counted: Count[], { from, step }: Range) {
  const buckets = new Map<number, { episodes: number; succeeded: number }>();
  const all = { episodes: 0, succeeded: 0 };
  for (const [time, episodes, succeeded] of counted) {
    const start = from + floorTo(time - from, step);
    const bucket = buckets.get(start) ?? { episodes: 0, succeeded: 0 };
    buckets.set(start, bucket);
    for (const total of [bucket, all]) {
      total.episodes += episodes;
      total.succeeded += succeeded;
    }
  }
  const points = [...buckets].map(([start, { episodes, succeeded }]) => ({
    start,
    ...rated(episodes, succeeded),
  }));
  return { ...rated(all.episodes, all.succeeded), points: points.sort((a, b) => a.start - b.start) };
}

/** SQLite hands over one JSON list far faster than as many rows. */
const listOf = (...fields: SQLWrapper[]) =>
  sql`json_group_array(json_array(${sql.join(fields, sql`, `)}))`.mapWith((text): Count[] =>
    JSON.parse(text),
  );

/** Grouped as the rows are stored, so that SQLite need not sort them. */
function overallCounts(db: Db, where: SQL | undefined): Count[] {
  const sums = db
    .select({
      start: counts.start,
      episodes: sum(counts.episodes).as("episodes"),
      succeeded: sum(counts.succeeded).as("succeeded"),
    })
    .from(counts)
    .where(where)
    .groupBy(counts.start)
    .as("sums");
  return (
    db
      .select({ counted: listOf(sums.start, sums.episodes, sums.succeeded) })
      .from(sums)
      .get()?.counted ?? []
  );
}

function largestGroups(db: Db, by: Dimension, where: SQL | undefined, { from, step }: Range, limit: number) {
  // Rows are stored by cell, so for cells a first pass would sort them and merge next to none.
  const merging = by !== "cell";
  const total = (column: SQLWrapper) => (merging ? sum(column) : sql`${column}`);
  const bucket = sql`${from} + cast((${counts.start} - ${from}) / ${step} as integer) * ${step}`;
  const rows = db
    .select({
      key: sql<string>`+${counts[by]}`.as("key"),
      name: counts.programName,
      start: (merging ? bucket : sql`${counts.start}`).as("bucket"),
      episodes: total(counts.episodes).as("episodes"),
      succeeded: total(counts.succeeded).as("succeeded"),
    })
    .from(counts)
    .where(where)
    .groupBy(...(merging ? [sql`"key"`, sql`bucket`] : []))
    .as("merged");
  const { key, name, start, episodes, succeeded } = rows;
  return db
    .select({ key, name, counted: listOf(start, episodes, succeeded), of: sql<number>`count(*) over ()` })
    .from(rows)
    .groupBy(sql`${key}`)
    .orderBy(desc(sum(episodes)), sql`${key}`)
    .limit(limit)
    .all();
}

/** The success of scored episodes over time, with Wilson's 95% intervals. */
export function successOverTime(db: Db, query: z.infer<typeof successQuerySchema>, now: number) {
  const { by, deployment, program, task, cell, limit } = query;
  const matches = and(
    deployment === undefined ? undefined : eq(counts.deployment, deployment),
    program === undefined ? undefined : or(eq(counts.program, program), eq(counts.programName, program)),
    task === undefined ? undefined : eq(counts.task, task),
    cell === undefined ? undefined : eq(counts.cell, cell),
  );
  const firstOf = (width: number, after = 0) =>
    db
      .select({ start: counts.start })
      .from(counts)
      .where(and(eq(counts.width, width), gte(counts.start, after), matches))
      .orderBy(counts.start)
      .limit(1)
      .get()?.start;
  const firstHour = firstOf(bucketMs.hour);
  const first = firstHour === undefined ? undefined : firstOf(bucketMs.minute, firstHour);
  const range = rangeOf(query, first, now);
  const { from, to, bucket, width } = range;
  const within = and(eq(counts.width, width), gte(counts.start, from), lt(counts.start, to), matches);
  if (!by)
    return { from, to, bucket, overall: seriesOf(overallCounts(db, within), range), series: [], omitted: 0 };

  const groups = largestGroups(db, by, within, range, limit);
  const series = groups.map(({ key, name, counted }) => {
    const label = by === "program" || by === "deployment" ? `${name} ${key.slice(0, 8)}` : key;
    return { key, label, ...seriesOf(counted, range) };
  });
  const omitted = (groups[0]?.of ?? 0) - groups.length;
  const all = omitted > 0 ? overallCounts(db, within) : groups.flatMap(({ counted }) => counted);
  return { from, to, bucket, overall: seriesOf(all, range), series, omitted };
}

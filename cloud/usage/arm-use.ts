import { nameSchema } from "@cellwright/protocol/parse";
import { bucketMs, floorTo, type Range, rangeOf, rangeSchema } from "@cellwright/protocol/rules/periods";
import { and, eq, gte, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { episodes, isLive } from "../episodes/tables.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Db } from "../store/connect.ts";
import { tallyOf } from "./derive.ts";
import { type Activity, readMarks, spellsOf, sumByPeriod } from "./spells.ts";
import { armTimes } from "./tables.ts";

export const armQuerySchema = rangeSchema.extend({
  cell: nameSchema.optional(),
  /** Cells are listed by name: `limit` of them, after skipping `offset`. */
  limit: z.int().min(1).max(100).default(20),
  offset: z.int().min(0).default(0),
});

type Sums = Record<Activity, number>;
type Row = Sums & { cell: string; start: number };

const byName = new Intl.Collator("en", { numeric: true }).compare;
const nothing = (): Sums => ({ moving: 0, working: 0, waiting: 0 });

function add(sums: Sums, more: Sums): Sums {
  sums.moving += more.moving;
  sums.working += more.working;
  sums.waiting += more.waiting;
  return sums;
}

/** Seconds. `inEpisodes` includes `moving`, and with `waiting` and `idle` it makes up the whole `span`. */
function shares({ moving, working, waiting }: Sums, span: number) {
  const seconds = (ms: number) => Math.round(ms) / 1000;
  return {
    moving: seconds(moving),
    inEpisodes: seconds(moving + working),
    waiting: seconds(waiting),
    idle: seconds(Math.max(0, span - moving - working - waiting)),
  };
}

/** How each cell spent its wall time, the episodes under way included. */
export function armUse(
  db: Db,
  query: z.infer<typeof armQuerySchema>,
  fleet: Pick<Fleet, "cells" | "presences">,
  now: number,
) {
  const names = query.cell === undefined ? fleet.cells.names().sort(byName) : [query.cell];
  const shown = names.slice(query.offset, query.offset + query.limit);
  const live = liveSpells(db, new Set(shown), (cell) => (fleet.presences.get(cell) ? now : undefined));
  const stored = db
    .select({ start: armTimes.start })
    .from(armTimes)
    .where(eq(armTimes.width, bucketMs.minute))
    .orderBy(armTimes.start)
    .limit(1)
    .get();
  const first = Math.min(stored?.start ?? now, ...live.map(({ spells }) => spells[0]?.start ?? now));
  const range = rangeOf(query, first, now);
  const { from, to, bucket, step, width } = range;
  // The stored period in which `to` falls is counted whole.
  const end = Math.min(floorTo(to - 1, width) + width, now);

  const count = Math.max(0, Math.ceil((Math.min(to, now + 1) - from) / step));
  const buckets = new Map(shown.map((cell) => [cell, Array.from({ length: count }, nothing)]));
  const underWay = live.flatMap(({ cell, spells, after }) =>
    [...sumByPeriod(spells, width, Math.max(after, from))].map(([start, sums]) => ({ cell, start, ...sums })),
  );
  for (const row of [...storedRows(db, range, shown), ...underWay]) {
    const sums = row.start < to ? buckets.get(row.cell)?.[Math.floor((row.start - from) / step)] : undefined;
    if (sums) add(sums, row);
  }

  const cells = [...buckets].map(([cell, sums]) => ({
    cell,
    ...shares(sums.reduce(add, nothing()), end - from),
    points: sums.map((sum, index) => {
      const start = from + index * step;
      return { start, ...shares(sum, Math.min(step, end - start)) };
    }),
  }));
  return { from, to, bucket, cells, omitted: names.length - shown.length };
}

function storedRows(db: Db, { from, to, step, width }: Range, cells: string[]): Row[] {
  const { cell, start, moving, working, waiting } = armTimes;
  const listed = sql`${cell} in (select value from json_each(${JSON.stringify(cells)}))`;
  return db
    .select({
      cell,
      start: sql<number>`${from} + cast((${start} - ${from}) / ${step} as integer) * ${step}`.as("bucket"),
      moving: sql<number>`sum(${moving})`,
      working: sql<number>`sum(${working})`,
      waiting: sql<number>`sum(${waiting})`,
    })
    .from(armTimes)
    .where(and(eq(armTimes.width, width), gte(start, from), lt(start, to), listed))
    .groupBy(cell, sql`bucket`)
    .all();
}

/** `until` has no time for a cell that is offline, whose episode is known only as far as its last record. */
function liveSpells(db: Db, cells: Set<string>, until: (cell: string) => number | undefined) {
  const { id, cell, position } = episodes;
  const live = db.select({ id, cell, position }).from(episodes).where(isLive).all();
  return live
    .filter(({ cell }) => cells.has(cell))
    .map((episode) => ({
      cell: episode.cell,
      spells: spellsOf(readMarks(db, episode, Number.MAX_SAFE_INTEGER), until(episode.cell)),
      after: tallyOf(db).get({ position: episode.position })?.until ?? 0,
    }));
}

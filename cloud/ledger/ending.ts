import { and, between, desc, eq, sql } from "drizzle-orm";
import type { Db } from "../store/connect.ts";
import { entries, runs } from "./tables.ts";

/** The entry that ended something. It looks from the newest ending back, so it is quick for one that has just ended. */
export function endingOf(db: Db, kind: "job.ended" | "comparison.ended", id: string) {
  return db
    .select({ position: entries.position, actor: entries.actor })
    .from(runs)
    .innerJoin(entries, between(entries.position, runs.first, runs.last))
    .where(and(eq(runs.kind, kind), sql`${entries.text} ->> '$.data.id' = ${id}`))
    .orderBy(desc(runs.first))
    .limit(1)
    .get();
}

import { CellwrightError, type Failure } from "@cellwright/protocol/errors";
import { and, eq, gt, inArray } from "drizzle-orm";
import { bound } from "../../episodes/queries.ts";
import { episodes } from "../../episodes/tables.ts";
import { slotsOfPair } from "../../jobs/pairs.ts";
import { findJob } from "../../jobs/queries.ts";
import type { Job } from "../../jobs/tables.ts";
import { endingOf } from "../../ledger/ending.ts";
import { entries } from "../../ledger/tables.ts";
import { type Db, prepared } from "../../store/connect.ts";
import { resultsOf, whyUnscored } from "../scores.ts";
import { type ComparisonRow, comparisons } from "./tables.ts";

export type Side = { episode: string; score: number };
type Pair = Record<"baseline" | "candidate", Side>;

/** What has become of a comparison so far. */
export interface History extends Pick<ComparisonRow, "spec"> {
  run: Pick<Job, "state" | "reason" | "cap">;
  maxPairs: number;
  /** In the order in which their scenes were drawn, up to the first that lacks a score. */
  pairs: Pair[];
  /** The judge has turned out not to give the metric. */
  unscored: Failure | undefined;
}

const byId = prepared((db) =>
  db
    .select()
    .from(comparisons)
    .where(eq(comparisons.id, bound("id"))),
);

export function findComparison(db: Db, id: string): ComparisonRow | undefined {
  return byId(db).get({ id });
}

export function requireComparison(db: Db, id: string): ComparisonRow {
  const row = findComparison(db, id);
  if (!row) throw new CellwrightError("not_found", `There is no comparison ${id}.`);
  return row;
}

export function readHistory(db: Db, { spec, parent, run: id }: ComparisonRow): History {
  const run = findJob(db, id);
  const results = resultsOf(db, run, spec.metric);
  const pairs: Pair[] = [];
  while (run.spec.pairs) {
    const [baseline, candidate] = slotsOfPair(run.spec.pairs, pairs.length).map((slot) => results[slot]);
    if (!baseline || !candidate) break;
    pairs.push({ baseline, candidate });
  }
  // A search's race has already had the metric from this judge.
  const unscored = parent ? undefined : whyUnscored(db, run, spec.metric);
  return { spec, run, pairs, maxPairs: run.spec.episodes / 2, unscored };
}

/** The episodes whose ending or verdict came after the comparison's end. If the test took one, it took it as lost. */
export function endedLate(db: Db, { id, run, state }: ComparisonRow): Set<string | null> {
  const end = state === "running" ? undefined : endingOf(db, "comparison.ended", id);
  if (!end) return new Set();
  const ofRun = inArray(
    entries.episode,
    db.select({ id: episodes.id }).from(episodes).where(eq(episodes.job, run)),
  );
  const isLate = and(
    gt(entries.position, end.position),
    inArray(entries.kind, ["episode.ended", "verdict.given"]),
  );
  const rows = db.select({ episode: entries.episode }).from(entries).where(and(ofRun, isLate)).all();
  return new Set(rows.map(({ episode }) => episode));
}

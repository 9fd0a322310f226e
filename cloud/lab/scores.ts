import { type Failure, toFailure } from "@cellwright/protocol/errors";
import { commonMetrics, unknownMetric, worthOf } from "@cellwright/protocol/tasks/scores";
import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { bound } from "../episodes/queries.ts";
import { episodes } from "../episodes/tables.ts";
import type { Job } from "../jobs/tables.ts";
import { type Db, prepared } from "../store/connect.ts";

type Run = Pick<Job, "id" | "spec">;

const { id, slot, score, reason, verdict, seconds, judgements } = episodes;
const scoredInRun = and(eq(episodes.job, bound("job")), isNotNull(score));
const scored = prepared((db) =>
  db
    .select({ id, slot, score, reason, verdict, seconds, byPerson: sql<number>`${judgements} is not null` })
    .from(episodes)
    .where(scoredInRun),
);
/** For choice, one that gives the metric. */
const oneVerdict = prepared((db) =>
  db
    .select({ verdict })
    .from(episodes)
    .where(
      and(
        scoredInRun,
        isNull(reason),
        eq(episodes.outcome, score),
        sql`(${judgements} is null or ${verdict} ->> 'scores' is not null)`,
      ),
    )
    .orderBy(
      sql`not exists (select 1 from json_each(${verdict}, '$.scores') where key = ${bound("metric")})`,
      episodes.position,
    )
    .limit(1),
);

/**
 * By slot, the episode that counts and its worth from 0 to 1; null until it has one. Read it afresh each time:
 * slots score out of order, a lost attempt's ending may arrive late, and a person may correct a verdict.
 */
export function resultsOf(db: Db, { id: job, spec }: Run, metric: string) {
  const results = new Array<{ episode: string; score: number } | null>(spec.episodes).fill(null);
  for (const { id: episode, slot, score, byPerson, ...ending } of scored(db).all({ job })) {
    if (slot === null || score === null) continue;
    const worth = worthOf({ ...ending, score, byPerson: byPerson === 1 }, metric, spec.task);
    results[slot] = { episode, score: worth };
  }
  return results;
}

/** The scores alone of `resultsOf`. */
export function scoresOf(db: Db, run: Run, metric: string): (number | null)[] {
  return resultsOf(db, run, metric).map((result) => result?.score ?? null);
}

/** Why the metric cannot be used, if the run has verdicts and its judge has given it in none. */
export function whyUnscored(db: Db, { id: job, spec }: Run, metric: string): Failure | undefined {
  const first = commonMetrics.includes(metric) ? undefined : oneVerdict(db).get({ job, metric });
  const named = Object.keys(first?.verdict?.scores ?? {});
  if (!first || named.includes(metric)) return undefined;
  return toFailure(unknownMetric(metric, spec.task.name, named));
}

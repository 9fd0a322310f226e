// Comparisons with the same baseline, task and metric are a family, and share one chance of a false confirmation.
// A benchmark has no new scenes, so there all that test on any of the same houses are relatives too.
import { isDeepStrictEqual } from "node:util";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import { sha256 } from "@cellwright/protocol/record/signing";
import { episodesIn, housesIn, type Reuse } from "@cellwright/protocol/tasks/benchmark";
import { stagingOf, type Task } from "@cellwright/protocol/tasks/task";
import { eq, or, sql } from "drizzle-orm";
import type { Core } from "../../core.ts";
import { jobs } from "../../jobs/tables.ts";
import { storedProgram } from "../../programs/stored.ts";
import type { Db } from "../../store/connect.ts";
import { labAside } from "../aside.ts";
import type { ComparisonOrder } from "./spec.ts";
import { comparisons } from "./tables.ts";

type Family = Pick<ComparisonOrder, "identity" | "setting" | "metric">;

export async function storedIdentity({ blobs }: Core, { hash, params }: ProgramRef): Promise<string> {
  const { files } = await storedProgram(blobs, hash);
  return labAside("identityOf", { files, params });
}

/** Neither editing a task nor copying it under another name makes a new one. */
export const isSameTask = (a: Task, b: Task) =>
  a.name === b.name || isDeepStrictEqual(stagingOf(a) ?? a.goal, stagingOf(b) ?? b.goal);

/** What a family's rows are found by. Their tasks are compared one by one. */
export const familyOf = ({ identity, metric }: Family) => sha256(JSON.stringify([identity, metric]));

/** Whether two tasks keep back any of the same houses. R2R and its continuous form do. */
function shareHouses({ benchmark: a }: Task, { benchmark: b }: Task): boolean {
  return (
    !!a && !!b?.houses && housesIn(a, "confirmation").some((house) => Object.hasOwn(b.houses ?? {}, house))
  );
}

export function relativesOf(db: Db, family: Family) {
  const { spec, state, result } = comparisons;
  const { task } = family.setting;
  const own = familyOf(family);
  const listed = task.benchmark && sql`json_extract(${spec}, '$.reuse') is not null`;
  return db
    .select({ spec, state, result, run: jobs.spec })
    .from(comparisons)
    .innerJoin(jobs, eq(jobs.id, comparisons.run))
    .where(or(eq(comparisons.family, own), listed))
    .all()
    .filter(
      ({ spec, run }) => (spec.family === own && isSameTask(run.task, task)) || shareHouses(task, run.task),
    );
}
type Relatives = ReturnType<typeof relativesOf>;

const tested = (relatives: Relatives) =>
  relatives.filter(({ state, result }) => state !== "failed" || result?.pairs !== 0);

/** How the next comparison uses its benchmark's confirmation set, if it has one. */
export function nextReuse(relatives: Relatives, task: Task): Reuse | undefined {
  if (!task.benchmark) return undefined;
  return {
    use: 1 + tested(relatives).filter(({ run }) => shareHouses(task, run.task)).length,
    episodes: episodesIn(task.benchmark, "confirmation").length,
    houses: housesIn(task.benchmark, "confirmation").length,
  };
}

/**
 * The place of the family's next comparison. One that failed before its first pair, as when a program does not
 * build, tested nothing and gives its place back.
 */
export function nextAttempt(relatives: Relatives): number {
  const taken = new Set(tested(relatives).map(({ spec }) => spec.attempt));
  let attempt = 1;
  while (taken.has(attempt)) attempt++;
  return attempt;
}

import { CellwrightError } from "@cellwright/protocol/errors";
import { and, count, desc, eq, getTableColumns, isNotNull, isNull, min, sql } from "drizzle-orm";
import { bound } from "../episodes/queries.ts";
import { type Db, prepared } from "../store/connect.ts";
import type { RolloutProgress } from "./rollout.ts";
import { type Job, jobCells, jobs, openSlots } from "./tables.ts";

const byId = prepared((db) =>
  db
    .select()
    .from(jobs)
    .where(eq(jobs.id, bound("id"))),
);

export const jobExists = (db: Db, id: string) => byId(db).get({ id }) !== undefined;

export function findJob(db: Db, id: string): Job {
  const job = byId(db).get({ id });
  if (!job) throw new CellwrightError("not_found", `There is no deployment ${id}.`);
  return job;
}

const { spec: _spec, ...progressColumns } = getTableColumns(jobs);
const running = prepared((db) =>
  db.select(progressColumns).from(jobs).where(eq(jobs.state, "running")).orderBy(jobs.position),
);

/** Jobs that have not ended, oldest first, without their specs: those never change, and are slow to read. */
export const runningProgress = (db: Db) => running(db).all();

/** Jobs that have not ended, oldest first. */
export function runningJobs(db: Db): Job[] {
  return runningProgress(db).map(({ id }) => findJob(db, id));
}

export function scoredSlots(job: Job): number {
  return job.succeeded + job.failed + job.incumbentSucceeded + job.incumbentFailed;
}

const ofJob = eq(openSlots.job, bound("job"));
const idle = prepared((db) =>
  db
    .select()
    .from(openSlots)
    .where(and(ofJob, isNull(openSlots.episode)))
    .orderBy(openSlots.index),
);
const taken = prepared((db) =>
  db
    .select({
      all: count(),
      pending: sql<number>`coalesce(sum(${openSlots.pending}), 0)`,
      inStage: sql<number>`coalesce(sum(${openSlots.stage} = ${bound("stage")}), 0)`,
    })
    .from(openSlots)
    .where(and(ofJob, isNotNull(openSlots.episode))),
);

const firstOpen = prepared((db) =>
  db
    .select({ index: min(openSlots.index) })
    .from(openSlots)
    .where(ofJob),
);

export const firstOpenSlot = (db: Db, job: string) => firstOpen(db).get({ job })?.index;

export const idleSlots = (db: Db, job: string) => idle(db).all({ job });

/** Slots whose attempt is `active` or `pending`, and how many of either count to the rollout's present stage. */
export function takenSlots(db: Db, { id, rollout }: Job) {
  const row = taken(db).get({ job: id, stage: rollout?.stage ?? null });
  const { all = 0, pending = 0, inStage = 0 } = row ?? {};
  return { active: all - pending, pending, inStage };
}

const reached = prepared((db) =>
  db
    .select({ cell: jobCells.cell })
    .from(jobCells)
    .where(and(eq(jobCells.job, bound("job")), isNotNull(jobCells.reached)))
    .orderBy(jobCells.reached),
);

/** The cells to which a rollout has sent its candidate, earliest first. */
export const reachedCells = (db: Db, job: string) =>
  reached(db)
    .all({ job })
    .map(({ cell }) => cell);

const readRollout = prepared((db) =>
  db
    .select({ rollout: jobs.rollout })
    .from(jobs)
    .where(eq(jobs.id, bound("id"))),
);
const writeRollout = prepared((db) =>
  db
    .update(jobs)
    .set({ rollout: bound("text") })
    .where(eq(jobs.id, bound("id"))),
);

export function reviseRollout(
  db: Db,
  id: string,
  revise: (was: RolloutProgress) => Partial<RolloutProgress>,
) {
  const was = readRollout(db).get({ id })?.rollout;
  if (was) writeRollout(db).run({ id, text: JSON.stringify({ ...was, ...revise(was) }) });
}

/** The programs that completed a job of this task, latest first, with the cells on which each succeeded. */
export function* completedPrograms(db: Db, task: string) {
  const completed = and(
    eq(jobs.state, "finished"),
    sql`${jobs.spec} ->> '$.task.name' = ${task}`,
    sql`coalesce(${jobs.spec} ->> '$.purpose', 'deploy') = 'deploy'`,
    sql`${jobs.spec} ->> '$.debug' is null`,
    sql`coalesce(${jobs.rollout} ->> 'passed', 1)`,
    // An older cloud recorded one that then reached its cap on spend as finished.
    sql`${jobs.rollout} ->> 'rolledBack' is null`,
  );
  const latest = db.select({ id: jobs.id }).from(jobs).where(completed);
  for (const { id } of latest.orderBy(desc(jobs.endedAt), desc(jobs.position)).all()) {
    const rows = db.select().from(jobCells).where(eq(jobCells.job, id)).all();
    const cells = rows.filter(({ succeeded }) => succeeded > 0).map(({ cell }) => cell);
    const { program, models } = findJob(db, id).spec;
    yield { program, models, cells };
  }
}

import type { Fleet } from "../fleet/fleet.ts";
import type { Db } from "../store/connect.ts";
import { type History, isOverdue, type Pool } from "./deployment.ts";
import { promptsHeld } from "./fit.ts";
import { promptsTaken } from "./prompt-cap.ts";
import { firstOpenSlot, idleSlots, reachedCells, scoredSlots, takenSlots } from "./queries.ts";
import type { Crew } from "./roster.ts";
import { asksEach } from "./spec.ts";
import { offlineGrace, type Wanted } from "./supervision.ts";
import type { Job } from "./tables.ts";

/** Setting the wall clock back holds up no job that was to start at once, or that has begun. */
export const awaitsStart = ({ startAt, createdAt, attempts }: Job, now: number) =>
  now < startAt && createdAt < startAt && attempts === 0;

function ageOf(job: Job, now: number): number {
  const hours = (now - job.startAt) / 3_600_000;
  return awaitsStart(job, now) ? hours : Math.max(hours, 0);
}

/** What the planner needs to know of a job, read from the derived tables. */
export function historyOf(db: Db, job: Job, crew: Crew, now: number): History {
  const { id, paused, opened, reason, rollout } = job;
  const staging = rollout && !rollout.passed && !rollout.rolledBack;
  return {
    ...{ age: ageOf(job, now), paused, opened, refusal: reason },
    scored: scoredSlots(job),
    idle: idleSlots(db, id),
    unscored: job.spec.pairs && (firstOpenSlot(db, id) ?? opened),
    ...promptsTaken(db, job, crew),
    rollout: rollout && { ...rollout, inStage: staging ? takenSlots(db, job).inStage : 0 },
  };
}

export function poolOf(db: Db, fleet: Fleet, job: Job, crew: Crew): Pool {
  const { suitable, attended, serving, free } = crew;
  const risk = (isAttended: boolean) => {
    const { reset, verdict } = promptsHeld(job.spec, isAttended);
    return reset + verdict;
  };
  // A cell that drops out for a moment keeps its place, so that the candidate does not spread past its stage.
  const inService = (cell: string) =>
    suitable.has(cell) && fleet.presences.offlineSeconds(cell) < offlineGrace && !isSetAside(fleet, cell);
  return {
    size: serving.size,
    free,
    inService,
    reached: () => reachedCells(db, job.id).filter(inService),
    prompts: (cell) => risk(attended.has(cell)),
    asks: (cell) => (attended.has(cell) ? asksEach(job.spec) : 0),
    fewestPrompts() {
      for (const cell of suitable)
        if (!attended.has(cell) && !fleet.cells.require(cell).revoked) return risk(false);
      return attended.size === 0 ? 0 : risk(true);
    },
  };
}

/** Out of service with nothing left to finish. */
function isSetAside(fleet: Fleet, cell: string): boolean {
  return fleet.presences.get(cell)?.episode === null && fleet.unavailable(cell) !== undefined;
}

/** How far a job still wants one of its attempts. `stage` is null unless that runs a rollout's candidate. */
export function wantedBy(job: Job | undefined, stage: number | null, now: number): Wanted {
  if (!job) return "no";
  const recalled = stage !== null && (job.rollout?.rolledBack || job.rollout?.stop);
  return job.paused || recalled || isOverdue(job.spec, ageOf(job, now)) ? "if_begun" : "yes";
}

import { isSelected } from "@cellwright/protocol/rules/fit";
import { eq } from "drizzle-orm";
import type { Fleet } from "../fleet/fleet.ts";
import { spendOf } from "../models/spend.ts";
import type { Db } from "../store/connect.ts";
import { type CellTraits, kindRemedy, traitsOf, whyUnfit } from "./fit.ts";
import { awaitsStart } from "./history.ts";
import { shownSpec } from "./pairs.ts";
import { scoredSlots, takenSlots } from "./queries.ts";
import type { DeploymentSpec } from "./spec.ts";
import { obstacle, tally } from "./supervision.ts";
import { type Job, jobCells } from "./tables.ts";

type Survey = () => (CellTraits & { obstacle: string | undefined })[];

/** Every enrolled cell as it is now, read at most once and only if it is needed. */
export function survey(fleet: Fleet): Survey {
  let cells: ReturnType<Survey> | undefined;
  const read = (cell: string) => {
    const presence = fleet.presences.get(cell);
    return { ...traitsOf(fleet, cell), obstacle: fleet.unavailable(cell) ?? obstacle(presence) };
  };
  return () => {
    cells ??= fleet.cells.names().map(read);
    return cells;
  };
}

/** One word for people. `state` says only whether and how it ended. */
type Status = Job["state"] | "paused" | "rolled_back" | "capped" | "scheduled" | "waiting";

function statusOf(job: Job, waiting: string | null): Status {
  const { state, paused, cap, rollout } = job;
  if (paused) return "paused";
  if (rollout?.rolledBack && state !== "cancelled") return "rolled_back";
  if (state !== "running") return cap ? "capped" : state;
  if (awaitsStart(job, Date.now())) return "scheduled";
  return waiting ? "waiting" : "running";
}

/** Why a running job has no episode under way. Null when one is about to start. */
function whyWaiting(job: Job, pending: number, cells: Survey): string | null {
  const { spec, startAt, rollout } = job;
  if (job.outage) return `It is paused until its model answers again. ${job.outage.reason.message}`;
  if (job.paused) return "It is paused.";
  if (awaitsStart(job, Date.now())) return `It starts at ${new Date(startAt).toISOString()}.`;
  if (pending > 0) return `It awaits an operator's verdict on ${pending} of its episodes.`;
  const remedy = kindRemedy(spec.task, cells());
  if (cells().length === 0) return `No cell is enrolled.${remedy}`;

  const selected = cells().filter((traits) => isSelected(spec.selector, traits));
  if (selected.length === 0) return `No enrolled cell matches ${selectorText(spec)}.`;
  // A revoked cell never comes back, and must not hide why the others do not suit.
  const whyNever = (traits: (typeof selected)[number]) =>
    traits.obstacle === "revoked" ? traits.obstacle : whyUnfit(spec, traits);
  const suitable = selected.filter((traits) => !whyNever(traits));
  if (suitable.length === 0) {
    const misfits = selected.map((traits) => ({ cell: traits.cell, why: whyNever(traits) }));
    return `No enrolled cell can run ${spec.task.name}: ${tally(misfits)}.${remedy}`;
  }
  const taken = suitable
    .filter((each) => each.obstacle)
    .map(({ cell, obstacle }) => ({ cell, why: obstacle }));
  if (taken.length === suitable.length) return `No cell is free: ${tally(taken)}.`;
  if (taken.length === 0) return null;
  if (spec.pairs?.blind) return `A pair may be waiting for its own cell: ${tally(taken)}.`;
  if (rollout && !rollout.rolledBack)
    return `Stage ${rollout.stage + 1} waits for its cells: ${tally(taken)}.`;
  return spec.caps.prompts === undefined
    ? null
    : `It waits for a cell within its prompt cap: ${tally(taken)}.`;
}

function selectorText({ selector: { labels, cells } }: DeploymentSpec): string {
  return [...Object.entries(labels).map((pair) => pair.join("=")), ...cells].join(", ");
}

export function describeJob(db: Db, job: Job, cells: Survey) {
  const { id, spec, state, paused, reason, cap, schedule, succeeded, failed, attempts } = job;
  const { actor, trace, createdAt, startAt, endedAt } = job;
  const { active, pending } = takenSlots(db, job);
  const waiting = state === "running" && active === 0 ? whyWaiting(job, pending, cells) : null;
  return {
    ...{ id, state, paused, reason, cap, schedule, ...shownSpec(spec) },
    status: statusOf(job, waiting),
    outage: job.outage,
    /** On models. */
    spent: spec.models ? spendOf(db, id) : null,
    rollout: describeRollout(job),
    /** `done` counts scored slots; `succeeded` and `failed` leave out those of a rollout's incumbent. */
    ...{ done: scoredSlots(job), succeeded, failed, active, pending, attempts, waiting },
    ...{ actor, trace, createdAt, startAt, endedAt },
  };
}

function describeRollout({ spec, rollout, incumbentSucceeded, incumbentFailed }: Job) {
  if (!spec.rollout || !rollout) return null;
  const { stage, passed, rolledBack, tallies } = rollout;
  const stateOf = (index: number) => {
    if (index > stage) return "not_reached";
    if (index === stage && rolledBack) return "rolled_back";
    return index < stage || passed ? "passed" : "open";
  };
  return {
    ...{ stage, passed, rolledBack, ...spec.rollout },
    /** Beside `stages`, in the same order. */
    results: tallies.map((counts, index) => ({ ...counts, state: stateOf(index) }) as const),
    incumbent: { succeeded: incumbentSucceeded, failed: incumbentFailed },
  };
}

export function describeCells(db: Db, job: Job, cells: Survey) {
  const { spec, rollout } = job;
  const rows = db.select().from(jobCells).where(eq(jobCells.job, job.id)).all();
  const worked = new Map(rows.map((row) => [row.cell, row]));
  const selected = job.state === "running" ? cells().filter((each) => isSelected(spec.selector, each)) : [];
  const present = new Map(selected.map((each) => [each.cell, each]));

  return [...new Set([...worked.keys(), ...present.keys()])].sort().map((cell) => {
    const [row, now] = [worked.get(cell), present.get(cell)];
    const unsuitable = now && whyUnfit(spec, now);
    const onCandidate = !rollout?.rolledBack && row !== undefined && !row.incumbent;
    const program = !rollout || onCandidate ? shownSpec(spec).program : (spec.rollout?.from ?? null);
    const role = onCandidate ? "candidate" : "incumbent";
    return {
      cell,
      /** What it runs for this deployment. Null if it is unsuitable, or not reached and there is no incumbent. */
      program: unsuitable ? null : program,
      role: rollout && program && !unsuitable ? role : null,
      /** The stage, from 0, at which the candidate first came to it. */
      stage: row?.stage ?? null,
      succeeded: row?.succeeded ?? 0,
      failed: row?.failed ?? 0,
      incumbent: { succeeded: row?.incumbentSucceeded ?? 0, failed: row?.incumbentFailed ?? 0 },
      /** Why it takes no episode now. */
      note: unsuitable ?? now?.obstacle ?? null,
    } as const;
  });
}

import type { Failure } from "@cellwright/protocol/errors";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import { sceneOfSlot } from "@cellwright/protocol/tasks/task";
import { programOfSlot } from "./pairs.ts";
import { nextTurn, type RolloutProgress, shares, stageSize, type Turn } from "./rollout.ts";
import { seatPairs } from "./seating.ts";
import { type Cap, type DeploymentSpec, isTrial, type JobEnd } from "./spec.ts";

/** What has become of a job so far. */
export interface History {
  /** Hours since its start; negative before it. */
  age: number;
  paused: boolean;
  opened: number;
  scored: number;
  /** Opened slots with no score, no attempt under way and no verdict to come. */
  idle: { index: number; attempts: number; cell?: string | null }[];
  /** In a comparison, the first slot with no score. */
  unscored?: number;
  refusal: Failure | null;
  /** Those asked, and those that the attempts under way may yet ask. */
  prompts: number;
  /** The part of those that other runs under the same cap may yet ask, or give back. */
  heldByOthers?: number;
  rollout: (RolloutProgress & { inStage: number }) | null;
}

/** The cells that suit a job. A plan looks at no more of them than it needs. */
export interface Pool {
  /** How many are in service. */
  size: number;
  /** Those that can start an episode now. */
  free: ReadonlySet<string>;
  inService?(cell: string): boolean;
  /** Those that the candidate has reached and that are still in service, earliest first. */
  reached(): string[];
  /** The prompts that an episode risks on one cell, and the fewest on any. */
  prompts(cell: string): number;
  fewestPrompts(): number;
  /** What is then set aside for its program's calls on an operator, if the cap leaves any. */
  asks?(cell: string): number;
}

interface Placement {
  cell: string;
  program: ProgramRef;
  /** The stage to which a rollout's candidate counts. */
  stage?: number;
  incumbent?: true;
}

/** One attempt at one slot. */
export interface Run extends Placement, Pick<DeploymentSpec, "lift" | "unassisted" | "debug"> {
  trial?: true;
  blind?: true;
  index: number;
  attempt: number;
  seed: number;
}

export type Steps = { end: JobEnd } | { turn: Turn } | { runs: Run[] };

/** A deployment's next steps. Retries go first, on the same scene. */
export function planDeployment(spec: DeploymentSpec, history: History, pool: Pool): Steps {
  const { opened, scored, idle, refusal, rollout } = history;
  const turn = spec.rollout && rollout && nextTurn(spec.rollout.stages, rollout);
  if (turn) return { turn };
  if (refusal) return { end: { state: "failed", reason: refusal } };

  const underWay = opened - scored - idle.length;
  const end = endOf(spec, history, pool);
  if (end) return underWay === 0 ? { end } : { runs: [] };
  if (history.paused || history.age < 0) return { runs: [] };

  const seats = spec.pairs
    ? seatPairs(spec, history, pool).map((seat) => ({ ...seat, program: programOfSlot(spec, seat.index) }))
    : place(spec, history, pool, spec.episodes - scored - underWay).map((placement, nth) => {
        const { index, attempts } = idle[nth] ?? { index: opened + nth - idle.length, attempts: 0 };
        return { ...placement, index, attempts };
      });
  const terms = { trial: isTrial(spec) || undefined, blind: spec.pairs?.blind || undefined };
  const runs = seats.map(({ index, attempts, ...placement }) => {
    const seed = spec.scenes?.[index] ?? sceneOfSlot(spec.task, spec.seed, index);
    const { lift, unassisted, debug } = spec;
    return { ...placement, ...terms, index, attempt: attempts + 1, seed, lift, unassisted, debug };
  });
  return { runs };
}

export function isOverdue({ caps }: DeploymentSpec, age: number): boolean {
  return caps.hours !== undefined && age >= caps.hours;
}

/** How a job ends at a cap. A rollout that was rolled back has failed all the same. */
export function cappedEnd(rollout: RolloutProgress | null, cap: Cap, reason: Failure): JobEnd {
  const rolledBack = rollout?.rolledBack;
  return rolledBack ? { state: "failed", reason: rolledBack, cap } : { state: "finished", reason, cap };
}

/** How the job ends if nothing under way changes that. Undefined while it has more to order. */
function endOf(spec: DeploymentSpec, history: History, pool: Pool): JobEnd | undefined {
  const { rollout, scored, prompts, heldByOthers = 0, age } = history;
  const capped = (cap: Cap, limit: number | undefined) =>
    cappedEnd(rollout, cap, {
      code: "expired",
      message: `It stopped at its cap on ${cap}, which is ${limit}.`,
    });

  if (rollout?.rolledBack && (!spec.rollout?.from || scored === spec.episodes))
    return { state: "failed", reason: rollout.rolledBack };
  if (scored === spec.episodes) {
    return rollout && !rollout.passed
      ? capped("episodes", spec.episodes)
      : { state: "finished", reason: null };
  }
  if (spec.debug && history.idle.length > 0) return { state: "cancelled", reason: null };
  if (isOverdue(spec, age)) return capped("hours", spec.caps.hours);
  const allowed = spec.caps.prompts;
  const spent =
    allowed !== undefined &&
    age >= 0 &&
    prompts - heldByOthers + promptsNeeded(spec, history, pool) > allowed;
  return spent ? capped("prompts", allowed) : undefined;
}

/** The fewest prompts with which a job can go on. A blind pair and a rollout's full stage keep to their cells. */
function promptsNeeded(spec: DeploymentSpec, { idle, rollout }: History, pool: Pool): number {
  const kept = idle[0]?.cell;
  if (kept && pool.inService?.(kept)) return pool.prompts(kept);
  const needsCandidate = rollout && !rollout.rolledBack && !(rollout.passed && spec.rollout?.from);
  const stage = needsCandidate ? spec.rollout?.stages[rollout.stage] : undefined;
  const size = stage ? stageSize(stage, pool.size) : 0;
  const reached = size > 0 && size < pool.size ? pool.reached().slice(0, size) : [];
  return size > 0 && reached.length === size ? Math.min(...reached.map(pool.prompts)) : pool.fewestPrompts();
}

/** Which program goes to which free cell, for at most `left` slots. */
function place(spec: DeploymentSpec, history: History, pool: Pool, left: number): Placement[] {
  const placed = new Map<string, Placement>();
  let prompts = (spec.caps.prompts ?? Number.POSITIVE_INFINITY) - history.prompts;

  /** Gives a program to up to `most` of these cells, and says how many took it. */
  function give(work: Omit<Placement, "cell">, cells: Iterable<string>, most: number, except?: Set<string>) {
    const before = placed.size;
    for (const cell of cells) {
      if (placed.size >= Math.min(left, before + most)) break;
      if (placed.has(cell) || except?.has(cell) || !pool.free.has(cell) || pool.prompts(cell) > prompts)
        continue;
      prompts -= pool.prompts(cell) + (pool.asks?.(cell) ?? 0);
      placed.set(cell, { cell, ...work });
    }
    return placed.size - before;
  }

  const { program, rollout } = spec;
  const progress = history.rollout;
  const stage = progress && rollout?.stages[progress.stage];
  if (!rollout || !progress || !stage) {
    give({ program }, pool.free, left);
  } else if (pool.free.size > 0) {
    const share = shares(rollout.stages, progress, { left, inStage: progress.inStage });
    const candidate = { program, stage: progress.stage };
    const size = progress.rolledBack ? 0 : stageSize(stage, pool.size);
    const everywhere = !progress.rolledBack && size >= pool.size;
    if (everywhere && progress.passed) {
      give(candidate, pool.free, left);
    } else {
      // New cells go first, so that a stage's evidence comes from the cells that it adds.
      const reached = new Set(size > 0 ? pool.reached().slice(0, size) : []);
      const added = give(candidate, pool.free, Math.min(share.candidate, size - reached.size), reached);
      give(candidate, reached, share.candidate - added);
      if (rollout.from && !everywhere) {
        give({ program: rollout.from, incumbent: true }, pool.free, share.incumbent, reached);
      }
    }
  }
  return [...placed.values()];
}

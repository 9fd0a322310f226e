import type { Failure } from "@cellwright/protocol/errors";
import type { Allowance } from "@cellwright/protocol/models/settings";
import { nameSchema } from "@cellwright/protocol/parse";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Task } from "@cellwright/protocol/tasks/task";
import { z } from "zod";

/** A cell matches if it has every label and, where cells are named, is one of them. */
export const selectorSchema = z.strictObject({
  labels: z.record(z.string().min(1).max(100), z.string().max(200)).default({}),
  cells: z.array(nameSchema).max(500).default([]),
  /** A search sets it unless it is sent to physical cells on purpose. */
  simulatedOnly: z.literal(true).optional(),
});
export type Selector = z.infer<typeof selectorSchema>;

export const capsSchema = z.strictObject({
  /** By the wall clock from the deployment's start, pauses included. */
  hours: z.number().positive().max(8760).optional(),
  prompts: z.int().min(0).max(1_000_000).optional(),
});
export type Cap = "episodes" | "spend" | keyof z.infer<typeof capsSchema>;

const sizeError = "a stage's size is a number of cells, a share such as 50%, or all";
export const stageSchema = z.strictObject({
  cells: z.union(
    [z.int().min(1, sizeError), z.string().regex(/^(all|([1-9]\d?|100)%)$/, sizeError)],
    sizeError,
  ),
  /** The evidence that the stage needs, over all its cells. */
  episodes: z.int().min(1).max(1_000_000),
  minSuccess: z.number().min(0).max(1),
});
export type Stage = z.infer<typeof stageSchema>;

interface RolloutSpec {
  stages: Stage[];
  /** The incumbent. */
  from: ProgramRef | null;
}

/** A task, with all that it names. */
export interface Setting {
  task: Task;
  /** The blobs of the task's reference photos. */
  photos: string[];
  resetProgram?: ProgramRef;
  judgeProgram?: ProgramRef;
}

const trialPurposes = ["search", "smoke", "ablation", "comparison"] as const;

/**
 * Whether a run weighs programs against each other. A lost attempt then fails, since a retry would give a program
 * that kills its cell a second chance, and the episodes are in no success statistic of the fleet.
 */
export const isTrial = ({ purpose }: Partial<RunTerms>) => trialPurposes.some((each) => each === purpose);

/** Slots 2n and 2n + 1 are a pair: the run's own program, the baseline, meets one and the candidate the other. */
export interface Pairs {
  candidate: ProgramRef;
  /** A digit for each pair: 1 if the candidate goes first. */
  order: string;
  /** A pair stays on one cell, and nothing names an episode's program until the run ends. Else no attended cell is used. */
  blind: boolean;
}

/** What only a run has: a deployment that another job ordered. */
export interface RunTerms {
  parent: string;
  /** Only a `deploy` run's program can become a rollout's incumbent. See also `isTrial`. */
  purpose: "practice" | "replay" | "deploy" | (typeof trialPurposes)[number];
  pairs?: Pairs;
  /** Its cap on prompts is on all the runs of these jobs together. Its parent is one of them. */
  promptsOf?: string[];
  /** Each slot's seed, in place of those that the deployment's seed gives. */
  scenes?: number[];
  /** The program's checks that stop nothing. Such episodes are in no success statistic. */
  lift?: string[];
  /** The episode that it repeats. */
  replays?: string;
  /** An episode fails if a person helps, or the scene is reset again, after its program has begun. */
  unassisted?: true;
}

/** All that a deployment was asked to do. It never changes. */
export interface DeploymentSpec extends Setting, Partial<RunTerms> {
  /** In a rollout, the candidate. */
  program: ProgramRef;
  episodes: number;
  seed: number;
  selector: Selector;
  priority: number;
  caps: z.infer<typeof capsSchema>;
  rollout: RolloutSpec | null;
  /** A debugging run: one attempt, in no success statistic. Only a graph `steps`. */
  debug?: { paused: boolean; steps: boolean };
  /** Only a graph can use them. A run's `spend` caps its parent and all that parent's runs together. */
  models?: Allowance;
}

/** The most calls on an operator that one attended episode's program is allowed: an even share of a cap on prompts. */
export function asksEach({ caps, episodes, unassisted }: DeploymentSpec): number {
  return caps.prompts === undefined || unassisted ? 0 : Math.max(1, Math.floor(caps.prompts / episodes));
}

/** The model whose failure paused a job. */
export interface Outage {
  model: string;
  reason: Failure;
}

export interface JobEnd {
  state: "finished" | "failed" | "cancelled";
  reason: Failure | null;
  /** The cap that cut it short. */
  cap?: Cap;
}

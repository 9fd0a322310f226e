import { cameraNames, profileKind, simulationOf } from "@cellwright/protocol/cells/profile";
import { kindRemedies, misfit, type Traits } from "@cellwright/protocol/rules/fit";
import { type Task, taskKind } from "@cellwright/protocol/tasks/task";
import type { Facts } from "../fleet/facts.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Work } from "../fleet/protocols.ts";
import type { DeploymentSpec } from "./spec.ts";

export interface CellTraits extends Traits {
  outdated(work: Work): string | undefined;
}

/** Why a cell cannot work for a job, in words that follow "is". */
export function whyUnfit(spec: DeploymentSpec, traits: CellTraits): string | undefined {
  const work = { ...spec, others: [spec.pairs?.candidate, spec.rollout?.from] };
  const seen = spec.pairs?.blind === false && traits.attended;
  return (
    misfit(spec, traits) ?? (seen ? "attended, and this comparison is not blind" : traits.outdated(work))
  );
}

export function traitsOf(fleet: Fleet, cell: string): CellTraits {
  const facts = fleet.factsOf(cell);
  const byProfile = facts ? (simulationOf(facts.profile)?.operator ?? true) : undefined;
  return {
    cell,
    labels: fleet.labelsOf(cell),
    attended: fleet.presences.get(cell)?.attended ?? byProfile,
    kind: facts && profileKind(facts.profile),
    has: facts && equipmentOf(facts),
    outdated: (work) => fleet.protocols.outdated(cell, work),
  };
}

function equipmentOf({ profile, gripper }: Facts): Traits["has"] {
  return {
    cameras: cameraNames(profile),
    places: "arm" in profile ? Object.keys(profile.places) : [],
    gripperWidth: gripper?.maxWidth ?? 0,
    environment: "benchmark" in profile ? profile.benchmark.environment : undefined,
  };
}

/** A sentence, after a space, on how to get the task's kind of cell. Empty unless that is what is lacking. */
export function kindRemedy(task: Task, cells: Pick<Traits, "kind">[]): string {
  const needed = taskKind(task);
  // A cell that has yet to report is most likely an arm's.
  const lacks = !cells.some(({ kind = "arm" }) => kind === needed);
  return lacks && (cells.length > 0 || needed !== "arm") ? ` ${kindRemedies[needed]}.` : "";
}

/**
 * The prompts that one episode is known to risk. A verdict counts even though it often shares a prompt with the
 * next reset, since it may be answered before that reset is asked for.
 */
export function promptsRisked(task: Task, attended: boolean): { reset: number; verdict: number } {
  const checked = task.spotCheck > 0;
  const judged = { simulator: attended, operator: true, program: checked }[task.judge];
  return { reset: Number(attended && (checked || !task.resetProgram)), verdict: Number(judged) };
}

/**
 * The most prompts that one episode can need. A reset program or a judge program that fails leaves its work to an
 * operator, and so does a reset that a spot check turns down.
 */
export function promptsAtWorst({ resetProgram, spotCheck, judge }: Task, attended: boolean) {
  const resets = resetProgram && spotCheck > 0 ? 2 : 1;
  return { reset: attended ? resets : 0, verdict: Number(attended || judge !== "simulator") };
}

/** What is set aside for one episode under a cap on prompts: its worst case, unless the whole cap is less than that. */
export function promptsHeld({ task, caps }: DeploymentSpec, attended: boolean) {
  const worst = promptsAtWorst(task, attended);
  return worst.reset + worst.verdict <= (caps.prompts ?? 0) ? worst : promptsRisked(task, attended);
}

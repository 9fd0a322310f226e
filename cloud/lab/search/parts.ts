import { CellwrightError } from "@cellwright/protocol/errors";
import { misfit } from "@cellwright/protocol/rules/fit";
import type { Core } from "../../core.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { traitsOf } from "../../jobs/fit.ts";
import { promptsOfRuns } from "../../jobs/prompt-cap.ts";
import { findJob } from "../../jobs/queries.ts";
import { spendOf } from "../../models/spend.ts";
import type { Assignments } from "../assignments/assignments.ts";
import { agentsSpend } from "../assignments/queries.ts";
import type { Comparisons } from "../comparison/comparisons.ts";
import { requireComparison } from "../comparison/history.ts";
import { optimizers } from "../optimizers/index.ts";
import type { Used } from "./budget.ts";
import type { Optimizer } from "./optimizer.ts";
import type { SearchSpec } from "./spec.ts";
import type { SearchRow } from "./tables.ts";

export interface SearchParts {
  core: Core;
  fleet: Fleet;
  assignments: Assignments;
  comparisons: Comparisons;
}

export function optimizerOf(name: string): Optimizer {
  const found = Object.entries<Optimizer>(optimizers).find(([each]) => each === name)?.[1];
  if (found) return found;
  const known = Object.keys(optimizers).join(", ");
  throw new CellwrightError("invalid_input", `There is no optimizer ${name}. Choose from ${known}.`);
}

/** Enrolled, whether or not they are online, so that a restart changes none of a search's choices. */
export function suitableCells(fleet: Fleet, { setting, selector }: Pick<SearchSpec, "setting" | "selector">) {
  const work = { task: setting.task, selector };
  return fleet.cells
    .names()
    .map((cell) => traitsOf(fleet, cell))
    .filter((traits) => !misfit(work, traits));
}

export const cellsFor = ({ fleet }: SearchParts, spec: Pick<SearchSpec, "setting" | "selector">) =>
  Math.max(1, suitableCells(fleet, spec).length);

/** What a search has used, and its confirmation's row. It reads no score, so it is cheap enough for every tick. */
export function standingOf({ core }: SearchParts, search: SearchRow) {
  const { db } = core.store;
  const { id, episodes, createdAt, endedAt, comparison } = search;
  const confirmation = comparison ? requireComparison(db, comparison) : null;
  const run = confirmation && findJob(db, confirmation.run);
  const used: Used = {
    episodes: episodes + (run?.opened ?? 0),
    hours: ((endedAt ?? Date.now()) - createdAt) / 3_600_000,
    spend: agentsSpend(db, id) + spendOf(db, id).cost + (run ? spendOf(db, run.id).cost : 0),
    prompts: promptsOfRuns(db, comparison ? [id, comparison] : [id]),
  };
  return { used, confirmation };
}

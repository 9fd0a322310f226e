import type { Failure } from "@cellwright/protocol/errors";
import { episodesIn } from "@cellwright/protocol/tasks/benchmark";
import { promptsAtWorst } from "../../jobs/fit.ts";
import { splitBudget } from "../statistics/budget.ts";
import type { Caps, SearchSpec } from "./spec.ts";

export type Cap = keyof Caps;
export type Used = Record<Cap, number>;

/** The episodes that a search may run, allowing for the prompts that each risks. */
export function affordable({ caps, promptsEach }: Pick<SearchSpec, "caps" | "promptsEach">): number {
  if (caps.prompts === null || promptsEach === 0) return caps.episodes;
  return Math.min(caps.episodes, Math.floor(caps.prompts / promptsEach));
}

export const splitOf = (spec: Pick<SearchSpec, "caps" | "promptsEach">) => splitBudget(affordable(spec));

/** How many different scenes it may draw. */
export const scenesOpenTo = ({ setting: { task } }: Pick<SearchSpec, "setting">) =>
  task.benchmark ? episodesIn(task.benchmark, "search").length : Infinity;

/** What is set aside from each cap for the confirmation. It has no agent, so it spends only if its programs do. */
export function reserveOf(spec: SearchSpec): Used {
  const { caps, models, promptsEach, setting } = spec;
  const episodes = splitOf(spec).confirmation;
  const share = episodes / affordable(spec);
  const spend = models.length > 0 ? caps.spend * share : 0;
  // Reset and judge programs that fail need prompts too. The race keeps enough for one such episode.
  const { reset, verdict } = promptsAtWorst(setting.task, true);
  const cap = caps.prompts ?? 0;
  const prompts = Math.max(episodes * promptsEach, Math.min(Math.floor(cap * share), cap - reset - verdict));
  return { episodes, hours: caps.hours * share, spend, prompts };
}

/**
 * The cap that stops episodes now: in the search's own share, or in all. Episodes are counted before they are
 * ordered, and each run keeps to the cap on prompts, which is passed only if it is too small for one episode.
 */
export function capReached(spec: SearchSpec, used: Used, within: "search" | "all"): Cap | undefined {
  const { caps, models } = spec;
  const reserve = within === "search" ? reserveOf(spec) : { hours: 0, spend: 0, prompts: 0 };
  if (used.hours >= caps.hours - reserve.hours) return "hours";
  if (caps.prompts !== null && used.prompts > caps.prompts - reserve.prompts) return "prompts";
  return models.length > 0 && used.spend > 0 && used.spend >= caps.spend - reserve.spend
    ? "spend"
    : undefined;
}

/** Whether its agents must stop. A race of programs that call no model goes on. */
export const isBroke = ({ caps }: SearchSpec, { spend }: Used) => spend > 0 && spend >= caps.spend;

export function capReason({ caps }: SearchSpec, cap: Cap): Failure {
  return { code: "expired", message: `It stopped at its cap on ${cap}, which is ${caps[cap]}.` };
}

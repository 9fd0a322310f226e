import { isServerFault } from "@cellwright/protocol/errors";
import { deriveSeed } from "@cellwright/protocol/random";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Cause } from "@cellwright/protocol/record/ids";
import { searchOrder } from "@cellwright/protocol/tasks/benchmark";
import { sceneSeed } from "@cellwright/protocol/tasks/task";
import type { Core } from "../../core.ts";
import { findJob } from "../../jobs/queries.ts";
import { spendOf } from "../../models/spend.ts";
import { cancelRuns, orderRun, pauseRuns } from "../runs.ts";
import { scoresOf } from "../scores.ts";
import { reserveOf } from "./budget.ts";
import type { History, OpenRun } from "./history.ts";
import { type SearchParts, standingOf } from "./parts.ts";
import type { Purpose, SearchSpec } from "./spec.ts";

/**
 * The search's scenes are those of a deployment with its seed. An ablation's are others, which chose no winner.
 * On a benchmark they are its search set, shuffled: the race takes them from one end, and an ablation from the other.
 */
export function scenesOf(
  { seed, setting }: SearchSpec,
  purpose: Purpose,
  from: number,
  to: number,
): number[] {
  const { benchmark } = setting.task;
  if (benchmark) {
    const order = searchOrder(benchmark, seed);
    return (purpose === "ablation" ? order.reverse() : order).slice(from, to);
  }
  const stream = purpose === "ablation" ? deriveSeed(seed, "ablation") : seed;
  return Array.from({ length: to - from }, (_, nth) => sceneSeed(stream, from + nth));
}

interface Order {
  purpose: Purpose;
  subject: number;
  program: ProgramRef;
  from: number;
  to: number;
}

/** Orders a run, and returns its id. Call inside `Store.write`. */
export function orderHeat(parts: SearchParts, history: History, order: Order, cause: Cause): string {
  const { core } = parts;
  const { id, spec } = history;
  const { purpose, subject, program, from, to } = order;
  const { setting, selector, priority, caps, models: names } = spec;
  const episodes = to - from;
  const isRacing = history.phase === "search" && purpose !== "rerun";
  // The gateway counts all the search's own runs against this, so what others have spent or may spend comes off it.
  const spend = () => {
    const { used, confirmation } = standingOf(parts, history);
    const others = used.spend - spendOf(core.store.db, id).cost;
    const owed = confirmation ? spendOf(core.store.db, confirmation.id).reserved : 0;
    return Math.max(0, caps.spend - others - owed - (isRacing ? reserveOf(spec).spend : 0));
  };
  const terms = {
    ...{ parent: id, setting, selector, program, episodes, unassisted: true as const },
    purpose: purpose === "rerun" ? "search" : purpose,
    scenes: scenesOf(spec, purpose, from, to),
    // An agent waits for its smoke run.
    priority: priority + Number(purpose === "smoke"),
    ...(names.length > 0 && { models: { names, spend: spend() } }),
    ...(caps.prompts !== null && {
      caps: { prompts: caps.prompts - (isRacing ? reserveOf(spec).prompts : 0) },
      promptsOf: history.comparison ? [id, history.comparison] : [id],
    }),
  } as const;
  const run = orderRun(core, terms, cause);
  core.ledger.addAct({ kind: "search.ordered", data: { id, run, purpose, subject, episodes } }, cause);
  return run;
}

/**
 * Takes in a run that has ended, and says whether it scored all its scenes. A program that no cell will run fails
 * them all. A run that was cut short counts up to its first gap, or not at all `afterGap`. Call inside `Store.write`.
 */
export function scoreHeat(
  { store, ledger }: Core,
  history: History,
  run: string,
  cause: Cause,
  afterGap = false,
) {
  const { id, spec } = history;
  const job = findJob(store.db, run);
  const refusal = job.state === "failed" && !isServerFault(job.reason) ? job.reason : null;
  const slots = scoresOf(store.db, job, spec.metric);
  const gap = refusal ? -1 : slots.indexOf(null);
  const scores = slots.slice(0, afterGap ? 0 : gap < 0 ? undefined : gap).map((score) => score ?? 0);
  ledger.addAct({ kind: "search.scored", data: { id, run, scores, episodes: job.opened, refusal } }, cause);
  return scores.length === slots.length;
}

const jobsOf = ({ store }: Core, open: OpenRun[]) => open.map(({ run }) => findJob(store.db, run));

/** Ends every run under way, and takes in what each has scored. Call inside `Store.write`. */
export function cutHeats(core: Core, history: History, cause: Cause): void {
  cancelRuns(core, jobsOf(core, history.open), cause);
  const gapped = new Set<number>();
  for (const { run, purpose, subject } of history.open) {
    const races = purpose === "search";
    const whole = scoreHeat(core, history, run, cause, races && gapped.has(subject));
    if (races && !whole) gapped.add(subject);
  }
}

/** Call inside `Store.write`. */
export const pauseHeats = (core: Core, open: OpenRun[], paused: boolean, cause: Cause) =>
  pauseRuns(core, jobsOf(core, open), paused, cause);

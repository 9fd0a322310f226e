import { randomInt } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { misfit } from "@cellwright/protocol/rules/fit";
import { type BenchmarkTask, episodesIn, shuffled } from "@cellwright/protocol/tasks/benchmark";
import { requireMetric } from "@cellwright/protocol/tasks/scores";
import type { Core } from "../../core.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { traitsOf } from "../../jobs/fit.ts";
import { orderRun, secretSeed } from "../runs.ts";
import { familyOf, nextAttempt, nextReuse, relativesOf } from "./family.ts";
import { type ComparisonOrder, maxPairs } from "./spec.ts";

/** Distinct seeds, none of them in `used`. */
export function drawScenes(count: number, used: ReadonlySet<number>, draw = secretSeed): number[] {
  const scenes = new Set<number>();
  while (scenes.size < count) {
    const seed = draw();
    if (!used.has(seed)) scenes.add(seed);
  }
  return [...scenes];
}

/** At most `count` of the confirmation set, each once, in an order that nobody knew beforehand. */
function drawListed(benchmark: BenchmarkTask, count: number, excluded: ReadonlySet<number>): number[] {
  const open = episodesIn(benchmark, "confirmation").filter((episode) => !excluded.has(episode));
  if (open.length > 0) return shuffled(open, (n) => randomInt(n)).slice(0, count);
  throw new CellwrightError("invalid_input", "Every episode of the confirmation set has been excluded.");
}

/** Whether a person may reset or judge its episodes. One that is not blind keeps off attended cells that join later. */
function needsBlinding(fleet: Fleet, { setting: { task }, selector }: ComparisonOrder): boolean {
  if (task.judge !== "simulator") return true;
  if (selector.cells.length + Object.keys(selector.labels).length === 0) return false;
  const cells = fleet.cells.names().map((cell) => traitsOf(fleet, cell));
  const suitable = cells.filter((traits) => !misfit({ task, selector }, traits));
  return suitable.length === 0 || suitable.some(({ attended }) => attended !== false);
}

/** Records a comparison and its run, drawing their secrets now. Call inside `Store.write`. */
export function orderComparison(core: Core, fleet: Fleet, order: ComparisonOrder, cause: Cause) {
  const { db } = core.store;
  const { id = newId(), parent, setting, baseline, candidate, metric, precision, futility } = order;
  const count = Math.min(maxPairs, Math.floor(order.episodes / 2));
  if (count < 1) throw new CellwrightError("invalid_input", "A comparison needs at least 2 episodes.");
  const blind = needsBlinding(fleet, order);
  requireMetric(setting.task, metric, { attended: blind });

  const relatives = relativesOf(db, order);
  const met = relatives.flatMap(({ run }) => run.scenes ?? []);
  const { benchmark } = setting.task;
  const scenes = benchmark
    ? drawListed(benchmark, count, new Set(order.exclude))
    : drawScenes(count, new Set([...(order.exclude ?? []), ...met]));
  const { selector, priority, caps, models } = order;
  const run = orderRun(
    core,
    {
      ...{ parent: id, purpose: "comparison", setting, selector, priority, caps, models },
      promptsOf: parent ? [parent, id] : undefined,
      program: baseline,
      episodes: 2 * scenes.length,
      scenes: scenes.flatMap((seed) => [seed, seed]),
      pairs: { candidate, blind, order: scenes.map(() => randomInt(2)).join("") },
    },
    cause,
  );
  const place = {
    family: familyOf(order),
    attempt: nextAttempt(relatives),
    reuse: nextReuse(relatives, setting.task),
  };
  const spec = { baseline, candidate, metric, precision, futility, ...place };
  core.ledger.addAct({ kind: "comparison.created", data: { id, run, parent, spec } }, cause);
  return { id, run };
}

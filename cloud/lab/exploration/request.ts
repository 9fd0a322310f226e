import { CellwrightError } from "@cellwright/protocol/errors";
import { nameSchema } from "@cellwright/protocol/parse";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import { idSchema, newId } from "@cellwright/protocol/record/ids";
import { capsSchema } from "@cellwright/protocol/rules/exploration-caps";
import { misfit } from "@cellwright/protocol/rules/fit";
import { episodesIn } from "@cellwright/protocol/tasks/benchmark";
import { stagingOf, type Task, taskKind } from "@cellwright/protocol/tasks/task";
import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Core } from "../../core.ts";
import { listEpisodes } from "../../episodes/queries.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { kindRemedy, promptsAtWorst, traitsOf } from "../../jobs/fit.ts";
import { findJob } from "../../jobs/queries.ts";
import { settingSchema } from "../../jobs/request.ts";
import type { Setting } from "../../jobs/spec.ts";
import { checkNamedCells, storeSetting } from "../../jobs/store-spec.ts";
import { tally } from "../../jobs/supervision.ts";
import type { Db } from "../../store/connect.ts";
import { promptsEach, reserveOf } from "./plan.ts";
import type { ExplorationSpec } from "./spec.ts";
import { explorations } from "./tables.ts";

/** More failures than this would fill an agent's context with repeats. */
const inheritedFailures = 20;

export const explorationRequestSchema = settingSchema.partial({ task: true }).extend({
  /** Asking again under the same id creates nothing more. */
  id: idSchema.default(newId),
  /** A deployment to repair, which brings its own task. */
  from: idSchema.optional(),
  cell: nameSchema.optional(),
  caps: capsSchema.prefault({}),
  deployEpisodes: z.int().min(1).max(10_000).default(20),
});
export type ExplorationRequest = z.infer<typeof explorationRequestSchema>;

const invalid = (message: string) => new CellwrightError("invalid_input", message);

/** Checks a request and stores what it names. `program` is that of the deployment to repair. */
export async function specOf(core: Core, fleet: Fleet, request: ExplorationRequest) {
  const { setting, from, program } = await originOf(core, request);
  const { caps, deployEpisodes } = request;
  const { task } = setting;
  await fleet.provide(taskKind(task));
  const scenes = task.benchmark ? episodesIn(task.benchmark, "search").length : Infinity;
  if (deployEpisodes > scenes)
    throw invalid(`The benchmark's search set has ${scenes} episodes, so deploy on no more than that.`);
  const cell = request.cell ?? chooseCell(core.store.db, fleet, task);
  checkNamedCells(fleet, { task, selector: { labels: {}, cells: [cell] } });
  const facts = fleet.factsOf(cell);
  if (!facts)
    throw new CellwrightError("not_ready", `${cell} has yet to report its hardware. Start it first.`);

  const attended = traitsOf(fleet, cell).attended ?? true;
  const repeatable = fleet.isSimulated(cell) === true && stagingOf(task) !== undefined;
  const spec: ExplorationSpec = {
    ...{ setting, cell, caps, deployEpisodes, from, repeatable },
    risk: promptsAtWorst(task, attended),
    replays: repeatable && !attended && task.judge === "simulator",
  };
  const reserve = reserveOf(spec);
  const least = { episodes: reserve.episodes + 1, prompts: reserve.prompts + promptsEach(spec) };
  for (const cap of ["episodes", "prompts"] as const) {
    if (caps[cap] >= least[cap]) continue;
    const remedy = `Raise the cap to at least ${least[cap]}, or deploy on fewer episodes`;
    throw invalid(
      `The deploy phase reserves ${reserve[cap]} ${cap}, and the cap is ${caps[cap]}. ${remedy}.`,
    );
  }
  return { spec, program };
}

interface Origin extends Pick<ExplorationSpec, "from"> {
  setting: Setting;
  program?: ProgramRef;
}

async function originOf(core: Core, request: ExplorationRequest): Promise<Origin> {
  const { task, from: deployment } = request;
  if (deployment === undefined) {
    if (!task) throw invalid("Give a task to explore, or a deployment to repair.");
    return { setting: await storeSetting(core, { ...request, task }), from: null };
  }
  const { spec } = findJob(core.store.db, deployment);
  if (task && task.name !== spec.task.name) {
    throw invalid(`Deployment ${deployment} is of the task ${spec.task.name}, not ${task.name}.`);
  }
  const { program, photos, resetProgram, judgeProgram } = spec;
  const filter = { deployment, outcome: "failed", program: program.hash, limit: inheritedFailures } as const;
  const open = spec.task.benchmark && new Set(episodesIn(spec.task.benchmark, "search"));
  const failures = listEpisodes(core.store.db, filter)
    .items.filter(({ seed }) => !open || (seed !== null && open.has(seed)))
    .map(({ id }) => id);
  const setting = { task: spec.task, photos, resetProgram, judgeProgram };
  return { setting, program, from: { deployment, failures } };
}

/** A suitable cell, for choice one that is online, that no other exploration has, and that is idle. */
function chooseCell(db: Db, fleet: Fleet, task: Task): string {
  const work = { task, selector: { labels: {}, cells: [] } };
  const cells = fleet.cells
    .names()
    .map((cell) => traitsOf(fleet, cell))
    .map((traits) => ({ ...traits, why: fleet.unavailable(traits.cell) ?? misfit(work, traits) }));
  const running = db.select().from(explorations).where(eq(explorations.state, "running")).all();
  const drawbacks = (cell: string) => {
    const presence = fleet.presences.get(cell);
    return (
      (presence ? 0 : 4) +
      (running.some(({ spec }) => spec.cell === cell) ? 2 : 0) +
      (presence?.ready ? 0 : 1)
    );
  };
  const [best] = cells.filter(({ why }) => !why).sort((a, b) => drawbacks(a.cell) - drawbacks(b.cell));
  if (best) return best.cell;
  const why = cells.length
    ? `No enrolled cell can run ${task.name}: ${tally(cells)}.`
    : "No cell is enrolled.";
  throw invalid(why + kindRemedy(task, cells));
}

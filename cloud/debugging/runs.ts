import { CellwrightError } from "@cellwright/protocol/errors";
import type { SteppingAction } from "@cellwright/protocol/messages/stepping";
import { nameSchema } from "@cellwright/protocol/parse";
import { kindOf } from "@cellwright/protocol/programs/program";
import type { Cause } from "@cellwright/protocol/record/ids";
import { misfit } from "@cellwright/protocol/rules/fit";
import { z } from "zod";
import type { Services } from "../api/trpc.ts";
import { listEpisodes, liveAttempts } from "../episodes/queries.ts";
import { kindRemedy, traitsOf } from "../jobs/fit.ts";
import { findJob, jobExists, runningJobs } from "../jobs/queries.ts";
import { deploymentRequestSchema } from "../jobs/request.ts";
import { storeSpec } from "../jobs/store-spec.ts";
import { obstacle, tally } from "../jobs/supervision.ts";
import { storedProgram } from "../programs/stored.ts";

type Parts = Pick<Services, "core" | "fleet">;

/** The cell was idle when it was chosen. If something takes it first, the run waits no longer than this. */
const waitHours = 0.25;

export const runRequestSchema = deploymentRequestSchema
  .pick({ id: true, program: true, task: true, resetProgram: true, judgeProgram: true })
  .extend(deploymentRequestSchema.pick({ photos: true, seed: true, models: true }).shape)
  .extend({
    /** By default, any idle simulated cell that suits the task. */
    cell: nameSchema.optional(),
    /** A graph then waits before its first firing. */
    paused: z.boolean().default(false),
  });
type RunRequest = z.infer<typeof runRequestSchema>;

/** Makes a deployment of one attempt at one episode. Asking again under the same id makes nothing more. */
export async function startRun(parts: Parts, request: RunRequest, cause: Cause): Promise<void> {
  const { core, fleet } = parts;
  const { id, paused, program } = request;
  if (jobExists(core.store.db, id)) return;
  const terms = { episodes: 1, priority: 100, caps: { hours: waitHours } };
  const asked = await storeSpec(core, fleet, { ...request, ...terms, selector: { labels: {}, cells: [] } });
  const { hash } = asked.program;
  const files = program.files ?? (await storedProgram(core.blobs, hash)).files;
  const steps = kindOf(Object.keys(files)) === "graph";
  if (paused && !steps) {
    throw new CellwrightError(
      "invalid_input",
      `Only a graph can pause, and ${program.name} is a controller.`,
    );
  }
  await core.store.write(() => {
    if (jobExists(core.store.db, id)) return;
    const selector = { labels: {}, cells: [chooseCell(parts, request)] };
    const spec = { ...asked, selector, debug: { paused, steps } };
    core.ledger.addAct({ kind: "job.created", data: { id, kind: "deployment", spec } }, cause);
  });
}

function chooseCell({ core, fleet }: Parts, { cell: named, task }: RunRequest): string {
  const { db } = core.store;
  if (named) fleet.cells.require(named);
  if (named && fleet.isSimulated(named) === false) {
    throw new CellwrightError("invalid_input", `${named} is a physical cell. Debug on a simulated one.`);
  }
  const claimed = runningJobs(db).flatMap(({ spec }) => (spec.debug ? spec.selector.cells : []));
  const selector = { labels: {}, cells: named ? [named] : [] };
  const cells = (named ? [named] : fleet.cells.names())
    .filter((cell) => fleet.isSimulated(cell))
    .map((cell) => {
      const isTaken = claimed.includes(cell) || liveAttempts(db, cell).length > 0;
      const why =
        misfit({ task, selector }, traitsOf(fleet, cell)) ??
        fleet.protocols.outdated(cell, { debug: { paused: false } }) ??
        fleet.unavailable(cell) ??
        obstacle(fleet.presences.get(cell));
      return { cell, why: why ?? (isTaken ? "running an episode" : undefined) };
    });
  const idle = cells.find(({ why }) => why === undefined);
  if (idle) return idle.cell;
  const remedy = kindRemedy(
    task,
    fleet.cells.names().map((cell) => traitsOf(fleet, cell)),
  );
  if (remedy) throw new CellwrightError("not_found", `No enrolled cell can run ${task.name}.${remedy}`);
  if (cells.length > 0) throw new CellwrightError("busy", `No simulated cell is idle: ${tally(cells)}.`);
  throw new CellwrightError(
    "not_found",
    "There is no simulated cell. Start one with `cellwright up --sim 1`.",
  );
}

function findRun({ core }: Parts, id: string) {
  const job = findJob(core.store.db, id);
  if (!job.spec.debug) throw new CellwrightError("not_found", `Deployment ${id} is not a debugging run.`);
  const [episode] = listEpisodes(core.store.db, { deployment: id, limit: 1 }).items;
  return { job, episode };
}

export function describeRun(parts: Parts, id: string) {
  const { job, episode } = findRun(parts, id);
  const [cell = ""] = job.spec.selector.cells;
  const { presences } = parts.fleet;
  const presence = presences.get(cell);
  const isOnCell = episode !== undefined && presence?.episode?.id === episode.id;
  const isOver = episode ? episode.endedAt !== null : job.state !== "running";
  const pause = isOnCell && !isOver ? presence.episode?.pause : undefined;
  const live = pause ? (pause.before ? "paused" : "pausing") : "running";
  return {
    ...{ id, cell, program: job.spec.program },
    /** `pausing` has been asked to pause, and has not yet come to its next firing. */
    state: isOver ? "ended" : isOnCell || episode?.state === "running" ? live : "starting",
    episode: episode?.id ?? null,
    /** While paused: the firing that waits, the number started so far, and the time until it is given up. */
    before: pause?.before ?? null,
    started: pause?.started ?? null,
    secondsLeft: pause?.until ? Math.max(0, Math.round(pause.until - presences.timeAt(cell))) : null,
    /** Once ended. A run that never began has a reason and no outcome. */
    outcome: episode?.outcome ?? null,
    reason: episode?.reason ?? job.reason,
    verdict: episode?.verdict ?? null,
  } as const;
}

/** Resolves once the cell has taken the command, which may be before the graph has come to rest. */
export async function commandRun(parts: Parts, id: string, action: SteppingAction, cause: Cause) {
  const { state, episode, cell, program } = describeRun(parts, id);
  if (!findRun(parts, id).job.spec.debug?.steps) {
    throw new CellwrightError(
      "invalid_input",
      `Only a graph can pause, and ${program.name} is a controller.`,
    );
  }
  if (!episode || state === "starting" || state === "ended") {
    throw new CellwrightError("conflict", `The run has ${state === "ended" ? "ended" : "not begun yet"}.`);
  }
  await parts.core.ledger.record({ kind: "stepping.requested", cell, episode, data: { action } }, cause);
  await parts.fleet.commands.send(cell, { type: "stepping", episode, action }, { cause });
}

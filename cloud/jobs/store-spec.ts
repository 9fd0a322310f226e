import { isDeepStrictEqual } from "node:util";
import { checkAside } from "@cellwright/host/check-aside";
import { problemsAside } from "@cellwright/host/program-checks";
import { CellwrightError } from "@cellwright/protocol/errors";
import { refuseProblems } from "@cellwright/protocol/graph/plan";
import { maxMessageBytes } from "@cellwright/protocol/messages/wire";
import { resolveParams } from "@cellwright/protocol/programs/declaration";
import { type Program, packProgram } from "@cellwright/protocol/programs/program";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import { sha256 } from "@cellwright/protocol/record/signing";
import { misfit, unreported } from "@cellwright/protocol/rules/fit";
import { episodeHouses } from "@cellwright/protocol/tasks/benchmark";
import { taskKind } from "@cellwright/protocol/tasks/task";
import type { Core } from "../core.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { storedProgram } from "../programs/stored.ts";
import type { Db } from "../store/connect.ts";
import { traitsOf } from "./fit.ts";
import { certainModelCall } from "./needs-model.ts";
import { checkPhoto, maxPhotoBytes } from "./photos.ts";
import { completedPrograms } from "./queries.ts";
import type { RolloutRequest, SettingRequest, Work } from "./request.ts";
import type { DeploymentSpec, Setting, Stage } from "./spec.ts";

/** An order is sent as one message and journalled in another, each with more around it. */
const maxSpecBytes = maxMessageBytes / 4;
/** At 8 of 10, a stage passes a 95% program 99 times in 100, and a 50% one 5 times. */
const usualStage = { episodes: 10, minSuccess: 0.8 };

const invalid = (message: string) => new CellwrightError("invalid_input", message);

/** What a request has named, to be stored once all of it has passed its checks. */
class Uploads {
  readonly #blobs: Core["blobs"];
  readonly #unstored: (string | Buffer)[] = [];
  /** By hash. */
  readonly #graphs = new Map<string, Program>();

  constructor({ blobs }: Core) {
    this.#blobs = blobs;
  }

  async program({ name, files, hash = "", params }: Work["program"]): Promise<ProgramRef> {
    const program = files ? packProgram(files) : await storedProgram(this.#blobs, hash);
    refuseProblems(await problemsAside(program));
    if (program.kind === "graph") this.#graphs.set(program.hash, program);
    this.#unstored.push(program.text);
    return { hash: program.hash, name, params: resolveParams(program.declaration, params) };
  }

  /** Refuses models that none of a job's programs could use, and a job with none whose graph cannot do without. */
  async checkModels(models: Work["models"], main: ProgramRef, other?: ProgramRef | null): Promise<void> {
    const graphs = [main, other].flatMap((ref) => {
      const graph = ref && this.#graphs.get(ref.hash);
      return graph ? { ...ref, graph } : [];
    });
    if (models && graphs.length === 0)
      throw invalid(`Only a graph can be allowed models, and ${main.name} is a controller.`);
    for (const { name, params, graph } of models ? [] : graphs) {
      const node = certainModelCall((await checkAside(graph)).plan, params);
      if (!node) continue;
      const remedy = "Give --model NAME. cellwright models lists them, and cellwright models add adds one";
      throw invalid(`${name} needs a model, which its node ${node} calls. ${remedy}.`);
    }
  }

  async setting(work: SettingRequest): Promise<Setting> {
    checkAttachments(work);
    const { task } = work;
    const photos: string[] = [];
    for (const [nth, photo] of work.photos.entries()) {
      const bytes =
        typeof photo === "string" ? await this.#blobs.get(photo) : Buffer.from(photo.base64, "base64");
      this.#unstored.push(checkPhoto(bytes, task.photos[nth] ?? "A photo", maxPhotoBytes));
      photos.push(sha256(bytes));
    }
    return {
      ...{ task, photos },
      resetProgram: work.resetProgram && (await this.program(work.resetProgram)),
      judgeProgram: work.judgeProgram && (await this.program(work.judgeProgram)),
    };
  }

  /** Stores them all, unless the description that names them is too large for an order. */
  async store<Described>(described: Described): Promise<Described> {
    if (Buffer.byteLength(JSON.stringify(described)) > maxSpecBytes) {
      throw new CellwrightError(
        "too_large",
        `A task and its parameters may take ${maxSpecBytes / 1024} KiB.`,
      );
    }
    for (const content of this.#unstored) await this.#blobs.put(content);
    return described;
  }
}

export async function storeProgram(core: Core, program: Work["program"]): Promise<ProgramRef> {
  const uploads = new Uploads(core);
  return uploads.store(await uploads.program(program));
}

export async function storeSetting(core: Core, request: SettingRequest): Promise<Setting> {
  const uploads = new Uploads(core);
  return uploads.store(await uploads.setting(request));
}

/** Checks a request, and only then stores its programs and photos. */
export async function storeSpec(core: Core, fleet: Fleet, work: Work): Promise<DeploymentSpec> {
  const { episodes, seed, selector, priority, caps } = work;
  const uploads = new Uploads(core);
  const setting = await uploads.setting(work);
  checkNamedCells(fleet, work);
  checkListed(work);
  const spec = {
    ...{ ...setting, episodes, seed, selector, priority, caps },
    program: await uploads.program(work.program),
    ...(work.models && { models: work.models }),
    rollout: work.rollout
      ? {
          stages: fillStages(work.rollout.stages, episodes),
          from: work.rollout.from ? await uploads.program(work.rollout.from) : null,
        }
      : null,
  };
  if (spec.rollout?.from && isSameProgram(spec.rollout.from, spec.program)) {
    throw invalid("The incumbent is the candidate itself, so rolling back would change nothing.");
  }
  await uploads.checkModels(work.models, spec.program, spec.rollout?.from);
  await fleet.provide(taskKind(work.task));
  return uploads.store(spec);
}

/** As `storeSpec`, for a comparison of two programs. Models are for whichever of them is a graph. */
export async function storeSides(
  core: Core,
  fleet: Fleet,
  work: SettingRequest &
    Pick<Work, "selector" | "models"> &
    Record<"baseline" | "candidate", Work["program"]>,
) {
  const uploads = new Uploads(core);
  const setting = await uploads.setting(work);
  checkNamedCells(fleet, work);
  const baseline = await uploads.program(work.baseline);
  const candidate = await uploads.program(work.candidate);
  await uploads.checkModels(work.models, candidate, baseline);
  if (isSameProgram(baseline, candidate)) {
    throw invalid("The two programs and their parameters are the same, so there is nothing to compare.");
  }
  await fleet.provide(taskKind(work.task));
  return uploads.store({ setting, baseline, candidate });
}

function checkAttachments({ task, photos, ...work }: SettingRequest): void {
  for (const field of ["resetProgram", "judgeProgram"] as const) {
    if (task[field] && !work[field])
      throw invalid(`The task names a ${field}, ${task[field]}, which was not sent.`);
    if (!task[field] && work[field]) throw invalid(`A ${field} was sent, but the task names none.`);
  }
  if (photos.length !== task.photos.length) {
    throw invalid(`The task names ${task.photos.length} photos, and ${photos.length} were sent.`);
  }
}

function checkListed({ task, seed, episodes }: Work): void {
  const count = task.benchmark?.houses ? episodeHouses(task.benchmark.houses).length : Infinity;
  if (seed + episodes <= count) return;
  throw invalid(
    `${task.name} lists ${count} episodes, so ${episodes} cannot run from episode ${seed}. Its seed is the first to run.`,
  );
}

export function checkNamedCells(fleet: Fleet, work: Pick<Work, "task" | "selector">): void {
  for (const cell of work.selector.cells) {
    fleet.cells.require(cell);
    const why = misfit(work, traitsOf(fleet, cell));
    if (why === undefined || why === unreported) continue;
    throw invalid(`${cell} cannot run ${work.task.name}: it is ${why}.`);
  }
}

function fillStages(asked: RolloutRequest["stages"], total: number): Stage[] {
  const usual = Math.max(1, Math.min(usualStage.episodes, Math.floor(total / asked.length)));
  const stages = asked.map(({ cells, episodes = usual, minSuccess = usualStage.minSuccess }) => ({
    cells,
    episodes,
    minSuccess,
  }));
  const needed = stages.reduce((sum, { episodes }) => sum + episodes, 0);
  if (needed <= total) return stages;
  throw invalid(`The rollout's stages need ${needed} episodes, and the deployment has only ${total}.`);
}

function isSameProgram(a: ProgramRef, b: ProgramRef): boolean {
  return a.hash === b.hash && isDeepStrictEqual(a.params, b.params);
}

/** Gives a rollout that names no incumbent the other program that last completed its task on any of its cells. */
export function withIncumbent(db: Db, fleet: Fleet, spec: DeploymentSpec): DeploymentSpec {
  if (!spec.rollout || spec.rollout.from) return spec;
  for (const { program, models, cells } of completedPrograms(db, spec.task.name)) {
    // What it did with a model says nothing of how it would do without.
    if (isSameProgram(program, spec.program) || (models && !spec.models)) continue;
    if (cells.some((cell) => misfit(spec, traitsOf(fleet, cell)) === undefined)) {
      return { ...spec, rollout: { ...spec.rollout, from: program } };
    }
  }
  return spec;
}

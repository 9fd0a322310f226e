import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { progress, report } from "@cellwright/host/command";
import { loadProgram } from "@cellwright/host/program-folder";
import { loadYaml } from "@cellwright/host/shipped";
import { type CalibrationRef, calibrationName } from "@cellwright/protocol/cells/calibration";
import { simulatedProfiles, simulationOf } from "@cellwright/protocol/cells/profile";
import { CellwrightError, isServerFault } from "@cellwright/protocol/errors";
import { decodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { compareFirings } from "@cellwright/protocol/graph/firings";
import { parse } from "@cellwright/protocol/parse";
import { resolveParams } from "@cellwright/protocol/programs/declaration";
import { orderSchema } from "@cellwright/protocol/record/events";
import { requireKind } from "@cellwright/protocol/rules/fit";
import type { StopVerdict } from "@cellwright/protocol/rules/replays";
import { meanScores } from "@cellwright/protocol/tasks/scores";
import { sceneOfSlot, type Task, taskKind, taskSchema } from "@cellwright/protocol/tasks/task";
import { imageName, storedImages } from "@cellwright/protocol/tools/images";
import { Shelf, shelfFolder } from "../calibration/shelf.ts";
import { encodePng } from "../cameras/encode.ts";
import { loadCellSetup } from "../cell-setup.ts";
import { liftedIn, replayStop } from "../episodes/replay.ts";
import { Trial, type TrialEpisode } from "../episodes/trial.ts";
import { openHardware } from "../hardware.ts";
import { makeRoomForFrames } from "../sim/heap.ts";

interface TryOptions {
  task: string;
  episodes: number;
  seed: number;
  first: number;
  profile?: string;
  param?: Record<string, string>;
  lift?: string[];
  explain?: boolean;
  out?: string;
}

type Result = Omit<TrialEpisode, "events" | "images" | "blobs"> & {
  index: number;
  calibration: CalibrationRef | null;
  /** The checks that failed and stopped nothing. */
  lifted?: string[];
  replay?: StopVerdict;
};

export async function tryProgram(nameOrPath: string, options: TryOptions): Promise<void> {
  const program = await loadProgram(nameOrPath);
  const params = resolveParams(program.declaration, options.param);
  const lift = parse(orderSchema.shape.lift, options.lift, "--lift");
  const neverMade = new Set(lift);
  const task = await loadYaml("task", options.task, taskSchema);
  const profile = options.profile ?? profileFor(task);
  const setup = await loadCellSetup(profile);
  requireKind(task, setup.profile);
  if (!simulationOf(setup.profile)) {
    throw new CellwrightError(
      "invalid_input",
      `${profile} describes a physical cell, and try only simulates.`,
    );
  }
  if (task.judge !== "simulator") {
    const remedy = "Deploy it instead, or try a copy with judge: simulator";
    throw new CellwrightError(
      "invalid_input",
      `try has only the simulator to judge ${task.name} with. ${remedy}.`,
    );
  }
  // Nobody is there to ask.
  if ("arm" in setup && setup.profile.simulation) setup.profile.simulation.operator = false;
  makeRoomForFrames(300);
  const shelf = "arm" in setup ? new Shelf(shelfFolder(setup.profile, { profile })) : undefined;
  const trial = await Trial.open(setup, await openHardware(setup), shelf);
  const calibration = () => trial.cell.rig?.mounts.ref ?? null;
  const results: Result[] = [];
  const succeeded = () => results.filter(({ outcome }) => outcome === "succeeded").length;
  try {
    for (let index = options.first; results.length < options.episodes; index++) {
      progress(`Episode ${results.length + 1} of ${options.episodes}; ${succeeded()} succeeded`);
      const order = { program, params, task, lift, seed: sceneOfSlot(task, options.seed, index) };
      const episode = await trial.run(order);
      const { events, images, blobs, ...result } = episode;
      const isHopeless = result.outcome === "refused" || result.reason?.code === "uncalibrated";
      if ((isHopeless || isServerFault(result.reason)) && result.reason)
        throw CellwrightError.from(result.reason);
      if (options.out) await save(join(options.out, `episode-${index}`), episode);
      for (const { kind, data } of events) if (kind === "check") neverMade.delete(data.name);
      const lifted = lift && [...new Set(liftedIn(episode).map(({ name }) => name))];
      const replay = options.explain ? await replayStop(trial, order, episode) : undefined;
      results.push({ index, ...result, calibration: calibration(), lifted, replay });
    }
  } finally {
    progress("");
    await trial.cell.close();
  }
  const summary = {
    episodes: results.length,
    succeeded: succeeded(),
    scores: meanScores(results),
    collisions: results.filter(({ reason }) => reason?.code === "collision").length,
    program: program.hash,
    calibration: calibration(),
    seed: options.seed,
    lift,
    simulatedSeconds: results.reduce((sum, { seconds }) => sum + seconds, 0),
    results,
  };
  const failures = results.filter(({ outcome }) => outcome !== "succeeded").map(explain);
  const using = summary.calibration ? `, with calibration ${calibrationName(summary.calibration)}` : "";
  const letThrough = results.filter(({ lifted }) => lifted?.length).length;
  const notes = [...neverMade].map((name) => `No episode made a check named "${name}".`);
  const means = Object.entries(summary.scores).map(([name, mean]) => `${name} ${mean.toFixed(3)}`);
  if (means.length > 0) notes.unshift(`Mean scores: ${means.join(", ")}.`);
  if (lift) notes.push(`A lifted check failed, and stopped nothing, in ${letThrough} of them.`);
  report(
    summary,
    [...failures, `${summary.succeeded} of ${summary.episodes} episodes succeeded${using}.`, ...notes].join(
      "\n",
    ),
  );
}

function profileFor(task: Task): string {
  const kind = taskKind(task);
  if (kind !== "benchmark") return simulatedProfiles[kind];
  throw new CellwrightError(
    "invalid_input",
    `${task.name} runs on a benchmark's server. Name its profile with --profile.`,
  );
}

function explain({ index, outcome, reason, verdict, replay }: Result): string {
  const unmet = verdict?.conditions.filter(({ met }) => !met).map(({ description }) => description);
  const line = `Episode ${index} ${outcome}. ${reason?.message ?? `Not met: ${unmet?.join("; ")}.`}`;
  return replay ? `${line}\n  ${replay.why}` : line;
}

async function save(folder: string, { events, images, blobs }: TrialEpisode): Promise<void> {
  await mkdir(folder, { recursive: true });
  const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  await writeFile(join(folder, "events.jsonl"), lines(events));
  const logged = events.flatMap(({ kind, data }) => (kind === "firings" && blobs.get(data.blob)) || []);
  const firings = logged.flatMap(decodeFirings).sort(compareFirings);
  if (firings.length > 0) await writeFile(join(folder, "firings.jsonl"), lines(firings));
  for (const { kind, data } of events)
    if (kind === "floor-plan") await writeFile(join(folder, "floor-plan.json"), blobs.get(data.blob) ?? "");
  for (const { kind, data } of events) {
    if (kind !== "call.ended") continue;
    for (const { path, image } of storedImages(data.result)) {
      const pixels = images.get(image.blob);
      if (pixels)
        await writeFile(join(folder, `call-${data.call}-${imageName(path)}.png`), await encodePng(pixels));
    }
  }
}

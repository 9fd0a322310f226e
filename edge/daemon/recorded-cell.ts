import { join } from "node:path";
import { packageVersion } from "@cellwright/host/command";
import type { Log } from "@cellwright/host/log";
import { loadYaml } from "@cellwright/host/shipped";
import { type CellSetup, cameraNames, simulationOf } from "@cellwright/protocol/cells/profile";
import { toFailure } from "@cellwright/protocol/errors";
import { cellRoutes, hashListSchema } from "@cellwright/protocol/messages/enrolment";
import { parseJson } from "@cellwright/protocol/parse";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { requireKind } from "@cellwright/protocol/rules/fit";
import { taskSchema } from "@cellwright/protocol/tasks/task";
import { z } from "zod";
import { CalibrationDesk } from "../calibration/desk.ts";
import type { Shelf } from "../calibration/shelf.ts";
import { encodeDrawnPng, encodePng } from "../cameras/encode.ts";
import { film } from "../cameras/footage.ts";
import { Cell } from "../cell.ts";
import type { Hardware } from "../hardware.ts";
import { Journal } from "../journal/journal.ts";
import { Outbox } from "../journal/outbox.ts";
import type { Recorder } from "../journal/recorder.ts";
import { SentBlobs } from "../journal/sent-blobs.ts";
import { askAgain, closeUnfinished, withOpenResets } from "../journal/unfinished.ts";
import type { CloudRoutes } from "../link/cloud-routes.ts";
import { Bundler } from "./bundler.ts";
import { followCalibrations } from "./calibrations.ts";
import { LatchFile } from "./latch-file.ts";
import { programSource } from "./programs.ts";
import { isUnwatched } from "./unwatched.ts";

/** How much of what it has sent a cell keeps for a restored cloud. Dozens of simulated cells may share a disk. */
const sentBytes = { physical: 4e9, simulated: 250e6 };

/** How long a daemon that is stopping waits for the cloud to take frames that are on no disk. */
const lastFramesSeconds = 1;

interface RecordedCellOptions {
  name: string;
  folder: string;
  setup: CellSetup;
  hardware: Hardware;
  routes: CloudRoutes;
  log: Log;
  shelf?: Shelf;
}

export type RecordedCell = Awaited<ReturnType<typeof openRecordedCell>>;

/** A cell on its data folder, in a new boot that first closes whatever the last one left open. */
export async function openRecordedCell(options: RecordedCellOptions) {
  const { name, folder, setup, hardware, routes, log, shelf } = options;
  const journal = new Journal({ folder: join(folder, "journal"), cell: name, boot: newId() });
  await journal.syncLastWords();
  const upload = async (hash: string, bytes: Buffer) =>
    void (await routes.send("PUT", cellRoutes.blobs + hash, bytes));
  const sent = new SentBlobs(
    join(folder, "sent"),
    simulationOf(setup.profile) ? sentBytes.simulated : sentBytes.physical,
  );
  const lacking = async (hashes: string[]) => {
    const answer = await routes.send("POST", cellRoutes.lacking, JSON.stringify(hashes));
    return parseJson(hashListSchema, answer.toString(), "The cloud's answer");
  };
  const outbox = new Outbox({
    sent,
    folder: join(folder, "outbox"),
    minFreeBytes: setup.profile.minFreeGb * 1e9,
    upload,
    onLost(hash, why) {
      for (const frame of bundler.framesOf(hash)) {
        const message = `Frame ${frame} is lost: ${why}.`;
        log("error", message);
        journal.record({ kind: "log", data: { message } }, { actor: `cell:${name}`, trace: journal.boot });
      }
    },
  });
  const bundler: Bundler = new Bundler(
    (bytes) => outbox.put(bytes),
    "house" in setup.profile ? encodeDrawnPng : encodePng,
  );
  let lastTurn: Promise<unknown> = Promise.resolve();
  /** Resolves in a turn of the event loop that no other caller has. */
  const ownTurn = () => {
    lastTurn = lastTurn.then(() => new Promise((resolve) => setImmediate(resolve)));
    return lastTurn;
  };
  const recorder: Recorder = {
    record(event, stamp) {
      journal.record(event, stamp);
      // The next episode is not ordered until the cloud has this.
      if (event.kind === "episode.ended") journal.sync().catch(complain);
      if (event.kind === "cell.held" && event.data.kind === "fault")
        log("warn", event.data.reason, { ...stamp });
    },
    sync: () => journal.sync(),
    async keep(image) {
      // An arm's frames are few and large, and a hand call waits for each of its own by name.
      if (!cell.rig && cell.episode?.order.program) return bundler.keep(image);
      // Filtering all of an observation's frames at once would keep a stop waiting.
      if (!cell.simulated) await ownTurn();
      return outbox.put(await encodePng(image));
    },
    keepBytes: (bytes) => outbox.put(Buffer.from(bytes)),
  };
  const lastWords = journal.lastWords.map(({ record }) => record);
  const latchFile = new LatchFile(folder);
  const latch = withOpenResets(await latchFile.load(), lastWords);
  await latchFile.save(latch);

  const keep = (bytes: Buffer) => outbox.put(bytes);
  const cell: Cell = new Cell({
    ...{ name, setup, hardware, recorder, latch, shelf, folder },
    fetchProgram: programSource(routes),
    gateway: {
      send: (body, signal) => routes.send("POST", cellRoutes.models, body, signal),
      keep,
    },
    film(lease, order) {
      // Any other cell sees only when it is asked to, and those views are all in the record.
      if (!cell.rig) return async () => {};
      const filming = { cameras: cell.rig.hardware.cameras, names: cameraNames(setup.profile), keep };
      return film(lease, { ...filming, actor: cell.self.actor, isSparse: isUnwatched(setup.profile, order) });
    },
  });
  const complain = (error: unknown) => log("error", toFailure(error).message);
  const saveLatch = () => latchFile.save(cell.safety.interlock.latch);
  journal.on("trouble", (error) => {
    complain(error);
    if (error.details?.full) outbox.shed().catch(complain);
  });
  cell.safety.interlock.on("change", () => void saveLatch().catch(complain));

  // These come before anything else of this boot, so that a second crash cannot hide the first.
  for (const [event, stamp] of closeUnfinished(lastWords, cell.self.actor)) journal.record(event, stamp);
  const { profile } = setup;
  const data = {
    software: packageVersion,
    profile,
    profileHash: cell.profileHash,
    ...describe(setup, hardware),
  };
  journal.record({ kind: "cell.started", data }, cell.self);
  for (const prompt of askAgain(latch, lastWords)) journal.record(prompt, cell.self);
  const stopFollowing = followCalibrations(cell, { recorder, keep, complain });
  await wake(cell);

  return {
    cell,
    journal,
    outbox,
    recorder,
    calibration: new CalibrationDesk(cell),
    resendBlobs: (restore: string) => sent.makeGood(restore, { lacking, upload }),
    /** Resolves only once the hold has stopped the arm and will outlast a restart. */
    async hold(request: { id: string; reason: string }, cause: Cause): Promise<void> {
      await cell.safety.hold(request, cause);
      await saveLatch();
    },
    async close(): Promise<void> {
      stopFollowing();
      await cell.close().catch(complain);
      await outbox.giveUpMemory(lastFramesSeconds);
      journal.record({ kind: "cell.stopped", data: {} }, cell.self);
      await journal.close();
    },
  };
}

/** What the cloud cannot tell from a profile alone. */
function describe(setup: CellSetup, { backend }: Hardware) {
  if ("arm" in setup) return { arm: setup.arm, gripper: setup.gripper };
  if ("house" in setup.profile) return {};
  const schemas = Object.entries(backend.tools()).map(
    ([name, schema]) =>
      [name, { ...z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) }] as const,
  );
  return { tools: Object.fromEntries(schemas) };
}

/** A simulated cell starts with a scene set, armed unless a person holds it. A physical one waits. */
async function wake(cell: Cell): Promise<void> {
  const simulation = simulationOf(cell.setup.profile);
  if (!simulation) return;
  if (simulation.task !== undefined) {
    const task = await loadYaml("task", simulation.task, taskSchema);
    requireKind(task, cell.setup.profile);
    await cell.hardware.simulator?.reset(task, 0);
  }
  const { holds } = cell.safety.interlock.latch;
  if (holds.every(({ kind }) => kind !== "person"))
    await cell.arm({ clears: holds.map(({ id }) => id) }, cell.self);
}

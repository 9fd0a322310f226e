import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { type Params, resolveParams } from "@cellwright/protocol/programs/declaration";
import { type Program, unpackProgram } from "@cellwright/protocol/programs/program";
import { type Comparison, compareRuns } from "@cellwright/protocol/record/divergence";
import type { Ending, ProgramRef } from "@cellwright/protocol/record/events";
import { newId } from "@cellwright/protocol/record/ids";
import { orderOf } from "@cellwright/protocol/record/recording";
import { sha256 } from "@cellwright/protocol/record/signing";
import { prepareProgram } from "../episodes/program-runner.ts";
import type { Recorder } from "../journal/recorder.ts";
import { Lease } from "../robot/lease.ts";
import { fingerprintOfImage } from "../sandbox/graph/fingerprint.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { RecordedModels } from "./recorded-models.ts";
import { RecordedRobot } from "./recorded-robot.ts";
import { gapsIn, type Recorded, type Recording, runOf } from "./recording.ts";

interface Changes {
  program?: Program & { name: string };
  params?: Params;
}

export interface Replay extends Comparison {
  episode: string;
  program: ProgramRef;
  /** `incomplete` agrees with the recording as far as that goes. */
  result: "reproduced" | "diverged" | "incomplete";
  gaps: string[];
}

/** Runs an episode's program, or another, in the sandbox on the recorded replies. Nothing moves and nothing is sent. */
export async function replay(recording: Recording, changes: Changes = {}): Promise<Replay> {
  const order = orderOf(recording.records);
  const program = changes.program ?? recordedProgram(recording, order.program);
  // Another program takes the recorded value of each parameter that it also has.
  const kept = Object.entries(order.program.params).filter(([name]) =>
    Object.hasOwn(program.declaration.params, name),
  );
  const params = resolveParams(program.declaration, { ...Object.fromEntries(kept), ...changes.params });
  const ref = { hash: program.hash, name: program.name, params };

  const { again, lost } = await runAgain(recording, program, ref);
  const comparison = compareRuns(runOf(recording), runOf(again));
  const gaps = [...gapsIn(recording), ...(lost ? [lost.message] : [])];
  const result = comparison.first ? "diverged" : gaps.length > 0 ? "incomplete" : "reproduced";
  return { episode: order.episode, program: ref, result, gaps, ...comparison };
}

function recordedProgram({ blobs }: Recording, { hash, name }: ProgramRef) {
  const text = blobs.get(hash)?.toString();
  if (text !== undefined) return { ...unpackProgram(text, hash), name };
  throw new CellwrightError(
    "not_found",
    `The recording lacks its program, ${name}. Name one with --program.`,
  );
}

async function runAgain(recording: Recording, program: Program, ref: ProgramRef) {
  const order = orderOf(recording.records);
  const again: Recorded = { records: [], blobs: new Map() };
  const keepBytes = async (bytes: Uint8Array) => {
    const hash = sha256(bytes);
    again.blobs.set(hash, Buffer.from(bytes));
    return hash;
  };
  const robot = new RecordedRobot(recording);
  const models = new RecordedModels(recording, keepBytes);
  const lost = () => robot.lost ?? models.lost;
  const steps = new Map<number | null, string>();
  const recorder: Recorder = {
    record(event, { actor, t }) {
      again.records.push({ ...event, actor, t });
      if (event.kind === "step.started") steps.set(event.data.step, event.data.name);
      if (event.kind === "model.started") models.match(event.data, steps.get(event.data.step));
      if (event.kind === "model.ended") models.noteEnded(event.data);
    },
    sync: async () => {},
    // Images are compared by fingerprint, so none is encoded.
    keep: async (image) => sha256(fingerprintOfImage(image)),
    keepBytes,
  };
  const cause = { actor: "cell:replay", trace: newId() };
  const terms = { episode: order.episode, cause, remote: false, endsOnHold: true, ask: async () => "" };
  const lease = new Lease(terms, { epoch: 0, clock: robot, recorder });
  const sandbox = new Sandbox();
  try {
    const parts = { setup: recording.cell, robot, clock: robot, sandbox, recorder, gateway: models };
    const fetchProgram = async () => program;
    const run = await prepareProgram(ref, order.task, { ...parts, fetchProgram }, order.lift);
    lease.record({ kind: "episode.started", data: { ...order, program: ref } });
    lease.begin();
    const ending = await run(lease).then(
      (claim): Omit<Ending, "verdict" | "seconds"> => ({ outcome: "unjudged", reason: null, claim }),
      (error): Omit<Ending, "verdict" | "seconds"> => ({
        outcome: lost() ? "interrupted" : "failed",
        reason: toFailure(error),
      }),
    );
    lease.record({ kind: "episode.ended", data: { ...ending, verdict: null, seconds: lease.elapsed } });
    return { again, lost: lost() };
  } finally {
    sandbox.close();
  }
}

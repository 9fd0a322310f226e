import { once } from "node:events";
import type { GripperDescription } from "@cellwright/protocol/cells/gripper";
import type { Profile } from "@cellwright/protocol/cells/profile";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Place } from "@cellwright/protocol/graph/firings";
import { resolveParams } from "@cellwright/protocol/programs/declaration";
import type { Program } from "@cellwright/protocol/programs/program";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Task } from "@cellwright/protocol/tasks/task";
import { storedImages } from "@cellwright/protocol/tools/images";
import type { Recorder } from "../journal/recorder.ts";
import { type GatewayAccess, lineFor, ModelCalls } from "../models/model-calls.ts";
import type { Lease } from "../robot/lease.ts";
import type { RobotService } from "../robot/robot-service.ts";
import type { ProgramInput, ProgramRequest } from "../sandbox/messages.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { checkFailure, decideCheck } from "./checks.ts";
import { FiringLog } from "./firing-log.ts";

/** Every image is kept, so a program that only looks could otherwise fill the disk. */
const maxImages = 1200;
/** A sleeping program notices the end of its episode within this long. */
const napSeconds = 0.1;

/**
 * Resolves when a node may fire. Meanwhile the cell serves nothing else of the graph's, the task's time limit stands
 * still, and the episode can still be ended.
 */
type FiringGate = (next: Place) => Promise<void> | void;

/** All that a program is told of its cell comes from this. */
interface KnownSetup {
  profile: Profile;
  gripper?: GripperDescription;
}

export interface ProgramParts {
  setup: KnownSetup;
  robot: Pick<RobotService, "call">;
  sandbox: Sandbox;
  clock: Clock;
  fetchProgram(hash: string): Promise<Program>;
  /** Absent where there is no cloud. */
  gateway?: GatewayAccess;
  recorder?: Pick<Recorder, "keep" | "keepBytes">;
  /** Halts the robot. Absent on the virtual clock, where load would decide how far a move got before a crash. */
  haltOnCrash?(): void;
  /** Asked as a graph starts. With no gate, its nodes fire without asking. */
  gateOf?(lease: Lease): FiringGate | undefined;
}

/** Runs a built program within the task's time limit, its steps under `parent`. Resolves with what it returned. */
export type ProgramRunner = (lease: Lease, parent?: number) => Promise<unknown>;

/**
 * Fetches and builds a program, so that one which cannot run is found before anyone resets a scene for it.
 * Its checks that `lift` names are recorded, and stop nothing.
 */
export async function prepareProgram(
  ref: ProgramRef,
  task: Task,
  parts: ProgramParts,
  lift: readonly string[] = [],
): Promise<ProgramRunner> {
  const { setup, robot, sandbox, clock, fetchProgram } = parts;
  const source = await fetchProgram(ref.hash);
  const bundle = await sandbox.build(source);
  const input = {
    params: resolveParams(source.declaration, ref.params),
    task: { name: task.name, goal: task.goal, timeLimit: task.timeLimit },
    cell: cellFacts(setup),
  };
  return async (lease, parent) => {
    const stop = new AbortController();
    const actor = `program:${ref.hash}`;
    const models = new ModelCalls({ lease, actor, stop, line: lineFor(source.kind, parts.gateway) });
    const gate = source.kind === "graph" ? parts.gateOf?.(lease) : undefined;
    const log = source.kind === "graph" ? FiringLog.open(lease, parts.recorder, actor) : undefined;
    let hasCrashed = false;
    const serve = programHost({
      confirm() {
        if (hasCrashed) throw new CellwrightError("halted", "Nothing moved: the program has crashed.");
      },
      gate,
      log,
      robot,
      clock,
      lease,
      stop,
      lift,
      models,
      actor,
      parent: parent ?? null,
    });
    lease.allow(task.timeLimit);
    try {
      return await sandbox.run({
        bundle,
        input,
        serve,
        elapsed: () => lease.elapsed,
        gated: gate !== undefined,
        onCrash() {
          if (!parts.haltOnCrash) return;
          hasCrashed = true;
          parts.haltOnCrash();
        },
        onFirings: log?.add.bind(log),
        signal: AbortSignal.any([lease.signal, stop.signal]),
      });
    } catch (error) {
      throw log?.place(error) ?? error;
    } finally {
      lease.allow(Infinity);
      await models.close();
      await log?.close();
    }
  };
}

export function cellFacts({ profile, gripper }: KnownSetup): ProgramInput["cell"] {
  if (!("arm" in profile)) return { kind: "house" in profile ? "house" : "benchmark" };
  if (!gripper) throw new CellwrightError("corrupt_data", `The gripper of ${profile.name} is not described.`);
  const { cameras } = profile;
  return {
    limits: profile.limits,
    places: profile.places,
    presets: profile.presets,
    cameras: Object.fromEntries(Object.entries(cameras).map(([name, { mount }]) => [name, { mount }])),
    gripper: { maxWidth: gripper.maxWidth, finger: gripper.finger },
  };
}

interface Hosting {
  clock: Clock;
  robot: ProgramParts["robot"];
  lease: Lease;
  /** Aborted when a check fails or a limit is passed. */
  stop: AbortController;
  /** Throws if no motion may start any more. */
  confirm(): void;
  lift: readonly string[];
  models: ModelCalls;
  gate: FiringGate | undefined;
  log: FiringLog | undefined;
  actor: string;
  parent: number | null;
}

/** Serves one program's requests under a lease. */
function programHost({
  robot,
  clock,
  lease,
  stop,
  confirm,
  lift,
  models,
  gate,
  log,
  actor,
  parent,
}: Hosting) {
  let images = 0;
  // A program numbers its own steps from 1, and an episode also has other programs' steps and the cell's own.
  const numbers = new Map<number | null, number>();
  const inEpisode = (step: number | null) => numbers.get(step) ?? parent;

  async function call({ tool, args, step }: Extract<ProgramRequest, { type: "call" }>): Promise<unknown> {
    try {
      const { result, stored } = await robot.call(lease, {
        tool,
        args,
        step: inEpisode(step),
        actor,
        confirm,
      });
      log?.noteResult({ result, stored });
      images += storedImages(stored).length;
      return result;
    } finally {
      enforceLimits();
    }
  }

  async function sleep(seconds: number): Promise<void> {
    for (let left = seconds; left > 0 && lease.timeLeft > 0 && !lease.signal.aborted; left -= napSeconds) {
      await clock.sleep(Math.min(left, napSeconds));
    }
    enforceLimits();
  }

  async function pass(place: Place): Promise<void> {
    const passed = new AbortController();
    const ended = AbortSignal.any([lease.signal, stop.signal, passed.signal]);
    if (!ended.aborted)
      await Promise.race([gate?.(place), once(ended, "abort")]).finally(() => passed.abort());
  }

  function enforceLimits(): void {
    if (lease.timeLeft <= 0) {
      stop.abort(new CellwrightError("timeout", "The task's time limit passed."));
    } else if (images > maxImages) {
      stop.abort(new CellwrightError("program_limit", `The program took more than ${maxImages} images.`));
    }
  }

  return async (request: ProgramRequest): Promise<unknown> => {
    log?.noteRequest(request, { step: lease.steps + 1, call: lease.calls + 1 });
    switch (request.type) {
      case "gate":
        return lease.offTheClock(() => pass(request.place));
      case "call":
        return call(request);
      case "gateway":
        return models.make(request.ask, inEpisode(request.step)).finally(enforceLimits);
      case "sleep":
        return sleep(request.seconds);
      case "check": {
        const check = decideCheck({ ...request, step: inEpisode(request.step) });
        const lifted = !check.passed && lift.includes(check.name);
        lease.record({ kind: "check", data: lifted ? { ...check, lifted } : check }, actor);
        return check.passed || lifted ? undefined : stop.abort(checkFailure(check));
      }
      case "step.started": {
        const data = {
          step: ++lease.steps,
          name: request.name,
          parent: inEpisode(request.parent),
        };
        numbers.set(request.step, data.step);
        return lease.record({ kind: request.type, data }, actor);
      }
      case "step.ended":
        return lease.record(
          { kind: request.type, data: { step: numbers.get(request.step) as number, ok: request.ok } },
          actor,
        );
      case "log":
        return lease.record({ kind: request.type, data: { message: request.message } }, actor);
    }
  };
}

import { EventEmitter } from "node:events";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import { type ToolCall, toolArguments } from "@cellwright/protocol/tools/arguments";
import type { ArmState } from "@cellwright/protocol/tools/arm-state";
import type { RobotState } from "@cellwright/protocol/tools/robot-state";
import type { z } from "zod";
import type { Recorder } from "../journal/recorder.ts";
import type { Backend } from "./backend.ts";
import { Lease, type LeaseTerms } from "./lease.ts";
import type { Safety } from "./safety.ts";
import { storeResult } from "./stored-result.ts";

const { status, hold, request_operator } = toolArguments;
/** Tools that a cell has whatever its backend. */
const ownTools = { status, hold, request_operator };
type OwnCall = ToolCall<keyof typeof ownTools>;

/** Tools of cameras that are apart from the backend. They cannot move anything. */
export interface Senses {
  tools: Record<string, z.ZodType>;
  /** `frameId` names any frame that it takes. */
  call(tool: string, args: unknown, frameId: string): Promise<unknown>;
  /** The episode has ended. */
  forget(): void;
}

export interface CallRequest {
  tool: string;
  args: unknown;
  actor: string;
  step?: number | null;
  /** Asked again just before a motion starts. It throws if the motion would now be late. */
  confirm?(): void;
}

export interface CallResult {
  /** With pixels, for a program. */
  result: unknown;
  /** With images named by hash, as journalled. */
  stored: unknown;
}

interface RobotParts {
  backend: Backend;
  safety: Safety;
  senses?: Senses;
  recorder: Recorder;
  /** The cell's own clock, virtual in simulation. */
  clock: Clock;
}

/** The one way to the robot: lease, arming, validation, intent on disk, backend. Emits `change` with the epoch. */
export class RobotService extends EventEmitter<{ change: [] }> {
  readonly #parts: RobotParts;
  #epoch = 0;
  #lease: Lease | undefined;
  /** Each running call, and whether it excludes others. */
  readonly #running = new Map<Promise<unknown>, boolean>();

  constructor(parts: RobotParts) {
    super();
    this.#parts = parts;
    parts.safety.onStop = (reason) => {
      if (this.#lease?.terms.endsOnHold) this.#lease.revoke(reason);
    };
  }

  get epoch(): number {
    return this.#epoch;
  }

  get #isBusy(): boolean {
    return [...this.#running.values()].includes(true);
  }

  acquire(terms: LeaseTerms): Lease {
    if (this.#lease)
      throw new CellwrightError("busy", `The cell is in episode ${this.#lease.terms.episode}.`);
    this.#lease = new Lease(terms, { ...this.#parts, epoch: ++this.#epoch });
    this.#lease.signal.addEventListener("abort", () => this.#parts.safety.haltNow());
    return this.#lease;
  }

  /** Resolves once no call is running. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#running.keys());
  }

  release(lease: Lease): void {
    if (lease !== this.#lease) return;
    this.#lease = undefined;
    this.#epoch++;
    this.#parts.senses?.forget();
    this.emit("change");
  }

  /** Needs no lease. */
  async status(): Promise<RobotState & { armed: boolean; holds: string[] }> {
    const state = await this.#parts.backend.status();
    const { armed, latch } = this.#parts.safety.interlock;
    return { ...state, armed, holds: latch.holds.map(({ reason }) => reason) };
  }

  /** Latches a fault that arose between calls, such as the emergency stop being pressed or a cable pulled. */
  async watch(): Promise<void> {
    const { backend, safety } = this.#parts;
    if (this.#isBusy || !safety.interlock.armed) return;
    const fault = await backend.status().then((state) => state.fault, toFailure);
    if (fault) safety.notice(fault);
  }

  /** Runs and journals one tool call. Only `status` and `hold` may overtake another. */
  async call(lease: Lease, request: CallRequest): Promise<CallResult> {
    if (lease !== this.#lease || lease.signal.aborted) {
      throw new CellwrightError("stale_lease", "Nothing moved: that episode has ended.");
    }
    const overtakes = request.tool === "status" || request.tool === "hold";
    if (!overtakes && this.#isBusy) {
      throw new CellwrightError("busy", "Nothing moved: the cell is still running another call.");
    }
    const call: Promise<CallResult> = this.#journalled(lease, request).finally(() =>
      this.#running.delete(call),
    );
    // The cell parks the arm, by calls of its own, while a request for a reset is running.
    this.#running.set(call, !overtakes && request.tool !== "request_operator");
    return call;
  }

  async #journalled(lease: Lease, request: CallRequest): Promise<CallResult> {
    const { tool, args, actor, step = null } = request;
    const call = ++lease.calls;
    lease.record({ kind: "call.started", data: { call, step, tool, args: asJson(args) } }, actor);
    try {
      const result = await this.#run(lease, request, call);
      const stored = await storeResult(result, this.#parts.recorder);
      lease.record({ kind: "call.ended", data: { call, result: stored } }, actor);
      return { result, stored };
    } catch (error) {
      const failure = toFailure(error);
      lease.record({ kind: "call.ended", data: { call, error: failure } }, actor);
      const { safety } = this.#parts;
      safety.notice(failure, lease.terms.cause);
      // A motion's own fault has stopped the arm, but this one was met beside it.
      if (tool === "status" && this.#isBusy && !safety.interlock.armed) safety.haltNow();
      throw error;
    }
  }

  async #run(lease: Lease, { tool, args: given, confirm }: CallRequest, call: number): Promise<unknown> {
    const { backend, safety, recorder, senses } = this.#parts;
    // A house offers the tools of its present task.
    const tools: Senses["tools"] = { status, hold, ...senses?.tools, request_operator, ...backend.tools() };
    const schema = Object.hasOwn(tools, tool) && tools[tool];
    if (!schema) {
      const known = Object.keys(tools).join(", ");
      throw new CellwrightError(
        "unknown_tool",
        `Nothing moved: there is no tool "${tool}". This cell has: ${known}.`,
      );
    }
    const args = parse(schema, given ?? {}, `Nothing moved: ${tool}`);
    if (Object.hasOwn(ownTools, tool)) return this.#runOwn(lease, { tool, args } as OwnCall);
    if (senses && Object.hasOwn(senses.tools, tool)) {
      // A person may keep a frame id past its episode. A program cannot, and its ids must repeat with the seed.
      const { remote, episode } = lease.terms;
      return senses.call(tool, args, remote ? `f${call}-${episode.slice(0, 6)}` : `f${call}`);
    }

    const halts = safety.halts;
    // A held or disarmed cell says so before it finds any other fault with a move.
    const plan = await backend.validate(tool, args).catch((error) => {
      throw safety.interlock.refusal() ?? error;
    });
    if (plan.kind === "motion") {
      await recorder.sync();
      // Nothing may be awaited between these checks and the backend.
      const refusal = safety.interlock.refusal();
      if (refusal) throw refusal;
      if (safety.halts !== halts) throw new CellwrightError("halted", "Nothing moved: a halt came first.");
      confirm?.();
    }
    return backend.call({ ...plan, timeLeft: lease.timeLeft });
  }

  async #runOwn(lease: Lease, { tool, args }: OwnCall): Promise<unknown> {
    const { backend, safety } = this.#parts;
    switch (tool) {
      case "status":
        return this.status();
      case "hold": {
        await safety.halt();
        return whereabouts(await backend.status());
      }
      case "request_operator":
        return { answer: await lease.terms.ask(args) };
    }
  }
}

/** Where a robot is, in its own terms: an arm's TCP and joints, or a walker's stance. */
function whereabouts(state: RobotState | ArmState): object {
  if ("tcp" in state) return { tcp: state.tcp, joints: state.joints };
  const { moving, fault, ...place } = state;
  return place;
}

/** Bad arguments are journalled as they were given, so far as JSON can say them. */
export function asJson(args: unknown): unknown {
  const spell = (_: string, value: unknown) =>
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))
      ? String(value)
      : value;
  try {
    return JSON.parse(JSON.stringify(args ?? {}, spell));
  } catch {
    return "(circular)";
  }
}

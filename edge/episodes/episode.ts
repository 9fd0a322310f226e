import type { CalibrationRef } from "@cellwright/protocol/cells/calibration";
import { type CellSetup, simulationOf } from "@cellwright/protocol/cells/profile";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Ending, Order } from "@cellwright/protocol/record/events";
import type { Cause } from "@cellwright/protocol/record/ids";
import type { Task } from "@cellwright/protocol/tasks/task";
import type { ToolArguments } from "@cellwright/protocol/tools/arguments";
import type { Recorder } from "../journal/recorder.ts";
import { notForTasks } from "../models/model-calls.ts";
import type { Lease } from "../robot/lease.ts";
import type { RobotService } from "../robot/robot-service.ts";
import type { Safety } from "../robot/safety.ts";
import { judge } from "./judging.ts";
import type { Operator } from "./operator.ts";
import { OperatorWorld } from "./operator-world.ts";
import { outcomeOfStop, type Phase, reasonForStop } from "./outcome.ts";
import { type ProgramParts, type ProgramRunner, prepareProgram } from "./program-runner.ts";
import { Stepper } from "./stepper.ts";
import type { Staging, World } from "./world.ts";

/** Long enough for an object let go just before the end to land, or to topple. */
const settleSeconds = 0.5;

export interface EpisodeParts extends ProgramParts {
  setup: CellSetup;
  robot: RobotService;
  profileHash: string;
  /** A debugging run has paused or gone on. */
  onPause?(): void;
  calibration(): CalibrationRef | null;
  /** Rejects if a camera has moved. It takes no time on the cell's clock, and journals nothing. */
  checkCameras(): Promise<unknown>;
  safety: Safety;
  recorder: Recorder;
  world: World;
  operator: Operator;
  /** The cell itself, as an actor. */
  self: string;
  /** Starts filming. The function that it returns stops, and resolves once the footage is journalled. */
  film?(lease: Lease, order: Order): () => Promise<void>;
}

type Runners = Partial<Record<"program" | "resetProgram" | "judgeProgram", ProgramRunner>>;

/** One attempt at a task: reset, program, verdict. It holds the robot's lease from construction until it ends. */
export class Episode {
  readonly order: Order;
  readonly lease: Lease;
  /** Only a debugging run has one. */
  readonly stepper: Stepper | undefined;
  /** Resolves once the scene is set and calls may be made, or else with the ending. */
  readonly ready: Promise<Ending | undefined>;
  /** Never rejects: whatever goes wrong is in the ending. */
  readonly ended: Promise<Ending>;
  /** Someone has asked it to end, so a hand move that has not started must not. */
  finishing = false;
  readonly #parts: EpisodeParts;
  #phase: Phase = "setting up";
  #awaitsHelp = false;
  #asks = 0;
  /** Calls on an operator that are under way, from before the arm parks. */
  #asking = 0;
  #judgeProgramRan = false;
  #onBegin = () => {};
  #handDone = () => {};
  #stopFilming: (() => Promise<void>) | undefined;

  /** With `atTheCell`, hand control is from the robot PC: it needs no link, and a hold ends it. */
  constructor(order: Order, cause: Cause, parts: EpisodeParts, { atTheCell = false } = {}) {
    this.order = order;
    this.#parts = parts;
    this.lease = parts.robot.acquire({
      episode: order.episode,
      cause,
      remote: !order.program && !atTheCell,
      endsOnHold: order.task !== null || atTheCell,
      ask: (request) => {
        this.#asking++;
        return this.lease.offTheClock(() => this.#ask(request)).finally(() => this.#asking--);
      },
    });
    this.stepper = order.debug && new Stepper(this.lease, order.debug.paused, () => parts.onPause?.());
    const begun = new Promise<undefined>((resolve) => {
      this.#onBegin = () => resolve(undefined);
    });
    this.ended = this.#run();
    this.ready = Promise.race([begun, this.ended]);
  }

  /** The scene has been set. */
  get hasBegun(): boolean {
    return this.#phase !== "setting up";
  }

  /** Ends hand control, so that it is judged, or interrupts a program. */
  finish(actor: string): Promise<Ending> {
    // Judging waits for every call, and one that asks a person might never end.
    const cannotBeJudged = this.order.task && this.#parts.world instanceof OperatorWorld && this.#asking > 0;
    if (this.order.program || this.#phase === "setting up" || cannotBeJudged) {
      this.lease.revoke(new CellwrightError("halted", `${actor} stopped the episode.`, { onPurpose: true }));
    }
    this.finishing = true;
    this.#handDone();
    return this.ended;
  }

  async #run(): Promise<Ending> {
    const { robot, setup, profileHash } = this.#parts;
    const { lease, order } = this;
    const calibration = this.#parts.calibration();
    const data = { ...order, profile: setup.profile.name, profileHash, ...(calibration && { calibration }) };
    lease.record({ kind: "episode.started", data });
    const ending = await this.#attempt().catch((error) => {
      lease.revoke(CellwrightError.from(toFailure(error)));
      return this.#stopped(toFailure(lease.signal.reason));
    });
    // From here the lease only refuses calls, and the arm is halted whichever way the episode went.
    lease.revoke(new CellwrightError("stale_lease", "The episode is over."));
    await robot.settled();
    await this.#stopFilming?.();
    if (order.task && this.#phase !== "setting up") await this.#keepFloorPlan();
    lease.record({ kind: "episode.ended", data: ending });
    robot.release(lease);
    return ending;
  }

  async #attempt(): Promise<Ending> {
    const { recorder, world, self } = this.#parts;
    const { lease } = this;
    const { task } = this.order;
    await recorder.sync();
    const runners = await this.#prepare();
    if (task) await this.#reset(task, { resetProgram: this.#resetWith(runners.resetProgram) });
    // After the reset, since that is when hands are near the cameras.
    if (task) await this.#parts.checkCameras();
    lease.signal.throwIfAborted();

    lease.begin();
    this.#phase = "running";
    this.#stopFilming = this.#parts.film?.(lease, this.order);
    this.#onBegin();
    const claim = await (runners.program ? runners.program(lease) : this.#untilHandDone());
    lease.signal.throwIfAborted();
    const seconds = lease.elapsed;
    if (!task) return { outcome: "unjudged", reason: null, verdict: null, seconds };

    this.#phase = "judging";
    await this.#settle();
    this.#judgeProgramRan = runners.judgeProgram !== undefined && !lease.signal.aborted;
    const judged = await judge(task, { world, program: runners.judgeProgram, lease, actor: self });
    return { ...judged, reason: null, claim, seconds };
  }

  /** A failed program's scene is judged too where that costs nobody anything, to show how far it got. */
  async #stopped(cause: Failure): Promise<Ending> {
    const { task, program } = this.order;
    const awaitedHelp = this.#awaitsHelp && program !== null && this.#phase === "running";
    const reason = reasonForStop(cause, { awaitedHelp, inJudgeProgram: this.#judgeProgramRan });
    const ending = { outcome: outcomeOfStop(this.#phase, reason), reason, seconds: this.lease.elapsed };
    if (ending.outcome !== "failed" || task?.judge !== "simulator") return { ...ending, verdict: null };
    const verdict = this.#settle().then(() => this.#parts.world.judge(task));
    return { ...ending, verdict: await verdict.catch(() => null) };
  }

  /** Only now that the lease refuses every call, so that nothing in the episode can have steered by it. */
  async #keepFloorPlan(): Promise<void> {
    const { world, recorder, self } = this.#parts;
    if (!world.floorPlan || !recorder.keepBytes) return;
    try {
      const blob = await recorder.keepBytes(Buffer.from(JSON.stringify(world.floorPlan())));
      this.lease.record({ kind: "floor-plan", data: { blob } }, self);
    } catch (error) {
      const message = `The floor plan could not be kept: ${toFailure(error).message}`;
      this.lease.record({ kind: "log", data: { message } }, self);
    }
  }

  async #prepare(): Promise<Runners> {
    const { task } = this.order;
    const runners: Runners = {};
    const gateOf = () => this.stepper?.gate.bind(this.stepper);
    for (const role of ["program", "resetProgram", "judgeProgram"] as const) {
      const ref = this.order[role];
      if (ref && !task) throw new CellwrightError("invalid_input", "A program runs only on a task.");
      const lift = role === "program" ? this.order.lift : undefined;
      const parts =
        role === "program" ? { ...this.#parts, gateOf } : { ...this.#parts, gateway: notForTasks };
      if (ref && task) runners[role] = await prepareProgram(ref, task, parts, lift);
    }
    return runners;
  }

  /** A person who lets go mid-move has that move halted, not judged in flight. */
  async #untilHandDone(): Promise<void> {
    const { signal } = this.lease;
    await new Promise<void>((resolve) => {
      this.#handDone = resolve;
      signal.addEventListener("abort", () => resolve());
    });
    this.#parts.safety.haltNow();
  }

  async #settle(): Promise<void> {
    await this.#parts.robot.settled();
    await this.#parts.clock.sleep(settleSeconds);
  }

  #resetWith(program: ProgramRunner | undefined): Staging["resetProgram"] {
    if (!program) return undefined;
    return () =>
      this.lease
        .step("reset", this.#parts.self, (step) => program(this.lease, step))
        .then(
          () => undefined,
          (error) => `The reset program failed. ${toFailure(error).message}`,
        );
  }

  async #reset(task: Task, staging: Omit<Staging, "lease">): Promise<void> {
    const { world, safety, setup } = this.#parts;
    const { lease } = this;
    lease.signal.throwIfAborted();
    await world.reset(task, this.order.seed, { ...staging, lease });
    const cleared = simulationOf(setup.profile) ? await safety.clearFaults() : [];
    lease.record({ kind: "episode.reset", data: { cleared } });
  }

  async #ask({ kind, message }: ToolArguments<"request_operator">): Promise<string> {
    const { world, operator } = this.#parts;
    const { lease } = this;
    const { task } = this.order;
    if (this.finishing) throw new CellwrightError("stale_lease", "Nothing moved: the episode is ending.");
    if (this.order.unassisted && this.#phase !== "setting up")
      throw new CellwrightError("forbidden", "This run has to succeed alone, so no operator is asked.");
    // It would let a program scout a house, and then be scored on a second walk through it.
    if (!("arm" in this.#parts.setup))
      throw new CellwrightError(
        "not_found",
        "No operator attends this cell, and it resets only between episodes.",
      );
    if (world instanceof OperatorWorld && this.#asks++ >= (this.order.mayAsk ?? Infinity))
      throw new CellwrightError(
        "forbidden",
        "The job's cap on prompts allows this episode no more calls on an operator.",
      );
    // What a reset program asks for is part of the one reset. A second in the record would count as help.
    if (kind === "reset" && task && this.#phase === "setting up")
      await world.reset(task, this.order.seed, { message, lease });
    else if (kind === "reset" && task) {
      await this.#reset(task, { message });
      // A program that could catch this would go on by a camera that has moved.
      await this.#parts.checkCameras().catch((error) => lease.revoke(CellwrightError.from(toFailure(error))));
      lease.signal.throwIfAborted();
    } else if (!(world instanceof OperatorWorld)) {
      const nothing = kind === "reset" ? ", and this episode has no task to reset to" : "";
      throw new CellwrightError("not_found", `No operator attends this cell${nothing}.`);
    } else if (kind === "reset") await world.byHand(lease, message);
    else {
      this.#awaitsHelp = true;
      const { note } = await operator.ask(lease, { kind, handsOn: false, message });
      this.#awaitsHelp = false;
      return note;
    }
    return "The scene has been reset.";
  }
}

import { EventEmitter } from "node:events";
import { systemClock } from "@cellwright/host/clock";
import { type CellSetup, simulationOf } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Program } from "@cellwright/protocol/programs/program";
import type { Order } from "@cellwright/protocol/record/events";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import { requireKind } from "@cellwright/protocol/rules/fit";
import { ArmRig } from "./arm-rig.ts";
import type { Shelf } from "./calibration/shelf.ts";
import { Episode, type EpisodeParts } from "./episodes/episode.ts";
import { Operator } from "./episodes/operator.ts";
import { OperatorWorld } from "./episodes/operator-world.ts";
import { park } from "./episodes/park.ts";
import type { ArmHardware, Hardware } from "./hardware.ts";
import type { Recorder } from "./journal/recorder.ts";
import type { Latch } from "./robot/interlock.ts";
import type { Lease } from "./robot/lease.ts";
import { RobotService } from "./robot/robot-service.ts";
import { Safety } from "./robot/safety.ts";
import { Sandbox } from "./sandbox/sandbox.ts";

interface CellOptions {
  name: string;
  setup: CellSetup;
  hardware: Hardware;
  recorder: Recorder;
  fetchProgram(hash: string): Promise<Program>;
  /** The holds of the last boot. */
  latch?: Latch;
  film?: EpisodeParts["film"];
  gateway?: EpisodeParts["gateway"];
  /** Its calibrations. Without one, its cameras are where the profile says. */
  shelf?: Shelf;
  /** Its data folder, which no program may see. */
  folder?: string;
}

/** One robot with all that runs on it, and no link. Emits `change` when its lease, arming or holds do. */
export class Cell extends EventEmitter<{ change: [] }> {
  readonly setup: CellSetup;
  /** Only an arm's cell has one. */
  readonly rig: ArmRig | undefined;
  readonly profileHash: string;
  readonly hardware: Hardware;
  readonly robot: RobotService;
  readonly safety: Safety;
  readonly operator: Operator;
  /** The cell itself, as the cause of what nobody asked for. */
  readonly self: Cause;
  readonly #parts: EpisodeParts;
  #episode: Episode | undefined;
  #draining = false;

  constructor({
    name,
    setup: nominal,
    hardware,
    recorder,
    fetchProgram,
    latch,
    film,
    gateway,
    shelf,
    folder,
  }: CellOptions) {
    super();
    // `openHardware` gives an arm's setup an arm's hardware.
    const rig = "arm" in nominal ? new ArmRig(nominal, hardware as ArmHardware, { name, shelf }) : undefined;
    const setup = rig?.setup ?? nominal;
    const { backend, clock, simulator } = hardware;
    const self = { actor: `cell:${name}`, trace: newId() };
    const safety = new Safety({ backend, recorder, realClock: systemClock, self, latch });
    const robot = new RobotService({ backend, recorder, clock, safety, senses: rig });
    const operator = new Operator({ interlock: safety.interlock, recorder, self });
    // Hand control can slip a move in beside the parking, and that must end before anyone is asked to reach in.
    const parkArm = async (lease: Lease) =>
      rig && park(robot, lease, { rig, safety, actor: self.actor }).finally(() => safety.haltNow());
    const world =
      simulator && !simulationOf(setup.profile)?.operator
        ? simulator
        : new OperatorWorld({
            operator,
            simulator: rig?.hardware.simulator,
            park: parkArm,
            realClock: systemClock,
          });

    this.setup = setup;
    this.rig = rig;
    this.profileHash = sha256(JSON.stringify(nominal));
    this.hardware = hardware;
    this.self = self;
    this.safety = safety;
    this.robot = robot;
    this.operator = operator;
    this.#parts = {
      ...{ setup, robot, safety, recorder, world, operator, clock, fetchProgram, film, gateway },
      profileHash: this.profileHash,
      calibration: () => rig?.mounts.ref ?? null,
      checkCameras: async () => rig?.checkCameras(),
      haltOnCrash: simulationOf(setup.profile)?.clock === "virtual" ? undefined : () => safety.haltNow(),
      onPause: () => this.emit("change"),
      self: self.actor,
      sandbox: new Sandbox(folder),
    };
    safety.interlock.on("change", () => this.emit("change"));
    rig?.mounts.on("change", () => this.emit("change"));
    robot.on("change", () => {
      this.#episode = undefined;
      this.emit("change");
    });
  }

  get simulated(): boolean {
    return simulationOf(this.setup.profile) !== undefined;
  }

  /** People reset and judge it. */
  get attended(): boolean {
    return this.#parts.world instanceof OperatorWorld;
  }

  get episode(): Episode | undefined {
    return this.#episode;
  }

  get draining(): boolean {
    return this.#draining;
  }

  /** Idle, and able to reset and run a program. */
  get ready(): boolean {
    return !this.#episode && !this.#draining && !this.#whyNoTask();
  }

  /** A simulated reset clears a fault, so that does not stand in its way. */
  #whyNoTask(): CellwrightError | undefined {
    const trouble = "trouble" in this.hardware ? this.hardware.trouble?.() : this.rig?.mounts.trouble;
    return this.safety.interlock.refusal(this.simulated ? "fault" : undefined) ?? trouble;
  }

  /** Throws, having changed nothing, if the cell is busy, or is held or uncalibrated and the order has a task. */
  start(order: Order, cause: Cause, options?: { atTheCell: boolean }): Episode {
    if (this.#draining) throw new CellwrightError("busy", "This cell is stopping, and starts nothing new.");
    if (order.lift?.length && !this.simulated) {
      throw new CellwrightError(
        "invalid_input",
        "This is a physical cell, and only a simulated one lifts checks.",
      );
    }
    if (order.task) requireKind(order.task, this.setup.profile);
    if (order.debug) this.requireSteppable(order.debug.paused);
    this.refreshCalibration();
    const refusal = order.task && this.#whyNoTask();
    if (refusal) throw refusal;
    const episode = new Episode(order, cause, this.#parts, options);
    this.#episode = episode;
    this.emit("change");
    return episode;
  }

  /** Only where time stands still between calls does a pause change nothing. */
  requireSteppable(pauses: boolean): void {
    const simulation = simulationOf(this.setup.profile);
    if (simulation && (simulation.clock === "virtual" || !pauses)) return;
    const why = simulation
      ? "This cell runs on the real clock, so a pause would change the result."
      : "This is a physical cell, and only a simulated one is paused and stepped.";
    throw new CellwrightError("invalid_input", why);
  }

  /** Takes up a newly chosen calibration, unless an episode is running. */
  refreshCalibration(): void {
    if (!this.#episode) this.rig?.mounts.refresh();
  }

  /** A simulated cell is armed without end unless `seconds` is given. */
  async arm(
    { seconds, clears }: { seconds?: number; clears: readonly string[] },
    cause: Cause,
  ): Promise<void> {
    const armedFor = this.rig?.setup.profile.limits.armedFor ?? Infinity;
    if (seconds !== undefined && seconds > armedFor) {
      throw new CellwrightError(
        "invalid_input",
        `The profile allows arming for ${armedFor} s, not ${seconds} s.`,
      );
    }
    await this.safety.arm(
      { seconds: seconds ?? (this.simulated ? Infinity : armedFor), clears, physical: !this.simulated },
      cause,
    );
  }

  /** Lets the running episode finish, and starts no other. */
  drain(): void {
    this.#draining = true;
    this.emit("change");
  }

  /** Interrupts any episode and stops the robot. */
  async close(): Promise<void> {
    this.#episode?.lease.revoke(
      new CellwrightError("halted", "The daemon was stopped.", { onPurpose: true }),
    );
    await this.#episode?.ended;
    this.#parts.sandbox.close();
    await this.hardware.close();
  }
}

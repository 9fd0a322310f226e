import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { Ros2ControlSettings } from "@cellwright/protocol/cells/ros2-control";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { ArmState } from "@cellwright/protocol/tools/arm-state";
import { type ArmDriver, type Motion, withFailedStop } from "../arm-driver.ts";
import { checkMotion } from "../check-motion.ts";
import { Operation } from "../operation.ts";
import type { RosNode } from "../ros/node.ts";
import { Arm } from "./arm.ts";
import { Feedback } from "./feedback.ts";
import { Gripper } from "./gripper.ts";
import { endpointsOf } from "./interfaces.ts";
import { type Parts, pollInterval, until } from "./parts.ts";
import { awaitHealth, restart } from "./recovery.ts";
import { tcpAt } from "./servo.ts";

/** Seconds. */
const recoveryTimeout = 15;
/** Polls for which a stopped arm may swing before its move is reported over, and for discovery: 3 s. */
const patience = 150;

/** A profile's `arm.ros2Control`, once it is known to fit the arm. */
export function settingsOf({ profile, arm }: ArmSetup): Ros2ControlSettings {
  const settings = profile.arm.ros2Control;
  if (settings && new Set(settings.joints).size === arm.joints.length) return settings;
  const message = `arm.ros2Control.joints must name each of the arm's ${arm.joints.length} joints once.`;
  throw new CellwrightError("invalid_input", message);
}

/** An arm behind ros2_control's trajectory controller, with its gripper. Closing it closes the node. */
export class Ros2ControlDriver implements ArmDriver {
  readonly #parts: Parts;
  readonly #clock: Clock;
  readonly #arm: Arm;
  readonly #gripper: Gripper;
  #running: { operation: Operation; ended: Promise<unknown> } | undefined;
  #stopping: Promise<void> | undefined;
  #closed = false;

  constructor({ node, clock, setup }: { node: RosNode; clock: Clock; setup: ArmSetup }) {
    const settings = settingsOf(setup);
    const feedback = new Feedback(node, clock, settings);
    this.#parts = { node, setup, settings, feedback, endpoints: endpointsOf(settings) };
    this.#clock = clock;
    this.#arm = new Arm(this.#parts);
    this.#gripper = new Gripper(this.#parts);
  }

  /** Gives ROS a few seconds to find the arm's topics. If it does not, `state()` says which is missing. */
  async discover(): Promise<void> {
    for (let polls = 0; polls < patience && !this.#parts.feedback.heard; polls++) {
      await this.#clock.sleep(pollInterval);
    }
  }

  async state(): Promise<ArmState> {
    this.#requireOpen();
    const { feedback, setup } = this.#parts;
    const fault = feedback.fault() ?? null;
    const { joints, moving } = feedback.arm.value;
    return { joints, tcp: tcpAt(setup, joints), gripper: this.#gripper.state(), moving, fault };
  }

  async move(motion: Motion, timeout: number): Promise<ArmState> {
    const { feedback, settings } = this.#parts;
    checkMotion(motion, timeout, settings.joints.length);
    return this.#run("move", timeout, async (operation) => {
      feedback.requireHealthy();
      await (motion.kind === "gripper"
        ? this.#gripper.move(operation, motion)
        : this.#arm.move(operation, motion));
      return this.state();
    });
  }

  stop(): Promise<void> {
    this.#running?.operation.halt();
    return this.#stop();
  }

  recover(): Promise<void> {
    const parts = this.#parts;
    const { feedback } = parts;
    return this.#run("recovery", recoveryTimeout, async (operation) => {
      const restarts = feedback.presentFault() !== undefined || feedback.idle || this.#arm.gaveUp;
      if (restarts) await restart(parts, operation);
      await awaitHealth(parts, operation);
      feedback.clear();
      this.#arm.gaveUp = false;
      if (!restarts) return;
      operation.guard();
      await this.#arm.hold(feedback.arm.value.joints);
      await until(parts, operation, this.#arm.restWatch());
    });
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    try {
      await this.stop();
    } finally {
      await this.#running?.ended;
      await this.#parts.node.close();
    }
  }

  #requireOpen(): void {
    if (this.#closed) throw new CellwrightError("arm_fault", "The arm's driver has been closed.");
  }

  /** Runs the one operation, after a halted one has unwound, and stops the arm if it fails. */
  async #run<Result>(name: string, timeout: number, work: (operation: Operation) => Promise<Result>) {
    this.#requireOpen();
    const earlier = this.#running;
    if (earlier && !earlier.operation.halted) {
      throw new CellwrightError("busy", "The arm is already carrying out a command.");
    }
    const operation = new Operation(this.#clock, name, timeout);
    const result = Promise.allSettled([earlier?.ended, this.#stopping]).then(async () => {
      operation.guard();
      return work(operation).catch(async (error) => {
        throw await this.#afterStopping(error);
      });
    });
    const running = { operation, ended: Promise.allSettled([result]) };
    this.#running = running;
    try {
      return await result;
    } finally {
      if (this.#running === running) this.#running = undefined;
    }
  }

  /** Stops the arm and lets it settle, so that the next move is checked from where it really starts. */
  async #afterStopping(error: unknown): Promise<CellwrightError> {
    const failure = toFailure(error);
    try {
      await this.#stop();
    } catch (cause) {
      return withFailedStop(failure, cause);
    }
    if (this.#parts.feedback.heard) {
      const isAtRest = this.#arm.restWatch();
      for (let polls = 0; polls < patience && !isAtRest(); polls++) await this.#clock.sleep(pollInterval);
    }
    return CellwrightError.from(failure);
  }

  /** No goal can start while a stop is under way, so a second stop joins the first. */
  #stop(): Promise<void> {
    this.#stopping ??= Promise.all([this.#arm.stop(), this.#gripper.stop()])
      .then(() => {})
      .finally(() => {
        this.#stopping = undefined;
      });
    return this.#stopping;
  }
}

import { tcpOffset } from "@cellwright/protocol/cells/gripper";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import { forward } from "@cellwright/protocol/geometry/chain";
import type { ArmState } from "@cellwright/protocol/tools/arm-state";
import { type ArmDriver, type Motion, needsRecovery, withFailedStop } from "../arm-driver.ts";
import type { ByteStream } from "../byte-stream.ts";
import { checkMotion } from "../check-motion.ts";
import { Operation } from "../operation.ts";
import { bringUp, identityProblem } from "./bring-up.ts";
import { Connection } from "./connection.ts";
import { G2Status } from "./g2-modbus.ts";
import { Link } from "./link.ts";
import { Register, request, State } from "./registers.ts";
import { runMotion } from "./run-motion.ts";

interface XArmOptions {
  /** Opens the command port. Called on first use, and again after a lost connection. */
  connect: () => Promise<ByteStream>;
  clock: Clock;
  setup: ArmSetup;
  /** Real seconds of silence after which the connection counts as lost. */
  replyTimeout?: number;
  onClosed?: () => void;
}

/** Seconds. Covers connecting, and the 5 s that enabling the servos may take. */
const recoveryTimeout = 15;

/** A UFactory xArm with a G2 gripper, on the control box's command port. It moves only after `recover()`. */
export class XArmDriver implements ArmDriver {
  readonly #options: XArmOptions;
  #connection: Connection | undefined;
  #connecting: Promise<Connection> | undefined;
  #running: { operation: Operation; ended: Promise<unknown> } | undefined;
  /** Settles when every stop so far has. */
  #stopped: Promise<unknown> = Promise.resolve();
  #lastStop: Promise<void> = Promise.resolve();
  #lastWidth = 0;
  #closed = false;

  constructor(options: XArmOptions) {
    this.#options = options;
  }

  async state(): Promise<ArmState> {
    return this.#read(await this.#connected());
  }

  async move(motion: Motion, timeout: number): ReturnType<ArmDriver["move"]> {
    checkMotion(motion, timeout, this.#options.setup.arm.joints.length);
    return this.#run("move", timeout, async (connection, operation) => {
      const contact = await runMotion(connection, operation, motion);
      const state = await this.#read(connection);
      if (state.fault) throw CellwrightError.from(state.fault);
      if (operation.halted) operation.guard();
      return contact ? { ...state, contact } : state;
    });
  }

  stop(): Promise<void> {
    this.#running?.operation.halt();
    this.#lastStop = this.#stop();
    this.#stopped = Promise.allSettled([this.#stopped, this.#lastStop]).then(() => {});
    return this.#lastStop;
  }

  recover(): Promise<void> {
    const { setup } = this.#options;
    return this.#run("recovery", recoveryTimeout, (connection, operation) =>
      bringUp(connection, operation, setup),
    );
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    try {
      // With no live connection and nothing under way there is nothing to stop, so none is opened.
      if (this.#running || this.#connecting || this.#live()) await this.stop();
    } finally {
      this.#closed = true;
      // One begun while the stop was being confirmed.
      this.#running?.operation.halt();
      await this.#running?.ended;
      this.#connection?.link.close();
      this.#options.onClosed?.();
    }
  }

  /** Runs the one operation, after a halted one has unwound, and stops the arm if it fails. */
  async #run<Result>(
    name: string,
    timeout: number,
    work: (connection: Connection, operation: Operation) => Promise<Result>,
  ): Promise<Result> {
    const earlier = this.#running;
    if (earlier && !earlier.operation.halted) {
      throw new CellwrightError("busy", "The arm is already carrying out a command.");
    }
    const operation = new Operation(this.#options.clock, name, timeout);
    const result = Promise.all([earlier?.ended, this.#stopped]).then(async () => {
      const connection = await this.#connected();
      return work(connection, operation).catch(async (error) => {
        throw await this.#afterStopping(toFailure(error), operation);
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

  /** Stops the arm, and returns `failure` with a warning added if that could not be confirmed. */
  async #afterStopping(failure: Failure, operation: Operation): Promise<CellwrightError> {
    try {
      await (operation.halted ? this.#lastStop : this.#stop());
      return CellwrightError.from(failure);
    } catch (error) {
      return withFailedStop(failure, error);
    }
  }

  async #stop(): Promise<void> {
    const connection = this.#live();
    try {
      if (connection) return await connection.stopAll();
    } catch (error) {
      if (!connection?.link.failure) throw error;
    }
    // Connecting begins with a stop.
    await this.#connected();
  }

  #live(): Connection | undefined {
    return this.#connection?.link.failure ? undefined : this.#connection;
  }

  async #connected(): Promise<Connection> {
    if (this.#closed) throw new CellwrightError("arm_fault", "The arm's driver has been closed.");
    const live = this.#live();
    if (live) return live;
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #connect(): Promise<Connection> {
    const { connect, setup, replyTimeout } = this.#options;
    const lost = this.#connection?.link.failure;
    const stream = await connect().catch((error) => {
      throw error instanceof CellwrightError
        ? error
        : new CellwrightError("arm_fault", toFailure(error).message);
    });
    const link = new Link(stream, replyTimeout);
    const connection = new Connection(link, setup, lost && toFailure(lost));
    try {
      // The controller's queue outlives its client, so it may still be running an earlier connection's move.
      await connection.stopAll();
      const problem = identityProblem(await link.read(request(Register.version), 1), setup);
      if (problem) throw CellwrightError.from(problem);
    } catch (error) {
      link.close();
      throw error;
    }
    this.#connection = connection;
    return connection;
  }

  async #read(connection: Connection): Promise<ArmState> {
    const { arm, gripper } = this.#options.setup;
    const { state, fault } = await connection.status();
    const { joints, tcp } = await connection.position();
    // An emergency stop or a loose cable silences the gripper, and the arm's state still matters then.
    const fingers = await connection.gripper.read().catch((error) => {
      if (connection.link.failure) throw error;
      return {
        width: this.#lastWidth,
        grasped: "unknown" as const,
        status: undefined,
        isSqueezing: false,
        fault: toFailure(error),
      };
    });
    this.#lastWidth = fingers.width;
    const areFingersDriven = fingers.status === G2Status.moving && !fingers.isSqueezing;
    return {
      joints,
      // Until the driver has written its own, the controller's TCP offset could be anything.
      tcp: connection.configured ? tcp : forward(arm.joints, joints, tcpOffset(gripper)),
      gripper: { width: fingers.width, grasped: fingers.grasped },
      moving: state === State.moving || state === State.decelerating || areFingersDriven,
      fault: (fault && needsRecovery(fault) ? fault : (fingers.fault ?? fault)) ?? null,
    };
  }
}

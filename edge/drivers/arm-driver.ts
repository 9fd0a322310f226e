import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Joints } from "@cellwright/protocol/geometry/chain";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import type { ArmState } from "@cellwright/protocol/tools/arm-state";
import type { Contact } from "@cellwright/protocol/tools/results";

/** The joints at a share of the way through a move. Between two of them, each joint turns evenly. */
export interface Knot {
  joints: Joints;
  along: number;
}

/** A motion that the gate has passed, with an absolute target, in metres, radians and seconds. */
export type Motion =
  /** The TCP stays under `speed` and the tool turns no faster than `turnSpeed`. `path` is what the gate checked. */
  | {
      kind: "linear";
      target: Pose;
      speed: number;
      turnSpeed: number;
      path?: readonly Knot[];
      /** Newtons on the tool at which the move ends early, without an error. */
      stopAtForce?: number;
    }
  /** All joints start and arrive together; the one that travels furthest stays under `speed`. */
  | { kind: "joints"; target: Joints; speed: number }
  /** `force` is a percentage. Stopping short of `width` on an object is not an error. */
  | { kind: "gripper"; width: number; speed: number; force: number };

/** In a fault's details, says that the robot itself is sound: it was only stopped, or its connection was lost. */
export const onlyInterrupted = { interrupted: true };

/** Whether a physical cell must be recovered from this fault, as a step of its own, before it may be armed. */
export const needsRecovery = (fault: Failure) => fault.details?.interrupted !== true;

/** A move's failure, when the stop that followed it failed too. One that would have cleared itself becomes a fault. */
export function withFailedStop(failure: Failure, cause: unknown): CellwrightError {
  const message = `${failure.message} The arm may still be moving: ${toFailure(cause).message}`;
  const code = failure.code === "halted" || failure.code === "timeout" ? "arm_fault" : failure.code;
  return CellwrightError.from({ ...failure, code, message });
}

export type ArmMotion = Exclude<Motion, { kind: "gripper" }>;

/** One make of arm with its gripper. Only the arm backend calls it. Methods reject with `CellwrightError`. */
export interface ArmDriver {
  /** Reads the controller afresh. Never waits on the clock, and may be called during a move. */
  state(): Promise<ArmState>;
  /**
   * Runs one motion and resolves with the state at rest. A second while one is in flight is refused as `busy`.
   * Rejects, once the arm has been told to stop, with `timeout` after `timeout` seconds, with `halted` after
   * `stop()`, or with the controller's fault. Does not check that the target was reached.
   */
  move(motion: Motion, timeout: number): Promise<ArmState & { contact?: Contact }>;
  /**
   * Ends any motion, the gripper's too, without dropping a held object, and resolves once the controller
   * confirms. The stop is sent ahead of anything waiting, and a `move` already begun sends nothing further.
   * The next `move` is allowed.
   */
  stop(): Promise<void>;
  /** Clears faults, enables the servos, writes the configuration and checks the result. Moves nothing. */
  recover(): Promise<void>;
  /** Stops the arm and disconnects. */
  close(): Promise<void>;
}

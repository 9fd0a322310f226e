import { tcpOffset } from "@cellwright/protocol/cells/gripper";
import { CellwrightError } from "@cellwright/protocol/errors";
import { forward } from "@cellwright/protocol/geometry/chain";
import { angleBetween } from "@cellwright/protocol/geometry/rotation";
import { distance } from "@cellwright/protocol/geometry/vector";
import type { ToolArguments, ToolCall } from "@cellwright/protocol/tools/arguments";
import { targetOf } from "@cellwright/protocol/tools/move-target";
import type { ToolResults } from "@cellwright/protocol/tools/results";
import type { Motion } from "../drivers/arm-driver.ts";
import { contactSpeed } from "../drivers/contact.ts";
import {
  checkGripperMove,
  checkJointMove,
  checkStraightMove,
  type Decision,
  type Permit,
  type Situation,
  widestTurn,
} from "./gate/gate.ts";
import { describeRefusal, type Refusal } from "./gate/refusal.ts";

export type MotionCall = ToolCall<"move_pose" | "move_joints" | "gripper">;

interface PlannedMotion extends Permit {
  motion: Motion;
}

/** Controllers take no speed of zero, and these are too slow to matter to any limit. */
const slowest = { metres: 0.001, radians: 0.005 };
/** Metres from the TCP within which the gripper and wrist lie. A turn that feels for contact is paced there. */
const toolRadius = 0.3;

/** Turns a tool call into an absolute motion that the gate has passed, or throws its refusal. */
export function planMotion(now: Situation, call: MotionCall): PlannedMotion {
  if (call.tool === "move_pose") return planStraight(now, call.args);
  return call.tool === "move_joints" ? planJoints(now, call.args) : planGripper(now, call.args);
}

export function preview(
  now: Situation,
  { move_pose, move_joints }: ToolArguments<"preview">,
): ToolResults["preview"] {
  try {
    const { joints, seconds } = move_pose
      ? planStraight(now, move_pose)
      : planJoints(now, move_joints as ToolArguments<"move_joints">);
    return {
      allowed: true,
      seconds,
      joints,
      tcp: forward(now.setup.arm.joints, joints, tcpOffset(now.setup.gripper)),
    };
  } catch (error) {
    if (!(error instanceof CellwrightError)) throw error;
    return { allowed: false, refusal: { code: error.code, message: error.message, details: error.details } };
  }
}

function permitted({ permit, refusal }: Decision): Permit {
  if (permit) return permit;
  throw CellwrightError.from(describeRefusal(refusal as Refusal));
}

function planStraight(now: Situation, args: ToolArguments<"move_pose">): PlannedMotion {
  const { tcp } = now;
  const { limits } = now.setup.profile;
  const target = targetOf(args, tcp);
  const asked = args.speed ?? Math.min(limits.speed, limits.maxSpeed);
  const permit = permitted(checkStraightMove(now, { target, speed: asked }));
  const unhindered = Math.max(
    distance(tcp.position, target.position) / asked,
    angleBetween(tcp.quaternion, target.quaternion) / limits.maxJointSpeed,
  );
  // Both caps come down together when the gate has slowed the move for a joint's sake.
  const share = permit.seconds > 0 ? unhindered / permit.seconds : 1;
  const speed = Math.max(asked * share, slowest.metres);
  const turnSpeed = Math.max(limits.maxJointSpeed * share, slowest.radians);
  const motion = { kind: "linear", target, speed, turnSpeed, path: permit.path } as const;
  if (args.stop_at_force === undefined) return { ...permit, motion };

  const creep = Math.min(speed, contactSpeed(now.setup, args.stop_at_force));
  const creepingTurn = Math.min(turnSpeed, creep / toolRadius);
  const seconds = Math.max(
    permit.seconds,
    distance(tcp.position, target.position) / creep,
    angleBetween(tcp.quaternion, target.quaternion) / creepingTurn,
  );
  return {
    ...permit,
    seconds,
    motion: { ...motion, speed: creep, turnSpeed: creepingTurn, stopAtForce: args.stop_at_force },
  };
}

function planJoints(now: Situation, args: ToolArguments<"move_joints">): PlannedMotion {
  const { presets, limits } = now.setup.profile;
  const { preset = "" } = args;
  const target = args.positions ?? (Object.hasOwn(presets, preset) ? presets[preset] : undefined);
  if (!target) {
    const known = Object.keys(presets).join(", ");
    throw new CellwrightError(
      "invalid_input",
      `Nothing moved: there is no preset "${preset}". There are: ${known}.`,
    );
  }
  if (target.length !== now.joints.length) {
    const counts = `this arm has ${now.joints.length} joints, but ${target.length} positions were given`;
    throw new CellwrightError("invalid_input", `Nothing moved: ${counts}.`);
  }
  const permit = permitted(checkJointMove(now, { target, speed: args.speed ?? limits.maxJointSpeed / 2 }));
  const speed = Math.max(widestTurn(now.joints, target) / permit.seconds || 0, slowest.radians);
  return { ...permit, motion: { kind: "joints", target, speed } };
}

function planGripper(now: Situation, { action, force, ...args }: ToolArguments<"gripper">): PlannedMotion {
  const { gripper } = now.setup;
  const width = args.width ?? (action === "open" ? gripper.maxWidth : 0);
  const speed = Math.max(args.speed, gripper.speed[0]);
  return {
    ...permitted(checkGripperMove(now, { width, speed })),
    motion: { kind: "gripper", width, speed, force },
  };
}

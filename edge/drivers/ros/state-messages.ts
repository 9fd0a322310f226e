import { tcpOffset } from "@cellwright/protocol/cells/gripper";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { RosSettings } from "@cellwright/protocol/cells/ros";
import { linkPoses } from "@cellwright/protocol/geometry/chain";
import { compose, identityPose, invert, type Pose } from "@cellwright/protocol/geometry/pose";
import type { Health } from "@cellwright/protocol/messages/up";
import type { ArmState } from "@cellwright/protocol/tools/arm-state";
import { frameName } from "./names.ts";
import type { Stamp } from "./stamp.ts";

export function jointState({ joints, gripper }: ArmState, stamp: Stamp) {
  return {
    header: { stamp, frame_id: "" },
    name: [...joints.map((_, index) => `joint${index + 1}`), "gripper_width"],
    position: [...joints, gripper.width],
  };
}

/** The links in a chain from the base, then the TCP and the cameras. None is static: a calibration moves cameras. */
export function transforms(setup: ArmSetup, ros: RosSettings, { joints }: ArmState, stamp: Stamp) {
  const edge = (parent: string, child: string, { position: p, quaternion: q }: Pose) => ({
    header: { stamp, frame_id: frameName(ros, parent) },
    child_frame_id: frameName(ros, child),
    transform: {
      translation: { x: p[0], y: p[1], z: p[2] },
      rotation: { x: q[0], y: q[1], z: q[2], w: q[3] },
    },
  });
  const link = (number: number) => (number === 0 ? "base" : `link${number}`);
  const poses = linkPoses(setup.arm.joints, joints);
  const flange = link(poses.length);
  return {
    transforms: [
      ...poses.map((pose, index) =>
        edge(link(index), link(index + 1), compose(invert(poses[index - 1] ?? identityPose), pose)),
      ),
      edge(flange, "tcp", tcpOffset(setup.gripper)),
      ...Object.entries(setup.cameras).map(([name, { mount, pose }]) =>
        edge(mount === "flange" ? flange : "base", `${name}_optical`, pose),
      ),
    ],
  };
}

const levels = { ok: 0, warn: 1, error: 2 };

interface Condition {
  cell: string;
  armed: boolean;
  holds: string[];
  /** What the controller has latched, or why it cannot be read. */
  armTrouble: string | undefined;
  linked: boolean;
  health: Health;
}

export function diagnostics({ cell, armed, holds, armTrouble, linked, health }: Condition, stamp: Stamp) {
  const status = (part: string, level: keyof typeof levels, message: string, values = {}) => ({
    level: levels[level],
    name: `${cell}: ${part}`,
    message,
    hardware_id: cell,
    values: Object.entries(values).map(([key, value]) => ({ key, value: String(value) })),
  });
  const unless = (part: string, trouble: string | null | undefined, values = {}) =>
    status(part, trouble ? "error" : "ok", trouble ?? "OK", values);
  const arming = holds.length > 0 ? `Held: ${holds.join("; ")}` : armed ? "Armed" : "Disarmed";
  return {
    header: { stamp, frame_id: "" },
    status: [
      unless("arm", armTrouble),
      status("arming", armed ? "ok" : "warn", arming),
      status("cloud link", linked ? "ok" : "warn", linked ? "Linked" : "Not linked"),
      unless("journal", health.journal, {
        diskFreeBytes: health.diskFreeBytes,
        unsentFrames: health.unsentFrames,
      }),
      unless("calibration", health.calibration),
      ...Object.entries(health.cameras).map(([name, fault]) =>
        unless(`camera ${name}`, fault, health.streams?.[name]),
      ),
    ],
  };
}

// The names and shapes that RAX's xArm and Franka services give to what a cell's tools return.
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { invert, transform } from "@cellwright/protocol/geometry/pose";
import { angleBetween, toColumns, toRollPitchYaw } from "@cellwright/protocol/geometry/rotation";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { ToolArguments } from "@cellwright/protocol/tools/arguments";
import type { GripperState } from "@cellwright/protocol/tools/arm-state";
import { targetOf } from "@cellwright/protocol/tools/move-target";
import type { Image, ToolResults, View } from "@cellwright/protocol/tools/results";
import type { CellFacts } from "../../kit/context.ts";

export function poseFields({ position, quaternion }: Pose) {
  const tcp_rpy_deg = toRollPitchYaw(quaternion).map((angle) => (angle * 180) / Math.PI);
  return { tcp_position: position, tcp_quaternion: quaternion, tcp_rpy_deg };
}

export function arrivalFields(
  move: ToolArguments<"move_pose">,
  start: Pose,
  { tcp, error_mm }: ToolResults["move_pose"],
) {
  const target = targetOf(move, start);
  return {
    reached: error_mm <= move.tolerance_mm,
    target_position: target.position,
    target_quaternion: target.quaternion,
    measured_position: tcp.position,
    measured_quaternion: tcp.quaternion,
    position_error_mm: error_mm,
    rotation_error_deg: (angleBetween(target.quaternion, tcp.quaternion) * 180) / Math.PI,
  };
}

export const gripperFields = ({ grasped }: GripperState) => ({ is_grasped: grasped === true });

export function statusFields({ armed, holds, gripper }: ToolResults["status"], cell: CellFacts) {
  // Every call waits for the fingers, so between calls they are still.
  const still = { max_width: cell.gripper.maxWidth, is_moving: false, stale: false };
  return {
    motion: { armed: armed && holds.length === 0, reason: holds.join("; ") },
    workspace_box: cell.limits.workspace,
    cameras: Object.keys(cell.cameras).sort(),
    depth: true,
    gripper: { ...gripper, ...gripperFields(gripper), ...still },
  };
}

/** A camera's entry in a frame's `meta.json`. */
export function cameraFields(name: string, { intrinsics, pose }: View) {
  const { width, height, fx, fy, ppx, ppy, model, coeffs } = intrinsics;
  const columns = [...toColumns(pose.quaternion), pose.position];
  return {
    ...{ rgb: `${name}_rgb.png`, depth: `${name}_depth.png`, width, height },
    K: [
      [fx, 0, ppx],
      [0, fy, ppy],
      [0, 0, 1],
    ],
    T_base_cam: [...[0, 1, 2].map((row) => columns.map((column) => column[row])), [0, 0, 0, 1]],
    distortion_model: model,
    distortion_coeffs: coeffs,
  };
}

/** RAX's depth files are in millimetres, whatever the camera's own unit. */
export function inMillimetres({ depth, depth_scale }: View): Image<Uint16Array> {
  const factor = depth_scale * 1000;
  if (Math.abs(factor - 1) < 1e-6) return depth;
  return { ...depth, data: depth.data.map((units) => Math.min(Math.round(units * factor), 0xffff)) };
}

export function pointFields(
  view: View,
  pixel: readonly [number, number],
  radius: number,
  position?: Vec3 | null,
) {
  const { width, height, data } = view.depth;
  const [u, v] = pixel;
  if (!(u >= 0 && u < width && v >= 0 && v < height)) return { pixel, error: "outside the image" };
  if (!position) return { pixel, error: "no valid depth here" };
  const span = (middle: number, size: number) =>
    Array.from({ length: 2 * radius + 1 }, (_, i) => Math.round(middle) - radius + i).filter(
      (i) => i >= 0 && i < size,
    );
  const window = span(v, height).flatMap((y) => span(u, width).map((x) => data[y * width + x]));
  const valid_fraction = window.filter(Boolean).length / window.length;
  return { pixel, position, depth_m: transform(invert(view.pose), position)[2], valid_fraction };
}

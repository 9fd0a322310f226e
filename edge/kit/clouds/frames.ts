import { invert, type Pose } from "@cellwright/protocol/geometry/pose";
import { toColumns } from "@cellwright/protocol/geometry/rotation";
import type { CellFacts } from "../context.ts";
import { type Cloud, measurePoints, selectPoints } from "./cloud.ts";

/** The same points as seen from `frame`. */
export function inFrame(cloud: Cloud, frame: Pose): Cloud {
  const { position, quaternion } = invert(frame);
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = toColumns(quaternion);
  const positions = new Float32Array(cloud.positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const x = cloud.positions[at] as number;
    const y = cloud.positions[at + 1] as number;
    const z = cloud.positions[at + 2] as number;
    positions[at] = position[0] + x * xx + y * yx + z * zx;
    positions[at + 1] = position[1] + x * xy + y * yy + z * zy;
    positions[at + 2] = position[2] + x * xz + y * yz + z * zz;
  }
  return { ...cloud, positions };
}

/** Room for the body behind the fingers, with a wrist camera on it. */
const bodyRadius = 0.12;

/** Drops the points on the gripper at any opening, and on whatever is between its fingers. */
export function withoutGripper(cloud: Cloud, tcp: Pose, gripper: CellFacts["gripper"], margin = 0.01): Cloud {
  const [breadth, thickness, length] = gripper.finger;
  const outside = measurePoints(inFrame(cloud, tcp), (x, y, z) => {
    if (z < margin - length) return x * x + y * y - bodyRadius ** 2;
    return Math.max(z, Math.abs(x) - breadth / 2, Math.abs(y) - gripper.maxWidth / 2 - thickness) - margin;
  });
  const kept: number[] = [];
  for (let i = 0; i < cloud.count; i++) if ((outside[i] as number) > 0) kept.push(i);
  return selectPoints(cloud, kept);
}

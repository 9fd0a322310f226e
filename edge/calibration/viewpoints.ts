import type { ArmProfile } from "@cellwright/protocol/cells/profile";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { fromAxisAngle, multiply, type Quat, rotate } from "@cellwright/protocol/geometry/rotation";
import { add, scale, type Vec3 } from "@cellwright/protocol/geometry/vector";

/** Where the middle of the board should lie. The enclosure's floor is the table top. */
export function boardPlace({ calibration, limits: { workspace, enclosure } }: ArmProfile): Vec3 {
  const middle = (axis: 0 | 1) => (workspace.min[axis] + workspace.max[axis]) / 2;
  return calibration.boardAt ?? [middle(0), middle(1), enclosure.min[2]];
}

const viewCount = 18;
/** A mount's position shows only in turns, and along an axis only in turns about the other two. */
const tilts = [0.5, 0.3, 0.42];
const rolls = [-0.7, 0, 0.7, 0.35, -0.35];
const ranges = [1, 1.2, 1.1, 0.95];

interface Aim {
  target: Vec3;
  /** From which the whole board is in view. */
  range: number;
  /** The camera's orientation with the arm at home, which the views stay within a quarter turn of. */
  rest: Quat;
}

/** Camera poses that look at the board: one from straight above, then once round it, so that moves are short. */
export function viewpoints({ target, range, rest }: Aim): Pose[] {
  const [x, y] = rotate(rest, [1, 0, 0]);
  const view = (bearing: number, tilt: number, roll: number, distance: number): Pose => {
    const down = multiply(fromAxisAngle([0, 0, 1], Math.atan2(y, x) + roll), [1, 0, 0, 0]);
    const quaternion = multiply(fromAxisAngle([-Math.sin(bearing), Math.cos(bearing), 0], tilt), down);
    return { position: add(target, scale(rotate(quaternion, [0, 0, 1]), -distance)), quaternion };
  };
  const ring = Array.from({ length: viewCount }, (_, index) => {
    const nth = (values: number[]) => values[index % values.length] as number;
    return view((2 * Math.PI * index) / viewCount, nth(tilts), nth(rolls), nth(ranges) * range);
  });
  return [view(0, 0, 0, 1.2 * range), ...ring];
}

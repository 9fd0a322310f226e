import { fromRollPitchYaw, type Quat, rotate, wrapAngle } from "@cellwright/protocol/geometry/rotation";
import { clamp } from "@cellwright/protocol/geometry/vector";

/** The tool pointing straight down with its x along `yaw`, so that the fingers close across `yaw`. */
export function topDown(yaw: number): Quat {
  return fromRollPitchYaw([Math.PI, 0, yaw]);
}

/** The direction of a frame's x, seen from above. */
export function yawOf(quaternion: Quat): number {
  const [x, y] = rotate(quaternion, [1, 0, 0]);
  return Math.atan2(y, x);
}

export interface YawOptions {
  /** The turn after which the grasp is the same: π for two fingers, π/2 if the object is also square. */
  symmetry?: number;
  /** The yaw at which the wrist is unwound. On an xArm, that is the target's bearing from the base. */
  neutral?: number;
  /** How far the wrist may turn from neutral. At least half of `symmetry`. */
  range?: number;
}

/** Of the yaws that give the same grasp as `yaw`, the nearest to `present` within the wrist's range. */
export function nearestYaw(yaw: number, present: number, options: YawOptions = {}): number {
  const { symmetry = Math.PI, neutral = 0, range = 0.75 * Math.PI } = options;
  if (!(symmetry > 0 && range >= symmetry / 2)) {
    throw new RangeError(`A wrist range of ±${range} rad cannot reach every grasp of symmetry ${symmetry}.`);
  }
  const turnsTo = (target: number) => (target - yaw) / symmetry;
  const nearest = Math.round(turnsTo(neutral + wrapAngle(present - neutral)));
  const fewest = Math.ceil(turnsTo(neutral - range));
  const most = Math.floor(turnsTo(neutral + range));
  return yaw + symmetry * clamp(nearest, fewest, most);
}

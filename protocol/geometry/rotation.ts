import { length, scale, type Vec3 } from "./vector.ts";

/** A unit quaternion. */
export type Quat = readonly [x: number, y: number, z: number, w: number];

export const noRotation: Quat = [0, 0, 0, 1];

/** The rotation `b` followed by `a`, both about fixed axes. */
export function multiply(a: Quat, b: Quat): Quat {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
    a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

export const conjugate = (q: Quat): Quat => [-q[0], -q[1], -q[2], q[3]];

export function unit(q: Quat): Quat {
  const norm = Math.hypot(...q);
  return [q[0] / norm, q[1] / norm, q[2] / norm, q[3] / norm];
}

export function rotate(q: Quat, v: Vec3): Vec3 {
  const tx = 2 * (q[1] * v[2] - q[2] * v[1]);
  const ty = 2 * (q[2] * v[0] - q[0] * v[2]);
  const tz = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * tx + q[1] * tz - q[2] * ty,
    v[1] + q[3] * ty + q[2] * tx - q[0] * tz,
    v[2] + q[3] * tz + q[0] * ty - q[1] * tx,
  ];
}

/** `axis` must be a unit vector. */
export function fromAxisAngle(axis: Vec3, angle: number): Quat {
  const sine = Math.sin(angle / 2);
  return [axis[0] * sine, axis[1] * sine, axis[2] * sine, Math.cos(angle / 2)];
}

export function fromRotationVector(vector: Vec3): Quat {
  const angle = length(vector);
  return angle === 0 ? noRotation : fromAxisAngle(scale(vector, 1 / angle), angle);
}

/** The rotation whose matrix has these columns. Built from its largest component, which is the most exact. */
export function fromColumns(x: Vec3, y: Vec3, z: Vec3): Quat {
  const largest = Math.max(x[0], y[1], z[2], x[0] + y[1] + z[2]);
  if (largest === x[0]) return unit([1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]]);
  if (largest === y[1]) return unit([x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]]);
  if (largest === z[2]) return unit([z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]]);
  return unit([y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]]);
}

/** Where the rotation takes x, y and z. */
export function toColumns(q: Quat): [x: Vec3, y: Vec3, z: Vec3] {
  return [rotate(q, [1, 0, 0]), rotate(q, [0, 1, 0]), rotate(q, [0, 0, 1])];
}

/** Axis times angle, the short way round. */
export function toRotationVector(q: Quat): Vec3 {
  const axis: Vec3 = [q[0], q[1], q[2]];
  const sine = length(axis);
  if (sine === 0) return [0, 0, 0];
  return scale(axis, ((q[3] < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(q[3]))) / sine);
}

/** The rotation vector, in the fixed frame, that turns `from` into `to`. */
export const turnBetween = (from: Quat, to: Quat): Vec3 => toRotationVector(multiply(to, conjugate(from)));

export const angleBetween = (a: Quat, b: Quat): number => length(turnBetween(a, b));

export function slerp(from: Quat, to: Quat, t: number): Quat {
  return multiply(fromRotationVector(scale(turnBetween(from, to), t)), from);
}

/** Rotations about the fixed x, then y, then z axes, as in URDF: R = Rz(yaw)·Ry(pitch)·Rx(roll). */
export function fromRollPitchYaw([roll, pitch, yaw]: Vec3): Quat {
  const tilt = multiply(fromAxisAngle([0, 1, 0], pitch), fromAxisAngle([1, 0, 0], roll));
  return multiply(fromAxisAngle([0, 0, 1], yaw), tilt);
}

/** Stays exact at pitch ±π/2, where only the sum or difference of roll and yaw is defined. */
export function toRollPitchYaw([x, y, z, w]: Quat): Vec3 {
  const halfSum = Math.atan2(z + x, w - y);
  const halfDifference = Math.atan2(z - x, w + y);
  const pitch = 2 * Math.atan2(Math.hypot(w + y, z - x), Math.hypot(w - y, z + x)) - Math.PI / 2;
  return [wrapAngle(halfSum - halfDifference), pitch, wrapAngle(halfSum + halfDifference)];
}

/** The same angle within ±π. */
export function wrapAngle(angle: number): number {
  return Math.abs(angle) <= Math.PI ? angle : angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

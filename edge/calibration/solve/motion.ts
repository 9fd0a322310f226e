// Small changes of pose as six numbers: a shift, then a turn about the pose's own origin, both in its parent's axes.
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { fromRotationVector, multiply, unit } from "@cellwright/protocol/geometry/rotation";
import { add, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { Uncertainty } from "./results.ts";

export const degrees = (radians: number) => (radians * 180) / Math.PI;

export const vectorAt = (numbers: readonly number[], start: number) =>
  numbers.slice(start, start + 3) as unknown as Vec3;

export function nudge(pose: Pose, motion: readonly number[]): Pose {
  return {
    position: add(pose.position, vectorAt(motion, 0)),
    quaternion: unit(multiply(fromRotationVector(vectorAt(motion, 3)), pose.quaternion)),
  };
}

/** How each of `values` changes with each number of a motion. A step of 1e-7 leaves 7 good digits. */
export function slopes(values: (pose: Pose) => number[], pose: Pose): { at: Matrix; slopes: Matrix } {
  const step = 1e-7;
  const here = values(pose);
  const result = new Matrix(here.length, 6);
  for (let column = 0; column < 6; column++) {
    const motion = [0, 0, 0, 0, 0, 0];
    motion[column] = step;
    const there = values(nudge(pose, motion));
    for (let row = 0; row < here.length; row++) {
      result.set(row, column, ((there[row] as number) - (here[row] as number)) / step);
    }
  }
  return { at: Matrix.columnVector(here), slopes: result };
}

/** The inverse of a covariance or an information matrix, unless it is singular or not finite. */
export function invertSymmetric(matrix: Matrix): Matrix | undefined {
  if (!Number.isFinite(matrix.sum())) return undefined;
  const factors = new CholeskyDecomposition(Matrix.add(matrix, matrix.transpose()).div(2));
  if (!factors.isPositiveDefinite()) return undefined;
  const inverse = factors.solve(Matrix.eye(matrix.rows));
  return Number.isFinite(inverse.sum()) ? inverse : undefined;
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Of the motion whose six numbers begin at `start` in a covariance. */
export function uncertaintyOf(covariance: Matrix, start = 0): Uncertainty {
  const variances = covariance.diag();
  return {
    positionMm: 1000 * Math.sqrt(sum(vectorAt(variances, start))),
    rotationDeg: degrees(Math.sqrt(sum(vectorAt(variances, start + 3)))),
  };
}

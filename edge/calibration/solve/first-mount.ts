// A first answer to flange · mount = board · camera, in closed form.
import { compose, invert, type Pose } from "@cellwright/protocol/geometry/pose";
import {
  angleBetween,
  fromColumns,
  type Quat,
  rotate,
  toColumns,
} from "@cellwright/protocol/geometry/rotation";
import { distance, subtract } from "@cellwright/protocol/geometry/vector";
import { Random } from "@cellwright/protocol/random";
import { determinant, Matrix, SingularValueDecomposition, solve } from "ml-matrix";
import { vectorAt } from "./motion.ts";
import { handful, type ViewFit } from "./pnp.ts";

export interface WristView extends ViewFit {
  flange: Pose;
}

/** The camera in the flange frame, and the board in the base frame. */
export interface Placement {
  mount: Pose;
  board: Pose;
}

/** Where a placement and a flange pose put the camera, in the board's frame. */
export function cameraOf({ mount, board }: Placement, flange: Pose): Pose {
  return compose(invert(board), compose(flange, mount));
}

/** With 40% of views bad, 60 handfuls of four are all spoilt less than once in a thousand. */
const tries = 60;

/** The placement that most views agree with, and those views. It does not depend on any earlier calibration. */
export function firstPlacement<View extends WristView>(views: readonly View[], keep: number) {
  const ranked = (placement: Placement) =>
    views.map((view) => ({ view, gap: disagreement(placement, view) })).sort((a, b) => a.gap - b.gap);
  const attempt = (some: readonly View[]) => {
    const placement = closedForm(some);
    const agreeing = ranked(placement).slice(0, keep);
    return { placement, views: agreeing.map(({ view }) => view), gap: agreeing.at(-1)?.gap as number };
  };
  const random = new Random(1);
  let best = attempt(views);
  for (let round = 0; round < tries; round++) {
    const other = attempt(handful(views, 4, random));
    if (other.gap < best.gap) best = other;
  }
  const polished = attempt(best.views);
  return polished.gap < 2 * best.gap ? polished : best;
}

/** In metres at the board, where a turn counts over a lever of 0.1 m, about a board's half-width. */
function disagreement(placement: Placement, { flange, camera }: WristView): number {
  const [predicted, seen] = [invert(cameraOf(placement, flange)), invert(camera)];
  return (
    distance(predicted.position, seen.position) + 0.1 * angleBetween(predicted.quaternion, seen.quaternion)
  );
}

const matrixOf = (turn: Quat) => new Matrix(toColumns(turn).map((column) => [...column])).transpose();

/**
 * Shah's Kronecker-product method (2013). It works on rotation matrices of whole poses, so quaternion signs
 * and motions near 0° or 180°, which break the methods that use pairs of views, are nothing special.
 */
function closedForm(views: readonly WristView[]): Placement {
  const products = Matrix.zeros(9, 9);
  for (const { flange, camera } of views) {
    products.add(matrixOf(flange.quaternion).kroneckerProduct(matrixOf(camera.quaternion)));
  }
  const largest = new SingularValueDecomposition(products);
  const mountTurn = nearestRotation(largest.rightSingularVectors.getColumn(0));
  const boardTurn = nearestRotation(largest.leftSingularVectors.getColumn(0));
  const rows = views.flatMap(({ flange }) =>
    matrixOf(flange.quaternion)
      .to2DArray()
      .map((row, axis) => [...row, ...[0, 1, 2].map((other) => (other === axis ? -1 : 0))]),
  );
  const gaps = views.flatMap(({ flange, camera }) =>
    subtract(rotate(boardTurn, camera.position), flange.position),
  );
  const positions = solve(new Matrix(rows), Matrix.columnVector(gaps), true).to1DArray();
  return {
    mount: { position: vectorAt(positions, 0), quaternion: mountTurn },
    board: { position: vectorAt(positions, 3), quaternion: boardTurn },
  };
}

/** To nine numbers, row by row, that are a rotation up to scale and sign. */
function nearestRotation(numbers: number[]): Quat {
  const factors = new SingularValueDecomposition(Matrix.from1DArray(3, 3, numbers));
  const turn = factors.leftSingularVectors.mmul(factors.rightSingularVectors.transpose());
  if (determinant(turn) < 0) turn.neg();
  const column = (at: number) => vectorAt(turn.getColumn(at), 0);
  return fromColumns(column(0), column(1), column(2));
}

/**
 * How far, in radians, the flange's least-turned direction strays across the views. It is 0 when they all
 * turn about one axis, and then nothing shows where along that axis the camera is.
 */
export function leastSwing(flanges: readonly Pose[]): number {
  const mean = Matrix.zeros(3, 3);
  for (const { quaternion } of flanges) mean.add(matrixOf(quaternion).div(flanges.length));
  const steadiest = new SingularValueDecomposition(mean).norm2;
  return Math.acos(Math.min(1, steadiest));
}

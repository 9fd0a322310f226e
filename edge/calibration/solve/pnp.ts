// A camera's pose from one picture of a flat board.

import { deproject } from "@cellwright/protocol/geometry/lens";
import { compose, invert, type Pose, transform } from "@cellwright/protocol/geometry/pose";
import { fromColumns } from "@cellwright/protocol/geometry/rotation";
import {
  add,
  cross,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
} from "@cellwright/protocol/geometry/vector";
import { median } from "@cellwright/protocol/median";
import { Random } from "@cellwright/protocol/random";
import { Matrix } from "ml-matrix";
import type { Corner } from "./capture.ts";
import { fitHomography, mapPoint, type Point2 } from "./homography.ts";
import { invertSymmetric, nudge, slopes, sum, vectorAt } from "./motion.ts";
import { fitPlane, inLine } from "./plane.ts";
import type { Rejection } from "./results.ts";
import { missesOf, pixelErrors, type Sighting } from "./sighting.ts";

/** Twice the numbers that a pose takes, so that a fit can be seen to be wrong. */
const minCorners = 6;
/** A sharp picture fits to 0.1-0.5 px. Beyond this the lens, the board or the corners' names are wrong. */
const maxNoisePx = 2;

/** A camera in the board's frame, and the sum of its squared errors. */
interface PoseFit {
  camera: Pose;
  cost: number;
}

export interface ViewFit extends PoseFit {
  /** Without the stray corners. */
  sighting: Sighting;
  /** The best fit with the board tilted the other way, which is nearly as good when the board is small. */
  flipped: PoseFit;
  /** How many more numbers were measured than fitted. */
  freedom: number;
}

/** Leaves out stray corners, and tries both of the tilts that a flat board's picture allows. */
export function fitView(seen: Sighting): ViewFit | Rejection {
  const pointsOf = (corners: readonly Corner[]) => corners.map(([index]) => seen.board[index] as Vec3);
  const usable = (corners: readonly Corner[]) =>
    corners.length >= minCorners && !inLine(fitPlane(pointsOf(corners)).spread);
  if (!usable(seen.corners)) {
    const message = `it has ${seen.corners.length} corners, and needs ${minCorners} that are not in one line`;
    return { reason: "too_few_corners", message };
  }
  const { frame } = fitPlane(pointsOf(seen.corners));
  let { camera, corners } = firstGuess(seen, frame);
  const fit = (from: Pose) => minimise((pose) => pixelErrors({ ...seen, corners }, pose), from);
  let fits: PoseFit[] = [];
  for (let round = 0; round < 4; round++) {
    const first = fit(camera);
    fits = [first, fit(flip(first.camera, frame))].sort((a, b) => a.cost - b.cost);
    camera = (fits[0] as PoseFit).camera;
    const misses = missesOf(seen, camera).map(({ px }) => px);
    const kept = withinNoise(seen.corners, misses);
    if (round === 3 || kept.join() === corners.join()) break;
    corners = kept;
  }
  const [best, flipped] = fits as [PoseFit, PoseFit];
  const freedom = 2 * corners.length - 6;
  if (!usable(corners) || !(Math.sqrt(best.cost / freedom) <= maxNoisePx)) {
    return { reason: "poor_fit", message: `no pose of the board fits its corners to ${maxNoisePx} px` };
  }
  return { ...best, sighting: { ...seen, corners }, flipped, freedom };
}

/** Gaussian noise passes 4 times its median miss once in 65,000 corners. Half a pixel is never a stray. */
function withinNoise(corners: readonly Corner[], misses: readonly number[]): Corner[] {
  const limit = Math.max(0.5, 4 * median(misses));
  return corners.filter((_, at) => (misses[at] as number) <= limit);
}

/** From the homography with the least median miss, among that of all corners and those of random handfuls. */
function firstGuess({ intrinsics, board, corners }: Sighting, frame: Pose) {
  const toPlane = invert(frame);
  const pairs = corners.map(([index, u, v]) => {
    const [[x, y], ray] = [transform(toPlane, board[index] as Vec3), deproject(intrinsics, u, v, 1)];
    return { point: [x, y] as Point2, ray: [ray[0], ray[1]] as Point2 };
  });
  const attempt = (some: typeof pairs) => {
    const map = fitHomography(
      some.map(({ point }) => point),
      some.map(({ ray }) => ray),
    );
    const misses = pairs.map(({ point, ray }) => {
      const [x, y] = mapPoint(map, point);
      return Math.hypot(x - ray[0], y - ray[1]) * intrinsics.fx;
    });
    // A handful fits itself, so it is judged by a miss beyond the median.
    const score = misses.toSorted((a, b) => a - b)[(pairs.length + 4) >> 1] as number;
    return { map, misses, score };
  };
  let best = attempt(pairs);
  const random = new Random(1);
  const doubtful = Math.max(...best.misses) > maxNoisePx;
  for (let tries = 0; doubtful && tries < 40; tries++) {
    const other = attempt(handful(pairs, 5, random));
    if (other.score < best.score) best = other;
  }
  const kept = corners.filter((_, at) => (best.misses[at] as number) <= Math.max(maxNoisePx, 4 * best.score));
  return { camera: compose(frame, invert(planeInCamera(best.map))), corners: kept };
}

export function handful<Item>(items: readonly Item[], count: number, random: Random): Item[] {
  const rest = [...items];
  return Array.from({ length: count }, () =>
    rest.splice(random.integer(0, rest.length - 1), 1),
  ).flat() as Item[];
}

/** A homography onto the plane z = 1 is, up to scale, the plane's x axis, y axis and origin. */
function planeInCamera(map: Matrix): Pose {
  const column = (at: number) => scale(vectorAt(map.getColumn(at), 0), Math.sign(map.get(2, 2)));
  const [x, y] = [normalize(column(0)), normalize(column(1))];
  const [between, across] = [normalize(add(x, y)), normalize(subtract(x, y))];
  const [right, up] = [normalize(add(between, across)), normalize(subtract(between, across))];
  return {
    position: scale(column(2), 2 / (length(column(0)) + length(column(1)))),
    quaternion: fromColumns(right, up, cross(right, up)),
  };
}

/** The camera on the far side of the board's normal, turned about its line of sight to see the same picture. */
function flip(camera: Pose, frame: Pose): Pose {
  const halfTurn = (axis: Vec3): Pose => ({ position: [0, 0, 0], quaternion: [...axis, 0] });
  const inPlane = compose(invert(frame), camera);
  const rolled = compose(halfTurn(normalize(inPlane.position)), inPlane);
  return compose(frame, compose(halfTurn([0, 0, 1]), rolled));
}

/** Levenberg-Marquardt over one pose. Its cost is infinite if `errors` are not finite at `start`. */
export function minimise(errors: (pose: Pose) => number[], start: Pose): PoseFit {
  const at = (camera: Pose) => ({ camera, cost: sum(errors(camera).map((error) => error * error)) });
  let best = at(start);
  if (!Number.isFinite(best.cost)) return { camera: start, cost: Number.POSITIVE_INFINITY };
  for (let round = 0, damping = 1e-6; round < 40 && damping < 1e3; round++) {
    const linear = slopes(errors, best.camera);
    const transposed = linear.slopes.transpose();
    const information = transposed.mmul(linear.slopes);
    const covariance = invertSymmetric(information.add(Matrix.diag(information.diag()).mul(damping)));
    if (!covariance) break;
    const next = at(nudge(best.camera, covariance.mmul(transposed.mmul(linear.at)).neg().to1DArray()));
    const settled = Math.abs(best.cost - next.cost) <= 1e-5 * best.cost + 1e-12;
    damping *= next.cost < best.cost ? 0.1 : 30;
    if (next.cost < best.cost) best = next;
    if (settled) break;
  }
  return best;
}

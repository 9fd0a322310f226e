import type { Intrinsics } from "@cellwright/protocol/cells/camera";
import { CellwrightError } from "@cellwright/protocol/errors";
import { compose, identityPose, invert, type Pose, transform } from "@cellwright/protocol/geometry/pose";
import { rotate } from "@cellwright/protocol/geometry/rotation";
import { distance, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { median } from "@cellwright/protocol/median";
import { parse } from "@cellwright/protocol/parse";
import { type Corner, captureSchema } from "./capture.ts";
import { degrees, invertSymmetric, slopes, uncertaintyOf } from "./motion.ts";
import { fitPlane, requireFlatBoard } from "./plane.ts";
import { fitView, minimise, type ViewFit } from "./pnp.ts";
import { type CameraSolution, refuse, type ViewReport } from "./results.ts";
import { missesOf, pixelErrors, residualsOf } from "./sighting.ts";
import { type AlignedDepth, tableNormal } from "./table-normal.ts";

/** Pictures from a camera that stood still, of a board that lay still. */
interface FixedCapture {
  intrinsics: Intrinsics;
  /** The board's points in its own frame. */
  board: readonly Vec3[];
  /** The board's frame in the base frame, from `solveMount`. */
  boardPose: Pose;
  /** Give depth only if the board lies flat on the table. */
  views: readonly { corners: readonly Corner[]; depth?: AlignedDepth }[];
}

/** Repeated pictures share their errors, so corners are never taken to be better than this. */
const leastNoisePx = 0.05;
/** What a depth camera's own calibration leaves in the tilt of a plane, however many pixels see it. */
const depthTiltError = (0.2 * Math.PI) / 180;
/** Past this, a point 0.3 m from the board is placed 5 mm off. */
const maxUncertaintyDeg = 1;
/** A still camera repeats a corner to a few tenths of a pixel. */
const maxDriftPx = 1.5;

const advice = "Move the board nearer, use a larger one, or let the camera see it at a slant of 30° to 60°.";

/** Locates a fixed camera in the base frame. Throws `check_failed`, with advice, if the views do not. */
export function locateCamera({ intrinsics, board, boardPose, views }: FixedCapture): CameraSolution {
  const unmoved = views.map(({ corners }) => ({ flange: identityPose, corners }));
  parse(captureSchema, { intrinsics, board, views: unmoved }, "capture");
  if (!Number.isFinite(Math.hypot(...boardPose.position, ...boardPose.quaternion))) {
    throw new CellwrightError("invalid_input", "The board's pose is not finite.");
  }
  requireFlatBoard(board);
  const typical = medianCorners(views);
  const steady = views.filter(({ corners }) => driftPx(corners, typical) <= maxDriftPx);
  if (typical.length > 0 && steady.length <= views.filter(({ corners }) => corners.length > 0).length / 2) {
    refuse("The board or the camera moved between the pictures. Fix both in place, and take them again.");
  }
  const fit = fitView({ intrinsics, board, corners: medianCorners(steady) });
  if ("reason" in fit)
    refuse(`The camera cannot be located: ${fit.message}. Clear its view of the board. ${advice}`);

  const depths = steady.flatMap(({ depth }) => (depth ? [requireAligned(depth, intrinsics)] : []));
  const { camera, covariance, usedDepth } = bestPose(fit, depths);
  const uncertainty = uncertaintyOf(covariance);
  const doubt = `The camera's direction is uncertain by ${uncertainty.rotationDeg.toFixed(2)}°. ${advice}`;
  if (!(uncertainty.rotationDeg <= maxUncertaintyDeg)) refuse(doubt);
  const warnings = uncertainty.rotationDeg > maxUncertaintyDeg / 2 ? [doubt] : [];
  if (depths.length > 0 && !usedDepth) {
    warnings.push(
      "Depth was not used: it shows no plane that agrees with the board. Lay the board flat on a clear table.",
    );
  }

  const kept = new Set(fit.sighting.corners.map(([index]) => index));
  const misses = (corners: readonly Corner[]) =>
    missesOf({ intrinsics, board, corners: corners.filter(([index]) => kept.has(index)) }, camera);
  const reports = views.map((each, view): ViewReport => {
    const measured = misses(each.corners);
    const strayCorners = each.corners.map(([index]) => index).filter((index) => !kept.has(index));
    if (measured.length === 0) {
      return {
        view,
        strayCorners,
        rejected: { reason: "too_few_corners", message: "it has no usable corner" },
      };
    }
    const rejected = { reason: "pose_disagrees", message: "the board or the camera had moved" } as const;
    return {
      view,
      strayCorners,
      residuals: residualsOf(measured),
      ...(!steady.includes(each) && { rejected }),
    };
  });
  return {
    pose: compose(boardPose, camera),
    uncertainty,
    residuals: residualsOf(steady.flatMap(({ corners }) => misses(corners))),
    views: reports,
    usedDepth,
    warnings,
  };
}

/** The camera in the board's frame, from the corners and, where it agrees with them, the table's tilt. */
function bestPose(fit: ViewFit, depths: readonly AlignedDepth[]) {
  const noise = Math.max(leastNoisePx, Math.sqrt(fit.cost / fit.freedom));
  const { frame } = fitPlane(fit.sighting.board);
  const normal = tableNormal(fit.sighting.intrinsics, depths, transform(invert(fit.camera), frame.position));
  const ofCorners = (camera: Pose) => pixelErrors(fit.sighting, camera).map((error) => error / noise);
  const withDepth = (up: Vec3) => (camera: Pose) => {
    const [x, y] = rotate(compose(invert(frame), camera).quaternion, up);
    return [...ofCorners(camera), x / depthTiltError, y / depthTiltError];
  };
  for (const errors of normal ? [withDepth(normal), ofCorners] : [ofCorners]) {
    const [one, other] = [minimise(errors, fit.camera), minimise(errors, fit.flipped.camera)];
    const [best, second] = one.cost <= other.cost ? [one, other] : [other, one];
    const usedDepth = errors !== ofCorners;
    // Both limits are χ²: five standard deviations of disagreement, and odds of 3,000 to 1.
    if (usedDepth && best.cost > fit.cost / noise ** 2 + 25) continue;
    const range = distance(best.camera.position, frame.position);
    const apartDeg = degrees(distance(best.camera.position, second.camera.position) / range);
    if (apartDeg > maxUncertaintyDeg && second.cost - best.cost < 16) {
      refuse(`The board's picture fits two tilts equally well. ${advice}`);
    }
    const linear = slopes(errors, best.camera).slopes;
    const covariance = invertSymmetric(linear.transpose().mmul(linear));
    if (covariance) return { camera: best.camera, covariance, usedDepth };
  }
  return refuse(`The corners do not determine the camera's pose. ${advice}`);
}

function medianCorners(views: FixedCapture["views"]): Corner[] {
  const all = views.flatMap(({ corners }) => corners);
  return [...new Set(all.map(([index]) => index))].map((index) => {
    const same = all.filter((corner) => corner[0] === index);
    return [index, median(same.map(([, u]) => u)), median(same.map(([, , v]) => v))];
  });
}

/** NaN for a view with no corners. */
function driftPx(corners: readonly Corner[], typical: readonly Corner[]): number {
  return median(
    corners.map(([index, u, v]) => {
      const [, usualU, usualV] = typical.find((corner) => corner[0] === index) as Corner;
      return Math.hypot(u - usualU, v - usualV);
    }),
  );
}

function requireAligned(depth: AlignedDepth, { width, height }: Intrinsics): AlignedDepth {
  if (depth.image.width === width && depth.image.height === height) return depth;
  const size = `${depth.image.width}×${depth.image.height}`;
  throw new CellwrightError(
    "invalid_input",
    `Depth of ${size} is not aligned to the ${width}×${height} picture.`,
  );
}

import { median } from "@cellwright/protocol/median";
import { parse } from "@cellwright/protocol/parse";
import {
  type Adjustment,
  adjust,
  disagreementAdvice,
  scaleError,
  surprise,
  type WeighedView,
} from "./adjust.ts";
import { type Capture, captureSchema } from "./capture.ts";
import { cameraOf, firstPlacement, leastSwing } from "./first-mount.ts";
import { degrees, uncertaintyOf } from "./motion.ts";
import { requireFlatBoard } from "./plane.ts";
import { fitView } from "./pnp.ts";
import { type MountSolution, type Rejection, refuse, type ViewReport } from "./results.ts";
import { missesOf, residualsOf } from "./sighting.ts";

/** Three views determine a mount. With fewer than five, neither the noise nor a bad view can be told. */
const minViews = 5;
/** At least this share of the views must agree, or the agreement may be chance. */
const minAgreeing = 0.6;
/** χ² with 6 degrees of freedom passes 28 once in 10,000; the rest allows for the noise being estimated. */
const maxSurprise = 40;
const minSwingDeg = 1;
/** Past these a grasp misses, so the answer is refused. Past a fifth of them there is a warning. */
const maxUncertaintyMm = 5;
const maxRobotNoise = { mm: 5, deg: 1 };
/** A board 1% off in size moves the mount 4 mm at 0.4 m. */
const maxScaleError = 0.01;

const tiltAdvice =
  "Add views with the wrist tilted 15° or more about two different axes, close to the board.";

type NumberedView = WeighedView & { view: number };

/**
 * Solves a wrist camera's mount and the board's pose. Throws `invalid_input` for a malformed capture, and
 * `check_failed`, with advice, for one that does not determine the mount. Blocks while it works.
 */
export function solveMount(input: Capture): MountSolution {
  const capture = parse(captureSchema, input, "capture");
  requireFlatBoard(capture.board);
  const { usable, rejections, cornerPx } = fitViews(capture);
  requireSwing(usable);
  const { fit, used } = consensus(usable);
  requireSwing(used);
  const noise = { cornerPx, robotMm: 1000 * fit.robot.shift, robotDeg: degrees(fit.robot.turn) };
  const uncertainty = uncertaintyOf(fit.covariance);
  const warnings = [
    ...checkScale(used, fit),
    ...checkNoise(noise),
    ...checkUncertainty(uncertainty.positionMm),
  ];

  const views = capture.views.map(({ flange, corners }, view): ViewReport => {
    const fitted = usable.find((each) => each.view === view);
    const sighting = fitted?.sighting ?? { ...capture, corners };
    const residuals = residualsOf(missesOf(sighting, cameraOf(fit, flange)));
    const rejected = fitted && !used.includes(fitted) ? stale(residuals.rmsMm) : rejections.get(view);
    return {
      view,
      ...(rejected && { rejected }),
      strayCorners: corners.filter((corner) => !sighting.corners.includes(corner)).map(([index]) => index),
      ...(Number.isFinite(residuals.rmsPx) && { residuals }),
    };
  });
  return {
    mount: fit.mount,
    board: fit.board,
    uncertainty,
    boardUncertainty: uncertaintyOf(fit.covariance, 6),
    residuals: residualsOf(used.flatMap(({ sighting, flange }) => missesOf(sighting, cameraOf(fit, flange)))),
    noise,
    views,
    warnings,
  };
}

function fitViews({ intrinsics, board, views }: Capture) {
  const rejections = new Map<number, Rejection>();
  const fits = views.flatMap(({ flange, corners }, view) => {
    const fit = fitView({ intrinsics, board, corners });
    if (!("reason" in fit)) return [{ ...fit, flange, view }];
    rejections.set(view, fit);
    return [];
  });
  if (fits.length < minViews) {
    const causes = [...rejections].slice(0, 3).map(([view, { message }]) => ` View ${view}: ${message}.`);
    refuse(
      `Only ${fits.length} of ${views.length} views can be used, and a mount needs ${minViews}.${causes.join("")} ` +
        "Take 15 or more with the whole board in sight, and check that the intrinsics and board are the right ones.",
    );
  }
  // No detector is better than 0.01 px; the floor keeps exact, synthetic corners from having infinite weight.
  const typical = Math.max(0.01 ** 2, median(fits.map(({ cost, freedom }) => cost / freedom)));
  // A blurred view counts for less. Its own few residuals are pooled with as many as a large board has.
  const usable = fits.map((fit) => ({ ...fit, variance: (50 * typical + fit.cost) / (50 + fit.freedom) }));
  return { usable, rejections, cornerPx: Math.sqrt(typical) };
}

/** Starts from the views that agree best, so that bad ones cannot hide by inflating the noise, then admits the rest. */
function consensus(usable: readonly NumberedView[]) {
  const needed = Math.max(minViews, Math.ceil(minAgreeing * usable.length));
  const first = firstPlacement(usable, needed);
  let used = leastSwingDeg(first.views) < minSwingDeg ? usable : first.views;
  let fit = adjust(used, first.placement);
  for (let round = 0; round < 8; round++) {
    const agreeing = usable.filter((view) => surprise(view, fit, used.includes(view)) <= maxSurprise);
    if (agreeing.length === used.length && agreeing.every((view) => used.includes(view))) break;
    if (agreeing.length < needed) {
      refuse(`Only ${agreeing.length} of ${usable.length} views agree on one mount. ${disagreementAdvice}`);
    }
    used = agreeing;
    fit = adjust(used, fit);
  }
  return { fit, used };
}

const leastSwingDeg = (views: readonly WeighedView[]) =>
  degrees(leastSwing(views.map(({ flange }) => flange)));

function requireSwing(views: readonly WeighedView[]): void {
  if (leastSwingDeg(views) >= minSwingDeg) return;
  refuse(
    `The wrist turns about one axis at most, which cannot show where along it the camera is. ${tiltAdvice}`,
  );
}

function checkScale(views: readonly WeighedView[], fit: Adjustment): string[] {
  const { share, deviation, robot } = scaleError(views, fit);
  // If the views disagree at any scale, the size is not the cause.
  if (degrees(robot.turn) > maxRobotNoise.deg) return [];
  const size = Math.abs(share);
  if (size < 4 * deviation || size < maxScaleError / 5) return [];
  const message =
    `By the arm's own moves, the board is ${(100 * size).toFixed(1)}% ${share > 0 ? "larger" : "smaller"} than stated. ` +
    "Measure its squares and give their true size; if they are right, check the focal length in the intrinsics.";
  return size > maxScaleError ? refuse(message) : [message];
}

function checkNoise({ robotMm, robotDeg }: MountSolution["noise"]): string[] {
  const share = Math.max(robotMm / maxRobotNoise.mm, robotDeg / maxRobotNoise.deg);
  const gap = `${robotMm.toFixed(1)} mm and ${robotDeg.toFixed(2)}°`;
  return graded(share, `The arm's poses and the pictures disagree by ${gap} a view. ${disagreementAdvice}`);
}

function checkUncertainty(mm: number): string[] {
  return graded(mm / maxUncertaintyMm, `The mount is uncertain by ${mm.toFixed(1)} mm. ${tiltAdvice}`);
}

/** `share` is of the limit. One that is not a number is refused too. */
function graded(share: number, message: string): string[] {
  if (!(share <= 1)) refuse(message);
  return share > 0.2 ? [message] : [];
}

function stale(mm: number): Rejection {
  const message = `it is ${mm.toFixed(1)} mm from the other views: its pose is stale, or the board had moved`;
  return { reason: "pose_disagrees", message };
}

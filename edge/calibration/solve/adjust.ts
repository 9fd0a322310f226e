// The most likely placement when both the corners and the robot's poses are noisy. Each view's corners are
// reduced to the flange error that would explain them, whose covariance is that of PnP plus the robot's own.
import { compose, type Pose } from "@cellwright/protocol/geometry/pose";
import { noRotation, toColumns } from "@cellwright/protocol/geometry/rotation";
import { cross, scale, subtract, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { Matrix } from "ml-matrix";
import { cameraOf, type Placement, type WristView } from "./first-mount.ts";
import { invertSymmetric, nudge, slopes, sum, vectorAt } from "./motion.ts";
import { refuse } from "./results.ts";
import { pixelErrors } from "./sighting.ts";

export interface WeighedView extends WristView {
  /** Of a corner along each axis, in square pixels. */
  variance: number;
}

/** Standard deviations of a flange pose along each axis, in metres and radians. */
interface RobotNoise {
  shift: number;
  turn: number;
}

export interface Adjustment extends Placement {
  robot: RobotNoise;
  /** Of the mount's motion, then the board's. */
  covariance: Matrix;
}

/** One view, as `error = design · correction + noise`. */
interface Equation {
  error: Matrix;
  design: Matrix;
  /** Of the error, from the corners alone. */
  covariance: Matrix;
}

/** Below any encoder. It keeps the estimate from sticking at zero. */
const leastNoise: RobotNoise = { shift: 1e-6, turn: 2e-6 };
/** An arm's rated repeatability. No view is blamed for an error that small. */
const blamelessNoise: RobotNoise = { shift: 1e-4, turn: 3e-4 };

/** Gauss-Newton on the placement, with the robot's noise re-estimated at each step. */
export function adjust(views: readonly WeighedView[], start: Placement): Adjustment {
  let { mount, board } = start;
  let robot: RobotNoise = { shift: 1e-3, turn: 2e-3 };
  for (let round = 0; ; round++) {
    const equations = views.map((view) => equationOf(view, { mount, board }));
    robot = estimateNoise(equations, robot);
    const { correction, covariance } = weightedFit(equations, robot);
    const motion = correction.to1DArray();
    [mount, board] = [nudge(mount, motion), nudge(board, motion.slice(6))];
    // Steps shrink quadratically, so after one of 0.1 mm or mrad the next would be under a micrometre.
    if (round === 10 || Math.hypot(...motion) < 1e-4) return { mount, board, robot, covariance };
  }
}

/** A view's squared Mahalanobis distance from what the other views predict: χ² with 6 degrees of freedom. */
export function surprise(view: WeighedView, fit: Adjustment, used: boolean): number {
  const { error, design, covariance } = equationOf(view, fit);
  const robot = {
    shift: Math.max(fit.robot.shift, blamelessNoise.shift),
    turn: Math.max(fit.robot.turn, blamelessNoise.turn),
  };
  // A view that was used has pulled the fit toward itself; one that was not must allow for the fit's own error.
  const ofFit = design.mmul(fit.covariance).mmul(design.transpose());
  const weight = invertSymmetric(withRobot(covariance, robot).add(ofFit.mul(used ? -1 : 1)));
  return weight ? error.dot(weight.mmul(error)) : 0;
}

/** By what share the board looks larger than its points say, by the robot's own moves, and the noise that is left. */
export function scaleError(views: readonly WeighedView[], fit: Adjustment) {
  const equations = views.map((view) => {
    const equation = equationOf(view, fit);
    const nearer = subtract(fit.board.position, compose(view.flange, fit.mount).position);
    return { ...equation, design: equation.design.addColumn([...nearer, 0, 0, 0]) };
  });
  const robot = estimateNoise(equations, fit.robot);
  const { correction, covariance } = weightedFit(equations, robot);
  return { share: correction.get(12, 0), deviation: Math.sqrt(covariance.get(12, 12)), robot };
}

/** Linearised where the robot says the camera was, so a view whose PnP chose the wrong tilt does no harm. */
function equationOf({ flange, sighting, variance }: WeighedView, placement: Placement): Equation {
  const linear = slopes((pose) => pixelErrors(sighting, cameraOf(placement, pose)), flange);
  const transposed = linear.slopes.transpose();
  const covariance = invertOrRefuse(transposed.mmul(linear.slopes));
  return {
    error: covariance.mmul(transposed.mmul(linear.at)).neg(),
    design: designOf(flange, placement),
    covariance: covariance.mul(variance),
  };
}

/** The motion of the flange that looks, to the camera, like each motion of the mount and of the board. */
function designOf(flange: Pose, { mount, board }: Placement): Matrix {
  const shifts = (directions: Vec3[]) => directions.map((direction) => [...direction, 0, 0, 0]);
  const turns = (directions: Vec3[], centre: Vec3) =>
    directions.map((direction) => [...cross(direction, subtract(flange.position, centre)), ...direction]);
  const flangeAxes = toColumns(flange.quaternion);
  const backwards = toColumns(noRotation).map((axis) => scale(axis, -1));
  return new Matrix([
    ...shifts(flangeAxes),
    ...turns(flangeAxes, compose(flange, mount).position),
    ...shifts(backwards),
    ...turns(backwards, board.position),
  ]).transpose();
}

function withRobot(covariance: Matrix, { shift, turn }: RobotNoise): Matrix {
  return Matrix.diag([shift, shift, shift, turn, turn, turn].map((value) => value * value)).add(covariance);
}

function weightedFit(equations: readonly Equation[], robot: RobotNoise) {
  const unknowns = (equations[0] as Equation).design.columns;
  const [information, pull] = [Matrix.zeros(unknowns, unknowns), Matrix.zeros(unknowns, 1)];
  const terms = equations.map(({ error, design, covariance }) => {
    const weight = invertOrRefuse(withRobot(covariance, robot));
    const weighted = weight.mmul(design);
    const transposed = weighted.transpose();
    information.add(transposed.mmul(design));
    pull.add(transposed.mmul(error));
    return { error, weight, weighted };
  });
  const covariance = invertOrRefuse(information);
  return { correction: covariance.mmul(pull), covariance, terms };
}

/**
 * Restricted maximum likelihood, by its fixed point: each variance is scaled by the ratio of the squared
 * weighted residuals in its rows to what they would be if it were right.
 */
function estimateNoise(equations: readonly Equation[], start: RobotNoise): RobotNoise {
  let robot = start;
  for (let round = 0; round < 12; round++) {
    const { correction, covariance, terms } = weightedFit(equations, robot);
    const [found, expected] = [Matrix.zeros(6, 1), Matrix.zeros(6, 1)];
    for (const { error, weight, weighted } of terms) {
      const residual = weight.mmul(error).sub(weighted.mmul(correction));
      found.add(Matrix.mul(residual, residual));
      expected
        .addColumnVector(weight.diag())
        .subColumnVector(weighted.mmul(covariance).mul(weighted).sum("row"));
    }
    const factor = (row: number) =>
      Math.sqrt(sum(vectorAt(found.to1DArray(), row)) / sum(vectorAt(expected.to1DArray(), row)));
    const before = robot;
    robot = {
      shift: Math.max(leastNoise.shift, robot.shift * factor(0)),
      turn: Math.max(leastNoise.turn, robot.turn * factor(3)),
    };
    if (Math.abs(robot.shift / before.shift - 1) + Math.abs(robot.turn / before.turn - 1) < 0.02) break;
  }
  return robot;
}

function invertOrRefuse(matrix: Matrix): Matrix {
  return invertSymmetric(matrix) ?? refuse(`The views do not determine one mount. ${disagreementAdvice}`);
}

export const disagreementAdvice =
  "Check that the camera is firm on the flange, that the board lay still, that the arm had stopped for each " +
  "picture, and that each pose is the flange in the base frame with its quaternion as [x, y, z, w].";

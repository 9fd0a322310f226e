import { compose, identityPose, type Pose } from "./pose.ts";
import { type Quat, rotate, turnBetween } from "./rotation.ts";
import { cross, length, subtract, type Vec3 } from "./vector.ts";

export type Joints = readonly number[];

/** Revolute joints from the base out. Each translates, rolls about x, then turns about the new z from `zero`. */
export type Chain = readonly { readonly origin: Vec3; readonly roll: number; readonly zero?: number }[];

/** Each link's frame in the base frame. The last is the flange. */
export function linkPoses(chain: Chain, joints: Joints): Pose[] {
  let pose = identityPose;
  return chain.map(({ origin, roll, zero = 0 }, index) => {
    const half = ((joints[index] ?? 0) + zero) / 2;
    const [sr, cr, sj, cj] = [Math.sin(roll / 2), Math.cos(roll / 2), Math.sin(half), Math.cos(half)];
    const quaternion: Quat = [sr * cj, -sr * sj, cr * sj, cr * cj];
    pose = compose(pose, { position: origin, quaternion });
    return pose;
  });
}

/** The pose of `tool`, which is given in the flange frame. */
export function forward(chain: Chain, joints: Joints, tool: Pose = identityPose): Pose {
  return compose(linkPoses(chain, joints).at(-1) ?? identityPose, tool);
}

const tolerance = 1e-7;
const maxIterations = 60;
/** Keeps one iteration from jumping to another branch of the solution. */
const maxIterationStep = 0.3;
const damping = 1e-7;

/**
 * The joints nearest `seed` that put `tool` at `target`, by damped least squares, or undefined where it
 * does not converge. Ignores joint ranges.
 */
export function inverse(
  chain: Chain,
  target: Pose,
  seed: Joints,
  tool: Pose = identityPose,
): Joints | undefined {
  let joints = seed;
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const links = linkPoses(chain, joints);
    const tip = compose(links.at(-1) ?? identityPose, tool);
    const offset = subtract(target.position, tip.position);
    const turn = turnBetween(tip.quaternion, target.quaternion);
    if (length(offset) < tolerance && length(turn) < tolerance) return joints;

    const step = leastSquares(jacobian(links, tip.position), { linear: offset, angular: turn });
    const shrink = Math.min(1, maxIterationStep / Math.max(...step.map(Math.abs)));
    joints = joints.map((angle, index) => angle + (step[index] as number) * shrink);
  }
  return undefined;
}

interface Twist {
  linear: Vec3;
  angular: Vec3;
}

/** Made once, since V8 would convert a new array of whole numbers to doubles at each use. */
const jointAxis: Vec3 = [0, 0, 1];

/** How a point on the last link moves as each joint turns. */
function jacobian(links: readonly Pose[], point: Vec3): Twist[] {
  return links.map((link) => {
    const axis = rotate(link.quaternion, jointAxis);
    return { linear: cross(axis, subtract(point, link.position)), angular: axis };
  });
}

/** The determinant of a six-joint arm's Jacobian. It is 0 at a singularity, and changes sign across one. */
export function determinant(chain: Chain, joints: Joints): number {
  return determinantOf(jacobian(linkPoses(chain, joints), [0, 0, 0]));
}

/** The direction, of length 1, in which seven joints can turn without moving the flange. Zeros at a singularity. */
export function selfMotion(chain: Chain, joints: Joints): Joints {
  const columns = jacobian(linkPoses(chain, joints), [0, 0, 0]);
  const minors = columns.map((_, joint) => (-1) ** joint * determinantOf(columns.toSpliced(joint, 1)));
  const size = Math.max(Math.hypot(...minors), tolerance);
  return minors.map((minor) => minor / size);
}

function determinantOf(columns: readonly Twist[]): number {
  let rows = columns.map(({ linear, angular }) => [...linear, ...angular]);
  let product = 1;
  while (rows.length > 0 && product !== 0) {
    const leads = rows.map(([lead = 0]) => Math.abs(lead));
    const at = leads.indexOf(Math.max(...leads));
    const [lead = 0, ...pivot] = rows[at] ?? [];
    product *= at % 2 === 0 ? lead : -lead;
    rows = rows
      .toSpliced(at, 1)
      .map(([first = 0, ...rest]) =>
        rest.map((value, column) => value - (first / lead) * (pivot[column] as number)),
      );
  }
  return product;
}

function inner({ linear: a, angular: b }: Twist, { linear: c, angular: d }: Twist): number {
  return a[0] * c[0] + a[1] * c[1] + a[2] * c[2] + b[0] * d[0] + b[1] * d[1] + b[2] * d[2];
}

/** Solves (JᵀJ + λI)·x = Jᵀe. The matrix is positive definite, so elimination needs no pivoting. */
function leastSquares(columns: readonly Twist[], error: Twist): number[] {
  const size = columns.length;
  const rows = columns.map((a) => {
    const row = columns.map((b) => inner(a, b) + (a === b ? damping : 0));
    row.push(inner(a, error));
    return row;
  });
  rows.forEach((pivot, p) => {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = (row[p] as number) / (pivot[p] as number);
      for (let c = p; c <= size; c++) row[c] = (row[c] as number) - factor * (pivot[c] as number);
    }
  });
  return rows.map((row, index) => (row[size] as number) / (row[index] as number));
}

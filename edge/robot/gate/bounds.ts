import { fingerCenter } from "@cellwright/protocol/cells/gripper";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { Joints } from "@cellwright/protocol/geometry/chain";
import { distance, length } from "@cellwright/protocol/geometry/vector";
import type { Part } from "./parts.ts";
import type { Posture } from "./sweep.ts";

/** For each joint, an upper bound on its distance to any point that it moves, whatever the posture. */
export function leverArms({ arm, gripper }: ArmSetup, parts: readonly Part[]): number[] {
  let lever = gripper.tcp;
  const levers: number[] = [];
  for (const [index, { origin }] of [...arm.joints.entries()].reverse()) {
    for (const { from, to, corners = [] } of parts.filter(({ link }) => link === index + 1)) {
      lever = Math.max(lever, ...[from, to, ...corners].map(length));
    }
    levers.unshift(lever);
    lever += length(origin);
  }
  return levers;
}

export const turns = (from: Joints, to: Joints) =>
  from.map((angle, joint) => Math.abs((to[joint] ?? Number.NaN) - angle));

const sum = (values: number[]) => values.reduce((total, value) => total + value);

/** No point of the robot moves further than the sum of each joint's turn times its lever arm. */
export function furthestTravel(levers: readonly number[], from: Joints, to: Joints): number {
  return sum(turns(from, to).map((turn, joint) => turn * (levers[joint] as number)));
}

/** How far any point can move between two postures, and how far it can bow from a straight line meanwhile. */
interface Stretch {
  travel: number;
  bow: number;
}

/** These bounds hold as seen from the base or from any link. Either the joints move or the fingers do. */
export function stretch(
  { gripper }: ArmSetup,
  levers: readonly number[],
  from: Posture,
  to: Posture,
): Stretch {
  const travel = furthestTravel(levers, from.joints, to.joints);
  // A finger's arc is under half a circle, so it stays within half its chord of that chord.
  const shift = distance(fingerCenter(gripper, from.width, 1), fingerCenter(gripper, to.width, 1));
  // A point's acceleration is at most twice its travel times the sum of the turns. It bows by an eighth of that.
  return { travel: travel + shift, bow: (travel * sum(turns(from.joints, to.joints))) / 4 + shift / 2 };
}

/**
 * A lower bound on a gap throughout a stretch, from the smaller of its values at the two ends.
 *
 * A straight line is nearest a flat wall at one of its ends. Past a solid it is at worst a chord of the
 * sphere that both ends stay out of, which a capsule's own `radius` makes larger and so flatter.
 */
export function leastGap(atEnds: number, { travel, bow }: Stretch, radius: number | "flat"): number {
  if (radius === "flat") return atEnds - bow;
  return Math.sqrt(Math.max((atEnds + radius) ** 2 - (travel / 2) ** 2, 0)) - radius - bow;
}

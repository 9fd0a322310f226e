import type { Joints } from "@cellwright/protocol/geometry/chain";
import { furthestTravel } from "./bounds.ts";
import { margin } from "./clearance.ts";
import { blend, type Waypoint } from "./sweep.ts";

/** Halving a chord quarters its bow, so each half then strays by an eighth of the margin: half what `sweep` keeps. */
const maxStray = margin / 2;
/** 5 mm halved five times is 0.16 mm. Joints that still curve over that are at a singularity. */
const maxHalvings = 5;

interface Line {
  /** The joints nearest `seed` that put the tool this far along the line. */
  solve(along: number, seed: Joints): Joints | undefined;
  levers: readonly number[];
}

/**
 * The waypoints after `from`, up to `to`, whose joint-space chords stay with the arm as it follows the line.
 * Undefined where no few enough do.
 */
export function followLine(line: Line, from: Waypoint, to: Waypoint, halvings = 0): Waypoint[] | undefined {
  const chord = blend(from, to, 0.5);
  const along = (from.along + to.along) / 2;
  const joints = line.solve(along, chord.joints);
  if (!joints) return undefined;
  const middle = { ...chord, joints, along };
  if (furthestTravel(line.levers, chord.joints, joints) <= maxStray) return [middle, to];
  if (halvings === maxHalvings) return undefined;
  const first = followLine(line, from, middle, halvings + 1);
  const second = followLine(line, middle, to, halvings + 1);
  return first && second && [...first, ...second];
}

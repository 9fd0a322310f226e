import { wrapAngle } from "@cellwright/protocol/geometry/rotation";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Random } from "@cellwright/protocol/random";
import type { Stance } from "@cellwright/protocol/tools/house";
import {
  ahead,
  cellAt,
  cellOf,
  cellsBetween,
  cellsIn,
  type Floor,
  indexOf,
  positionOf,
  ray,
} from "./floor.ts";
import type { Frontier } from "./frontiers.ts";
import type { ValueMap } from "./value-map.ts";

interface Target extends Stance {
  frontier: Vec3;
}

interface WeightOptions {
  /** What each term is divided by, so a smaller one counts for more. */
  unexploredScale: number;
  freeScale: number;
  valueScale: number;
  valueAheadScale: number;
  distanceScale: number;
  /** Metres beyond the frontier over which each is measured. */
  unexploredAhead: number;
  freeAhead: number;
  valueAhead: number;
  /** A frontier within this many metres, that the robot already faces, is all but ruled out. */
  tooNear: number;
}

const sumOf = (numbers: readonly number[]) => numbers.reduce((a, b) => a + b, 0);
const [facing, ruledOut] = [Math.PI / 6, Math.log(1e-3)];

/** A weight for each frontier, summing to 1. With no `values`, they go by the map's shape alone. */
export function frontierWeights(
  floor: Floor,
  values: ValueMap | undefined,
  frontiers: readonly Frontier[],
  robot: Stance,
  options: WeightOptions,
): number[] {
  values?.requireOf(floor);
  const logWeights = frontiers.map((frontier) => logWeight(floor, values, frontier, robot, options));
  const most = Math.max(...logWeights);
  const weights = logWeights.map((each) => Math.exp(each - most));
  const total = sumOf(weights);
  return weights.map((weight) => weight / total);
}

function logWeight(
  floor: Floor,
  values: ValueMap | undefined,
  { position, heading }: Frontier,
  robot: Stance,
  options: WeightOptions,
): number {
  const cell = cellOf(floor, position);
  const meanBeyond = (metres: number, measure: (index: number) => number | undefined) => {
    const indices = ray(floor, cell, heading, Math.max(1, cellsIn(metres, floor.voxel)));
    let sum = 0;
    let count = 0;
    for (let at = 0; at < indices.length; at++) {
      const measured = measure(indices[at] as number);
      if (measured === undefined) continue;
      sum += measured;
      count++;
    }
    return sum / (count || 1);
  };
  // The grid ends where nothing has been seen.
  const unexplored = meanBeyond(options.unexploredAhead, (at) => (at < 0 ? 1 : floor.unexplored[at]));
  const free = meanBeyond(options.freeAhead, (at) => (at < 0 ? 0 : floor.free[at]));
  const value = values?.at(indexOf(floor, cell)) ?? 0;
  // Cells that no rating has reached are left out.
  const valueAhead = meanBeyond(options.valueAhead, (at) => values?.at(at) || undefined);
  const distance = cellsBetween(cell, cellOf(floor, robot.position)) * floor.voxel;
  const isSeen = distance < options.tooNear && Math.abs(wrapAngle(heading - robot.heading)) < facing;
  return (
    unexplored / options.unexploredScale +
    free / options.freeScale +
    value / options.valueScale +
    valueAhead / options.valueAheadScale -
    distance / options.distanceScale +
    (isSeen ? ruledOut : 0)
  );
}

/** The pending target while it can still be reached. Otherwise one for a frontier drawn by weight, or for an open edge. */
export function drawTarget(
  floor: Floor,
  frontiers: readonly Frontier[],
  weights: readonly number[],
  { pending, standOff, random }: { pending: Target | undefined; standOff: number; random: Random },
): Target | undefined {
  if (pending && floor.reachable[indexOf(floor, cellOf(floor, pending.position))]) return pending;
  const drawn = drawAmong(floor, frontiers, weights, standOff, random);
  if (drawn) return drawn;
  const edges = openEdges(floor);
  return drawAmong(floor, edges.frontiers, edges.weights, standOff, random);
}

function drawAmong(
  floor: Floor,
  frontiers: readonly Frontier[],
  weights: readonly number[],
  standOff: number,
  random: Random,
) {
  for (const untried = [...weights]; ; ) {
    let left = random.next() * sumOf(untried);
    const drawn = untried.findIndex((weight) => {
      left -= weight;
      return left < 0 && weight > 0;
    });
    if (drawn < 0) return undefined;
    const target = targetFor(floor, frontiers[drawn] as Frontier, standOff);
    if (target) return target;
    untried[drawn] = 0;
  }
}

/** Metres from every obstacle at which an edge is as open as can be. Nearer, it may be only a shadow. */
const wideOpen = 1;

/**
 * Where reachable floor ends at no obstacle. A glimpse through a door marks more as explored than it shows to be
 * free, so such edges outlast the frontiers.
 */
function openEdges(floor: Floor) {
  const { reachable, free, clearance } = floor;
  const sides = [floor.shape[1], 1, -floor.shape[1], -1];
  const [frontiers, weights]: [Frontier[], number[]] = [[], []];
  for (let at = 0; at < reachable.length; at++) {
    if (reachable[at] === 0) continue;
    for (let side = 0; side < 4; side++) {
      if (free[at + (sides[side] as number)] === 1) continue;
      frontiers.push({
        position: positionOf(floor, cellAt(floor, at)),
        heading: wrapAngle((side * Math.PI) / 2),
      });
      weights.push(Math.min(wideOpen, clearance[at] as number) ** 6);
    }
  }
  return { frontiers, weights };
}

/** Backs away from a frontier by up to `standOff` metres, so as to see it. Undefined if there is no room. */
function targetFor(floor: Floor, { position, heading }: Frontier, standOff: number): Target | undefined {
  const cell = cellOf(floor, position);
  const most = cellsIn(standOff, floor.voxel);
  const blockedAt = ray(floor, cell, heading + Math.PI, most + 1).findIndex((at) => !floor.reachable[at]);
  // Two cells short of what is in the way.
  const back = blockedAt < 0 ? most : blockedAt - 2;
  if (back < 0) return undefined;
  return { position: positionOf(floor, ahead(cell, heading + Math.PI, back)), heading, frontier: position };
}

import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { type Cell, cellAt, cellsBetween, type Floor, positionOf, ray } from "./floor.ts";
import { takeRegion } from "./regions.ts";

export interface Frontier {
  position: Vec3;
  /** The way into unexplored space. */
  heading: number;
}

interface FrontierOptions {
  /** A frontier cell has from `fewest` to `most` unexplored cells among its eight neighbours. */
  fewest: number;
  most: number;
  /** Up to this many frontier cells are each kept. More are clustered. */
  unclustered: number;
}

/** Cells each way along which to tell the unexplored side of an edge from the other. */
const sideCells = 10;

/** Where reachable floor meets unexplored space: the middle cell of each run of two or more frontier cells. */
export function findFrontiers(floor: Floor, options: FrontierOptions): Frontier[] {
  const indices = frontierCells(floor, options);
  const kept = indices.length > options.unclustered ? middlesOfRuns(floor, indices) : indices;
  return kept.map((index) => ({
    position: positionOf(floor, cellAt(floor, index)),
    heading: outwardAt(floor, index),
  }));
}

function frontierCells({ reachable, unexplored, shape }: Floor, { fewest, most }: FrontierOptions): number[] {
  const width = shape[1];
  const three = (at: number) =>
    (unexplored[at - 1] as number) + (unexplored[at] as number) + (unexplored[at + 1] as number);
  const indices: number[] = [];
  for (let at = 0; at < reachable.length; at++) {
    if (reachable[at] === 0) continue;
    const count = three(at - width) + three(at) + three(at + width) - (unexplored[at] as number);
    if (count >= fewest && count <= most) indices.push(at);
  }
  return indices;
}

/** The same clusters as DBSCAN's with a radius of one cell and two points to a core. The first wins a tie. */
function middlesOfRuns(floor: Floor, indices: number[]): number[] {
  const mask = new Uint8Array(floor.reachable.length);
  for (const index of indices) mask[index] = 1;
  return indices.flatMap((start) => {
    const run = takeRegion(mask, floor.shape[1], start).sort((a, b) => a - b);
    if (run.length < 2) return [];
    const cells = run.map((index) => cellAt(floor, index));
    const mean = (axis: 0 | 1) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length;
    const middle: Cell = [mean(0), mean(1)];
    const distances = cells.map((cell) => cellsBetween(cell, middle));
    const least = Math.min(...distances);
    return run[distances.findIndex((distance) => distance < least + 1e-9)] as number;
  });
}

/** Along the Sobel gradient of what is unexplored, whichever way has more of it. */
function outwardAt(floor: Floor, index: number): number {
  const { unexplored } = floor;
  const width = floor.shape[1];
  const smoothed = (at: number, across: number) =>
    (unexplored[at - across] as number) +
    2 * (unexplored[at] as number) +
    (unexplored[at + across] as number);
  const alongI = smoothed(index + width, 1) - smoothed(index - width, 1);
  const alongJ = smoothed(index + 1, width) - smoothed(index - 1, width);
  const [uphill, downhill] = [Math.atan2(alongJ, alongI), Math.atan2(0 - alongJ, 0 - alongI)];
  const amount = (heading: number) =>
    ray(floor, cellAt(floor, index), heading, sideCells).filter((at) => unexplored[at] !== 0).length;
  return amount(downhill) > amount(uphill) ? downhill : uphill;
}

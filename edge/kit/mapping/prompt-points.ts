import { project } from "@cellwright/protocol/geometry/lens";
import { invert, transform } from "@cellwright/protocol/geometry/pose";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Random } from "@cellwright/protocol/random";
import { type Cell, cellAt, cellsBetween, type Floor, headingTo, positionOf, ray } from "./floor.ts";
import type { DepthView } from "./frustum.ts";

interface PointOptions {
  count: number;
  /** Metres from the robot. */
  nearest: number;
  farthest: number;
  /** The least metres between two points. */
  spacing: number;
}

/** How many cells are considered, drawn at random, and how few of them may qualify for any to be chosen. */
const [sampleSize, fewestQualifying] = [300, 3];
/** The shares of the image, at its top and at each side, that are too near its edge to be judged. */
const [topMargin, sideMargin] = [100 / 480, 30 / 640];

/** Reachable points of the floor that are in plain view, and as far from each other as can be. */
export function promptPoints(floor: Floor, view: DepthView, options: PointOptions, random: Random): Vec3[] {
  const { voxel, robot, reachable } = floor;
  const { width, height } = view.depth;
  const toLens = invert(view.pose);
  const isInView = (cell: Cell) => {
    const optical = transform(toLens, positionOf(floor, cell));
    if (!(optical[2] > 0)) return false;
    const pixel = project(view.intrinsics, optical);
    const fromSide = Math.min(pixel[0], width - 1 - pixel[0]);
    return fromSide >= sideMargin * width && pixel[1] >= topMargin * height && pixel[1] <= height - 1;
  };
  // One cell is forgiven, since a line clips corners.
  const isPlain = (cell: Cell) => {
    const line = ray(floor, robot, headingTo(robot, cell), cellsBetween(robot, cell));
    let hiding = 0;
    for (let at = 0; at < line.length; at++) if (floor.free[line[at] as number] === 0) hiding++;
    return hiding <= 1;
  };

  const pool: number[] = [];
  for (let at = 0; at < reachable.length; at++) if (reachable[at] === 1) pool.push(at);
  const qualifying: Cell[] = [];
  for (let sampled = 0; sampled < sampleSize && pool.length > 0; ) {
    const drawn = random.integer(0, pool.length - 1);
    const cell = cellAt(floor, pool[drawn] as number);
    pool[drawn] = pool[pool.length - 1] as number;
    pool.pop();
    if (!isInView(cell)) continue;
    sampled++;
    const metres = cellsBetween(robot, cell) * voxel;
    if (metres > options.nearest && metres < options.farthest && isPlain(cell)) qualifying.push(cell);
  }
  if (qualifying.length < fewestQualifying) return [];
  return spreadOut(qualifying, options.count, options.spacing / voxel).map((cell) => positionOf(floor, cell));
}

/** Farthest-point sampling from the first, until the next would be within `spacing` of one already chosen. */
function spreadOut(cells: Cell[], count: number, spacing: number): Cell[] {
  const chosen = cells.slice(0, 1);
  while (chosen.length < count) {
    const gaps = cells.map((cell) => Math.min(...chosen.map((other) => cellsBetween(cell, other))));
    const widest = Math.max(...gaps);
    if (widest <= spacing) break;
    chosen.push(cells[gaps.indexOf(widest)] as Cell);
  }
  return chosen;
}

import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { distanceTransform } from "../grids/distance.ts";
import { cellAt, cellOf, cellsIn, disc, type Floor, indexOf } from "./floor.ts";
import type { Obstacles } from "./obstacles.ts";
import { closeGaps, takeRegion } from "./regions.ts";
import { type Tile, tileSide, type Volume } from "./volume.ts";

/** All in metres. */
interface FreeSpaceOptions {
  /** A free cell has been seen to be clear at this height. */
  height: number;
  /** Unseen gaps narrower than this are taken to be free. */
  gap: number;
  /** So is this much around the start, which also counts as explored. */
  startRadius: number;
  /** The least distance from the robot's middle to an obstacle's cell. */
  robotRadius: number;
}

/** Flattens a volume to what a robot at `position` can walk on. */
export function freeSpace(
  volume: Volume,
  position: Vec3,
  obstacles: Obstacles,
  options: FreeSpaceOptions,
): Floor {
  const { voxel, tiles } = volume;
  const start = volume.firstEye ?? position;
  const [gap, startRadius] = [cellsIn(options.gap, voxel), cellsIn(options.startRadius, voxel)];
  const grid = gridAround(volume, [start, position], startRadius, gap + 2);
  const width = grid.shape[1];
  const size = grid.shape[0] * width;
  const [clear, blocked, unexplored] = [
    new Uint8Array(size),
    new Uint8Array(size),
    new Uint8Array(size).fill(1),
  ];
  for (const tile of tiles) {
    const first = (tile.i - grid.corner[0]) * width + tile.j - grid.corner[1];
    flatten(tile, volume.layerAt(options.height), clear, unexplored, first, width);
  }
  for (const index of disc(grid, cellOf(grid, start), startRadius)) {
    clear[index] = 1;
    unexplored[index] = 0;
  }
  obstacles.forEach((place) => {
    const index = indexOf(grid, cellOf(grid, place));
    if (index >= 0) blocked[index] = 1;
  });

  const free = closeGaps(clear, width, gap);
  const cells = distanceTransform({ shape: grid.shape, data: blocked }).data;
  const [clearance, roomy] = [new Float32Array(size), new Uint8Array(size)];
  const radius = options.robotRadius / voxel + 1e-9;
  for (let at = 0; at < size; at++) {
    if (blocked[at] === 1) free[at] = 0;
    clearance[at] = (cells[at] as number) * voxel;
    if ((cells[at] as number) > radius) roomy[at] = free[at] as number;
  }
  const here = indexOf(grid, cellOf(grid, position));
  const robot = roomy[here] ? here : nearestIn(roomy, width, here);
  const reachable = new Uint8Array(size);
  const region = takeRegion(roomy, width, robot);
  for (let at = 0; at < region.length; at++) reachable[region[at] as number] = 1;
  return { ...grid, robot: cellAt(grid, robot), free, reachable, unexplored, clearance };
}

/** A grid that holds every tile, and `radius` cells around some points, with a rim. */
function gridAround({ voxel, tiles }: Volume, points: Vec3[], radius: number, rim: number) {
  const extent = (axis: 0 | 1) => {
    const cells = points.map((point) => Math.round(point[axis] / voxel));
    const firsts = tiles.map(({ i, j }) => (axis === 0 ? i : j));
    const from = Math.min(...firsts, ...cells.map((cell) => cell - radius)) - rim;
    const last = Math.max(...firsts.map((at) => at + tileSide - 1), ...cells.map((cell) => cell + radius));
    return { from, size: last + rim + 1 - from };
  };
  const [i, j] = [extent(0), extent(1)];
  return { voxel, corner: [i.from, j.from] as const, shape: [i.size | 0, j.size | 0] as const };
}

function flatten(
  { distances, explored }: Tile,
  level: number,
  clear: Uint8Array,
  unexplored: Uint8Array,
  first: number,
  width: number,
): void {
  const layers = (distances.length / explored.length) | 0;
  for (let column = 0; column < explored.length; column++) {
    const at = first + ((column / tileSide) | 0) * width + (column % tileSide);
    const base = column * layers;
    if (explored[column] === 1) unexplored[at] = 0;
    if ((distances[base + level] as number) > 0 && (distances[base] as number) < 0) clear[at] = 1;
  }
}

/** `from` itself if the mask is empty. */
function nearestIn(mask: Uint8Array, width: number, from: number): number {
  let [nearest, least] = [from, Infinity];
  for (let at = mask.indexOf(1); at >= 0; at = mask.indexOf(1, at + 1)) {
    const squared =
      (Math.floor(at / width) - Math.floor(from / width)) ** 2 + ((at % width) - (from % width)) ** 2;
    if (squared >= least) continue;
    nearest = at;
    least = squared;
  }
  return nearest;
}

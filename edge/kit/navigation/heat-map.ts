import { clamp } from "@cellwright/protocol/geometry/vector";
import { apart, openingsIn, type Scan, type Spot, spotAt } from "./scan.ts";
import { type HeatMap, rowsApart, suppress } from "./suppression.ts";

/** Row r is 3r° to the left of the heading, and column c is 0.25 (c + 1) m away. */
export const heatGrid = { rows: 120, columns: 12, metres: 0.25 };
export const turnOfRow = (row: number) => (2 * Math.PI * row) / heatGrid.rows;
export const distanceOfColumn = (column: number) => heatGrid.metres * (column + 1);

interface Taste {
  /** Half the width that a straight walk needs, in metres. */
  radius: number;
  /** The length of walk that is liked best. */
  stride: number;
  /** How many times hotter a walk through a doorway is than one across open floor, less 1. */
  doorways: number;
  /** The least angle between the middles of two lobes. */
  spread: number;
}

/** Metres. More room than this is no better, so that the middle of a doorway is as good as open floor. */
const roomy = 0.45;
/** The standard deviation of a lobe, in rows. */
const lobe = 2.5;

const bell = (deviations: number) => Math.exp(-0.5 * deviations * deviations);

/** How far a disc can go along a unit direction before it meets one of the obstacles. */
function freeRun(obstacles: readonly Spot[], [dx, dy]: Spot, radius: number): number {
  let run = Infinity;
  for (const [x, y] of obstacles) {
    const along = x * dx + y * dy;
    const aside = x * dy - y * dx;
    if (along > 0 && Math.abs(aside) < radius) {
      run = Math.min(run, along - Math.sqrt(radius * radius - aside * aside));
    }
  }
  return run;
}

/** How good a place to walk to each cell is, and 0 where a straight walk would meet something. */
function merits({ obstacles, walls }: Scan, taste: Taste): HeatMap {
  const openings = openingsIn(walls);
  return Array.from({ length: heatGrid.rows }, (_, row) => {
    const turn = turnOfRow(row);
    const direction = spotAt(turn, 1);
    const band = Math.max(roomy, taste.radius);
    const near = obstacles.filter((spot) => Math.abs(spot[0] * direction[1] - spot[1] * direction[0]) < band);
    const run = freeRun(near, direction, taste.radius);
    // Of two equal places, the one with more beyond it is better.
    const onward = 1 + Math.min(run, 6) / 20;
    return Array.from({ length: heatGrid.columns }, (_, column) => {
      const distance = distanceOfColumn(column);
      if (distance > run) return 0;
      const spot = spotAt(turn, distance);
      const room = near.reduce((least, obstacle) => Math.min(least, apart(obstacle, spot)), roomy) / roomy;
      const through = openings.reduce((most, door) => {
        const closest = spotAt(turn, clamp(door[0] * direction[0] + door[1] * direction[1], 0, distance));
        // A doorway that the robot stands in is passed whichever way it goes.
        return apart(door) < roomy ? most : Math.max(most, Math.exp(-apart(door, closest)));
      }, 0);
      return room * room * onward * bell((distance - taste.stride) / 1.2) * (1 + taste.doorways * through);
    });
  });
}

/**
 * Where to walk next, from geometry alone. The hottest cell is 1. Merit is flat across open floor, where suppression
 * would pick neighbours, so it is gathered into lobes around its best directions, as a learned predictor's is.
 */
export function predictHeat(scan: Scan, taste: Taste): HeatMap {
  const merit = merits(scan, taste);
  const rows = Math.round(taste.spread / turnOfRow(1));
  const middles = suppress(merit, { count: heatGrid.rows, rows, columns: heatGrid.columns });
  const most = Math.max(...merit.flat()) || 1;
  return merit.map((cells, row) => {
    const offset = Math.min(...middles.map((middle) => rowsApart(row, middle.row, heatGrid.rows)));
    // Three decimals keep the whole map small enough for the episode's log.
    return cells.map((cell) => Math.round((1000 * cell * bell(offset / lobe)) / most) / 1000);
  });
}

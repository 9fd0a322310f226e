/** A row for each angle around the robot, and a column for each distance from it. */
export type HeatMap = readonly (readonly number[])[];

interface Peak {
  row: number;
  column: number;
}

interface Suppression {
  count: number;
  /** How many rows to each side a peak silences. The last row is next to the first. */
  rows: number;
  /** How many columns to each side. */
  columns: number;
}

/** How many rows apart two rows of a circle of `count` are. */
export function rowsApart(a: number, b: number, count: number): number {
  const apart = Math.abs(a - b);
  return Math.min(apart, count - apart);
}

/**
 * Non-maximum suppression: takes the hottest cell, silences the box around it, and repeats. The peaks come hottest
 * first, and the earlier cell wins a tie. Only a cell above 0 can be one, so there may be fewer than `count`.
 */
export function suppress(heat: HeatMap, { count, rows, columns }: Suppression): Peak[] {
  const left = heat.map((row) => [...row]);
  const peaks: Peak[] = [];
  while (peaks.length < count) {
    const peak = hottest(left);
    if (!peak) break;
    peaks.push(peak);
    for (const [row, cells] of left.entries()) {
      if (rowsApart(row, peak.row, left.length) > rows) continue;
      cells.fill(0, Math.max(0, peak.column - columns), peak.column + columns + 1);
    }
  }
  return peaks;
}

function hottest(heat: HeatMap): Peak | undefined {
  let peak: Peak | undefined;
  let most = 0;
  heat.forEach((cells, row) => {
    cells.forEach((value, column) => {
      if (value <= most) return;
      most = value;
      peak = { row, column };
    });
  });
  return peak;
}

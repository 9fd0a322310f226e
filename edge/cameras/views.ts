import { CellwrightError } from "@cellwright/protocol/errors";
import { deproject, project } from "@cellwright/protocol/geometry/lens";
import { invert, transform } from "@cellwright/protocol/geometry/pose";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { View } from "@cellwright/protocol/tools/results";

export type DepthView = Omit<View, "color">;

function contains({ intrinsics: { width, height } }: DepthView, u: number, v: number): boolean {
  return u >= -0.5 && v >= -0.5 && u < width - 0.5 && v < height - 0.5;
}

/** Where a base-frame point falls in the image, or null when it is behind the camera or beyond the edges. */
export function pixelOf(view: DepthView, point: Vec3): [number, number] | null {
  const local = transform(invert(view.pose), point);
  const [u, v] = project(view.intrinsics, local);
  return local[2] > 0 && contains(view, u, v) ? [u, v] : null;
}

/** A pixel's base-frame position at the median valid depth around it, or null where there is none. */
export function positionOf(view: DepthView, [u, v]: readonly [number, number], radius: number): Vec3 | null {
  const { width, height, data } = view.depth;
  if (!contains(view, u, v)) {
    throw new CellwrightError("invalid_input", `Pixel [${u}, ${v}] is outside the ${width}×${height} image.`);
  }
  const [column, row] = [Math.round(u), Math.round(v)];
  const depths: number[] = [];
  for (let y = Math.max(row - radius, 0); y <= Math.min(row + radius, height - 1); y++) {
    const line = data.subarray(y * width, (y + 1) * width);
    depths.push(...line.subarray(Math.max(column - radius, 0), column + radius + 1).filter(Boolean));
  }
  // Never the mean of the middle two, which at an edge would lie between two surfaces.
  const median = depths.sort((a, b) => a - b)[depths.length >> 1];
  return median ? transform(view.pose, deproject(view.intrinsics, u, v, median * view.depth_scale)) : null;
}

import { deproject, isPinhole } from "@cellwright/protocol/geometry/lens";
import { toColumns } from "@cellwright/protocol/geometry/rotation";
import type { View } from "@cellwright/protocol/tools/results";
import { allocateCloud, type Bounds, type Cloud, contains } from "./cloud.ts";

export interface CloudOptions {
  /** Reads every nth pixel of every nth row. */
  stride?: number;
  /** Keeps only the points inside. */
  within?: Bounds;
  /** A step between neighbouring pixels above this share of their depth is an edge. Infinity keeps edges. */
  edge?: number;
}

/** Stereo noise is about 0.5% of depth at a metre, and less nearer, so a step of 3% is not noise. */
const defaultEdge = 0.03;

/**
 * A view's points in the base frame. Pixels on a depth edge are left out: stereo matching leaves them
 * flying between the two surfaces, and alignment spreads the nearer surface over them.
 */
export function cloudFromView(view: View, options: CloudOptions = {}): Cloud {
  const { stride = 2, within, edge = defaultEdge } = options;
  if (!Number.isInteger(stride) || stride < 1) {
    throw new RangeError(`A stride must be a whole number of pixels from 1, not ${stride}.`);
  }
  const { intrinsics, depth_scale: unit } = view;
  const { width, height, data: depths } = view.depth;
  const { fx, fy, ppx, ppy } = intrinsics;
  const pinhole = isPinhole(intrinsics);
  const [ox, oy, oz] = view.pose.position;
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = toColumns(view.pose.quaternion);
  const pixels = view.color.data;
  const { positions, colors } = allocateCloud(Math.ceil(width / stride) * Math.ceil(height / stride));

  let at = 0;
  for (let v = 1; v < height - 1; v += stride) {
    for (let u = 1; u < width - 1; u += stride) {
      const pixel = v * width + u;
      const raw = depths[pixel] as number;
      if (raw === 0) continue;
      const depth = raw * unit;
      const ray = pinhole ? undefined : deproject(intrinsics, u, v, 1);
      const right = ray ? ray[0] : (u - ppx) / fx;
      const down = ray ? ray[1] : (v - ppy) / fy;
      const x = ox + depth * (right * xx + down * yx + zx);
      const y = oy + depth * (right * xy + down * yy + zy);
      const z = oz + depth * (right * xz + down * yz + zz);
      if (within && !contains(within, x, y, z)) continue;
      if (onEdge(depths, pixel, width, raw * edge)) continue;
      positions[at] = x;
      positions[at + 1] = y;
      positions[at + 2] = z;
      colors[at] = pixels[3 * pixel] as number;
      colors[at + 1] = pixels[3 * pixel + 1] as number;
      colors[at + 2] = pixels[3 * pixel + 2] as number;
      at += 3;
    }
  }
  return { count: at / 3, positions: positions.subarray(0, at), colors: colors.subarray(0, at) };
}

/** A hole is no edge: it says nothing of the surface beside it. */
function onEdge(depths: Uint16Array, pixel: number, width: number, step: number): boolean {
  const depth = depths[pixel] as number;
  return (
    Math.abs((depths[pixel - 1] || depth) - depth) > step ||
    Math.abs((depths[pixel + 1] || depth) - depth) > step ||
    Math.abs((depths[pixel - width] || depth) - depth) > step ||
    Math.abs((depths[pixel + width] || depth) - depth) > step
  );
}

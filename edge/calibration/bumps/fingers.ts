// The table cannot show a wrist camera sliding along it or spinning over it. The fingers can, but they are too
// near for depth, so their outline is followed in the colour picture.
import { median } from "@cellwright/protocol/median";
import type { Image } from "@cellwright/protocol/tools/results";
import { z } from "zod";

/** A pixel of the outline, and the step from it toward the brighter side. */
const rimPointSchema = z.tuple([z.int(), z.int(), z.int(), z.int()]);
type RimPoint = z.infer<typeof rimPointSchema>;

export const fingersSchema = z.object({
  /** The gripper's opening, at which alone the outline holds. */
  width: z.number(),
  rim: z.array(rimPointSchema),
  /** The grey level just inside the outline. */
  shade: z.number(),
});
type Fingers = z.infer<typeof fingersSchema>;

type Picture = Image<Uint8Array>;

/** In pixels at 640 across. It spans the blur of something this near the lens. */
const reach = 3;
/** Grey levels: several times a sensor's noise. */
const contrast = 14;
/** The grey level below which something may be a black finger. */
const dark = 60;
const [minRim, maxRim] = [60, 200];
/** In pixels at 640 across. The fingers may be this far off, which is 1.5 mm for a D435 on a G2. */
const play = 6;
const widestSearch = 200;
const directions = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;

/** NaN outside the picture, which fails every comparison. */
function grey({ width, height, data }: Picture, u: number, v: number): number {
  if (u < 0 || v < 0 || u >= width || v >= height) return Number.NaN;
  const at = 3 * (v * width + u);
  return ((data[at] as number) + (data[at + 1] as number) + (data[at + 2] as number)) / 3;
}

const step = (picture: Picture, [u, v, du, dv]: RimPoint, x = 0, y = 0): number =>
  grey(picture, u + x + du, v + y + dv) - grey(picture, u + x - du, v + y - dv);

const scaleOf = ({ width }: Picture) => Math.max(Math.round(width / 640), 1);

/** The dark edges that stay put in pictures taken from many poses. Null if too little of the gripper is in view. */
export function traceFingers(pictures: Picture[], width: number): Fingers | null {
  const [first] = pictures;
  if (!first || isMostlyDark(first)) return null;
  const scale = scaleOf(first);
  const found: RimPoint[] = [];
  for (let v = 0; v < first.height; v += 2 * scale) {
    for (let u = 0; u < first.width; u += 2 * scale) {
      for (const [du, dv] of directions) {
        const point: RimPoint = [u, v, du * reach * scale, dv * reach * scale];
        // The board's black squares hide a dark finger's edge in some of the pictures.
        let spare = Math.floor(pictures.length / 3);
        if (
          pictures.every((picture) => step(picture, point) > contrast || spare-- > 0) &&
          isAlwaysDark(pictures, point)
        )
          found.push(point);
      }
    }
  }
  if (found.length < minRim) return null;
  const rim = found.filter((_, index) => index % Math.ceil(found.length / maxRim) === 0);
  const shades = pictures.flatMap((picture) => rim.map(([u, v, du, dv]) => grey(picture, u - du, v - dv)));
  return { width, rim, shade: median(shades) };
}

/** The board's own edges can recur too, and a pale palm has an edge whose darker side is the table. */
function isAlwaysDark(pictures: Picture[], [u, v, du, dv]: RimPoint): boolean {
  return pictures.every((picture) => grey(picture, u - du, v - dv) < dark);
}

/** Over a black table, the dark side of an edge need not be the gripper. */
function isMostlyDark(picture: Picture): boolean {
  let balance = 0;
  for (let v = 0; v < picture.height; v += 8)
    for (let u = 0; u < picture.width; u += 8) balance += grey(picture, u, v) < dark ? 1 : -1;
  return balance > 0;
}

/**
 * True only on evidence. An outline that is missing proves nothing, since the fingers may be over something as
 * dark as they are. It must be found elsewhere, or else the background must show where they were.
 */
export function haveFingersMoved(fingers: Fingers, picture: Picture): boolean {
  // A longer step spans the edge wherever it falls between the shifts that are tried.
  const rim = fingers.rim.map(([u, v, du, dv]): RimPoint => [u, v, 2 * du, 2 * dv]);
  const share = (test: (point: RimPoint) => boolean) => rim.filter(test).length / rim.length;
  const bestWithin = (radius: number, stride: number) => {
    let best = { x: 0, y: 0, seen: 0 };
    for (let y = -radius; y <= radius; y += stride) {
      for (let x = -radius; x <= radius; x += stride) {
        const seen = share((point) => Math.abs(step(picture, point, x, y)) > contrast);
        if (seen > best.seen) best = { x, y, seen };
      }
    }
    return best;
  };
  const scale = scaleOf(picture);
  const { x, y, seen } = bestWithin(play * scale, 2 * scale);
  if (seen > 0.7) return false;
  const isBare = (point: RimPoint) =>
    Math.abs(step(picture, point, x, y)) <= contrast &&
    grey(picture, point[0] + x - point[2], point[1] + y - point[3]) > 2 * fingers.shade + contrast;
  return share(isBare) > 0.25 || bestWithin(widestSearch * scale, 4 * scale).seen > Math.max(0.7, seen + 0.2);
}

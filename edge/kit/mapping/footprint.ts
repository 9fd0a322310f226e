import { toColumns } from "@cellwright/protocol/geometry/rotation";
import type { Image } from "@cellwright/protocol/tools/results";
import type { DepthView } from "./frustum.ts";

/** Pixels along each side of a block that shares one farthest depth. */
const blockBits = 4;
const block = 2 ** blockBits;
/** Sectors around the camera. A power of two. */
const sectors = 256;
/** Metres. A 170° lens reaches half as far at the greatest range. */
const widest = 500;

/**
 * The ground that a view can change, as seen from above: how far it reaches in each direction. Walls hide most of
 * a frustum, so this spares most of the work. It errs on the wide side.
 */
export class Footprint {
  /** The box around it, in metres from the camera. */
  readonly box = { x: [0, 0] as [number, number], y: [0, 0] as [number, number] };
  readonly #squaredReaches = new Float64Array(sectors);

  /** Voxels change up to `band` metres behind a surface, and up to `range` along the optical axis. */
  constructor({ depth, depth_scale, intrinsics, pose }: DepthView, band: number, range: number) {
    const { fx, fy, ppx, ppy } = intrinsics;
    const [right, down, forward] = toColumns(pose.quaternion);
    const across = Math.ceil(depth.width / block);
    const farthest = farthestInBlocks(depth);
    const { x: xs, y: ys } = this.box;
    for (let at = 0; at < farthest.length; at++) {
      if (farthest[at] === 0) continue;
      const far = Math.min(range, (farthest[at] as number) * depth_scale + band);
      let squared = 0;
      let start = 0;
      let least = 0;
      let most = 0;
      for (let corner = 0; corner < 4; corner++) {
        const u = (((at % across) + (corner & 1)) * block - 0.5 - ppx) / fx;
        const v = ((((at / across) | 0) + (corner >> 1)) * block - 0.5 - ppy) / fy;
        const x = far * (u * right[0] + v * down[0] + forward[0]);
        const y = far * (u * right[1] + v * down[1] + forward[1]);
        if (corner === 0) start = sectorOf(x, y);
        const turn = ((sectorOf(x, y) - start + sectors / 2) & (sectors - 1)) - sectors / 2;
        least = Math.min(least, turn);
        most = Math.max(most, turn);
        squared = Math.max(squared, x * x + y * y);
        xs[0] = Math.min(xs[0], x);
        xs[1] = Math.max(xs[1], x);
        ys[0] = Math.min(ys[0], y);
        ys[1] = Math.max(ys[1], y);
      }
      if (!(squared < widest ** 2)) throw new RangeError("The view's lens or pose is not a usable one.");
      // A block that spans so much may look straight up or down, and so lie all around the camera.
      if (most - least >= sectors / 4) this.#extend(0, sectors - 1, squared);
      else this.#extend(start + least - 1, start + most + 1, squared);
    }
  }

  #extend(first: number, last: number, squared: number): void {
    const reaches = this.#squaredReaches;
    for (let sector = first; sector <= last; sector++) {
      if ((reaches[sector & (sectors - 1)] as number) < squared) reaches[sector & (sectors - 1)] = squared;
    }
  }

  /** For a place in metres from the camera. */
  covers(x: number, y: number): boolean {
    return x * x + y * y <= (this.#squaredReaches[sectorOf(x, y)] as number) + 1e-9;
  }
}

/** Rises with the angle, and puts opposite directions half the sectors apart, for one division. */
function sectorOf(x: number, y: number): number {
  const share = x / (Math.abs(x) + Math.abs(y) + 1e-12);
  return ((y < 0 ? 3 + share : 1 - share) * (sectors / 4)) & (sectors - 1);
}

function farthestInBlocks({ width, height, data }: Image<Uint16Array>): Uint16Array {
  const across = Math.ceil(width / block);
  const farthest = new Uint16Array(across * Math.ceil(height / block));
  for (let row = 0; row < height; row++)
    raiseBlocks(farthest, (row >> blockBits) * across, data, row * width, width);
  return farthest;
}

/** Takes in one row of pixels. Four are tested at once, since few are farther than all before them. */
function raiseBlocks(
  farthest: Uint16Array,
  first: number,
  depths: Uint16Array,
  start: number,
  width: number,
) {
  const whole = width & ~3;
  for (let u = 0; u < whole; u += 4) {
    const at = (start + u) | 0;
    const to = (first + (u >> blockBits)) | 0;
    const far = farthest[to] as number;
    const a = depths[at] as number;
    const b = depths[(at + 1) | 0] as number;
    const c = depths[(at + 2) | 0] as number;
    const d = depths[(at + 3) | 0] as number;
    if (((far - a) | (far - b) | (far - c) | (far - d)) < 0) farthest[to] = Math.max(a, b, c, d);
  }
  for (let u = whole; u < width; u++) {
    const to = first + (u >> blockBits);
    farthest[to] = Math.max(farthest[to] as number, depths[start + u] as number);
  }
}

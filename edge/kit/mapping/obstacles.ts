import { toColumns } from "@cellwright/protocol/geometry/rotation";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { type DepthView, requirePinhole } from "./frustum.ts";

/** Metres. It is half of the usual voxel. */
const grain = 0.05;
/** Rugs and sills are lower than this, and do not block. */
const stepHeight = 0.1;
/** About how many pixels are read along a row. */
const samplesAcross = 160;
/** A place's two indices share one small integer, which holds 800 m each way. */
const half = 2 ** 14;

/**
 * The places where something was seen or met that would stop the robot. A TSDF cannot say: it counts the shadow
 * of a door's frame as solid, and the space under a table as clear. It never changes, and the log sees only its count.
 */
export class Obstacles {
  readonly count: number;
  readonly #places: ReadonlySet<number>;

  constructor(places: ReadonlySet<number> = new Set()) {
    this.#places = places;
    this.count = places.size;
  }

  /** With `bumps`, and whatever a view shows between the floor and `headroom`. */
  with(view: DepthView, bumps: readonly Vec3[], headroom: number): Obstacles {
    const places = new Set(this.#places);
    for (const bump of bumps) places.add(keyOf(bump[0], bump[1]));
    const { fx, fy, ppx, ppy } = requirePinhole(view.intrinsics);
    const { width, height, data } = view.depth;
    const { position: eye, quaternion } = view.pose;
    const [right, down, forward] = toColumns(quaternion);
    const stride = Math.ceil(width / samplesAcross);
    for (let v = 0; v < height; v += stride) {
      const y = (v - ppy) / fy;
      for (let u = 0; u < width; u += stride) {
        const depth = (data[v * width + u] as number) * view.depth_scale;
        const x = (u - ppx) / fx;
        const above = eye[2] + depth * (x * right[2] + y * down[2] + forward[2]);
        if (depth === 0 || !(above > stepHeight && above < headroom)) continue;
        const alongX = eye[0] + depth * (x * right[0] + y * down[0] + forward[0]);
        places.add(keyOf(alongX, eye[1] + depth * (x * right[1] + y * down[1] + forward[1])));
      }
    }
    return new Obstacles(places);
  }

  forEach(visit: (position: Vec3) => void): void {
    for (const key of this.#places)
      visit([((key >> 15) - half + 0.5) * grain, ((key & (2 * half - 1)) - half + 0.5) * grain, 0]);
  }
}

const keyOf = (x: number, y: number) => ((x / grain + half) << 15) | (y / grain + half);

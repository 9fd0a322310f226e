import type { Intrinsics } from "@cellwright/protocol/cells/camera";
import { project } from "@cellwright/protocol/geometry/lens";
import { invert, type Pose, transform } from "@cellwright/protocol/geometry/pose";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Corner } from "./capture.ts";
import { sum } from "./motion.ts";
import type { Residuals } from "./results.ts";

/** Corners of a board, as one lens saw them in one picture. */
export interface Sighting {
  intrinsics: Intrinsics;
  board: readonly Vec3[];
  corners: readonly Corner[];
}

/** How far one corner is from where a pose puts it. */
interface Miss {
  px: number;
  mm: number;
}

/** Predicted less seen, u then v for each corner, with `camera` in the board's frame. */
export function pixelErrors({ intrinsics, board, corners }: Sighting, camera: Pose): number[] {
  const toCamera = invert(camera);
  const errors: number[] = [];
  for (const corner of corners) {
    const pixel = project(intrinsics, transform(toCamera, board[corner[0]] as Vec3));
    errors.push(pixel[0] - corner[1], pixel[1] - corner[2]);
  }
  return errors;
}

export function missesOf({ intrinsics, board, corners }: Sighting, camera: Pose): Miss[] {
  const toCamera = invert(camera);
  return corners.map(([index, u, v]) => {
    const point = transform(toCamera, board[index] as Vec3);
    const pixel = project(intrinsics, point);
    const [du, dv] = [pixel[0] - u, pixel[1] - v];
    const mm = 1000 * Math.abs(point[2]) * Math.hypot(du / intrinsics.fx, dv / intrinsics.fy);
    return { px: Math.hypot(du, dv), mm };
  });
}

export function residualsOf(misses: readonly Miss[]): Residuals {
  const rms = (unit: keyof Miss) => Math.sqrt(sum(misses.map((miss) => miss[unit] ** 2)) / misses.length);
  return {
    rmsPx: rms("px"),
    rmsMm: rms("mm"),
    maxMm: misses.reduce((most, { mm }) => Math.max(most, mm), 0),
  };
}

import { deproject } from "@cellwright/protocol/geometry/lens";
import { rotate } from "@cellwright/protocol/geometry/rotation";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Image, View } from "@cellwright/protocol/tools/results";
import { housePalette, nameColor } from "../color-names.ts";

export interface Thing {
  label: string;
  confidence: number;
  /** On the floor below it, roughly. */
  position: Vec3;
  /** The share of its box that has each colour. */
  colors: Record<string, number>;
}

/** A picture and where it was taken from, without its depth. */
type Photo = Pick<View, "color" | "intrinsics" | "pose">;

/** Metres. Little in a house is further off, or spans more than `largest`. */
const farthest = 12;
const largest = 2.4;

/**
 * Places a tagged thing as a person would from the picture alone: where the bottom of its box meets the floor. That
 * is too far for something raised or partly hidden, so it is never put further off than its size allows.
 */
export function placeThing(
  { label, confidence, box }: { label: string; confidence: number; box: readonly number[] },
  { color, intrinsics, pose }: Photo,
  floor: number,
): Thing {
  const [left = 0, top = 0, right = 0, bottom = 0] = box;
  const [dx, dy, dz] = rotate(pose.quaternion, deproject(intrinsics, (left + right) / 2, bottom, 1));
  const [x, y, height] = pose.position;
  const span = Math.max((right - left) / intrinsics.fx, (bottom - top) / intrinsics.fy);
  const depth = Math.min(dz < 0 ? (floor - height) / dz : farthest, largest / span, farthest);
  return {
    label,
    confidence,
    position: [x + dx * depth, y + dy * depth, floor],
    colors: colorsIn(color, box),
  };
}

const samplesAcross = 8;

/** The share of a box's pixels that has each name. */
function colorsIn({ width, height, data }: Image<Uint8Array>, box: readonly number[]) {
  const [left = 0, top = 0, right = 0, bottom = 0] = box;
  const sample = (from: number, to: number, step: number, size: number) =>
    Math.max(0, Math.min(size - 1, Math.floor(from + ((to - from) * (step + 0.5)) / samplesAcross)));
  const shares: Record<string, number> = {};
  for (let row = 0; row < samplesAcross; row++) {
    for (let column = 0; column < samplesAcross; column++) {
      const at = 3 * (sample(top, bottom, row, height) * width + sample(left, right, column, width));
      const name = nameColor([data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0], housePalette);
      shares[name] = (shares[name] ?? 0) + 1 / samplesAcross ** 2;
    }
  }
  return shares;
}

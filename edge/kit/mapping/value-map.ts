import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { gaussianBlur } from "../grids/blur.ts";
import { cellOf, cellsIn, disc, type Floor } from "./floor.ts";

/** How much a place seemed worth exploring. */
interface Rating {
  position: Vec3;
  value: number;
}

/** For each cell of a floor, the mean of the ratings within `radius` metres of it, blurred by `sigma` cells. */
export class ValueMap {
  readonly peak: number;
  readonly #grid: string;
  /** Private, so that the firing log does not read it. */
  readonly #values: Float64Array;

  constructor(
    floor: Floor,
    ratings: readonly Rating[],
    { radius, sigma }: { radius: number; sigma: number },
  ) {
    const { voxel, corner, shape } = floor;
    const means = new Float64Array(shape[0] * shape[1]);
    const counts = new Uint32Array(means.length);
    for (const { position, value } of ratings) {
      const indices = disc(floor, cellOf(floor, position), cellsIn(radius, voxel));
      for (let each = 0; each < indices.length; each++) {
        const at = indices[each] as number;
        const count = counts[at] as number;
        means[at] = (count * (means[at] as number) + value) / (count + 1);
        counts[at] = count + 1;
      }
    }
    this.#grid = `${corner},${shape}`;
    this.#values = gaussianBlur({ shape, data: means }, sigma, means).data;
    let peak = 0;
    for (let at = 0; at < means.length; at++) if ((means[at] as number) > peak) peak = means[at] as number;
    this.peak = peak;
  }

  /** By the index of a cell of its floor, and 0 for -1. */
  at(index: number): number {
    return index < 0 ? 0 : (this.#values[index] as number);
  }

  /** A floor's grid grows from round to round, so the indices of another mean other places. */
  requireOf({ corner, shape }: Floor): void {
    if (`${corner},${shape}` !== this.#grid) throw new RangeError("Its values were made for another floor.");
  }
}

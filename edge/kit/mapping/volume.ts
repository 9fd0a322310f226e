import type { Vec3 } from "@cellwright/protocol/geometry/vector";

/** Columns along each side of a tile. */
export const tileSide = 8;
/** The volume runs from just under the floor, so that a floor shows, to above a tall ceiling. */
export const volumeBottom = -0.2;
const volumeTop = 3.5;

/** A square of columns. Column (i, j) of it is at `i * tileSide + j`, and its voxels lie together, bottom first. */
export interface Tile {
  /** Its first column's indices, along x and y. */
  readonly i: number;
  readonly j: number;
  /** Signed distance to the surface in truncations, from -1 behind it to 1 before it. -1 where unseen. */
  readonly distances: Float32Array;
  /** How many views each distance is the mean of. */
  readonly weights: Uint16Array;
  /** For each column, whether any of it has been seen from close by. */
  readonly explored: Uint8Array;
}

/** Tiles are at most 2^15 columns from the origin, which is over a kilometre. */
const keyOf = (i: number, j: number) => i * 2 ** 16 + j;

/**
 * A truncated signed distance field over one storey, which grows as it is seen. Voxel (i, j, k) is at
 * (i, j, k) × `voxel`, raised by `volumeBottom`. It never changes: fusing gives another, which shares the tiles
 * that the view left alone. The tiles are private so that the firing log neither reads nor holds them.
 */
export class Volume {
  /** Metres. */
  readonly voxel: number;
  readonly layers: number;
  /** How many views it holds, and where the first was taken from. */
  readonly views: number;
  readonly firstEye: Vec3 | undefined;
  readonly columns: number;
  readonly #tiles: ReadonlyMap<number, Tile>;

  constructor(voxel: number, seen?: { views: number; firstEye: Vec3; tiles: readonly Tile[] }) {
    if (!(voxel >= 0.04 && voxel <= 0.2)) throw new RangeError(`A voxel is 0.04 to 0.2 m, not ${voxel}.`);
    this.voxel = voxel;
    this.layers = Math.ceil((volumeTop - volumeBottom) / voxel - 1e-9);
    this.views = seen?.views ?? 0;
    this.firstEye = seen?.firstEye;
    this.#tiles = new Map(seen?.tiles.map((tile) => [keyOf(tile.i, tile.j), tile]));
    this.columns = this.#tiles.size * tileSide ** 2;
  }

  get tiles(): Tile[] {
    return [...this.#tiles.values()];
  }

  /** The tile whose first column is (i, j). */
  tileAt(i: number, j: number): Tile | undefined {
    return this.#tiles.get(keyOf(i, j));
  }

  /** The volume after one more view, from `eye`, that changed these tiles. */
  with(changed: readonly Tile[], eye: Vec3): Volume {
    const tiles = [...this.tiles, ...changed];
    return new Volume(this.voxel, { views: this.views + 1, firstEye: this.firstEye ?? eye, tiles });
  }

  /** The layer nearest to a height above the floor. */
  layerAt(height: number): number {
    return Math.min(this.layers - 1, Math.round((height - volumeBottom) / this.voxel));
  }

  /** A copy of a tile to write in, which is blank if it has never been seen. */
  draft(i: number, j: number): Tile {
    const old = this.tileAt(i, j);
    const columns = tileSide ** 2;
    const voxels = columns * this.layers;
    // One buffer, since making one costs more than filling it.
    const bytes = old ? old.distances.buffer.slice(0) : new ArrayBuffer(6 * voxels + columns);
    const distances = new Float32Array(bytes, 0, voxels);
    if (!old) distances.fill(-1);
    const weights = new Uint16Array(bytes, 4 * voxels, voxels);
    return { i, j, distances, weights, explored: new Uint8Array(bytes, 6 * voxels) };
  }
}

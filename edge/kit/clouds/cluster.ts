import { type Cloud, selectPoints } from "./cloud.ts";
import { type Voxels, voxelAt, voxelsOf } from "./voxels.ts";

export interface ClusterOptions {
  /** Points this close, in metres, belong together. */
  gap: number;
  /** Smaller clusters are dropped. */
  minPoints?: number;
}

/** Euclidean clusters, largest first. */
export function cluster(cloud: Cloud, { gap, minPoints = 1 }: ClusterOptions): Cloud[] {
  // A voxel's diagonal is the gap, so its points are joined untested, and neighbours are at most two away.
  const voxels = voxelsOf(cloud, gap / Math.sqrt(3));
  const touch = contactTest(cloud, voxels, gap);
  const parents = new Int32Array(voxels.count);
  for (let voxel = 0; voxel < voxels.count; voxel++) parents[voxel] = voxel;

  for (let voxel = 0; voxel < voxels.count; voxel++) {
    const i = voxels.cells[3 * voxel] as number;
    const j = voxels.cells[3 * voxel + 1] as number;
    const k = voxels.cells[3 * voxel + 2] as number;
    // The later half of the 5×5×5 block; the earlier half tests this voxel in its own turn.
    for (let n = 63; n < 125; n++) {
      const other = voxelAt(voxels, i + ((n / 25) | 0) - 2, j + (((n / 5) | 0) % 5) - 2, k + (n % 5) - 2);
      if (other < 0) continue;
      const mine = rootOf(parents, voxel);
      const theirs = rootOf(parents, other);
      if (mine !== theirs && touch(voxel, other)) parents[theirs] = mine;
    }
  }

  const groups = new Map<number, number[]>();
  for (let point = 0; point < cloud.count; point++) {
    const root = rootOf(parents, voxels.ofPoint[point] as number);
    const group = groups.get(root);
    if (group) group.push(point);
    else groups.set(root, [point]);
  }
  return [...groups.values()]
    .filter((group) => group.length >= minPoints)
    .sort((a, b) => b.length - a.length)
    .map((group) => selectPoints(cloud, group));
}

function rootOf(parents: Int32Array, start: number): number {
  let at = start;
  while (parents[at] !== at) {
    parents[at] = parents[parents[at] as number] as number;
    at = parents[at] as number;
  }
  return at;
}

/** Whether two voxels hold a pair of points within `gap`. Each voxel's points form a linked list. */
function contactTest({ positions, count }: Cloud, voxels: Voxels, gap: number) {
  const first = new Int32Array(voxels.count).fill(-1);
  const next = new Int32Array(count);
  for (let point = 0; point < count; point++) {
    const voxel = voxels.ofPoint[point] as number;
    next[point] = first[voxel] as number;
    first[voxel] = point;
  }
  return (one: number, other: number): boolean => {
    for (let a = first[one] as number; a >= 0; a = next[a] as number) {
      for (let b = first[other] as number; b >= 0; b = next[b] as number) {
        const x = (positions[3 * a] as number) - (positions[3 * b] as number);
        const y = (positions[3 * a + 1] as number) - (positions[3 * b + 1] as number);
        const z = (positions[3 * a + 2] as number) - (positions[3 * b + 2] as number);
        if (x * x + y * y + z * z <= gap * gap) return true;
      }
    }
    return false;
  };
}

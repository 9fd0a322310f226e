import { allocateCloud, type Cloud } from "./cloud.ts";

/**
 * The cubes of a grid that a cloud's points occupy, numbered from 0, in an open-addressed hash table. Not a class:
 * each episode would make it anew, and V8 would throw away the code that it had compiled for the last one.
 */
export interface Voxels {
  count: number;
  /** The voxel of each point. */
  readonly ofPoint: Int32Array;
  /** Each voxel's three grid coordinates. */
  readonly cells: Int32Array;
  readonly slots: Int32Array;
}

export function voxelsOf({ positions, count }: Cloud, size: number): Voxels {
  if (!(size > 0)) throw new RangeError(`A voxel size or cluster gap must be above 0 m, not ${size}.`);
  const ofPoint = new Int32Array(count);
  const cells = new Int32Array(3 * count);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 2))).fill(-1);
  const voxels = { count: 0, ofPoint, cells, slots };
  for (let point = 0; point < count; point++) {
    const i = Math.floor((positions[3 * point] as number) / size) | 0;
    const j = Math.floor((positions[3 * point + 1] as number) / size) | 0;
    const k = Math.floor((positions[3 * point + 2] as number) / size) | 0;
    const slot = slotOf(voxels, i, j, k);
    if (slots[slot] === -1) {
      cells[3 * voxels.count] = i;
      cells[3 * voxels.count + 1] = j;
      cells[3 * voxels.count + 2] = k;
      slots[slot] = voxels.count++;
    }
    ofPoint[point] = slots[slot] as number;
  }
  return voxels;
}

/** The voxel at these grid coordinates, or -1 where there is no point. */
export function voxelAt(voxels: Voxels, i: number, j: number, k: number): number {
  return voxels.slots[slotOf(voxels, i, j, k)] as number;
}

function slotOf({ cells, slots }: Voxels, i: number, j: number, k: number): number {
  const mask = slots.length - 1;
  let slot = (Math.imul(i, 73856093) ^ Math.imul(j, 19349663) ^ Math.imul(k, 83492791)) & mask;
  for (; ; slot = (slot + 1) & mask) {
    const at = 3 * (slots[slot] as number);
    if (at < 0 || (cells[at] === i && cells[at + 1] === j && cells[at + 2] === k)) return slot;
  }
}

/** One point for each occupied cube of side `size`, with the mean position and colour of those in it. */
export function downsample(cloud: Cloud, size: number): Cloud {
  const voxels = voxelsOf(cloud, size);
  const members = new Int32Array(voxels.count);
  const positions = new Float64Array(3 * voxels.count);
  const colors = new Float64Array(3 * voxels.count);
  for (let point = 0; point < cloud.count; point++) {
    const voxel = voxels.ofPoint[point] as number;
    (members[voxel] as number)++;
    for (let axis = 0; axis < 3; axis++) {
      (positions[3 * voxel + axis] as number) += cloud.positions[3 * point + axis] as number;
      (colors[3 * voxel + axis] as number) += cloud.colors[3 * point + axis] as number;
    }
  }
  const result = allocateCloud(voxels.count);
  for (let at = 0; at < positions.length; at++) {
    const count = members[Math.floor(at / 3)] as number;
    result.positions[at] = (positions[at] as number) / count;
    result.colors[at] = Math.round((colors[at] as number) / count);
  }
  return result;
}

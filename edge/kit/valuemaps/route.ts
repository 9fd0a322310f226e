import { add, distance, lerp, type Vec3 } from "@cellwright/protocol/geometry/vector";
import {
  inVoxels,
  nearestWithin,
  perAxis,
  readerOf,
  toMetres,
  toVoxel,
  type ValueMap,
  type ValueMaps,
  type VoxelSpace,
} from "./maps.ts";
import { boundsOf, type SeenObject } from "./objects.ts";
import { type PathSettings, planVoxelPath } from "./path.ts";

/** Where the TCP is to go, in metres, from where it is. */
export interface Route {
  space: VoxelSpace;
  points: readonly Vec3[];
}

interface RouteRequest extends Pick<ValueMaps, "affordance" | "avoidance" | "gripper"> {
  space: VoxelSpace;
  start: Vec3;
  objects: readonly SeenObject[];
}

/** At the route's end, a region of the gripper map counts from this many voxels away. */
export const gripperSlack = 3;
/** Finer than any voxel. */
const probeStep = 0.002;

/** Where the fingers open or close at the target, the path leads to `approachHeight` above it and then straight down. */
export function planRoute(request: RouteRequest, settings: PathSettings & { approachHeight: number }): Route {
  const { space, start, affordance, avoidance, gripper, objects } = request;
  const target = nearestTarget(affordance, start);
  if (!target) return { space, points: [start] };
  const isHandling = readerOf(space, gripper, gripperSlack)(target) !== readerOf(space, gripper)(start);
  const rise = isHandling ? Math.min(settings.approachHeight, space.max[2] - target[2]) : 0;
  const raise = (point: Vec3) => nearestWithin(space, add(point, [0, 0, rise]));
  const regions = affordance.regions.map(({ min, max, value }) => ({
    min: raise(min),
    max: raise(max),
    value,
  }));
  const raised = { ...affordance, regions };
  const standing = objects.filter(({ name, held }) => name !== "table" && !held);
  const scene = { base: 0, regions: standing.map((object) => ({ ...boundsOf(object), value: 1 })) };
  const voxels = planVoxelPath(
    {
      size: space.size,
      start: toVoxel(space, start),
      affordance: inVoxels(space, raised),
      avoidance: inVoxels(space, avoidance),
      scene: inVoxels(space, scene).slice(1),
    },
    settings,
  );
  const path = voxels.map((voxel) => toMetres(space, voxel));
  // A voxel is too coarse to grasp by, so the ends are the points themselves.
  const end = nearestTarget(raised, path.at(-1) as Vec3) as Vec3;
  const descent = rise > 0 ? [nearestTarget(affordance, add(end, [0, 0, -rise])) as Vec3] : [];
  return { space, points: [start, ...path.slice(1, -1), end, ...descent].map(toTenthsOfMillimetres) };
}

const toTenthsOfMillimetres = (point: Vec3) => perAxis((axis) => Math.round(point[axis] * 1e4) / 1e4);

function nearestTarget({ base, regions }: ValueMap, from: Vec3): Vec3 | undefined {
  if (base > 0) return from;
  return regions
    .flatMap((region) => (region.value > 0 ? [nearestWithin(region, from)] : []))
    .sort((a, b) => distance(a, from) - distance(b, from))[0];
}

/** How many metres of a route lie where the avoidance map is 1. Leaving such a place, or ending in one, does not count. */
export function lengthBlocked({ space, points }: Route, avoidance: ValueMap): number {
  const avoidanceAt = readerOf(space, avoidance);
  const probes = points.slice(1).flatMap((to, leg) => {
    const from = points[leg] as Vec3;
    const count = Math.ceil(distance(from, to) / probeStep);
    return Array.from({ length: count }, (_, at) => ({
      isFree: avoidanceAt(lerp(from, to, (at + 1) / count)) < 1,
      length: distance(from, to) / count,
    }));
  });
  const free = probes.map(({ isFree }) => isFree);
  const between = probes.slice(free.indexOf(true) + 1, free.lastIndexOf(true) + 1);
  return between.reduce((sum, { isFree, length }) => (isFree ? sum : sum + length), 0);
}

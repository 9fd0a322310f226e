import type { Pose } from "@cellwright/protocol/geometry/pose";
import { angleBetween } from "@cellwright/protocol/geometry/rotation";
import { distance, nearestOnSegment, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { GripperState } from "@cellwright/protocol/tools/arm-state";
import { intoWorkspace, travel } from "../motion/travel.ts";
import type { Robot } from "../skills/move.ts";
import { readerOf, type ValueMaps } from "./maps.ts";
import type { Grip } from "./objects.ts";
import { gripperSlack, type Route } from "./route.ts";

interface Waypoint {
  pose: Pose;
  /** On the way here, as a multiple of the usual speed. */
  velocity: number;
  /** The fingers, once here. */
  open: boolean;
}

/** Reads the maps along a route. The arm stops at each waypoint, so those within `tolerance` of a straight leg go. */
export function waypointsAlong(
  { space, points }: Route,
  maps: Pick<ValueMaps, "rotation" | "velocity" | "gripper">,
  tolerance: number,
): Waypoint[] {
  const [rotationAt, velocityAt] = [readerOf(space, maps.rotation), readerOf(space, maps.velocity)];
  const [gripperAt, gripperNear] = [
    readerOf(space, maps.gripper),
    readerOf(space, maps.gripper, gripperSlack),
  ];
  const all = points.map((position, at) => ({
    pose: { position, quaternion: rotationAt(position) },
    velocity: velocityAt(position),
    open: (at === points.length - 1 ? gripperNear : gripperAt)(position) === 1,
  }));
  const isAlike = (a: Waypoint, b: Waypoint | undefined) =>
    a.velocity === b?.velocity && a.open === b.open && a.pose.quaternion === b.pose.quaternion;
  const fixed = all.flatMap((each, at) =>
    isAlike(each, all[at - 1]) && isAlike(each, all[at + 1]) ? [] : at,
  );
  const kept = fixed.flatMap((at, nth) => [...corners(points, fixed[nth - 1] ?? at, at, tolerance), at]);
  return kept.map((at) => all[at] as Waypoint);
}

/** Ramer, Douglas and Peucker's method: the points between two that a straight line would miss. */
function corners(points: readonly Vec3[], first: number, last: number, tolerance: number): number[] {
  const [from, to] = [points[first] as Vec3, points[last] as Vec3];
  const misses = points
    .slice(first + 1, last)
    .map((point) => distance(point, nearestOnSegment(from, to, point)));
  const worst = Math.max(...misses);
  if (worst <= tolerance) return [];
  const corner = first + 1 + misses.indexOf(worst);
  return [...corners(points, first, corner, tolerance), corner, ...corners(points, corner, last, tolerance)];
}

/** Within these metres and radians, the arm is there already. */
const samePlace = 0.001;
const sameTurn = 0.01;

interface Following {
  /** Metres a second, where the velocity map is 1. */
  speed: number;
  /** Percent of the gripper's range. */
  gripForce: number;
}

/** Visits each waypoint in a straight line, and resolves at the last. A refused move rejects. */
export async function followWaypoints(ctx: Robot, waypoints: readonly Waypoint[], options: Following) {
  // The first request moves nothing, so that whatever a map's code left running fails before the arm starts.
  let { tcp, gripper } = await ctx.call("status");
  let isOpen = isOpenGripper(gripper, ctx.cell.gripper.maxWidth);
  const grip = (): Grip => ({ tcp, holding: !isOpen && gripper.grasped !== false });
  const grips = [grip()];
  for (const { pose, velocity, open } of waypoints) {
    const to = { ...pose, position: intoWorkspace(pose.position, ctx.cell.limits) };
    if (
      distance(tcp.position, to.position) > samePlace ||
      angleBetween(tcp.quaternion, to.quaternion) > sameTurn
    ) {
      tcp = await travel(ctx, to, { speed: options.speed * velocity, from: tcp });
    }
    if (open === isOpen) continue;
    gripper = await ctx.call(
      "gripper",
      open ? { action: "open" } : { action: "grasp", force: options.gripForce },
    );
    isOpen = open;
    grips.push(grip());
  }
  return { tcp, grips: [...grips, grip()] };
}

export const isOpenGripper = ({ width, grasped }: GripperState, maxWidth: number) =>
  grasped !== true && width > 0.9 * maxWidth;

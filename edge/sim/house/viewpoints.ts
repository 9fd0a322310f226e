import { createHash } from "node:crypto";
import { walkerRadius } from "@cellwright/protocol/cells/house";
import type { Random } from "@cellwright/protocol/random";
import type { Floor } from "./floor.ts";
import { doorwaysOf, insideOf, type Layout, type Room } from "./layout.ts";
import { centreOf, type Point, resample, span } from "./plane.ts";
import { type Link, shortestPaths } from "./shortest-paths.ts";

export interface Viewpoint {
  id: string;
  position: Point;
  /** None in a doorway. */
  room: Room | undefined;
  /** By index among the house's viewpoints. */
  links: Link[];
}

/** Metres. With these, links average about 2 m, as Matterport's do. */
const spacing = { inRoom: 1.6, fromDoorway: 1.1, longestLink: 3 };
const leastClearance = 0.33;

function areLinked(floor: Floor, a: Point, b: Point): boolean {
  return span(a, b) <= spacing.longestLink && floor.isClear(a, b, walkerRadius + 0.02);
}

/** The most open places of a room that can be reached from its doorways. */
function spotsIn(room: Room, doorways: readonly Point[], floor: Floor, random: Random): Point[] {
  const [left, bottom, right, top] = insideOf(room);
  if (room.kind === "hallway") {
    const y = (bottom + top) / 2;
    return resample(
      [
        [left + 0.9, y],
        [right - 0.9, y],
      ],
      2.1,
    );
  }
  const candidates = Array.from(
    { length: 80 },
    (): Point => [random.between(left + 0.4, right - 0.4), random.between(bottom + 0.4, top - 0.4)],
  )
    .filter((point) => doorways.every((doorway) => span(doorway, point) >= spacing.fromDoorway))
    .map((point) => ({ point, clearance: floor.clearance(point) }))
    .filter(({ clearance }) => clearance >= leastClearance)
    .sort((a, b) => b.clearance - a.clearance);
  const spots: Point[] = [];
  for (;;) {
    const next = candidates.find(
      ({ point }) =>
        spots.every((spot) => span(spot, point) >= spacing.inRoom) &&
        [...spots, ...doorways].some((other) => areLinked(floor, other, point)),
    );
    if (!next) return spots;
    spots.push(next.point);
  }
}

/** A connected graph with a viewpoint in every room and doorway, or undefined if the furniture allows none. */
export function drawViewpoints(layout: Layout, floor: Floor, random: Random): Viewpoint[] | undefined {
  const places: Pick<Viewpoint, "position" | "room">[] = layout.doorways.map(({ opening }) => ({
    position: centreOf(opening),
    room: undefined,
  }));
  for (const room of layout.rooms) {
    const doorways = doorwaysOf(layout, room).map(({ opening }) => centreOf(opening));
    const spots = spotsIn(room, doorways, floor, random);
    if (spots.length === 0) return undefined;
    places.push(...spots.map((position) => ({ position, room })));
  }
  // Hashed, since the generator's own output would let a program work back to its state, and so to the house.
  const newId = () =>
    createHash("sha256").update(`${random.next()} ${random.next()}`).digest("hex").slice(0, 12);
  const viewpoints = places.map((place): Viewpoint => ({ ...place, id: newId(), links: [] }));
  for (const [i, a] of viewpoints.entries()) {
    for (const [j, b] of viewpoints.slice(0, i).entries()) {
      if (!areLinked(floor, a.position, b.position)) continue;
      a.links.push({ to: j, metres: span(a.position, b.position) });
      b.links.push({ to: i, metres: span(a.position, b.position) });
    }
  }
  return pathsFrom(viewpoints, 0).metres.every(Number.isFinite) ? viewpoints : undefined;
}

export function pathsFrom(viewpoints: readonly Viewpoint[], start: number) {
  const { metres, previous } = shortestPaths(
    viewpoints.map(({ links }) => links),
    [{ to: start, metres: 0 }],
  );
  const pathTo = (end: number): Viewpoint[] =>
    end < 0 ? [] : [...pathTo(previous[end] as number), viewpoints[end] as Viewpoint];
  return { metres, pathTo };
}

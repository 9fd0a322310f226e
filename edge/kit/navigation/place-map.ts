import { distance, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Image } from "@cellwright/protocol/tools/results";

export interface Place {
  id: string;
  position: Vec3;
  /** The latest look towards it. The start has none until it is seen from elsewhere. */
  image?: Image<Uint8Array> | undefined;
  /** The places seen from it, by number. Empty until it is visited. */
  links: readonly number[];
}

/** A place's number is its index, so places are numbered in the order that they were discovered. */
export interface PlaceMap {
  places: readonly Place[];
  /** Every place stood on, in order, with repeats. The last is where the robot is. */
  trajectory: readonly number[];
}

export const emptyMap: PlaceMap = { places: [], trajectory: [] };

type Seen = Omit<Place, "links">;

/** The map once the robot stands on `here` and sees `around`, with the number of each. An empty id is a new place. */
export function visit(map: PlaceMap, here: Seen, around: readonly Seen[]) {
  const places = [...map.places];
  const enter = ({ id, position, image }: Seen) => {
    const found = places.findIndex((place) => place.id === id);
    const number = found < 0 ? places.length : found;
    const known = places[number];
    places[number] = {
      id: id || `place ${number}`,
      position,
      image: image ?? known?.image,
      links: known?.links ?? [],
    };
    return number;
  };
  const at = enter(here);
  const numbers = around.map(enter);
  const place = places[at] as Place;
  places[at] = { ...place, links: [...new Set([...place.links, ...numbers])] };
  return { map: { places, trajectory: [...map.trajectory, at] }, numbers };
}

/** The map in words. `unvisited` leaves out the places next to the robot, since those are among its options. */
export function describeMap({ places, trajectory }: PlaceMap) {
  const linksOf = (number = 0) => places[number]?.links ?? [];
  const known = new Set([...trajectory, ...linksOf(trajectory.at(-1))]);
  const unvisited = [...places.keys()].filter((number) => !known.has(number));
  return {
    trajectory: `Place ${trajectory.join(", ")}`,
    links: [...new Set(trajectory)]
      .map((number) => `Place ${number} leads to ${linksOf(number).join(", ") || "none"}`)
      .join("\n"),
    unvisited: unvisited.length > 0 ? `Place ${unvisited.join(", ")}` : "None",
  };
}

/** The shortest known way from one place to every other: its length, and the places on it from first to last. */
export function routesFrom({ places }: PlaceMap, start: number): Map<number, Route> {
  const joined = places.map(({ links }) => new Set(links));
  for (const [from, { links }] of places.entries()) for (const to of links) joined[to]?.add(from);
  const routes = new Map([[start, { length: 0, places: [start] }]]);
  // A set visits an item again once it is added again, so this relaxes links until none shortens a route.
  const changed = new Set([start]);
  for (const from of changed) {
    changed.delete(from);
    const before = routes.get(from) as Route;
    for (const to of joined[from] ?? []) {
      const length =
        before.length + distance((places[from] as Place).position, (places[to] as Place).position);
      if (length >= (routes.get(to)?.length ?? Infinity)) continue;
      routes.set(to, { length, places: [...before.places, to] });
      changed.add(to);
    }
  }
  return routes;
}

interface Route {
  length: number;
  places: number[];
}

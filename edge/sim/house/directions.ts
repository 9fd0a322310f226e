import { wrapAngle } from "@cellwright/protocol/geometry/rotation";
import type { Random } from "@cellwright/protocol/random";
import { shuffled } from "./chance.ts";
import { blocks, type Thing } from "./furniture/catalogue.ts";
import { type House, isInPlainSight, likeOf } from "./house.ts";
import { type Room, roomAt } from "./layout.ts";
import {
  bearing,
  between,
  centreOf,
  entryShare,
  gapTo,
  grown,
  legsOf,
  lengthOf,
  nearestShare,
  type Point,
  span,
} from "./plane.ts";

type Side = "left" | "right";

/** One clause of an instruction, `at` so many metres along its path. */
export type Direction = { at: number } & (
  | { kind: "straight" | "around" }
  | { kind: "turn" | "bear"; side: Side }
  | { kind: "leave" | "enter" | "cross"; room: Room }
  | { kind: "pass"; thing: Thing; side: Side }
  /** `needs` is what must be said besides its label, to tell it from all others in the house. */
  | { kind: "stop"; thing: Thing; needs: "nothing" | "room" | "paint" }
);

type Landmark = Direction & { kind: "pass" };

const degrees = Math.PI / 180;
/** Metres from the goal to what it is named by, and from the path to a landmark. */
const reach = { stop: 1.2, pass: 1.5 };
/** People do not mention a sidestep of less than this many metres. */
const sidestep = 0.55;

const isTurn = ({ kind }: Direction) => kind === "turn" || kind === "bear" || kind === "around";
const sideOf = (angle: number): Side => (wrapAngle(angle) > 0 ? "left" : "right");

/** The indices of the corners that matter, by Douglas and Peucker's method. */
function cornersOf(path: readonly Point[], first = 0, last = path.length - 1): number[] {
  const [a, b] = [path[first] as Point, path[last] as Point];
  const offsets = path
    .slice(first, last)
    .map((point) => span(point, between(a, b, nearestShare(a, b, point))));
  const widest = Math.max(...offsets);
  if (widest < sidestep) return [first, last];
  const corner = first + offsets.indexOf(widest);
  return [...cornersOf(path, first, corner), ...cornersOf(path, corner, last).slice(1)];
}

function turnsOf(path: readonly Point[], heading: number): Direction[] {
  let facing = heading;
  return legsOf(cornersOf(path)).flatMap(([from, to]): Direction[] => {
    const angle = wrapAngle(bearing(path[from] as Point, path[to] as Point) - facing);
    const [at, size] = [lengthOf(path.slice(0, from + 1)), Math.abs(angle)];
    facing += angle;
    if (from === 0 && size < 30 * degrees) return [{ at, kind: "straight" }];
    // Under way, people leave gentle bends unsaid.
    if (from > 0 && size < 45 * degrees) return [];
    if (size > 140 * degrees && from === 0) return [{ at, kind: "around" }];
    return [{ at, kind: size < 60 * degrees ? "bear" : "turn", side: sideOf(angle) }];
  });
}

/** The rooms that a path goes through, each with the metres at which it is entered. */
function visitsOf(house: House, path: readonly Point[]): { room: Room; at: number }[] {
  const visits = [{ room: roomAt(house, path[0] as Point), at: 0 }];
  for (const [i, [a, b]] of legsOf(path).entries()) {
    // Rooms are narrowed, so that standing in a doorway is not yet being in one.
    const entries = house.rooms
      .map((room) => ({ room, share: entryShare(grown(room.bounds, -0.1), a, b) }))
      .filter(({ share }) => share <= 1)
      .sort((x, y) => x.share - y.share);
    for (const { room, share } of entries) {
      if (room !== visits.at(-1)?.room)
        visits.push({ room, at: lengthOf(path.slice(0, i + 1)) + share * span(a, b) });
    }
  }
  return visits;
}

function roomsOf(house: House, path: readonly Point[], turns: readonly Direction[]): Direction[] {
  const visits = visitsOf(house, path);
  return visits.flatMap(({ room, at }, i): Direction[] => {
    const left = visits[i + 1]?.at;
    if (left === undefined) return [{ at, kind: "enter", room }];
    // Just before the doorway, so that a turn made in it comes after.
    if (i === 0 && room.kind !== "hallway") return [{ at: left - 0.4, kind: "leave", room }];
    if (room.kind !== "hallway") return [{ at, kind: "cross", room }];
    if (left - at < 2.5) return i === 0 ? [] : [{ at, kind: "enter", room }];
    const turnIn = turns.findLast((turn) => turn.at >= at && turn.at < at + 1.5);
    return [{ at: (turnIn?.at ?? at) + 0.01, kind: "cross", room }];
  });
}

function landmarksOf(house: House, path: readonly Point[]): Landmark[] {
  const total = lengthOf(path);
  return house.things.flatMap((thing): Landmark[] => {
    if (thing.label === "rug" || thing.label === "window" || likeOf(house, thing).length > 1) return [];
    const middle = centreOf(thing.outline);
    const [nearest] = legsOf(path)
      .map(([a, b], leg) => ({ a, b, leg, point: between(a, b, nearestShare(a, b, middle)) }))
      .sort((x, y) => span(x.point, middle) - span(y.point, middle));
    if (!nearest) return [];
    const { a, b, leg, point } = nearest;
    const at = lengthOf([...path.slice(0, leg + 1), point]);
    const angle = bearing(point, middle) - bearing(a, b);
    const isAbreast = Math.abs(Math.sin(angle)) > 0.9 && gapTo(thing.outline, point) <= reach.pass;
    if (!isAbreast || at < 0.8 || at > total - 1.5 || roomAt(house, point) !== thing.room) return [];
    if (house.doorways.some(({ opening }) => gapTo(opening, point) < 0.5)) return [];
    return isInPlainSight(house, point, thing) ? [{ at, kind: "pass", thing, side: sideOf(angle) }] : [];
  });
}

function stopOf(house: House, goal: Point, at: number): (Direction & { kind: "stop" }) | undefined {
  const room = roomAt(house, goal);
  const near = house.things
    .filter((thing) => thing.room === room && blocks(thing) && gapTo(thing.outline, goal) <= reach.stop)
    .sort((a, b) => gapTo(a.outline, goal) - gapTo(b.outline, goal));
  for (const thing of near) {
    if (likeOf(house, thing).length > 1 || !isInPlainSight(house, goal, thing)) continue;
    const others = house.things.filter((other) => other !== thing && other.label === thing.label);
    const rivals = others.filter((other) => other.room.kind === room.kind);
    if (rivals.length === 0)
      return { at, kind: "stop", thing, needs: others.length > 0 ? "room" : "nothing" };
    if (rivals.every(({ paint }) => paint !== thing.paint))
      return { at, kind: "stop", thing, needs: "paint" };
  }
  return undefined;
}

/** What to tell someone at the start of a path, in order. Undefined if nothing singles out its end. */
export function directionsFor(
  house: House,
  path: readonly Point[],
  heading: number,
  random: Random,
): Direction[] | undefined {
  const stop = stopOf(house, path.at(-1) as Point, lengthOf(path));
  if (!stop) return undefined;
  const [first, ...turns] = turnsOf(path, heading) as [Direction, ...Direction[]];
  const landmarks = shuffled(landmarksOf(house, path), random)
    .filter(({ thing }, i, all) => all.findIndex((other) => other.thing.label === thing.label) === i)
    .slice(0, random.integer(1, 2));
  const middle = [...turns, ...roomsOf(house, path, turns), ...landmarks].sort((a, b) => a.at - b.at);
  const steps = legsOf<Direction>([first, ...middle, stop]).flatMap(([last, next]): Direction[] =>
    isTurn(last) && isTurn(next) ? [{ at: last.at, kind: "straight" }, next] : [next],
  );
  return [first, ...steps];
}

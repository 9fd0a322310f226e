import type { Pose } from "@cellwright/protocol/geometry/pose";
import { type Quat, unit } from "@cellwright/protocol/geometry/rotation";
import { distance, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Bounds } from "../clouds/cloud.ts";
import { nearestYaw, topDown, yawOf } from "../motion/orientation.ts";
import {
  boxAround,
  type MapKind,
  type MapValues,
  nearestWithin,
  perAxis,
  type Region,
  type ValueMap,
} from "./maps.ts";
import { findNamed } from "./names.ts";
import { boundsOf, type SeenObject } from "./objects.ts";

/** All that a map's code may know. */
interface Situation {
  objects: readonly SeenObject[];
  tcp: Pose;
  open: boolean;
  workspace: Bounds;
}

const mostRegions = 1000;
const longestCode = 20_000;
/** A target on the table is a little under the workspace. One further out than this is a mistake, such as centimetres. */
const mostOutside = 0.02;

function numberIn(value: unknown, min: number, max: number, what: string): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw new RangeError(`${what} is a number from ${min} to ${max}, not ${String(value)}.`);
}

function bit(value: unknown, what: string): number {
  if (value === 0 || value === 1) return value;
  throw new RangeError(`${what} is 0 or 1, not ${String(value)}.`);
}

function numbers(value: unknown, count: number, what: string): number[] {
  const copy = Array.isArray(value) && value.length === count ? Array.from(value) : [undefined];
  if (copy.every(Number.isFinite)) return copy;
  throw new TypeError(`${what}, not ${JSON.stringify(value)}.`);
}

function pointOf(value: unknown): Vec3 {
  const point = numbers(value, 3, "A point is [x, y, z] in metres");
  return perAxis((axis) => point[axis] as number);
}

function rotationOf(value: unknown): Quat {
  const [x = 0, y = 0, z = 0, w = 0] = numbers(value, 4, "A rotation is [x, y, z, w], as pointDown gives");
  numberIn(Math.hypot(x, y, z, w), 0.9, 1.1, "A quaternion's length");
  return unit([x, y, z, w]);
}

type Kinds = {
  [Kind in MapKind]: { base(situation: Situation): MapValues[Kind]; read(value: unknown): MapValues[Kind] };
};

/** Left alone, each map keeps things as they are. */
const kinds: Kinds = {
  affordance: { base: () => 0, read: (value) => bit(value, "An affordance") },
  avoidance: { base: () => 0, read: (value) => numberIn(value, 0, 1, "An avoidance") },
  rotation: { base: ({ tcp }) => tcp.quaternion, read: rotationOf },
  velocity: { base: () => 1, read: (value) => numberIn(value, 0.05, 4, "A velocity") },
  gripper: { base: ({ open }) => Number(open), read: (value) => bit(value, "The gripper's value") },
};

/** Gives `write` the value-map API, and returns what it painted. Only checked copies of its numbers are kept. */
export function paintMap<Kind extends MapKind>(
  kind: Kind,
  situation: Situation,
  write: (api: ReturnType<typeof sceneApi> & { map: object }) => void,
): ValueMap<MapValues[Kind]> {
  const { read, base: baseOf } = kinds[kind];
  let base = baseOf(situation);
  let regions: Region<MapValues[Kind]>[] = [];
  const paint = (bounds: Bounds, value: unknown) => {
    if (regions.length >= mostRegions) throw new RangeError(`A map holds at most ${mostRegions} boxes.`);
    regions.push({ ...(kind === "affordance" ? reachable(bounds, situation) : bounds), value: read(value) });
  };
  const map = {
    fill(value: unknown) {
      [base, regions] = [read(value), []];
    },
    set(point: unknown, value: unknown, radius: unknown = 0) {
      const reach = numberIn(radius, 0, 1, "A radius in metres");
      paint(boxAround(pointOf(point), [reach, reach, reach]), value);
    },
    setBox(corner: unknown, opposite: unknown, value: unknown, margin: unknown = 0) {
      const [a, b, reach] = [
        pointOf(corner),
        pointOf(opposite),
        numberIn(margin, 0, 1, "A margin in metres"),
      ];
      const min = perAxis((axis) => Math.min(a[axis], b[axis]) - reach);
      paint({ min, max: perAxis((axis) => Math.max(a[axis], b[axis]) + reach) }, value);
    },
  };
  write({ ...sceneApi(situation), map });
  return { base, regions: [...regions] };
}

function reachable(bounds: Bounds, { workspace }: Situation): Bounds {
  const [min, max] = [nearestWithin(workspace, bounds.min), nearestWithin(workspace, bounds.max)];
  if (distance(min, nearestWithin(bounds, min)) <= mostOutside) return { min, max };
  const spell = (point: Vec3) => `[${point.map((each) => each.toFixed(3)).join(", ")}]`;
  throw new RangeError(
    `The target ${spell(bounds.min)} is outside the workspace, ${spell(workspace.min)} to ${spell(workspace.max)} m.`,
  );
}

function sceneApi({ objects: seen, tcp, open }: Situation) {
  const objects = seen.map((object) => {
    const { name, center, size, yaw } = object;
    return { name, position: [...center], size: [...size], yaw, ...boundsOf(object) };
  });
  const yaw = yawOf(tcp.quaternion);
  return {
    objects,
    gripper: { position: [...tcp.position], yaw, open, held: objects.find((_, at) => seen[at]?.held) },
    detect: (query: unknown) => findNamed(objects, String(query)),
    pointDown: (along: unknown) => topDown(nearestYaw(numberIn(along, -7, 7, "A yaw in radians"), yaw)),
  };
}

/** What the sandbox's hardened JavaScript gives every program. */
interface Hardened {
  Compartment: new (options: object) => { globalThis: { Function: FunctionConstructor } };
  harden<Value>(value: Value): Value;
}

/**
 * Runs code that a model wrote, fenced or bare, in a compartment of its own. It has the language and the API: no
 * `ctx`, imports, clock or console. The sandbox's meter ends a loop that never does.
 */
export function runMapCode<Kind extends MapKind>(
  kind: Kind,
  reply: string | undefined,
  situation: Situation,
) {
  if (reply === undefined) return paintMap(kind, situation, () => {});
  try {
    if (reply.length > longestCode) throw new RangeError(`It is over ${longestCode} characters long.`);
    const code = /```\w*\n([\s\S]*?)```/.exec(reply)?.[1] ?? reply;
    const { Compartment, harden } = globalThis as typeof globalThis & Hardened;
    const map = paintMap(kind, situation, (api) => {
      const compartment = new Compartment({ globals: harden(api), __options__: true });
      compartment.globalThis.Function(code)();
    });
    if (kind !== "affordance" || map.base === 1 || map.regions.some(({ value }) => value === 1)) return map;
    throw new Error("It marked no target.");
  } catch (thrown) {
    throw new Error(`The ${kind} map's code failed. ${String(thrown).replace(/^Error: /, "")}`);
  }
}

import { identityPose, type Pose } from "@cellwright/protocol/geometry/pose";
import { fromAxisAngle } from "@cellwright/protocol/geometry/rotation";
import { normalize, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { deriveSeed, Random } from "@cellwright/protocol/random";
import { pick } from "@cellwright/protocol/tasks/variation";
import type { Body, Part, Scenery } from "../stage.ts";
import { colorOf, models, type Thing } from "./furniture/catalogue.ts";
import { box, darker, walnut, white } from "./furniture/parts.ts";
import type { House } from "./house.ts";
import {
  type Doorway,
  doorwaysOf,
  halfWall,
  heights,
  type Room,
  type RoomKind,
  runsAlongX,
  wallsOf,
} from "./layout.ts";
import { centreOf, grown, type Rectangle, sizeOf } from "./plane.ts";

/** Where a body is, for telling whether walls hide it. */
interface Extent {
  rooms: readonly Room[];
  outline: Rectangle;
}
type Piece = Body & Extent & { pose: Pose };

/** A house as the renderer takes it. */
export interface HouseStage {
  scenery: Scenery;
  poses: Pose[];
  extents: Extent[];
}

/** Pale, so that no wall is taken for a painted thing, and darker than white furniture. */
const wallPaints: Vec3[] = [
  [0.87, 0.83, 0.74],
  [0.76, 0.82, 0.86],
  [0.78, 0.84, 0.76],
  [0.86, 0.79, 0.76],
  [0.8, 0.8, 0.8],
];
const boards: Vec3[] = [
  [0.66, 0.56, 0.44],
  [0.6, 0.53, 0.46],
];
const tiles: Vec3[] = [
  [0.6, 0.64, 0.67],
  [0.66, 0.64, 0.6],
];
const tiled: RoomKind[] = ["kitchen", "bathroom", "laundry room"];
export const doorFrame = { width: 0.08, proud: 0.015 };

function slab(outline: Rectangle, from: number, to: number, color: Vec3): Part {
  return box([...sizeOf(outline), to - from], [...centreOf(outline), from], color);
}

function shellOf(house: House, room: Room, random: Random): Piece[] {
  const paint = pick(wallPaints, random);
  const [left, bottom, right, top] = room.bounds;
  const lintels = doorwaysOf(house, room).map(
    ({ opening: [a, b, c, d] }): Rectangle => [
      Math.max(a, left),
      Math.max(b, bottom),
      Math.min(c, right),
      Math.min(d, top),
    ],
  );
  const skirting = (wall: Rectangle) => (runsAlongX(wall) ? grown(wall, 0, 0.004) : grown(wall, 0.004, 0));
  const piece = (name: string, outline: Rectangle, parts: Part[]): Piece => ({
    name,
    parts,
    pose: identityPose,
    rooms: [room],
    outline,
  });
  return [
    piece(room.kind, room.bounds, [
      slab(room.bounds, -0.1, 0, pick(tiled.includes(room.kind) ? tiles : boards, random)),
      slab(room.bounds, heights.ceiling, heights.ceiling + 0.1, white),
      ...lintels.map((lintel) => slab(lintel, heights.lintel, heights.ceiling, paint)),
    ]),
    ...wallsOf(house, room).map((wall) =>
      piece("wall", skirting(wall), [
        slab(wall, 0, heights.ceiling, paint),
        slab(skirting(wall), 0, 0.1, darker(paint)),
      ]),
    ),
  ];
}

function frameOf({ opening }: Doorway): Part[] {
  const [x, y] = centreOf(opening);
  const half = Math.max(...sizeOf(opening)) / 2;
  const through = halfWall + doorFrame.proud;
  const piece = (from: number, to: number): Rectangle =>
    runsAlongX(opening)
      ? [x + from, y - through, x + to, y + through]
      : [x - through, y + from, x + through, y + to];
  // It lines the opening by a few millimetres, so that it and the wall never share a plane.
  const [inner, outer, top] = [half - 0.004, half + doorFrame.width, heights.lintel - 0.004];
  return [
    slab(piece(-outer, -inner), 0, top, walnut),
    slab(piece(inner, outer), 0, top, walnut),
    slab(piece(-outer, outer), top, heights.lintel + doorFrame.width, walnut),
  ];
}

const poseOf = ({ outline, quarters }: Thing): Pose => ({
  position: [...centreOf(outline), 0],
  quaternion: fromAxisAngle([0, 0, 1], (quarters * Math.PI) / 2),
});

export function stageOf(house: House, seed: number): HouseStage {
  const random = new Random(deriveSeed(seed, "decoration"));
  const bodies: Piece[] = [
    ...house.rooms.flatMap((room) => shellOf(house, room, random)),
    ...house.doorways.map((doorway) => ({
      name: "doorway",
      parts: frameOf(doorway),
      pose: identityPose,
      rooms: doorway.rooms,
      outline: grown(doorway.opening, doorFrame.width),
    })),
    ...house.things.map((thing) => ({
      name: thing.label,
      parts: models[thing.label].parts(colorOf(thing)),
      pose: poseOf(thing),
      rooms: [thing.room],
      outline: thing.outline,
    })),
  ];
  // From aslant, so that each of a room's four walls has its own shade.
  const direction = normalize([pick([-0.3, 0.3], random), pick([-0.6, 0.6], random), 0.75]);
  const lighting = {
    direction,
    ambient: random.between(0.72, 0.82),
    diffuse: 0.32,
    tint: [1, 1, 1] as const,
  };
  return {
    scenery: { seed, lighting, bodies },
    poses: bodies.map(({ pose }) => pose),
    extents: bodies,
  };
}

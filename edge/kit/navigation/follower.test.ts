import { fromColumns } from "@cellwright/protocol/geometry/rotation";
import { expect, test } from "vitest";
import { housePalette, nameColor } from "../color-names.ts";
import { fire } from "../fixtures/fire.ts";
import { byRules } from "../nodes/instruction.ts";
import * as options from "../nodes/options.ts";
import { update } from "../nodes/places.ts";
import { readInstruction } from "./instruction.ts";
import { placeThing } from "./things.ts";

test("an instruction is read as turns, rooms and things, in order", () => {
  const text =
    "Turn round, then walk out of the study. Keep the COUCH on your left and veer right; go into the hall. Enter the lounge and wait beside the red cello in the lounge!";
  expect(readInstruction(text).map(({ clause, ...cue }) => cue)).toEqual([
    { kind: "turn", left: Math.PI },
    { kind: "leave", room: "office" },
    { kind: "thing", label: "sofa" },
    { kind: "turn", left: -Math.PI / 4 },
    { kind: "enter", room: "hallway" },
    { kind: "enter", room: "living room" },
    { kind: "thing", label: "cello", color: "red" },
  ]);
  expect(readInstruction("constructor. Stop at the doorway.")).toEqual([]);
});

test("a colour keeps its name in shade", () => {
  const paints = {
    red: [200, 30, 30],
    yellow: [230, 210, 40],
    blue: [40, 70, 200],
    brown: [120, 80, 45],
    white: [235, 235, 230],
  };
  for (const [name, rgb] of Object.entries(paints)) {
    expect(
      [1, 0.6].map((light) =>
        nameColor(
          rgb.map((channel) => channel * light),
          housePalette,
        ),
      ),
    ).toEqual([name, name]);
  }
});

/** A level camera 1 m up. It has no depth, so a follower that read any would throw. */
const photo = ([x, y], heading) => ({
  color: { width: 100, height: 100, data: new Uint8Array(30_000) },
  intrinsics: {
    width: 100,
    height: 100,
    fx: 50,
    fy: 50,
    ppx: 50,
    ppy: 50,
    model: "none",
    coeffs: [0, 0, 0, 0, 0],
  },
  pose: {
    position: [x, y, 1],
    quaternion: fromColumns(
      [Math.sin(heading), -Math.cos(heading), 0],
      [0, 0, -1],
      [Math.cos(heading), Math.sin(heading), 0],
    ),
  },
});

test("a thing is placed where its box meets the floor, and a raised one no further than its size allows", () => {
  const placed = (box) =>
    placeThing({ label: "bed", confidence: 1, box }, photo([1, 1], Math.PI / 2), 0).position;
  expect(placed([70, 50, 80, 75])).toEqual([2, 3, 0].map((x) => expect.closeTo(x)));
  expect(placed([30, 20, 70, 40])).toEqual([1, 4, 0].map((x) => expect.closeTo(x)));
});

/** A fork: each arm has two places, and the thing at its end is seen from the first of them on. */
const spots = {
  start: [0, 0],
  fork: [2, 0],
  left: [2, 2],
  leftEnd: [2, 4],
  right: [2, -2],
  rightEnd: [2, -4],
};
const links = {
  start: "fork",
  fork: "start right left",
  left: "fork leftEnd",
  leftEnd: "left",
  right: "fork rightEnd",
  rightEnd: "right",
};

async function followed(instruction, ends) {
  const route = ["start"];
  let [map, notes] = [];
  for (let step = 0; step < 12; step++) {
    const here = route.at(-1);
    const [x, y] = spots[here];
    const ways = links[here]
      .split(" ")
      .map((id) => ({ id, position: [...spots[id], 0], turn: 0, distance: 2 }));
    const sights = ways.map(({ id, position }) => ({
      view: photo([x, y], Math.atan2(position[1] - y, position[0] - x)),
      tags: ends[id] ? [{ label: ends[id], confidence: 0.9, box: [45, 50, 55, 67] }] : [],
    }));
    const seen = await fire(update, { map, here, stance: { position: [x, y, 0] }, ways, sights });
    map = seen.map;
    const moves = await fire(options.moves, { ...seen, ways, words: ways.map(() => "") });
    const offered = await fire(options.stop, { ...moves, map, step });
    const said = await fire(byRules, { instruction, ...seen, ...offered, sights, notes });
    notes = said.notes;
    const { viewpoint, unclear } = await fire(options.read, { reply: said.text, ...offered });
    expect(unclear).toBeUndefined();
    if (!viewpoint) break;
    route.push(viewpoint);
  }
  return route.join(" ");
}

test.each(["left", "right"])("the follower turns %s when told to, and stops at the goal", async (side) => {
  const route = await followed(`Go ahead, turn ${side} and stop by the bed.`, {
    leftEnd: "bed",
    rightEnd: "bed",
  });
  expect(route).toBe(`start fork ${side} ${side}End`);
});

test("the follower goes back from a dead end to the way that it passed up", async () => {
  const route = await followed("Go ahead and stop by the bed.", { leftEnd: "bed" });
  expect(route).toBe("start fork right rightEnd right fork left leftEnd");
});

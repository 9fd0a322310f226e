import type { RoomKind } from "../layout.ts";
import type { Label } from "./catalogue.ts";

/** A piece of a suite: how far its middle is along the wall and its back from the wall, and its quarter turns. */
type Piece = readonly [label: Label, along: number, out: number, quarters?: number];

/** Things that are placed together. */
export interface Suite {
  pieces: readonly Piece[];
  /** Against a wall, unless this says the middle of the floor or the wall that the last suite faces. */
  stands?: "free" | "opposite";
}

export const alone = (label: Label): Suite => ({ pieces: [[label, 0, 0]] });

const lounge: Suite = {
  pieces: [
    ["sofa", 0, 0],
    ["coffee table", 0, 1.16],
    ["rug", 0, 0.9],
  ],
};
const galley: Suite = {
  pieces: [
    ["sink", -1.04, 0],
    ["counter", -0.33, 0],
    ["stove", 0.36, 0],
    ["counter", 1.05, 0],
  ],
};
const sleeping: Suite = {
  pieces: [
    ["bed", 0, 0],
    ["nightstand", 1, 0],
  ],
};
const workplace: Suite = {
  pieces: [
    ["desk", 0, 0],
    ["chair", -0.15, 0.68, 2],
  ],
};
const dining: Suite = {
  stands: "free",
  pieces: [
    ["dining table", 0, 0.46],
    ["chair", -0.36, 0],
    ["chair", 0.36, 0],
    ["chair", -0.36, 1.34, 2],
    ["chair", 0.36, 1.34, 2],
  ],
};

/** What each kind of room always has, and the chance of each thing that it may have. */
export const furnishings: Record<RoomKind, { always: Suite[]; maybe: Partial<Record<Label, number>> }> = {
  "living room": {
    always: [lounge, { ...alone("tv"), stands: "opposite" }],
    maybe: {
      armchair: 0.8,
      fireplace: 0.5,
      piano: 0.35,
      bookshelf: 0.4,
      "floor lamp": 0.7,
      plant: 0.7,
      picture: 0.8,
    },
  },
  kitchen: { always: [galley, alone("fridge")], maybe: { "trash can": 0.7, stool: 0.6, clock: 0.3 } },
  "dining room": {
    always: [dining],
    maybe: { cabinet: 0.7, piano: 0.2, plant: 0.5, "floor lamp": 0.3, clock: 0.5, picture: 0.6 },
  },
  bedroom: {
    always: [sleeping],
    maybe: { wardrobe: 0.8, dresser: 0.6, armchair: 0.25, "floor lamp": 0.3, plant: 0.3, picture: 0.6 },
  },
  bathroom: { always: [alone("bathtub"), alone("sink"), alone("toilet")], maybe: { "trash can": 0.4 } },
  office: {
    always: [workplace, alone("bookshelf")],
    maybe: { cabinet: 0.6, armchair: 0.3, plant: 0.5, "trash can": 0.4, picture: 0.4 },
  },
  "laundry room": {
    always: [alone("washing machine")],
    maybe: { basket: 0.9, cabinet: 0.7, "trash can": 0.3 },
  },
  hallway: { always: [], maybe: { bench: 0.5, plant: 0.4, clock: 0.4, picture: 0.9 } },
};

import type { Random } from "@cellwright/protocol/random";
import { pick } from "@cellwright/protocol/tasks/variation";
import { shuffled } from "./chance.ts";
import type { Order } from "./furnish.ts";
import { type Label, looseLabels, type Thing } from "./furniture/catalogue.ts";
import { paints } from "./furniture/parts.ts";
import { type House, likeOf } from "./house.ts";
import type { Layout, Room, RoomKind } from "./layout.ts";

export const questionKinds = ["colour", "room", "next to", "count"] as const;

export interface Question {
  kind: (typeof questionKinds)[number];
  text: string;
  choices: string[];
  right: number;
  /** What must be seen to answer it, all in one room. */
  subjects: Thing[];
}

/**
 * A question whose answer is drawn first, evenly from its choices, and the house then furnished to make it true.
 * That way nothing in the words, or in what houses are usually like, favours a choice.
 */
interface Draft {
  orders: Order[];
  ask(house: House): Question | undefined;
}

const numbers = ["one", "two", "three", "four"];
const landmarks: Partial<Record<RoomKind, Label[]>> = {
  "living room": ["sofa", "tv"],
  kitchen: ["fridge"],
  bathroom: ["toilet", "bathtub"],
  office: ["desk", "bookshelf"],
  "laundry room": ["washing machine"],
};
const roomy: RoomKind[] = ["living room", "kitchen", "dining room", "bedroom", "office"];

/** The rooms that their kind alone names. */
const namedRooms = ({ rooms }: Layout) =>
  rooms.filter((room) => rooms.every((other) => other === room || other.kind !== room.kind));
const thingsOf = ({ things }: House, { room, label }: Order) =>
  things.filter((thing) => thing.room === room && thing.label === label);

/** Orders that leave each of these things in one of these rooms. */
export function scatter(labels: readonly Label[], rooms: readonly Room[], random: Random): Order[] {
  const spacious = rooms.filter(({ kind }) => kind !== "hallway");
  return labels.map((label) => ({ label, room: pick(spacious, random) }));
}

/** `options` start with the right one. */
function pose(
  kind: Question["kind"],
  texts: string[],
  options: string[],
  subjects: Thing[],
  random: Random,
): Question {
  const choices = shuffled(options.slice(0, 4), random);
  return { kind, text: pick(texts, random), choices, right: choices.indexOf(options[0] as string), subjects };
}

const drafts: Record<Question["kind"], (layout: Layout, random: Random) => Draft> = {
  colour: (layout, random) => ({
    orders: scatter(looseLabels, layout.rooms, random),
    ask(house) {
      const rooms = namedRooms(house);
      const fit = house.things.filter(
        (thing) => thing.paint && rooms.includes(thing.room) && likeOf(house, thing).length === 1,
      );
      const thing = pick(fit, random);
      if (!thing?.paint) return undefined;
      const named = `the ${thing.label} in the ${thing.room.kind}`;
      const texts = [
        `What colour is ${named}?`,
        `Which colour is ${named}?`,
        `Can you check the colour of ${named}?`,
      ];
      const others = shuffled(
        Object.keys(paints).filter((paint) => paint !== thing.paint),
        random,
      );
      return pose("colour", texts, [thing.paint, ...others], [thing], random);
    },
  }),

  room(layout, random) {
    const [label, ...rest] = shuffled(looseLabels, random) as [Label, ...Label[]];
    const kinds = shuffled(
      [...new Set(layout.rooms.map(({ kind }) => kind))].filter((kind) => kind !== "hallway"),
      random,
    );
    const order = {
      label,
      room: pick(
        layout.rooms.filter(({ kind }) => kind === kinds[0]),
        random,
      ),
    };
    const texts = [
      `Which room is the ${label} in?`,
      `Where did I leave the ${label}?`,
      `In which room is the ${label}?`,
    ];
    return {
      orders: [order, ...scatter(rest, layout.rooms, random)],
      ask: (house) => pose("room", texts, kinds, thingsOf(house, order), random),
    };
  },

  "next to"(layout, random) {
    const room = pick(
      namedRooms(layout).filter(({ kind }) => landmarks[kind]),
      random,
    );
    const beside = pick(landmarks[room.kind] as Label[], random);
    const [label, ...rest] = shuffled(looseLabels, random) as [Label, ...Label[]];
    const order = { room, label, beside };
    const named = `the ${beside} in the ${room.kind}`;
    const texts = [
      `What is next to ${named}?`,
      `What did I leave beside ${named}?`,
      `Which of these is next to ${named}?`,
    ];
    return {
      orders: [
        order,
        ...scatter(
          rest,
          layout.rooms.filter((other) => other !== room),
          random,
        ),
      ],
      ask: (house) => pose("next to", texts, [label, ...rest], thingsOf(house, order), random),
    };
  },

  count(layout, random) {
    const room = pick(
      namedRooms(layout).filter(({ kind }) => roomy.includes(kind)),
      random,
    );
    const order = { room, label: pick<Label>(["plant", "stool", "floor lamp", "basket"], random) };
    const options = shuffled(numbers, random);
    const count = numbers.indexOf(options[0] as string) + 1;
    const texts = ["are", "are there"].map((verb) => `How many ${order.label}s ${verb} in the ${room.kind}?`);
    return {
      orders: [...Array.from({ length: count }, () => order), ...scatter(looseLabels, layout.rooms, random)],
      ask: (house) => pose("count", texts, options, thingsOf(house, order), random),
    };
  },
};

export const draftQuestion = (layout: Layout, random: Random): Draft =>
  drafts[pick(questionKinds, random)](layout, random);

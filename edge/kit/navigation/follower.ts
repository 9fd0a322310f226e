import { distance, nearestOnSegment, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { align, type Leg, legOf, likeness, strayed, type Weights } from "./alignment.ts";
import { type Cue, readInstruction } from "./instruction.ts";
import { type Place, type PlaceMap, routesFrom } from "./place-map.ts";
import type { Thing } from "./things.ts";

/** What the follower remembers beside the map. */
export interface Notes {
  /** What was seen from one place towards another. */
  looks: readonly { from: number; to: number; things: readonly Thing[] }[];
  /** Each move as it was meant, though it may have met something. */
  walks: readonly (readonly [from: Vec3, to: Vec3])[];
}

interface Habits extends Weights {
  /** Metres from the goal at which to stop. */
  reach: number;
  /** The share of the earlier cues that must be borne out before stopping. */
  enough: number;
  /** What a metre's walk costs. */
  effort: number;
  /** What a room that the instruction never names costs. */
  strays: number;
  /** What a place far from any walk so far is worth. */
  curiosity: number;
}

interface Choice {
  kind: string;
  place: number;
  distance: number;
}

/** Metres from a line already walked within which a place holds nothing new. */
const trodden = 0.75;
/** Metres from every such line at which a place is wholly new. */
const fresh = 2;
/** Metres within which things seen from a place count as being around it. */
const around = 3.5;

const distanceFromLine = (point: Vec3, from: Vec3, to: Vec3) =>
  distance(point, nearestOnSegment(from, to, point));

/** The map with each place also linked to the ends of any move that passed it, since waypoints never repeat exactly. */
function withShortCuts({ places, trajectory }: PlaceMap): PlaceMap {
  const moves = trajectory.slice(1).map((to, at) => [trajectory[at] as number, to] as const);
  const at = (number: number) => (places[number] as Place).position;
  const linked = places.map((place) => {
    const passing = moves.filter(
      ([from, to]) => distanceFromLine(place.position, at(from), at(to)) < trodden,
    );
    return { ...place, links: [...place.links, ...passing.flat()] };
  });
  return { places: linked, trajectory };
}

/** For each place, how well the shortest way to it follows the instruction, and whether the goal is beside it. */
function appraise(cues: readonly Cue[], map: PlaceMap, { looks }: Notes, habits: Habits) {
  const at = (number: number) => (map.places[number] as Place).position;
  const thingsAt = (to: number) =>
    looks.flatMap((look) => {
      if (look.to === to) return look.things;
      return look.from === to
        ? look.things.filter(({ position }) => distance(position, at(to)) < around)
        : [];
    });
  const routes = [...routesFrom(map, 0)].filter(([place]) => place !== 0);
  // The routes form a tree, so each place is reached by one leg.
  const legsTo = new Map(
    routes.map(([to, { places }]) => {
      const leg = legOf(at(places.at(-2) as number), at(to), thingsAt(to));
      return [to, { ...leg, stray: strayed(cues, leg) }];
    }),
  );
  const goal = cues.at(-1);
  return routes.map(([place, route]) => {
    const legs = route.places.flatMap((to) => legsTo.get(to) ?? []);
    const last = legs.at(-1) as Leg;
    const { score, share } = align(cues, legs, habits);
    const stray = legs.reduce((sum, leg) => sum + leg.stray, 0);
    const isAtGoal =
      goal?.kind !== "thing" ||
      last.things.some(
        (thing) => likeness(thing, goal) > 0.5 && distance(thing.position, last.to) < habits.reach,
      );
    return { place, merit: score - habits.strays * stray, ends: isAtGoal && share >= habits.enough };
  });
}

/**
 * Chooses among the options: stops where the instruction seems to end, and otherwise heads for the unexplored place
 * whose route fits it best, going back for that if it is worth the walk.
 */
export function follow(
  instruction: string,
  options: readonly Choice[],
  known: PlaceMap,
  notes: Notes,
  habits: Habits,
) {
  const cues = readInstruction(instruction);
  const map = withShortCuts(known);
  const at = (number: number) => (map.places[number] as Place).position;
  const here = map.trajectory.at(-1);
  const appraised = appraise(cues, map, notes, habits);

  const stop = options.findIndex(({ kind }) => kind === "stop");
  if (stop >= 0 && appraised.some(({ place, ends }) => ends && place === here)) {
    return {
      index: stop,
      thought: `This looks like the end: ${cues.at(-1)?.clause ?? instruction}.`,
      route: [],
    };
  }

  const targets = appraised.flatMap(({ place, merit, ends }) => {
    const aside = Math.min(fresh, ...notes.walks.map((walk) => distanceFromLine(at(place), ...walk)));
    if (place === here || (!ends && (aside < trodden || map.trajectory.includes(place)))) return [];
    return { place, merit: merit + habits.curiosity * (ends ? 1 : aside / fresh) };
  });
  const plans = options.flatMap((option, index) => {
    if (option.kind === "stop") return [];
    const routes = routesFrom(map, option.place);
    const tries = notes.walks.filter(([, to]) => distance(to, at(option.place)) < trodden).length;
    return targets.flatMap(({ place, merit }) => {
      const route = routes.get(place);
      if (!route) return [];
      // The first move is free if it arrives, or short moves would win. Repeating one costs more each time.
      const metres = (route.length > 0 ? option.distance + route.length : 0) + tries * tries;
      return { index, route: route.places, worth: merit - habits.effort * metres };
    });
  });
  const [best] = plans.sort((a, b) => b.worth - a.worth);
  if (!best) return { index: 0, thought: "Nothing is left to explore.", route: [] };
  return { ...best, thought: `The way to Place ${best.route.at(-1)} fits the instruction best.` };
}

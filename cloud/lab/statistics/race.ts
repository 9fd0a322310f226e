import { firstHeatOf, roomFor } from "./budget.ts";
import { fit } from "./gains.ts";
import { expectedExcess } from "./normal.ts";
import { type Entrant, type Heat, Orders } from "./orders.ts";
import type { Spreads } from "./spreads.ts";

export interface RaceTerms {
  /** The race's share of the cap, the baseline's episodes included. */
  episodes: number;
  /** How many cells to keep busy. */
  cells: number;
  /** Whether more candidates may come. */
  proposing: boolean;
  /** How many scenes there are, where that is fixed. */
  scenes?: number;
}

export interface RaceStep {
  /** To order now. They never take the race past its episodes. */
  heats: Heat[];
  /** By number: nothing of it is under way, and it gets nothing more for now. */
  settled: boolean[];
  /** About how many more candidates there are episodes for. Propose none at 0. */
  room: number;
  /** Proposing is over, and nothing is under way or worth running. */
  over: boolean;
  /** The best so far, and the winner once the race is over. 0 if nothing seems to beat the baseline. */
  leader: number;
}

interface Standing {
  spreads: Spreads;
  gains: number[];
  /** Those that may yet win. */
  runners: number[];
  leader: number;
}

/**
 * An episode is run only if it is expected to raise the winner's gain by this much, in units of a first heat's
 * standard error over the race's episodes. Tuned on simulated searches, as are the next two.
 */
const price = 0.43;
const growth = 1.3;
/** Looking one heat ahead undervalues a long shot, whose heats may lead to more. This scales what one teaches. */
const curiosity = 2;
/** However large the cap, a tenth of a point is not worth 10,000 episodes. */
const lowestPrice = 1e-7;

/**
 * The next step of a race, from its history alone. While candidates arrive, each gets a short heat, and a second
 * if it takes the lead. Then episodes go wherever they are likeliest to find a better winner, until none is worth
 * its price. Nobody is out for good: an unlucky start is looked at again if the leaders disappoint.
 */
export function raceStep(entrants: readonly Entrant[], terms: RaceTerms): RaceStep {
  const standing = standingOf(entrants);
  const orders = new Orders(entrants, terms.episodes, terms.scenes);
  const first = firstHeatOf(terms.episodes);

  const fresh = [...entrants.keys()].filter((id) => orders.upTo(id) === 0);
  const wide = Math.min(2 * first, Math.max(first, Math.ceil(terms.cells / Math.max(1, fresh.length))));
  for (const id of fresh) orders.extend([0, id], id === 0 ? 2 * first : wide);
  if (!terms.proposing) separate(orders, standing, terms);
  // Children are built on the leader, so it should not lead by a first heat's luck alone.
  else if (!orders.waiting(standing.leader)) orders.extend([0, standing.leader], 2 * first);

  const settled = entrants.map((_, id) => !orders.waiting(id));
  const room = Math.max(entrants.length < 2 ? 1 : 0, roomFor(terms.episodes, orders.spent));
  return {
    heats: orders.heats(),
    settled,
    room: terms.proposing ? room : 0,
    over: !terms.proposing && settled.every(Boolean),
    leader: standing.leader,
  };
}

function standingOf(entrants: readonly Entrant[]): Standing {
  const { gains, spreads } = fit(entrants);
  const runners = [...entrants.keys()].filter((id) => id === 0 || mayDiffer(entrants, id));
  const ahead = (id: number, other: number) => (gains[id] as number) > (gains[other] as number) + 1e-9;
  const leader = runners.reduce((best, id) => (ahead(id, best) ? id : best), 0);
  return { spreads, gains, runners, leader };
}

/** An edit that has changed no score, with a dozen failures to mend, is taken to do nothing. */
function mayDiffer(entrants: readonly Entrant[], id: number): boolean {
  const { scores, parent } = entrants[id] as Entrant;
  const before = (entrants[parent ?? 0] as Entrant).scores;
  const shared = Math.min(scores.length, before.length);
  let lost = 0;
  for (let scene = 0; scene < shared; scene++) {
    if (scores[scene] !== before[scene]) return true;
    lost += 1 - (scores[scene] as number);
  }
  return scores.length > 0 && lost < 12;
}

/** Runs the worthiest challengers against the leader, as many as it takes to fill the cells. */
function separate(orders: Orders, standing: Standing, { cells, episodes }: RaceTerms): void {
  const { leader, runners, spreads } = standing;
  const first = firstHeatOf(episodes);
  const least = Math.max(lowestPrice, (price * Math.sqrt(spreads.noise / first)) / episodes);
  const challengers = runners
    .filter((id) => id !== leader && !orders.busy(id))
    .map((id) => ({ id, worth: worthOf(id, orders, standing) }))
    .filter(({ worth }) => worth > least)
    .sort((a, b) => b.worth - a.worth);
  for (const { id } of challengers) {
    if (orders.underWay >= cells) return;
    const scenes = Math.min(orders.upTo(id), orders.scored(leader));
    // However many cells are idle, a heat at most doubles the scenes: more would be spent before it could be judged.
    const filling = Math.min(scenes, cells / challengers.length);
    orders.extend([id, leader], scenes + Math.ceil(Math.max((growth - 1) * scenes, first / 2, filling)));
  }
}

/**
 * The knowledge gradient: how much better the winner is expected to be, per episode, for running this candidate and
 * the leader further. One more episode seldom changes a choice, so it looks at several lengths.
 */
function worthOf(id: number, orders: Orders, { spreads, gains, leader }: Standing): number {
  const varianceAt = (scenes: number) => 1 / (1 / spreads.effect + scenes / spreads.noise);
  const gap = (gains[leader] as number) - (gains[id] as number);
  const scenes = Math.max(1, Math.min(orders.upTo(id), orders.upTo(leader)));
  const worths = [1.5, 2.5, 5].map((factor) => {
    const to = Math.ceil(scenes * factor);
    const learnt = (of: number) => Math.max(0, varianceAt(orders.upTo(of)) - varianceAt(to));
    return (
      expectedExcess(gap, Math.sqrt(curiosity * (learnt(id) + learnt(leader)))) /
      orders.costOf([id, leader], to)
    );
  });
  return Math.max(...worths);
}

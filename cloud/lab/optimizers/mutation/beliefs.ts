// A search has room for far fewer candidates than a program has things to change, so each candidate makes several
// changes, and they are told apart as in group testing. A change mends a share of its parent's failures, or breaks a
// share of its successes, or does nothing; and scenes also flip by chance.
import type { Random } from "@cellwright/protocol/random";
import { sumOf } from "../../statistics/scores.ts";

/** The chances that a change helps and that it harms. */
export interface Odds {
  helps: number;
  harms: number;
}

export interface Belief extends Odds {
  /** The shares of failures that it is expected to mend, and of successes to break. */
  mends: number;
  breaks: number;
}

/** One candidate against its parent, on the scenes that both have met. */
interface Trial {
  changes: string[];
  before: readonly number[];
  after: readonly number[];
}

/** Each with its weight among the effects of its sign. */
const effects = [
  { mends: 0, breaks: 0, weight: 1 },
  { mends: 0.15, breaks: 0, weight: 0.45 },
  { mends: 0.35, breaks: 0, weight: 0.35 },
  { mends: 0.7, breaks: 0, weight: 0.2 },
  { mends: 0, breaks: 0.15, weight: 0.45 },
  { mends: 0, breaks: 0.45, weight: 0.3 },
  { mends: 0, breaks: 0.95, weight: 0.25 },
];
type Effect = (typeof effects)[number];
/** The share of scenes on which a program's result is as good as drawn afresh. */
const noises = [0.03, 0.15, 0.35, 0.6, 0.9];
/** A long search makes do with fewer sweeps, so that a move takes tens of milliseconds. */
const sweeps = { discarded: 8, fewest: 12, most: 40, draws: 4000 };

const priorOf = ({ helps, harms }: Odds) =>
  effects.map(({ mends, breaks, weight }) => weight * (mends ? helps : breaks ? harms : 1 - helps - harms));

function summaryOf(chances: number[]): Belief {
  const belief = { helps: 0, harms: 0, mends: 0, breaks: 0 };
  effects.forEach(({ mends, breaks }, at) => {
    const chance = chances[at] as number;
    belief.helps += chance * Math.sign(mends);
    belief.harms += chance * Math.sign(breaks);
    belief.mends += chance * mends;
    belief.breaks += chance * breaks;
  });
  return belief;
}

export const untried = (odds: Odds) => summaryOf(priorOf(odds));

function tallyOf({ changes, before, after }: Trial) {
  const shared = before.slice(0, after.length);
  const moved = (sign: number) =>
    sumOf(shared.map((score, scene) => Math.max(0, sign * ((after[scene] as number) - score))));
  const passed = sumOf(shared);
  const rate = (sumOf(before) + 1) / (before.length + 2);
  return {
    changes,
    rate,
    passed,
    failed: shared.length - passed,
    won: moved(1),
    lost: moved(-1),
    unmended: 1,
    unbroken: 1,
  };
}
type Tally = ReturnType<typeof tallyOf>;

function normalised(logs: number[]): number[] {
  const most = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - most));
  const total = sumOf(weights);
  return weights.map((weight) => weight / total);
}

function draw(chances: number[], random: Random): number {
  let left = random.next();
  for (const [at, chance] of chances.entries()) {
    left -= chance;
    if (left < 0) return at;
  }
  return 0;
}

/** The log likelihood of a tally, given the shares of scenes that its changes leave unmended and unbroken. */
function fitOf(
  { rate, passed, failed, won, lost }: Tally,
  unmended: number,
  unbroken: number,
  noise: number,
) {
  const wins = (1 - unmended * (1 - noise * rate)) * unbroken;
  const keeps = (1 - unmended * noise * (1 - rate)) * unbroken;
  const term = (count: number, chance: number) => (count > 0 ? count * Math.log(chance) : 0);
  return term(won, wins) + term(failed - won, 1 - wins) + term(lost, 1 - keeps) + term(passed - lost, keeps);
}

/** What the trials say of each change that they made, by Gibbs sampling. */
export function beliefsOf(priors: Map<string, Odds>, trials: Trial[], random: Random): Map<string, Belief> {
  const tallies = trials.map(tallyOf);
  const unknowns = [...priors].map(([change, odds]) => ({
    change,
    prior: priorOf(odds).map(Math.log),
    seen: tallies.filter(({ changes }) => changes.includes(change)),
    effect: effects[0] as Effect,
    mean: effects.map(() => 0),
  }));
  const kept = Math.ceil(Math.min(sweeps.most, Math.max(sweeps.fewest, sweeps.draws / unknowns.length)));
  for (let sweep = -sweeps.discarded; sweep < kept; sweep++) {
    const fits = noises.map((each) =>
      sumOf(tallies.map((tally) => fitOf(tally, tally.unmended, tally.unbroken, each))),
    );
    const noise = noises[draw(normalised(fits), random)] as number;
    for (const unknown of unknowns) {
      const { prior, seen, effect: old, mean } = unknown;
      const logs = [...prior];
      for (const tally of seen) {
        tally.unmended /= 1 - old.mends;
        tally.unbroken /= 1 - old.breaks;
        for (let at = 0; at < effects.length; at++) {
          const { mends, breaks } = effects[at] as Effect;
          logs[at] =
            (logs[at] as number) +
            fitOf(tally, tally.unmended * (1 - mends), tally.unbroken * (1 - breaks), noise);
        }
      }
      const chances = normalised(logs);
      unknown.effect = effects[draw(chances, random)] as Effect;
      for (const tally of seen) {
        tally.unmended *= 1 - unknown.effect.mends;
        tally.unbroken *= 1 - unknown.effect.breaks;
      }
      for (let at = 0; sweep >= 0 && at < mean.length; at++)
        mean[at] = (mean[at] as number) + (chances[at] as number) / kept;
    }
  }
  return new Map(unknowns.map(({ change, mean }) => [change, summaryOf(mean)]));
}

// The protocol of "Automating the Design of Embodied Agent Architectures" (arXiv 2606.30111): every candidate runs
// one full pass, and the best and the baseline are rerun three times on those same scenes. It has no error rate and
// no unseen scenes, so it never confirms.
import type { Verdict } from "./confirmation.ts";
import type { Entrant, Heat } from "./orders.ts";
import type { RaceStep, RaceTerms } from "./race.ts";
import { checkScore, meanOf, scatterOf, sumOf } from "./scores.ts";

export const passes = 3;
const threePassLabel = "three reruns on the search's own scenes: not a test, and not held out";

/** The mean of the passes' means, and their sample deviation. */
interface Band {
  mean: number;
  deviation: number;
}

interface ThreePass {
  verdict: Exclude<Verdict, "confirmed">;
  gain: number;
  baseline: Band;
  candidate: Band;
  /** The candidate's band lies wholly above the baseline's, which is what the paper reports as a gain. */
  separated: boolean;
  label: string;
}

/** The scenes in a pass: the paper's 216, or fewer if the confirmation's episodes do not cover six of those. */
export const passFor = (confirmation: number) =>
  Math.max(1, Math.min(216, Math.floor(confirmation / (2 * passes))));

/** In place of `raceStep`: one full pass each, and the highest mean wins. */
export function passStep(entrants: readonly Entrant[], terms: RaceTerms & { pass: number }): RaceStep {
  let left = terms.episodes - sumOf(entrants.map(({ ordered }) => ordered));
  const heats: Heat[] = [];
  const settled = entrants.map(({ ordered, scores }, candidate) => {
    const wanted = terms.pass - ordered;
    if (wanted <= 0 || wanted > left) return scores.length >= ordered;
    heats.push({ candidate, from: ordered, to: terms.pass });
    left -= wanted;
    return false;
  });
  const means = entrants.map(({ scores }) => (scores.length < terms.pass ? -1 : meanOf(scores)));
  return {
    heats,
    settled,
    room: terms.proposing ? Math.max(0, Math.floor(left / terms.pass)) : 0,
    over: !terms.proposing && settled.every(Boolean),
    leader: means.indexOf(Math.max(...means)),
  };
}

/** Each program's scores, pass by pass. */
export function threePassOf(reruns: Record<"baseline" | "candidate", readonly number[][]>): ThreePass {
  const [baseline, candidate] = [bandOf(reruns.baseline), bandOf(reruns.candidate)];
  const gain = candidate.mean - baseline.mean;
  const complete = Math.min(reruns.baseline.length, reruns.candidate.length) >= passes;
  const separated = complete && gain > baseline.deviation + candidate.deviation;
  const verdict = gain > 0 ? "directional" : "no gain";
  return { verdict, gain, baseline, candidate, separated, label: threePassLabel };
}

function bandOf(reruns: readonly number[][]): Band {
  const means = reruns.map((scores) => meanOf(scores.map(checkScore)));
  return { mean: meanOf(means), deviation: Math.sqrt(scatterOf(means) / Math.max(1, means.length - 1)) };
}

import { findJob } from "../../jobs/queries.ts";
import { describeJob, survey } from "../../jobs/views.ts";
import type { Result } from "../comparison/spec.ts";
import type { Comparison } from "../comparison/views.ts";
import { gainsOf } from "../statistics/gains.ts";
import { differencesOf, meanOf } from "../statistics/scores.ts";
import { threePassOf } from "../statistics/three-pass.ts";
import { creditedChain } from "./ablation.ts";
import { reserveOf, splitOf } from "./budget.ts";
import { chainOf, type History, openTurn } from "./history.ts";
import { cellsFor, type SearchParts, standingOf } from "./parts.ts";
import { whyWait } from "./plan.ts";
import { passOf, raceOf } from "./selection.ts";

export type Search = ReturnType<typeof describeSearch>;
type SearchTree = ReturnType<typeof treeOf>;
export type TreeNode = SearchTree["candidates"][number];

/** Null until the winner is frozen. While it is being confirmed, as things stand. Gains are from -1 to 1. */
export function resultOf(history: History, tested: Result | null) {
  const { phase, winner, peak, laterRuns, spec } = history;
  if (phase === "search") return null;
  // A pass that was cut short has met only some of the scenes.
  const passesOf = (id: number | null) =>
    laterRuns.flatMap(({ purpose, subject, scores }) =>
      purpose === "rerun" && subject === id && scores?.length === passOf(spec) ? [scores] : [],
    );
  const reruns = { baseline: passesOf(0), candidate: passesOf(winner) };
  const hasReruns = reruns.baseline.length > 0 && reruns.candidate.length > 0;
  const threePass = spec.protocol === "three-pass" && hasReruns ? threePassOf(reruns) : null;
  const { verdict = "no gain", gain = 0 } = tested ?? threePass ?? {};
  return {
    ...{ winner, verdict, gain, threePass },
    interval: tested?.interval ?? null,
    /** Held-out scenes that both programs have met. */
    pairs: tested?.pairs ?? 0,
    /** Confirmed on so few of them that `gain` is probably too high. */
    rough: tested?.rough ?? false,
    /** The winner's gain on the search's own scenes, which flatters it. */
    peak: peak ?? 0,
    chain: creditedChain(history, verdict === "confirmed"),
  };
}

const agentRemedy = (id: string) =>
  `It waits for an agent. Run cellwright agent --job ${id} -- COMMAND, or take the work with cellwright work claim ${id}.`;

/** Why nothing is happening, with the remedy. */
function waitingOf(parts: SearchParts, history: History, confirmation: Comparison | null) {
  const { core, fleet, assignments } = parts;
  const { id, state, open } = history;
  if (state !== "running") return null;
  const pause = whyWait(history);
  if (pause) return { for: history.paused ? "person" : "model", message: pause } as const;
  if (confirmation?.outage)
    return { for: "model", message: confirmation.waiting ?? confirmation.outage.reason.message } as const;
  const cells = survey(fleet);
  const running = open.filter((run) => run.state === "running");
  const runs = running.map(({ run }) => describeJob(core.store.db, findJob(core.store.db, run), cells));
  if (runs.some(({ active }) => active > 0)) return null;
  const judged = [...runs, confirmation].find((job) => job?.pending && job.waiting);
  if (judged) return { for: "operator", message: `${judged.waiting} See cellwright prompts.` } as const;
  const idle = runs[0]?.waiting ?? confirmation?.waiting;
  if (idle) {
    const remedy =
      cells().length === 0 ? "Start a simulated one with cellwright up --sim 1" : "See cellwright cells";
    return { for: "cell", message: `${idle} ${remedy}.` } as const;
  }
  const assignment = openTurn(history)?.assignment;
  if (!assignment || runs.length > 0 || assignments.get(assignment).state !== "open") return null;
  return { for: "agent", message: agentRemedy(id) } as const;
}

export function describeSearch(parts: SearchParts, history: History, stalled?: string) {
  const { id, spec, state, phase, paused, reason, cap, closed, comparison, promoted, open, candidates } =
    history;
  const { baseline, optimizer, protocol, metric, seed, goal, selector, models, caps, earlier } = spec;
  const standing = standingOf(parts, history);
  const unbegun = open.reduce((sum, { episodes, opened }) => sum + episodes - opened, 0);
  const used = { ...standing.used, episodes: standing.used.episodes - unbegun };
  const confirmation = comparison ? parts.comparisons.get(comparison) : null;
  const result = resultOf(history, confirmation?.result ?? null);
  const waiting = stalled
    ? ({ for: "cloud", message: stalled } as const)
    : waitingOf(parts, history, confirmation);
  const leader = phase === "search" ? raceOf(history, cellsFor(parts, spec)).leader : (history.winner ?? 0);
  const isPaused = waiting?.for === "person" || waiting?.for === "model";
  const status =
    state !== "running" ? (cap ? "capped" : state) : isPaused ? "paused" : waiting ? "waiting" : "running";
  return {
    ...{ id, state, status, phase, paused, waiting, reason, cap, closed },
    ...{
      program: baseline,
      task: spec.setting.task.name,
      optimizer,
      protocol,
      metric,
      seed,
      goal,
      selector,
      models,
    },
    /** How many have begun. */
    episodes: used.episodes,
    confirmed: result?.verdict === "confirmed",
    /** From the confirmation alone, and 0 before it. */
    gain: result?.gain ?? 0,
    result,
    /** How many searches had started from the same baseline on this task. */
    earlier,
    /** Its confirmation's use of a benchmark's confirmation set. */
    reuse: confirmation?.reuse ?? null,
    /** Besides the baseline. */
    candidates: candidates.length - 1,
    /** The best so far, with its gain on the search's own scenes. */
    leader: { id: leader, gain: history.peak ?? observedGain(history, leader) },
    budget: { caps, used, reserved: reserveOf(spec), caution: splitOf(spec).caution },
    /** The ids of its confirmation, its rollout, and the assignment that is open. */
    ...{ comparison, promoted, assignment: openTurn(history)?.assignment ?? null },
    ...{ actor: history.actor, createdAt: history.createdAt, endedAt: history.endedAt },
  } as const;
}

function observedGain({ candidates }: History, id: number): number {
  return meanOf(differencesOf(candidates[0]?.scores ?? [], candidates[id]?.scores ?? []));
}

/** Every candidate, and every turn that gave none. */
export function treeOf(parts: SearchParts, history: History) {
  const { candidates, turns, spec, phase, winner } = history;
  const gains = gainsOf(candidates);
  const { settled, leader } = raceOf(history, cellsFor(parts, spec));
  const best = phase === "search" ? leader : (winner ?? 0);
  const winning = new Set(chainOf(history, best).map(({ id }) => id));
  return {
    best,
    candidates: candidates.map((candidate) => {
      const { id, parent, name, thought, probe, edit, scores, refusal, program, createdAt } = candidate;
      const { gain = 0, error = 0, observed = 0 } = gains[id] ?? {};
      return {
        ...{ id, iteration: id, parent, name, thought, probe, edit, refusal, program, createdAt },
        /** It goes back to an earlier program than the one made before it. */
        revert:
          parent !== null && parent !== id - 1 && chainOf(history, id - 1).some((each) => each.id === parent),
        /** On the search's scenes: `gain` allows for luck, and `observed` is the plain difference from the baseline. */
        ...{ gain, error, observed, score: meanOf(scores), episodes: scores.length },
        settled: phase !== "search" || (settled[id] ?? false),
        best: id === best,
        /** It is the best, or one of its ancestors. */
        winning: winning.has(id),
        assignment: turns[candidate.turn ?? -1]?.assignment ?? null,
      };
    }),
    dropped: turns.flatMap(({ turn, move, failure, assignment }) =>
      failure
        ? [
            {
              turn,
              parent: move.parent,
              name: move.kind === "ask" ? move.role : move.name,
              failure,
              assignment,
            },
          ]
        : [],
    ),
  };
}

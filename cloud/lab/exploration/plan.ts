import { CellwrightError } from "@cellwright/protocol/errors";
import type { Caps } from "@cellwright/protocol/rules/exploration-caps";
import type { Episode } from "../../episodes/tables.ts";
import { toldOf } from "../reports/report.ts";
import { attemptsOf, type History, isOpen, runsFor } from "./history.ts";
import type { ExplorationEnd, ExplorationSpec } from "./spec.ts";

/** For the agent to write down what it learnt, once its work is over. */
export const wrapUpSeconds = 60;
/** For the agent to choose a version to deploy, once only the deploy phase's share of a cap is left. */
export const lastCallSeconds = 600;

export type Step =
  | { end: ExplorationEnd }
  | { solved: string }
  | { replay: Episode }
  /** Close the assignment, for this reason. */
  | { dismiss: string };

export const promptsEach = ({ risk }: Pick<ExplorationSpec, "risk">) => risk.reset + risk.verdict;

/** What the deploy phase needs at most, which is set aside from the caps first. */
export const reserveOf = (spec: Pick<ExplorationSpec, "risk" | "deployEpisodes">) => ({
  episodes: spec.deployEpisodes,
  prompts: spec.deployEpisodes * promptsEach(spec),
});

/** A run under way counts in full, so that nothing else is promised its episodes. */
export function usedOf(history: History): Caps {
  const { byHand, runs, prompts, spend, createdAt, endedAt, now } = history;
  const episodes = runs.reduce(
    (sum, { state, spec, opened }) => sum + (state === "running" ? spec.episodes : opened),
    byHand.length,
  );
  return { hours: ((endedAt ?? now) - createdAt) / 3_600_000, episodes, prompts, spend };
}

/** What the agent may still use before it deploys. `episodes` allows for the prompts that each risks. */
export function leftOf(history: History): { episodes: number; prompts: number; cap: "episodes" | "prompts" } {
  const { spec, byHand } = history;
  const [used, reserve] = [usedOf(history), reserveOf(spec)];
  const owed = byHand.some(isOpen) ? spec.risk.verdict : 0;
  const prompts = Math.max(0, spec.caps.prompts - reserve.prompts - used.prompts - owed);
  const episodes = Math.max(0, spec.caps.episodes - reserve.episodes - used.episodes);
  const affordable = promptsEach(spec) === 0 ? episodes : Math.floor(prompts / promptsEach(spec));
  return affordable < episodes
    ? { episodes: affordable, prompts, cap: "prompts" }
    : { episodes, prompts, cap: "episodes" };
}

export function isSuccessByHand({ voided }: History, { id, outcome, assisted }: Episode): boolean {
  return outcome === "succeeded" && !assisted && !voided.includes(id);
}

/** Episodes that one of their program's own checks stopped, and that have yet to be replayed, as far as the cap allows. */
function dueReplays(history: History): Episode[] {
  if (!history.spec.replays || history.phase !== "repair") return [];
  const replayed = new Set(history.runs.map(({ spec }) => spec.replays));
  return runsFor(history, "practice")
    .filter(({ state }) => state !== "cancelled")
    .flatMap((run) => attemptsOf(history, run))
    .filter(
      ({ id, score, reason }) => score === "failed" && reason?.code === "check_failed" && !replayed.has(id),
    )
    .slice(0, leftOf(history).episodes);
}

export function isRunning(history: History): boolean {
  const { runs, attempts } = history;
  return (
    runs.some(({ state }) => state === "running") || attempts.some(isOpen) || dueReplays(history).length > 0
  );
}

/** Why the agent should wait and spend nothing. */
export function whyWait({
  paused,
  takenOverBy,
}: Pick<History, "paused" | "takenOverBy">): string | undefined {
  if (takenOverBy) return `${takenOverBy} has taken over the cell.`;
  return paused ? "A person has paused the exploration." : undefined;
}

/** Why the agent's tools are closed for good. */
export function whyOver({ state, phase, reason }: History): string | undefined {
  if (state === "running" && phase !== "deploy") return undefined;
  const over = phase === "deploy" ? "The controller is frozen" : `The exploration has ended (${state})`;
  return `${over}, and your tools are closed. ${reason ? `${toldOf(reason).message} ` : ""}Write what you learnt in memory/ now, and stop.`;
}

/** Throws unless the agent may act. */
export function requireWorking(history: History): void {
  const [over, wait] = [whyOver(history), whyWait(history)];
  if (over) throw new CellwrightError("forbidden", over);
  if (wait) throw new CellwrightError("busy", `${wait} Call wait.`);
}

/** Throws unless the agent may start this many episodes now. */
export function requireRoom(history: History, wanted: number): void {
  requireWorking(history);
  if (isRunning(history)) throw new CellwrightError("busy", "A program is running on the cell. Call wait.");
  const { episodes, cap } = leftOf(history);
  if (wanted <= episodes) return;
  const next = episodes === 0 && history.phase === "repair" ? " Deploy your best version now." : "";
  const message = `The cap on ${cap} leaves room for ${episodes} more episodes before the deploy phase.${next}`;
  throw new CellwrightError("expired", message);
}

/** The one thing for the cloud to do next, if there is any. */
export function nextStep(history: History): Step | undefined {
  const { state, phase, dismissed, frozenAt, endedAt, now, spend, spec } = history;
  if (state === "running") {
    const solved = phase === "hand" && history.byHand.find((each) => isSuccessByHand(history, each));
    if (solved) return { solved: solved.id };
    const end = endOf(history);
    if (end) return { end };
    const [replay] = dueReplays(history);
    if (replay && !whyWait(history)) return { replay };
  }
  const overAt = frozenAt ?? endedAt;
  if (dismissed || overAt === null) return undefined;
  if (spend >= spec.caps.spend) return { dismiss: "The cap on model spend is reached." };
  if (now - overAt < wrapUpSeconds * 1000) return undefined;
  return { dismiss: frozenAt ? "The controller is frozen." : `The exploration has ended (${state}).` };
}

function endOf(history: History): ExplorationEnd | undefined {
  const { spec, phase, byHand, attempts, now } = history;
  const capped = (cap: keyof Caps): ExplorationEnd => {
    const message = `It stopped at its cap on ${cap}, which is ${spec.caps[cap]}.`;
    return { state: "capped", cap, reason: { code: "expired", message } };
  };
  const used = usedOf(history);
  const [deployed] = runsFor(history, "deploy");
  if (deployed && deployed.state !== "running") {
    return deployed.cap ? capped(deployed.cap) : { state: deployed.state, reason: deployed.reason };
  }
  if (used.hours >= spec.caps.hours) return capped("hours");
  // An older daemon lets a run's program ask for help, which no check before the episode can foresee.
  if (used.prompts > spec.caps.prompts) return capped("prompts");
  // The deploy phase uses no model.
  if (deployed) return undefined;
  if (used.spend >= spec.caps.spend) return capped("spend");

  const left = leftOf(history);
  const busy = isRunning(history) || byHand.some((each) => isOpen(each) || each.outcome === "pending");
  if (left.episodes > 0 || busy) return undefined;
  const last = Math.max(...[...byHand, ...attempts].map(({ endedAt }) => endedAt ?? 0));
  return phase === "hand" || now - last >= lastCallSeconds * 1000 ? capped(left.cap) : undefined;
}

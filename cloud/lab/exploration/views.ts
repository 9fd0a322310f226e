import type { Episode } from "../../episodes/tables.ts";
import type { Job } from "../../jobs/tables.ts";
import type { Db } from "../../store/connect.ts";
import { rated } from "../../usage/success.ts";
import { stopVerdictOf } from "../reports/queries.ts";
import { type History, isOpen, runsFor, versionOf } from "./history.ts";
import { isRunning, isSuccessByHand, reserveOf, usedOf } from "./plan.ts";

function rateOf(runs: Job[]) {
  const succeeded = runs.reduce((sum, run) => sum + run.succeeded, 0);
  const episodes = runs.reduce((sum, run) => sum + run.failed, succeeded);
  return rated(episodes, succeeded);
}

/** Each version with its success in the repair phase, where scenes may repeat. */
export function describeVersions(history: History) {
  const practice = runsFor(history, "practice");
  return history.versions.map(({ version, program, message, actor, createdAt }) => ({
    ...{ version, program, message, actor, createdAt },
    ...rateOf(practice.filter(({ spec }) => spec.program.hash === program.hash)),
  }));
}

function controlOf(history: History): "person" | "program" | "agent" | "nobody" {
  if (history.state !== "running") return "nobody";
  if (history.takenOverBy) return "person";
  if (isRunning(history)) return "program";
  return history.byHand.some(isOpen) ? "agent" : "nobody";
}

export function summarise(history: History) {
  const { id, assignment, spec, phase, state, reason, cap, paused, takenOverBy, frozen } = history;
  const { actor, createdAt, endedAt } = history;
  const [deployed] = runsFor(history, "deploy");
  return {
    ...{ id, assignment, phase, state, reason, cap, paused, takenOverBy, actor, createdAt, endedAt },
    status: takenOverBy ? ("taken_over" as const) : paused ? ("paused" as const) : state,
    /** Who is using the arm for it now. */
    control: controlOf(history),
    task: { name: spec.setting.task.name, goal: spec.setting.task.goal },
    cell: spec.cell,
    from: spec.from?.deployment ?? null,
    budget: { caps: spec.caps, used: usedOf(history), reserved: reserveOf(spec) },
    versions: describeVersions(history),
    /** Of the deploy phase, so far. It is whole when `episodes` reaches `of`. */
    result: deployed
      ? { deployment: deployed.id, version: frozen, of: spec.deployEpisodes, ...rateOf([deployed]) }
      : null,
  };
}

/** For people: with its runs and episodes, oldest first. */
export function describe(db: Db, history: History) {
  const episodeOf = (episode: Episode) => {
    const { id, job, state, outcome, reason, seconds, picture, createdAt, programHash } = episode;
    const counts = job ? episode.score === "succeeded" && !episode.lifted : isSuccessByHand(history, episode);
    return {
      ...{ id, run: job, state, outcome, reason, seconds, picture, createdAt, counts },
      purpose: history.runs.find((run) => run.id === job)?.spec.purpose ?? ("hand" as const),
      version: versionOf(history, programHash),
      /** Whether its check was right to stop it, once it has been replayed. */
      replay: (reason?.code === "check_failed" && stopVerdictOf(db, id)) || null,
    };
  };
  return {
    ...summarise(history),
    runs: history.runs.map(({ id, spec, state, reason, succeeded, failed, createdAt }) => ({
      ...{ id, state, reason, succeeded, failed, createdAt },
      purpose: spec.purpose,
      episodes: spec.episodes,
      version: versionOf(history, spec.program.hash),
    })),
    episodes: [...history.byHand, ...history.attempts].sort((a, b) => a.position - b.position).map(episodeOf),
  };
}

export type ExplorationSummary = ReturnType<typeof summarise>;

import { report, table } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { reuseText } from "@cellwright/protocol/tasks/benchmark";
import type { Comparison } from "../lab/comparison/views.ts";
import { type DeployOptions, termsOf } from "./deploy-options.ts";
import { follow } from "./follow.ts";
import { chooseCloud } from "./local-cloud.ts";
import { withCloud } from "./session.ts";
import { readProgram, readTask } from "./task-files.ts";
import { listText, type Paging, pageText, points, pointsBetween } from "./text.ts";

interface CompareOptions extends DeployOptions {
  metric?: string;
  baselineParam?: Record<string, string>;
  candidateParam?: Record<string, string>;
  precision?: number;
  futility: boolean;
}

const outOf100 = (share: number) => (100 * share).toFixed(1);

const endings = {
  confirmed: "",
  futile: "It stopped early, since its episodes had become unlikely to confirm a gain.",
  budget: "It used all its episodes.",
};

function describeProgress({ result, state, episodes, maxEpisodes, waiting }: Comparison): string {
  const used = `${episodes} of at most ${maxEpisodes} episodes.`;
  if (!result?.pairs) return [result ? "" : "Blind until it ends.", used, waiting].join(" ").trim();
  const { verdict, gain, interval, pairs } = result;
  const range = `95% interval ${pointsBetween(interval)}`;
  const standing = `${state === "running" ? "So far" : "Result"}: ${verdict}, ${points(gain)} points (${range})`;
  return [`${standing} on ${pairs} pairs.`, used, waiting].join(" ").trim();
}

/** Each program with the parameters in which it differs from the other. */
function sideTable({ baseline, candidate, result, metric }: Comparison): string {
  const differs = (name: string) =>
    JSON.stringify(baseline.params[name]) !== JSON.stringify(candidate.params[name]);
  const rows = Object.entries({ baseline, candidate }).map(([side, { name, hash, params }]) => {
    const own = Object.entries(params).filter(([key]) => baseline.hash === candidate.hash && differs(key));
    const mean = result?.pairs ? outOf100(result.means[side as "baseline" | "candidate"]) : "-";
    const settings = own.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return [side, [name, ...settings].join(" "), hash.slice(0, 12), mean];
  });
  return table([["SIDE", "PROGRAM", "HASH", metric.toUpperCase()], ...rows]);
}

function reportComparison(comparison: Comparison): void {
  const { id, task, status, result, ending, reason, attempt, level, run, parent, reuse } = comparison;
  const lines = [
    `Comparison ${id} on ${task}, ${status}.${parent ? ` It confirms search ${parent}.` : ""}`,
    sideTable(comparison),
    describeProgress(comparison),
    reason?.message,
    ending && endings[ending],
    result?.rough &&
      "The gain is real, but on so few pairs its size is probably overstated. See --precision.",
    result && result.interval.high < 0 && "The candidate is worse than the baseline.",
    reuse && reuseText(reuse),
    `It is test ${attempt} ${reuse ? "on them" : "against this baseline, task and metric"}, at level ${Number(level.toPrecision(2))}.`,
    `Its episodes: cellwright episodes --deployment ${run}`,
  ];
  report(comparison, lines.filter(Boolean).join("\n"));
}

export async function compare(baseline: string, candidate: string, options: CompareOptions): Promise<void> {
  const { metric, precision, futility } = options;
  const request = {
    baseline: await readProgram(baseline, options.baselineParam),
    candidate: await readProgram(candidate, options.candidateParam),
    ...(await readTask(options.task)),
    ...termsOf(options),
    ...{ metric, precision, futility },
  };
  const cloud = chooseCloud();
  const created = await withCloud(({ api }) => api.comparisons.create.mutate(request), cloud);
  if (!options.wait) return reportComparison(created);

  const { id } = created;
  const ended = await follow({
    ...{ what: "Comparison", id, token: cloud.token, pollMs: 500 },
    read: ({ api }) => api.comparisons.get.query({ id }),
    isOver: ({ state }) => state !== "running",
    describe: describeProgress,
  });
  const { state, reason } = ended;
  if (state === "finished") return reportComparison(ended);
  const trouble =
    state === "failed" ? `failed. ${reason?.message}` : `was cancelled. ${describeProgress(ended)}`;
  throw new CellwrightError(reason?.code ?? "halted", `Comparison ${id} ${trouble}`, { id, state });
}

export async function list({ limit, cursor }: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.comparisons.list.query({ limit, cursor }));
  const rows = page.items.map(({ id, task, baseline, candidate, metric, status, episodes, result }) => [
    ...[id, task, baseline.name, candidate.name, metric, status, String(episodes)],
    result ? (result.pairs > 0 ? `${result.verdict}, ${points(result.gain)}` : "-") : "blind",
  ]);
  const heads = ["COMPARISON", "TASK", "BASELINE", "CANDIDATE", "METRIC", "STATUS", "EPISODES", "RESULT"];
  report(page, pageText([heads, ...rows], page.nextCursor));
}

export async function show(id: string): Promise<void> {
  reportComparison(await withCloud(({ api }) => api.comparisons.get.query({ id })));
}

export async function pairs(id: string): Promise<void> {
  const taken = await withCloud(({ api }) => api.comparisons.pairs.query({ id }));
  const rows = taken.map(({ baseline, candidate }, nth) => [
    String(nth + 1),
    ...[baseline, candidate].flatMap(({ episode, score }) => [episode, outOf100(score)]),
  ]);
  report(taken, listText([["PAIR", "BASELINE", "SCORE", "CANDIDATE", "SCORE"], ...rows], "No pairs."));
}

export async function change(verb: "pause" | "resume" | "cancel", id: string): Promise<void> {
  reportComparison(await withCloud(({ api }) => api.comparisons[verb].mutate({ id })));
}

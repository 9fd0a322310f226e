import { printable, progress, report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Search } from "../../lab/search/views.ts";
import { type DeployOptions, stagesOf } from "../deploy-options.ts";
import { reportDeployment } from "../deployments.ts";
import { follow } from "../follow.ts";
import { chooseCloud } from "../local-cloud.ts";
import { withCloud } from "../session.ts";
import { listText, type Paging, pageText, points, pointsBetween } from "../text.ts";
import { progressText, searchText } from "./text.ts";

/** A shorter wait is only the gap between two episodes. */
const pollsBeforeTelling = 4;

/** An agent that this process runs. */
export interface OwnAgent {
  /** Called whenever the search has an assignment open. */
  start(): void;
  /** Aborts, with the reason to report, if the agent is gone for good. */
  signal: AbortSignal;
}

export function waitFor(id: string, token: string, agent?: OwnAgent): Promise<Search> {
  let wait: { why?: string; polls: number } = { polls: 0 };
  return follow({
    ...{ what: "Search", id, token, pollMs: 500 },
    read: ({ api }) => api.searches.get.query({ id }),
    isOver: ({ state }) => state !== "running",
    describe(search) {
      agent?.signal.throwIfAborted();
      if (search.assignment) agent?.start();
      const why = agent && search.waiting?.for === "agent" ? undefined : search.waiting?.message;
      wait = why === wait.why ? { why, polls: wait.polls + 1 } : { why, polls: 0 };
      // On a line of its own, since progress must fit in one and a script sees none.
      if (why && wait.polls === pollsBeforeTelling) {
        progress("");
        console.error(printable(why));
      }
      return progressText({ ...search, waiting: null });
    },
  });
}

/** Finding no gain is a result, and not a failure. */
export function reportEnd(search: Search): void {
  const { id, state, reason, episodes, confirmed, gain } = search;
  if (state !== "finished") {
    const message = `Search ${id} ${state === "failed" ? "failed" : "was cancelled"}. ${progressText(search)}`;
    const details = { id, state, episodes, confirmed, gain };
    throw new CellwrightError(reason?.code ?? "halted", message.trim(), details);
  }
  report(search, searchText(search));
}

export async function list({ cursor, limit }: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.searches.list.query({ cursor, limit }));
  const rows = page.items.map((each) => [
    ...[each.id, each.program.name, each.task, each.optimizer, each.status],
    `${each.episodes} of ${each.budget.caps.episodes}`,
    each.result && each.state !== "running" ? `${each.result.verdict} ${points(each.gain)}` : "",
  ]);
  const head = ["SEARCH", "PROGRAM", "TASK", "OPTIMIZER", "STATUS", "EPISODES", "RESULT"];
  report(page, pageText([head, ...rows], page.nextCursor));
}

export async function show(id: string, { wait }: { wait?: boolean }): Promise<void> {
  if (wait) return reportEnd(await waitFor(id, chooseCloud().token));
  const search = await withCloud(({ api }) => api.searches.get.query({ id }));
  report(search, searchText(search));
}

export async function change(verb: "pause" | "resume" | "cancel", id: string): Promise<void> {
  const search = await withCloud(({ api }) => api.searches[verb].mutate({ id }));
  report(search, searchText(search));
}

export async function promote(id: string, options: Partial<DeployOptions>): Promise<void> {
  const { episodes, label, cell } = options;
  const selector = (label ?? cell) && { labels: label, cells: cell };
  const request = { id, episodes, selector, stages: stagesOf(options) };
  reportDeployment(await withCloud(({ api }) => api.searches.promote.mutate(request)));
}

export async function matrix(): Promise<void> {
  const found = await withCloud(({ api }) => api.searches.matrix.query());
  const rows = found.rows.flatMap(({ program, task, metric, cells }) =>
    cells.flatMap((cell, nth) => {
      if (!cell) return [];
      const { confirmed, verdict, gain, interval, searches, axes, change } = cell;
      const shown = confirmed && interval ? `${points(gain)} (${pointsBetween(interval)})` : verdict;
      const names = [program, task, metric, found.optimizers[nth] ?? ""];
      return [[...names, String(searches), shown, axes.join(", "), change.join(" ")]];
    }),
  );
  const head = ["PROGRAM", "TASK", "METRIC", "OPTIMIZER", "SEARCHES", "CONFIRMED GAIN", "AXES", "CHANGE"];
  report(found, listText([head, ...rows], "No search has finished."));
}

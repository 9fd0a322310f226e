import { report, wantsJson } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { money } from "@cellwright/protocol/models/settings";
import type { SearchSpec } from "../../lab/search/spec.ts";
import { describeProgress } from "../deployments.ts";
import { follow } from "../follow.ts";
import { chooseCloud } from "../local-cloud.ts";
import { withCloud } from "../session.ts";
import { readProgram, readTask } from "../task-files.ts";
import { duration } from "../text.ts";
import type { ProposerOptions } from "./proposer.ts";
import { type OwnAgent, reportEnd, waitFor } from "./searches.ts";
import { searchText } from "./text.ts";

interface SearchOptions
  extends ProposerOptions,
    Pick<SearchSpec, "optimizer" | "protocol" | "metric" | "seed"> {
  task: string;
  episodes: number;
  param?: Record<string, string>;
  goal?: number;
  model?: string[];
  hours?: number;
  spend?: number;
  prompts?: number;
  label?: Record<string, string>;
  cell?: string[];
  wait?: boolean;
  estimate?: boolean;
}

async function readRequest(nameOrPath: string, options: SearchOptions) {
  const { optimizer, protocol, metric, seed, goal, episodes, hours, spend, prompts } = options;
  const { agent, env, allow, read, home, price } = options;
  if (agent === undefined && (env ?? allow ?? read ?? home ?? price) !== undefined)
    throw new CellwrightError("invalid_input", "--env, --allow, --read, --home and --price need --agent.");
  if (agent !== undefined && optimizer === "mutate")
    throw new CellwrightError("invalid_input", "mutate uses no agent. Choose another with --optimizer.");
  return {
    program: await readProgram(nameOrPath, options.param),
    ...(await readTask(options.task)),
    ...{ optimizer, protocol, metric, seed, goal, episodes, hours, spend, prompts, models: options.model },
    selector: { labels: options.label, cells: options.cell },
  };
}

export async function search(nameOrPath: string, options: SearchOptions): Promise<void> {
  const request = await readRequest(nameOrPath, options);
  if (options.estimate) return estimate(request);
  const cloud = chooseCloud();
  const { agent } = options;
  const propose =
    agent === undefined ? undefined : await (await import("./proposer.ts")).proposer(agent, options);
  const created = await withCloud(({ api }) => api.searches.create.mutate(request), cloud);
  const { id } = created;
  if (!options.wait && !propose)
    return report(created, `${searchText(created)}\nFollow it: cellwright searches show ${id} --wait`);

  if (!wantsJson()) process.stderr.write(`Search ${id} has started. It goes on if you stop this command.\n`);
  const wait = (own?: OwnAgent) => waitFor(id, cloud.token, own);
  reportEnd(await (propose ? propose(cloud, id, wait) : wait()));
}

async function estimate(request: Awaited<ReturnType<typeof readRequest>>): Promise<void> {
  const cloud = chooseCloud();
  const pilot = await withCloud(({ api }) => api.searches.pilot.mutate(request), cloud);
  const { id } = pilot;
  await follow({
    ...{ what: "Deployment", id, token: cloud.token, pollMs: 250 },
    read: ({ api }) => api.deployments.get.query({ id }),
    isOver: ({ state }) => state !== "running",
    describe: (deployment) => `Pilot ${id}: ${describeProgress(deployment)}`,
  });
  const found = await withCloud(({ api }) =>
    api.searches.estimate.query({ ...pilot, metric: request.metric }),
  );
  const { episodes, cells, split, seconds, cost, smallestGain } = found;
  const lines = [
    `In a pilot of ${found.pilot.episodes} episodes, the baseline scored ${(100 * found.pilot.rate).toFixed(0)}%.`,
    `Time: at most about ${duration(seconds)} for ${episodes} episodes, with suitable cells: ${cells}.`,
    `Cost: at most about ${money(cost)} in its graphs' model calls.`,
    request.optimizer !== "mutate" && "The agent's own time and cost come on top.",
    `Room: about ${split.candidates} candidates, and at least ${split.confirmation / 2} held-out scenes.`,
    smallestGain === null
      ? "No gain that this baseline leaves room for could be confirmed reliably. Raise --episodes."
      : `Smallest detectable gain: ${(100 * smallestGain).toFixed(1)} points, confirmed four times in five.`,
  ];
  report(found, lines.filter(Boolean).join("\n"));
}

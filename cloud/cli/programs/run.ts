import { report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { modelsOf } from "../deploy-options.ts";
import { describeEnding } from "../episodes.ts";
import { firingTable } from "../firings.ts";
import { follow } from "../follow.ts";
import { chooseCloud } from "../local-cloud.ts";
import { withCloud } from "../session.ts";
import { readTask } from "../task-files.ts";
import { findGraph } from "./find.ts";

/** Of a long run, this many firings are shown from each end. */
const shownAtEachEnd = 100;

interface RunOptions {
  task: string;
  seed: number;
  param?: Record<string, string>;
  cell?: string;
  model?: string[];
  spend?: number;
}

/** The first and last firings of an episode, once all of its log has come. */
async function endsOfLog(episode: string, token: string) {
  const head = await follow({
    ...{ what: "Episode", id: episode, token, pollMs: 100 },
    read: ({ api }) => api.debugging.firings.query({ episode, limit: shownAtEachEnd }),
    isOver: ({ complete }) => complete,
    describe: () => "Waiting for its firings.",
  });
  const cursor = Math.max(head.cursor, head.total - shownAtEachEnd);
  const tail = await withCloud(({ api }) => api.debugging.firings.query({ episode, cursor }));
  return { firings: [...head.items, ...tail.items], total: head.total + head.dropped };
}

export async function runGraph(text: string, options: RunOptions): Promise<void> {
  const { seed, cell } = options;
  const { name, files } = await findGraph(text);
  const request = {
    ...{ ...(await readTask(options.task)), seed, cell },
    program: { name, files, params: options.param },
    models: modelsOf(options),
  };
  const { token } = chooseCloud();
  const { id } = await withCloud(({ api }) => api.debugging.run.mutate(request));
  const run = await follow({
    ...{ what: "Run", id, token, pollMs: 100 },
    read: ({ api }) => api.debugging.state.query({ id }),
    isOver: ({ state }) => state === "ended",
    describe: ({ state, cell }) => `${name} is ${state} on ${cell}.`,
  });
  const { episode, outcome, reason, verdict } = run;
  if (!episode || !outcome)
    throw CellwrightError.from(reason ?? { code: "halted", message: `Run ${id} never began.` });

  const { firings, total } = await endsOfLog(episode, token);
  const lines = [
    firings.length > 0 && firingTable(firings),
    total > firings.length && `${total} firings in all: cellwright episodes firings ${episode}`,
    `Episode ${episode} on ${run.cell} ${describeEnding({ outcome, reason, verdict })}`,
  ];
  report(
    { id, episode, cell: run.cell, outcome, reason, verdict, total, firings },
    lines.filter(Boolean).join("\n"),
  );
}

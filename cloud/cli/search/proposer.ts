import { untilStopped } from "@cellwright/host/command";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Connection } from "../../api/client.ts";
import { type AgentOptions, variablesOf } from "../agent/command.ts";
import { isGivingUp } from "../agent/engagement.ts";
import { runAgent } from "../agent/runner.ts";
import { planSandbox } from "../agent/sandbox.ts";
import { warn } from "../text.ts";
import type { OwnAgent } from "./searches.ts";

export interface ProposerOptions extends Omit<AgentOptions, "job" | "once"> {
  agent?: string;
}

/** Split at spaces outside quotes. No shell sees it, so nothing is expanded. */
export function wordsOf(command: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  const words = command.match(word)?.map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  if (words && command.replace(word, "").trim() === "") return words;
  throw new CellwrightError(
    "invalid_input",
    '--agent takes a command with its quotes closed, such as "opencode acp".',
  );
}

/** Checks that the agent can be run, before there is a search. The function runs it for as long as `wait` takes. */
export async function proposer(text: string, options: ProposerOptions) {
  const sandbox = { ...options, command: wordsOf(text), env: variablesOf(options.env ?? [], process.env) };
  await planSandbox(sandbox);

  return async <Search>(cloud: Connection, job: string, wait: (agent: OwnAgent) => Promise<Search>) => {
    const stop = new AbortController();
    const leave = (why: string) => {
      const remedy = `Search ${job} goes on. Give it an agent with: cellwright agent --job ${job} -- ${text}`;
      stop.abort(new CellwrightError("not_ready", `${why} ${remedy}`, { id: job }));
    };
    untilStopped().then(() => leave("The agent was stopped."));
    let running: Promise<void> | undefined;
    const run = () =>
      runAgent({
        ...{ ...sandbox, cloud, job, costSeconds: options.costEvery, signal: stop.signal },
        onReady(hosts) {
          if (hosts.length === 0) warn("The agent can reach no model: see --env and --allow.");
        },
        onClaim() {},
        onEnd(result) {
          if (isGivingUp(result)) leave(`The runner gave up. ${result.reason}`);
        },
        onWarning: warn,
      }).catch((error) => leave(toFailure(error).message));
    try {
      const start = () => {
        running ??= run();
      };
      return await wait({ signal: stop.signal, start });
    } finally {
      stop.abort();
      await running;
    }
  };
}

import { report, untilStopped } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { chooseCloud } from "../local-cloud.ts";
import { warn } from "../text.ts";
import { isGivingUp } from "./engagement.ts";
import { type AssignmentResult, type RunnerOptions, runAgent } from "./runner.ts";

export interface AgentOptions
  extends Pick<RunnerOptions, "job" | "once" | "allow" | "read" | "home" | "price"> {
  env?: string[];
  costEvery: number;
}

/** `NAME` passes this process's value, and `NAME=VALUE` sets one. */
export function variablesOf(named: string[], own: NodeJS.ProcessEnv): Record<string, string> {
  const entries = named.map((text) => {
    const [, name = "", given] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(text) ?? [];
    const value = given ?? own[name];
    if (!name) throw new CellwrightError("invalid_input", "--env takes NAME or NAME=VALUE.");
    if (name.startsWith("CELLWRIGHT_"))
      throw new CellwrightError("forbidden", `An agent is not given ${name}.`);
    if (value === undefined)
      throw new CellwrightError("invalid_input", `--env names ${name}, which is not set.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

export async function agent(command: string[], options: AgentOptions): Promise<void> {
  const stop = new AbortController();
  untilStopped().then(() => stop.abort());
  const spend = options.price
    ? "Where the agent reports no cost, its tokens are priced. Some agents report too few."
    : "If the agent reports no cost, the runner stops after its first turn. For such an agent, give --price.";
  let last: AssignmentResult | undefined;
  await runAgent({
    ...options,
    command,
    cloud: chooseCloud(),
    env: variablesOf(options.env ?? [], process.env),
    costSeconds: options.costEvery,
    signal: stop.signal,
    onReady(hosts) {
      const reach =
        hosts.length > 0 ? `can reach ${hosts.join(", ")}` : "can reach no model: see --env and --allow";
      report({ hosts, spend }, `The agent is confined, and ${reach}.\n${spend}\nWaiting for an assignment.`);
    },
    onClaim({ id, job, title }, workspace) {
      report({ claimed: id, job, workspace }, `${title} (job ${job}), in ${workspace}`);
    },
    onEnd(result) {
      last = result;
      const { reason, usd, inputTokens, outputTokens } = result;
      report(
        result,
        `${reason}\nReported: $${usd.toFixed(2)}, ${inputTokens} tokens in and ${outputTokens} out.`,
      );
    },
    onWarning: warn,
  });
  if (last && isGivingUp(last) && !stop.signal.aborted) {
    throw new CellwrightError(
      "not_ready",
      `The runner gave up, and the job waits for another agent. ${last.reason}`,
    );
  }
}

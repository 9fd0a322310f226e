import { positiveNumber } from "@cellwright/host/command";
import { type Command, InvalidArgumentError } from "commander";
import { repeated } from "./options.ts";

function price(text: string) {
  const [, input, output] = /^(\d*\.?\d+), ?(\d*\.?\d+)$/.exec(text) ?? [];
  if (input && output) return { input: Number(input), output: Number(output) };
  throw new InvalidArgumentError("Give two prices, such as 3,15.");
}

/** What an agent is given, and how its cost is counted. */
export function withAgentOptions(command: Command): Command {
  return command
    .option(
      "--env <name[=value]>",
      "give the agent a variable; a provider's key also allows its host",
      repeated,
    )
    .option("--allow <host[:port]>", "let it reach a host (default port: 443)", repeated)
    .option("--read <path>", "let it read a file or folder", repeated)
    .option("--home <dir>", "copy this folder into its private home")
    .option("--price <in,out>", "dollars a million tokens, for an agent that reports no cost", price)
    .option(
      "--cost-every <seconds>",
      "interrupt a turn that reports no cost for this long",
      positiveNumber,
      300,
    );
}

export function addAgentCommands(root: Command): void {
  const agent = root
    .command("agent")
    .description("feed assignments to an ACP agent, unattended and confined")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the agent's command, such as: opencode acp")
    .option("--job <id>", "only this job's assignments")
    .option("--once", "end after one assignment");
  withAgentOptions(agent).action(async (command, options) =>
    (await import("../agent/command.ts")).agent(command, options),
  );
}

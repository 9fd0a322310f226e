import { pairs, positiveNumber, wholeNumber } from "@cellwright/host/command";
import { type Command, Option } from "commander";
import { withAgentOptions } from "./agent.ts";
import { addSteering, dollars, paged, repeated, seed, withStages } from "./options.ts";

const searches = () => import("../search/searches.ts");
const candidates = () => import("../search/candidates.ts");
const count = wholeNumber(1, 1_000_000);
const candidate = wholeNumber(0, 1_000_000);

export function addSearchCommands(root: Command): void {
  addSearch(root);
  addSearches(root);
}

function addSearch(root: Command): void {
  const search = root
    .command("search <program>")
    .description("improve a program across the fleet, and test the winner on scenes that it has never met")
    .requiredOption("--task <task>", "a shipped name or a path")
    .option("--optimizer <name>", "mutate, or with an agent adas, aflow or kdloop", "mutate")
    .option("--seed <s>", "chooses the search's scenes and the optimizer's moves", seed, 0)
    .option("--param <name=value>", "set one of the baseline's parameters; repeatable", pairs)
    .option("--metric <name>", "success, speed, or a score that the task's judge gives", "success")
    .addOption(
      new Option("--protocol <name>", "three-pass is the paper's, which confirms nothing")
        .choices(["race", "three-pass"])
        .default("race"),
    )
    .option("--goal <gain>", "a gain, from 0 to 1, at which the optimizer may stop", positiveNumber)
    .option("--model <name>", "let its graphs call this model; repeatable", repeated)
    .option("--wait", "wait for the result, and fail if the search fails or is cancelled")
    .addOption(
      new Option(
        "--estimate",
        "only run a pilot, and give the time, cost and smallest detectable gain",
      ).conflicts("agent"),
    )
    .optionsGroup("Caps, with the confirmation's share of each set aside first:")
    .requiredOption("--episodes <n>", "in all, the confirmation's included", count)
    .option("--hours <h>", "by the wall clock (default: 24)", positiveNumber)
    .option("--spend <usd>", "on models, by its agents and its graphs together (default: 20)", dollars)
    .option("--prompts <n>", "questions to operators", wholeNumber(0, 1_000_000))
    .optionsGroup("Where:")
    .option(
      "--label <key=value>",
      "only cells with this label, and physical ones only with simulated=false; repeatable",
      pairs,
    )
    .option("--cell <name>", "only this cell, even a physical one; repeatable", repeated)
    .optionsGroup("The proposer, run as by cellwright agent:")
    .option("--agent <command>", 'an ACP agent, such as "opencode acp"; implies --wait');
  withAgentOptions(search).action(async (program, options) =>
    (await import("../search/search.ts")).search(program, options),
  );
}

function addSearches(root: Command): void {
  const list = paged(root.command("searches"))
    .description("list searches, newest first")
    .action(async (options) => (await searches()).list(options));
  paged(list.command("list"))
    .description("the same")
    .action(async (_options, command) => (await searches()).list(command.optsWithGlobals()));
  list
    .command("show <id>")
    .description("show one search: its budget, its result, and which edits carry the gain")
    .option("--wait", "wait until it ends")
    .action(async (id, options) => (await searches()).show(id, options));
  list
    .command("candidates <id>")
    .description("list what it has tried, with each one's gain on the search's scenes")
    .action(async (id) => (await candidates()).list(id));
  list
    .command("diff <id>")
    .description("show what changed between two candidates")
    .option("--from <candidate>", "the older (default: the baseline, or with --to its parent)", candidate)
    .option("--to <candidate>", "the newer (default: the best)", candidate)
    .action(async (id, options) => (await candidates()).diff(id, options));
  list
    .command("source <id> <folder>")
    .description("write a candidate to a new or empty folder, with its parameters as the defaults")
    .option("--of <candidate>", "which (default: the best)", candidate)
    .action(async (id, folder, options) => (await candidates()).source(id, folder, options));
  addSteering(list, searches, {
    pause: "let running episodes finish, start no more, and make the agent wait",
    resume: "carry on after a pause",
    cancel: "end a search and interrupt its episodes",
  });
  const promote = list
    .command("promote <id>")
    .description("roll out a confirmed winner in stages, with the baseline as the incumbent")
    .option("--episodes <n>", "how many episodes (default: 100)", count)
    .option("--label <key=value>", "cells with this label, not the search's; repeatable", pairs)
    .option("--cell <name>", "this cell, not the search's; repeatable", repeated);
  withStages(promote).action(async (id, options) => (await searches()).promote(id, options));
  list
    .command("matrix")
    .description("show the confirmed gain of each optimizer on each program")
    .action(async () => (await searches()).matrix());
}

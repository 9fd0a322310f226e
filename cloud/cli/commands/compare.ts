import { pairs, positiveNumber, wholeNumber } from "@cellwright/host/command";
import type { Command } from "commander";
import { addSteering, paged, withCellsAndCaps, withModels } from "./options.ts";

const comparisons = () => import("../comparisons.ts");

export function addCompareCommands(root: Command): void {
  const compare = root
    .command("compare <baseline> <candidate>")
    .description("test whether the second program beats the first, on the same secret scenes")
    .requiredOption("--task <task>", "a shipped name or a path")
    .option("--episodes <n>", "the most to run, of both together (default: 400)", wholeNumber(2, 20_000))
    .option("--metric <name>", "success, speed or a score that the judge gives (default: success)")
    .option("--baseline-param <name=value>", "set one of the baseline's parameters; repeatable", pairs)
    .option("--candidate-param <name=value>", "set one of the candidate's parameters; repeatable", pairs)
    .option(
      "--precision <error>",
      "go on after confirming until the standard error is this small",
      positiveNumber,
    )
    .option("--no-futility", "go on even when confirming has become unlikely")
    .option("--wait", "wait until it ends, and fail if it fails or is cancelled");
  withModels(withCellsAndCaps(compare)).action(async (baseline, candidate, options) =>
    (await comparisons()).compare(baseline, candidate, options),
  );

  const list = paged(root.command("comparisons"))
    .description("list comparisons and searches' confirmations, newest first")
    .action(async (options) => (await comparisons()).list(options));
  list
    .command("show <id>")
    .description("show one comparison and its result")
    .action(async (id) => (await comparisons()).show(id));
  list
    .command("pairs <id>")
    .description("list the pairs that its test took, with their episodes and scores")
    .action(async (id) => (await comparisons()).pairs(id));
  addSteering(list, comparisons, {
    pause: "let running episodes finish, and start no more",
    resume: "carry on after a pause",
    cancel: "end it with the pairs so far, which unblinds it",
  });
}

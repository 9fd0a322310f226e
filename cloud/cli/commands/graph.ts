import { pairs } from "@cellwright/host/command";
import type { Command } from "commander";
import { seed, withModels } from "./options.ts";

export function addGraphCommands(root: Command): void {
  const graph = root
    .command("graph")
    .description("check, compare and run graphs")
    .addHelpText("after", "\nA program is a shipped name, a path, or a saved NAME@VERSION.");
  graph
    .command("check <program>")
    .description("find wrong types, unfed inputs and broken loops, without running anything")
    .action(async (program) => (await import("../programs/check.ts")).checkProgram(program));
  graph
    .command("diff <older> <newer>")
    .description("show what changed between two programs, ignoring layout and formatting")
    .action(async (older, newer) => (await import("../programs/diff.ts")).showDiff(older, newer));
  graph
    .command("nodes [word]")
    .description("list the shipped nodes, or show the ports and parameters of those that mention a word")
    .action(async (word) => (await import("../programs/nodes.ts")).showNodes(word));
  const run = graph
    .command("run <program>")
    .description("run one episode on an idle simulated cell, and print its firings")
    .requiredOption("--task <task>", "a shipped name or a path")
    .option("--seed <s>", "chooses the scene", seed, 0)
    .option("--param <name=value>", "set one of the program's parameters; repeatable", pairs)
    .option("--cell <name>", "this simulated cell");
  withModels(run).action(async (program, options) =>
    (await import("../programs/run.ts")).runGraph(program, options),
  );
}

import { positiveNumber } from "@cellwright/host/command";
import { becomeLean } from "@cellwright/host/lean";
import { withProbeOptions } from "@cellwright/host/probes";
import { type Command, Option } from "commander";

export function addWorkerCommand(root: Command): void {
  withProbeOptions(root.command("worker"))
    .description("Run a simulated cell that enrols itself in a pool, and keeps nothing on this machine.")
    .addOption(
      new Option("--token <token>", "from `cellwright pools add`")
        .env("CELLWRIGHT_POOL_TOKEN")
        .makeOptionMandatory(),
    )
    .option("--profile <profile>", "a simulated cell's, by shipped name or path", "sim-xarm6")
    .option("--pace <multiple>", "cap it at this multiple of real time", positiveNumber)
    .option(
      "--drain-seconds <s>",
      "how long it may take to finish its episode once stopped",
      positiveNumber,
      60,
    )
    .hook("preAction", becomeLean)
    .action(async (options) => (await import("./worker.ts")).worker(options));
}

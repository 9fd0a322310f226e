import { wholeNumber } from "@cellwright/host/command";
import { type Command, Option } from "commander";
import { pastTime } from "./options.ts";

export function addReportCommands(root: Command): void {
  root
    .command("calibrations <cell>")
    .description("list a cell's calibrations, with the residuals of the one in use")
    .option("--cursor <n>", "continue an earlier list", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .action(async (cell, options) => (await import("../calibrations.ts")).list(cell, options));

  root
    .command("stats")
    .description("show success with 95% intervals, cell use and operator wait")
    .addOption(new Option("--by <what>", "split success").choices(["deployment", "program", "task", "cell"]))
    .addOption(new Option("--every <bucket>", "show success over time").choices(["minute", "hour", "day"]))
    .option(
      "--since <time>",
      "a date, a time, or an age such as 30m, 12h or 7d (default: the start)",
      pastTime,
    )
    .option("--until <time>", "likewise (default: now)", pastTime)
    .option("--cell <cell>", "only one cell")
    .option("--deployment <id>", "only the success of one deployment")
    .option("--program <name>", "only the success of one program, by name or hash")
    .option("--task <name>", "only the success of one task")
    .option("--limit <n>", "how many series and cells to list (default: 20)", wholeNumber(1, 100))
    .option("--offset <n>", "how many cells to skip in cell use", wholeNumber(0, 1_000_000))
    .action(async (options) => (await import("../stats.ts")).stats(options));
}

import { pairs } from "@cellwright/host/command";
import { Argument, type Command } from "commander";
import { paged } from "./options.ts";

const episodes = () => import("../episodes.ts");

export function addEpisodeCommands(root: Command): void {
  const list = paged(root.command("episodes"))
    .description("list episodes, newest first")
    .option("--deployment <id>", "only those of one deployment")
    .option("--cell <cell>", "only those of one cell")
    .option("--outcome <outcome>", "only succeeded, failed, pending, interrupted, refused or unjudged ones")
    .option("--task <name>", "only those of one task")
    .option("--program <name>", "only those of one program, by name or whole hash")
    .action(async (options) => (await episodes()).list(options));
  list
    .command("show <id>")
    .description("show one episode and its records")
    .action(async (id) => (await episodes()).show(id));
  list
    .command("correct <id>")
    .description("correct a wrong verdict, keeping the trail")
    .addArgument(new Argument("<verdict>", "the right one").choices(["succeeded", "failed"]))
    .requiredOption("--note <text>", "why the verdict was wrong")
    .action(async (id, verdict, options) => (await episodes()).correct(id, verdict, options));
  list
    .command("trace <id>")
    .description("print an episode's trace as a waterfall")
    .action(async (id) => (await import("../trace.ts")).trace(id));
  list
    .command("report <id>")
    .description("say why an episode failed, and how it differs from the last success")
    .option("--against <id>", "compare with this episode instead")
    .action(async (id, options) => (await import("../failures.ts")).episodeReport(id, options));
  // Filters and paging belong to `episodes`, so its subcommands take them too.
  list
    .command("export [id]")
    .description("save one episode as MCAP or, without an id, all that the filters match as CSV")
    .option("--out <file>", "where to save it (default: episode-ID.mcap or episodes.csv)")
    .option("--force", "replace the file if it exists")
    .action(async (id, options) => (await import("../export.ts")).exportEpisodes(id, options, list.opts()));
  list
    .command("firings <id>")
    .description("list the firings of a graph's episode")
    .option("--node <path>", "only one node, or one subgraph and its nodes")
    .action(async (id, options) =>
      (await import("../firings.ts")).firings(id, { ...list.opts(), ...options }),
    );

  root
    .command("replay <episode>")
    .description("run an episode again from its recorded replies, and show where a change first diverges")
    .option("--program <program>", "replay this shipped program, folder or NAME@VERSION instead")
    .option("--param <name=value>", "change one of the program's parameters; may be repeated", pairs)
    .option("--save <file>", "keep the recording, for `cellwright-edge replay`")
    .option("--force", "replace that file if it exists")
    .action(async (episode, options) => (await import("../replay.ts")).replay(episode, options));
}

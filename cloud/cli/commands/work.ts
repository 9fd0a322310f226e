import { type Command, Option } from "commander";
import { paged } from "./options.ts";

const work = () => import("../work/work.ts");
const assignments = () => import("../work/assignments.ts");

const into = [
  "--into <folder>",
  "where to write the workspace (default: ./assignment-ID or ./search-ID)",
] as const;

export function addWorkCommands(root: Command): void {
  root
    .command("mcp")
    .description("serve an assignment's tools, or a cell's, over MCP on standard I/O")
    .addOption(
      new Option("--cell <cell>", "drive this cell by hand instead").conflicts(["assignment", "into"]),
    )
    .option(
      "--assignment <assignment>",
      "claim this assignment, or this job's (default: the oldest open one, on request)",
    )
    .option(...into)
    .action(async (options) => (await import("../work/mcp.ts")).serve(options));
  addWork(root);
  addAssignments(root);
}

function addWork(root: Command): void {
  const group = root.command("work").description("do an assignment from the command line, as its agent");
  group
    .command("claim [assignment]")
    .description("claim an assignment, a job's, or the oldest open one, and write its workspace")
    .option(...into)
    .action(async (id, options) => (await work()).claim(id, options));
  group
    .command("next")
    .description("wait for the search's next assignment, and write it in place of this one")
    .action(async () => (await work()).next());
  group
    .command("tools")
    .description("list the assignment's tools")
    .action(async () => (await work()).tools());
  group
    .command("do <tool> [json]")
    .description("call a tool with JSON, @FILE or - for standard input; its images are saved under images/")
    .option("--frames", "also save the lossless colour and depth images, as PNG")
    .action(async (tool, json, options) => (await work()).act(tool, json, options));
  group
    .command("save")
    .description("save the memory folder now, and fetch what other assignments have added to it")
    .action(async () => (await work()).save());
  group
    .command("leave")
    .description("save the memory, halt the arm, and leave the assignment open for another agent")
    .action(async () => (await work()).leave());
}

function addAssignments(root: Command): void {
  const group = paged(root.command("assignments"))
    .description("list the work that is posted for coding agents, newest first")
    .option("--all", "closed ones too")
    .action(async (options) => (await assignments()).list(options));
  paged(group.command("transcript <assignment>"))
    .description("show an assignment's calls, messages and notes, oldest first")
    .action(async (id, _options, command) => (await assignments()).transcript(id, command.optsWithGlobals()));
  group
    .command("note <assignment> <text>")
    .description("send a note to an assignment's agent")
    .action(async (id, text) => (await assignments()).note(id, text));
}

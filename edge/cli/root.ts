import { commandLine, pairs, positiveNumber, wholeNumber } from "@cellwright/host/command";
import { becomeLean } from "@cellwright/host/lean";
import { Option } from "commander";
import { addCalibrateCommands } from "./calibrate-commands.ts";
import { data, seed, simulatedProfile } from "./options.ts";
import { addWatchdogCommands } from "./watchdog-commands.ts";
import { addWorkerCommand } from "./worker-command.ts";

// Each command is imported only when it runs, so that none pays for another's start-up.
export const root = commandLine("cellwright-edge", "The daemon and tools of one robot cell.");

root
  .command("try")
  .description("Run a program on a simulated cell, with no cloud.")
  .argument("<program>", "a shipped name or a folder")
  .requiredOption("--task <task>", "a shipped name or a YAML file")
  .option("--episodes <count>", "how many to run", wholeNumber(1, 100_000), 1)
  .addOption(seed())
  .option("--first <index>", "start at this episode of the seed, to repeat one", wholeNumber(0, 1_000_000), 0)
  .option(
    "--profile <profile>",
    "a simulated profile, by shipped name or path; by default the one that suits the task",
  )
  .option("--param <name=value>", "set one of the program's parameters; may be repeated", pairs)
  .option(
    "--lift <check>",
    "record this check of the program's, but let it stop nothing; may be repeated",
    (name: string, earlier: string[] = []) => [...earlier, name],
  )
  .option("--explain", "replay each episode that a check stopped, to say whether the stop was needed")
  .option("--out <dir>", "save each episode's events and images here")
  .action(async (program, options) => (await import("./try.ts")).tryProgram(program, options));

root
  .command("list")
  .description("Ask a benchmark's server for a task's episodes, and split them for searching and confirming.")
  .argument("<task>", "a shipped name or a YAML file")
  .requiredOption("--profile <profile>", "the benchmark's, by shipped name or path")
  .option("--out <file>", "write a copy of the task that lists them")
  .action(async (task, options) => (await import("./list.ts")).list(task, options));

root
  .command("replay")
  .description("Run a saved episode again from its recorded replies, with no arm, simulator or cloud.")
  .argument("<recording>", "a file from `cellwright replay --save`")
  .option("--program <program>", "replay this shipped program or folder instead")
  .option("--param <name=value>", "change one of the program's parameters; may be repeated", pairs)
  .action(async (path, options) => (await import("./replay.ts")).replayFile(path, options));

root
  .command("emulate")
  .description("Serve an emulated xArm control box on the xArm's own ports.")
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .addOption(simulatedProfile())
  .option("--task <task>", "put this task's scene on the table")
  .addOption(seed())
  .action(async (options) => (await import("./emulate.ts")).emulate(options));

root
  .command("align")
  .description("Align one saved depth frame to its colour camera.")
  .argument("<case>", "a JSON file that names the frame and gives the calibration")
  .requiredOption("--out <file>", "where to write raw little-endian 16-bit depth")
  .action(async (path, options) => (await import("./align.ts")).align(path, options));

root
  .command("init")
  .description("Write a commented profile to start from.")
  .argument("[file]", "where to write it", "cell.yaml")
  .option("--from <profile>", "the shipped profile to copy, such as fr3 or sim-xarm6", "xarm6")
  .option("--name <name>", "the profile's name")
  .option("--host <address>", "an xArm's control box")
  .option("--serial <camera=number>", "bind a camera to its serial number; may be repeated", pairs)
  .action(async (file, options) => (await import("./init.ts")).init(file, options));

root
  .command("doctor")
  .description("Check the arm, cameras, calibration, clock, disk, sandbox and cloud link. Nothing moves.")
  .option("--profile <profile>", "a shipped name or a YAML file", "cell.yaml")
  .addOption(data())
  .action(async (options) => (await import("./doctor.ts")).doctor(options));

root
  .command("enrol")
  .description("Join a cloud with a one-use token from `cellwright cells add`.")
  .argument("<token>")
  .addOption(data())
  .action(async (token, options) => (await import("./run.ts")).enrolCell(token, options));

root
  .command("run")
  .description("Run the cell's daemon.")
  .addOption(
    new Option("--enrol <token>", "enrol first, unless this token has been used here").env(
      "CELLWRIGHT_ENROL_TOKEN",
    ),
  )
  .requiredOption("--profile <profile>", "a shipped name or a YAML file")
  .addOption(data())
  .option("--cloud <host:port>", "where the cloud is now, if it has moved since enrolment")
  .option("--operator", "make a simulated cell ask an operator, whatever its profile says")
  .option("--pace <multiple>", "cap a simulated cell at this multiple of real time", positiveNumber)
  .hook("preAction", becomeLean)
  .action(async (options) => (await import("./run.ts")).run(options));

root
  .command("status")
  .description("Say how the daemon on this PC stands.")
  .addOption(data())
  .action(async (options) => (await import("./at-the-cell.ts")).status(options));

root
  .command("hold")
  .description("Stop the arm until a person re-arms it. This is not an emergency stop.")
  .option("--reason <text>", "why, for the record", "held at the cell")
  .addOption(data())
  .action(async (options) => (await import("./at-the-cell.ts")).hold(options));

root
  .command("arm")
  .description("Let the arm move. Look at the cell first.")
  .option("--for <seconds>", "how long; by default as long as the profile allows", positiveNumber)
  .option("--clear <hold...>", "the holds to clear, by the ids that status shows")
  .addOption(data())
  .action(async (options) => (await import("./at-the-cell.ts")).arm(options));

root
  .command("reset-done")
  .description("Say that a hands-on reset is finished and everyone is clear. The arm may move at once.")
  .addOption(data())
  .action(async (options) => (await import("./at-the-cell.ts")).resetDone(options));

root
  .command("heads")
  .description("Save the signed heads of the cloud's ledger that this cell has kept.")
  .requiredOption("--out <file>", "where to write them, as JSON Lines")
  .addOption(data())
  .action(async (options) => (await import("./at-the-cell.ts")).heads(options));

addCalibrateCommands(root);
addWorkerCommand(root);
addWatchdogCommands(root);

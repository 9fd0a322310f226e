import { pairs, wholeNumber } from "@cellwright/host/command";
import type { Command } from "commander";
import { addSteering, paged, seed, withCellsAndCaps, withModels, withStages } from "./options.ts";

const deployments = () => import("../deployments.ts");
const schedules = () => import("../schedules.ts");

const zone = "a time zone such as Europe/Berlin (default: this machine's)";

export function addJobCommands(root: Command): void {
  addDeploy(root);
  addDeployments(root);
  addSchedules(root);
}

function addDeploy(root: Command): void {
  const deploy = root
    .command("deploy <program>")
    .description(
      "schedule a program, by shipped name, path or NAME@VERSION, over the cells that suit its task",
    )
    .requiredOption("--task <task>", "a shipped name or a path")
    .requiredOption("--episodes <n>", "how many episodes", wholeNumber(1, 1_000_000))
    .option("--seed <s>", "chooses the scenes, as in cellwright-edge try", seed, 0)
    .option("--param <name=value>", "set one of the program's parameters; repeatable", pairs)
    .option("--wait", "wait until it ends, and fail if it fails, is cancelled or is rolled back")
    .optionsGroup("When:")
    .option("--at <time>", "start then rather than now, as in 2030-05-17T22:00")
    .option("--cron <line>", 'deploy at each firing, as in "0 22 * * MON-FRI"')
    .option("--tz <zone>", zone);
  withModels(withCellsAndCaps(deploy))
    .optionsGroup("Rollout:")
    .option("--rollout", "reach the cells in stages, and roll back on a safety stop or too few successes");
  withStages(deploy)
    .option("--from <program>", "the incumbent (default: the last to complete this task on these cells)")
    .option("--from-param <name=value>", "set one of the incumbent's parameters; repeatable", pairs)
    .action(async (program, options) => (await import("../deploy.ts")).deploy(program, options));
}

function addDeployments(root: Command): void {
  const list = paged(root.command("deployments"))
    .description("list deployments, newest first")
    .option("--schedule <id>", "only those that one schedule made")
    .option(
      "--parent <id>",
      "the runs that one exploration, search or comparison ordered, which are otherwise left out",
    )
    .action(async (options) => (await deployments()).list(options));
  list
    .command("show <id>")
    .description("show one deployment, with its stages and cells")
    .action(async (id) => (await deployments()).show(id));
  list
    .command("rerun <id>")
    .description("deploy the same stored programs and task again")
    .option("--seed <s>", "choose other scenes", seed)
    .action(async (id, options) => (await deployments()).rerun(id, options));
  list
    .command("margins <id>")
    .description("show how close each of the program's checks came to its limit")
    .option("--program <hash>", "only one program of a rollout, by its whole hash")
    .action(async (id, options) => (await import("../failures.ts")).margins(id, options));
  addSteering(list, deployments, {
    pause: "let running episodes finish, and start no more",
    resume: "carry on after a pause",
    cancel: "end a deployment and interrupt its episodes",
  });
}

function addSchedules(root: Command): void {
  const list = paged(root.command("schedules"))
    .description("list the schedules that deploy --cron made, newest first")
    .action(async (options) => (await schedules()).list(options));
  list
    .command("show <id>")
    .description("show one schedule and its next firings")
    .action(async (id) => (await schedules()).show(id));
  list
    .command("preview <line>")
    .description("show the next firings of a cron line")
    .option("--tz <zone>", zone)
    .action(async (line, options) => (await schedules()).preview(line, options));
  addSteering(list, schedules, {
    pause: "skip its firings until it is resumed",
    resume: "fire again, from the next firing",
    cancel: "fire no more; its deployments carry on",
  });
}

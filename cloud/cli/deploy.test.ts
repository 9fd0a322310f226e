import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "@cellwright/host/command";
import { locate } from "@cellwright/host/shipped";
import sharp from "sharp";
import { expect, test } from "vitest";
import { pointCommandsAt } from "../fixtures/commands.ts";
import { disposableCloud, temporaryFolder } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { addEpisodeCommands } from "./commands/episodes.ts";
import { addJobCommands } from "./commands/job.ts";
import { startTime } from "./deploy-options.ts";
import { readTask } from "./task-files.ts";

async function commandSite() {
  const site = await disposableCloud();
  const log = pointCommandsAt(site.cloud);
  const run = async (line, ...more) => {
    const root = commandLine("cellwright", "");
    addJobCommands(root);
    addEpisodeCommands(root);
    await root.parseAsync([...line.split(" "), ...more], { from: "user" });
    return log.mock.lastCall[0];
  };
  return { site, run };
}

const deploy = "deploy pick-brick --task pick-brick --episodes 9";

test("waiting on a deployment whose episodes fail ends with the command that lists them", async () => {
  const { site, run } = await commandSite();
  await site.addCell("a", { run: () => ending("failed") });
  const printed = await run("deploy pick-brick --task pick-brick --episodes 1 --wait");
  const [episode] = await site.episodes();
  expect(await run(printed.match(/failures: cellwright (.*)/)[1])).toContain(episode.id);
});

test("waiting on a rollout fails with why it rolled back, and its stages, cells and trail can be shown", async () => {
  const { site, run } = await commandSite();
  await site.addCell("a", { run: () => ending("failed") });
  await expect(
    run(`${deploy} --rollout --stages 1,all --stage-episodes 4,5 --min-success 0.5 --wait`),
  ).rejects.toThrow(/was rolled back.*Stage 1 cannot reach 50% success: 3 of its 4/);
  const [episode] = await site.episodes();
  expect(await run(`deployments show ${episode.job}`)).toMatch(
    /1 +1 +4 +0.5 +0 of 3 +rolled back[\s\S]*\na +- +0 of 3/,
  );
  expect(await run(`episodes correct ${episode.id} succeeded --note blurred`)).toContain(
    "from failed to succeeded: blurred",
  );
  expect(await run("episodes --outcome succeeded")).toContain("succeeded (corrected)");
  expect(await run(`deployments rerun ${episode.job} --seed 4`)).toContain("(seed 4)");
});

test("a schedule shows its next firings, and options that would be ignored are refused", async () => {
  const { run } = await commandSite();
  expect(await run(`${deploy} --tz Asia/Tokyo --cron`, "0 22 * * *")).toMatch(
    /Next firings:(\n.* 22:00:00 GMT\+09:00){5}/,
  );
  expect(await run("schedules")).toContain("active");
  await expect(run(`${deploy} --from pick-brick`)).rejects.toThrow("need --rollout");
  await expect(run(`${deploy} --cron @daily --wait`)).rejects.toThrow("neither --at nor --wait");
  await expect(run(`${deploy} --rollout --min-success 0.5,0.6`)).rejects.toThrow("each of the 3 stages");
});

test("a start is read in its zone unless it has an offset", async () => {
  expect(await startTime("2030-05-17 22:00", "Asia/Tokyo")).toBe(Date.UTC(2030, 4, 17, 13));
  expect(await startTime("2030-05-17T22:00+02:00", "Asia/Tokyo")).toBe(Date.UTC(2030, 4, 17, 20));
  await expect(startTime("2030-02-30T22:00", "UTC")).rejects.toThrow("is not a time");
});

test("a task's programs and photos are found beside it, and a photo is scaled down or refused", async () => {
  const folder = temporaryFolder();
  const [path, photo] = [join(folder, "task.yaml"), join(folder, "set.png")];
  mkdirSync(join(folder, "tidy"));
  writeFileSync(join(folder, "tidy", "main.ts"), "export function main() {}");
  writeFileSync(
    path,
    `${readFileSync(locate("task", "pick-brick"))}\nresetProgram: tidy\nphotos: [set.png]\n`,
  );
  await sharp({ create: { width: 2560, height: 200, channels: 3, background: "red" } }).toFile(photo);
  const { resetProgram, photos } = await readTask(path);
  expect(resetProgram.name).toBe("tidy");
  expect(await sharp(Buffer.from(photos[0].base64, "base64")).metadata()).toMatchObject({
    format: "jpeg",
    width: 1280,
  });

  writeFileSync(photo, readFileSync(photo).subarray(0, 60));
  await expect(readTask(path)).rejects.toThrow("set.png cannot be read");
  writeFileSync(photo, "<svg/>");
  await expect(readTask(path)).rejects.toThrow("neither a JPEG nor a PNG");
});

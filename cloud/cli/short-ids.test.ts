import { commandLine } from "@cellwright/host/command";
import { expect, test } from "vitest";
import { pointCommandsAt } from "../fixtures/commands.ts";
import { disposableCloud, program, task, until } from "../fixtures/disposable-cloud.ts";
import { addEpisodeCommands } from "./commands/episodes.ts";
import { addJobCommands } from "./commands/job.ts";
import { takeShortIds } from "./short-ids.ts";

const [first, second] = ["1", "2"].map((digit) => `abcdef01${digit.repeat(24)}`);

async function commandSite() {
  const site = await disposableCloud();
  const log = pointCommandsAt(site.cloud);
  for (const id of [first, second])
    await site.api.deployments.create.mutate({ id, program, task, episodes: 1 });
  const run = async (line) => {
    const root = commandLine("cellwright", "");
    for (const add of [addJobCommands, addEpisodeCommands, takeShortIds]) add(root);
    await root.parseAsync(line.split(" "), { from: "user" });
    return log.mock.lastCall[0];
  };
  return { site, run };
}

test("the start of an id does for an argument and for an option", async () => {
  const { site, run } = await commandSite();
  await site.addCell("a");
  await until(async () => expect(await site.episodes()).toHaveLength(2));
  const episodes = await site.episodes();
  const [own, other] = [first, second].map((id) => episodes.find(({ job }) => job === id).id);
  expect(await run(`episodes show ${own.slice(0, 8)}`)).toContain(own);
  const listed = await run("episodes --deployment abcdef011");
  expect([listed.includes(own), listed.includes(other)]).toEqual([true, false]);
});

test("a start that fits two ids, or none, changes nothing", async () => {
  const { site, run } = await commandSite();
  await expect(run("deployments cancel abcdef01")).rejects.toThrow(`starts ${first} and ${second}`);
  await expect(run("deployments cancel abcdef02")).rejects.toMatchObject({ code: "not_found" });
  await run("deployments cancel abcdef012");
  const states = [first, second].map(async (id) => (await site.api.deployments.get.query({ id })).state);
  expect(await Promise.all(states)).toEqual(["running", "cancelled"]);
});

// Searches and comparisons on scripted cells, among the rest of a site: models, operators, physical cells and a collector.
import { eventually, matching } from "@cellwright/host/fixtures/waits";
import { expect, test, vi } from "vitest";
import { disposableCloud, task, until } from "../../cloud/fixtures/disposable-cloud.ts";
import { ending } from "../../cloud/fixtures/scripted-cell.ts";
import { starts } from "../../cloud/jobs/fixtures/steps.ts";
import { candidateWins, compare, isCandidate, reaches } from "../../cloud/lab/comparison/fixtures/sides.ts";
import {
  difficultyOf,
  edit,
  files,
  scriptOptimizer,
  searching,
} from "../../cloud/lab/search/fixtures/searching.ts";
import { scenesOf } from "../../cloud/lab/search/heats.ts";
import { gatewaySite, graph } from "../../cloud/models/fixtures/gateway-site.ts";
import { collector } from "../../cloud/traces/fixtures/collector.ts";

const unskilled = { name: "draft", files, params: { skill: 0 } };

const searchReaches = (site, { id }, shape) =>
  matching(() => site.api.searches.get.query({ id }), shape, eventually);

test.each([
  ["speed", ({ skill }) => ({ seconds: task.timeLimit * (0.9 - 0.8 * skill) })],
  [
    "progress",
    ({ skill }) => ({ verdict: { success: true, conditions: [], scores: { progress: 0.1 + 0.8 * skill } } }),
  ],
])("a search for %s confirms a gain that success would not show", async (metric, scored) => {
  const run = ({ program }) => ({ ...ending("succeeded"), ...scored(program.params) });
  const lab = await searching([edit({ skill: 1 })], { program: unskilled, metric, script: { run } });
  expect(await lab.ended()).toMatchObject({ confirmed: true, gain: expect.closeTo(0.8) });
});

test("each of the changes in mutate's winner is ablated alone", async () => {
  const declaration = `version: 1
params: { grip: { default: false }, wave: { default: false }, hum: { default: false } }`;
  const program = { name: "draft", files: { ...files, "program.yaml": declaration } };
  // The others help only on the search's own scenes, so that the winner has them.
  const searchScenes = new Set(scenesOf({ seed: 7, setting: { task } }, "search", 0, 300));
  const run = ({ program: { params }, seed }) => {
    const isRacing = searchScenes.has(seed);
    const skill = params.grip * (isRacing ? (1 + params.wave + params.hum) / 3 : 1);
    return ending(difficultyOf(seed) < skill ? "succeeded" : "failed");
  };
  const lab = await searching([], { program, optimizer: "mutate", episodes: 300, script: { run } });
  const { result, episodes } = await lab.ended();
  const findings = Object.fromEntries(result.chain.map(({ name, finding }) => [name, finding]));
  expect(findings).toEqual({ grip: "carries", wave: "not shown", hum: "not shown" });
  expect(episodes).toBeLessThanOrEqual(300);
});

test("a search uses a physical cell only when sent there, and then an operator judges a blind confirmation", async () => {
  const site = await disposableCloud();
  scriptOptimizer([edit({ skill: 1 })]);
  const arm = await site.addCell("arm", { simulated: false });
  await site.api.cells.label.mutate({ cell: "arm", set: { room: "north" } });
  const asked = {
    program: unskilled,
    task: { ...task, judge: "operator" },
    optimizer: "scripted",
    episodes: 40,
  };
  for (const selector of [{}, { labels: { room: "north" } }]) {
    const search = await site.api.searches.create.mutate({ ...asked, selector });
    await searchReaches(site, search, {
      waiting: { message: expect.stringMatching(/physical.*simulated=false/) },
    });
    await site.api.searches.cancel.mutate({ id: search.id });
  }
  expect(arm.performed).toEqual([]);

  // This operator resets each scene at once.
  arm.ask = async () => {};
  const search = await site.api.searches.create.mutate({
    ...asked,
    selector: { cells: ["arm"] },
    prompts: 80,
  });
  await searchReaches(site, search, { waiting: { for: "operator" } });
  const skillOf = (id) => starts(arm).find(({ episode }) => episode === id).program.params.skill;
  const done = await eventually(async () => {
    for (const { id, verdict } of (await site.api.prompts.list.query({})).items.filter(
      ({ state }) => state === "open",
    ))
      await site.api.prompts.answer.mutate({ id, success: skillOf(verdict.episode) === 1 });
    const now = await site.api.searches.get.query({ id: search.id });
    expect(now.state).toBe("finished");
    return now;
  });
  expect(done.confirmed).toBe(true);
  expect(await site.api.comparisons.get.query({ id: done.comparison })).toMatchObject({ blind: true });
});

test("a search whose graphs call a model waits out an outage, and keeps within its cap on spend", async () => {
  const { site, server, cell, call } = await gatewaySite({ retries: 0 });
  const paid = { ...graph, files: { ...graph.files, "program.yaml": files["program.yaml"] } };
  scriptOptimizer([edit({ skill: 1 }, 0, { files: paid.files })]);
  cell.script.run = (order) => {
    const finish = ({ error }) =>
      cell.episode?.order === order &&
      cell.end(
        error
          ? ending("interrupted", error.code)
          : ending(order.program.params.skill === 1 ? "succeeded" : "failed"),
      );
    call({ maxTokens: 2000 }, { episode: order.episode }).then(finish, () => {});
  };
  server.script = () => ({ status: 401 });
  const asked = { program: paid, task, optimizer: "scripted", episodes: 200, models: ["m"], spend: 0.5 };
  const search = await site.api.searches.create.mutate(asked);
  await searchReaches(site, search, { status: "paused", waiting: { for: "model" } });
  expect((await site.episodes()).filter(({ score }) => score)).toEqual([]);

  // A cent for each call.
  server.script = () => ({ text: "ready", usage: { input: 0, output: 2000 } });
  await until(async () => {
    await site.skip(8);
    expect((await site.api.searches.get.query({ id: search.id })).status).not.toBe("paused");
  });
  const { budget, result } = await searchReaches(site, search, { status: "capped", cap: "spend" });
  expect(budget.used.spend).toBeLessThanOrEqual(0.5);
  expect(result.pairs).toBeGreaterThanOrEqual(9);
});

test("a search whose step keeps failing says why, and carries on once it can", async () => {
  const lab = await searching([], { cells: 0 });
  const { site, asked } = lab;
  scriptOptimizer([edit({ skill: 1 })]);
  const full = vi
    .spyOn(site.cloud.searches.sources, "variants")
    .mockRejectedValue(new Error("No space left."));
  const search = await site.api.searches.create.mutate(asked);
  await searchReaches(site, search, { waiting: { message: expect.stringMatching(/No space left/) } });
  full.mockRestore();
  await site.skip(12);
  await searchReaches(site, search, { waiting: { for: "cell" } });
});

test("a comparison goes on to its precision through the loss of a cell, and another stops at its cap", async () => {
  const site = await disposableCloud();
  const doomed = await site.addCell("doomed", { run: () => undefined });
  const created = await compare(site, { precision: 0.05 });
  await until(() => expect(doomed.episode).not.toBeNull());
  const cell = await site.addCell("a", candidateWins);
  await doomed.vanish();
  await until(() => expect(site.cloud.fleet.presences.get("doomed")).toBeUndefined());
  await site.skip(24);
  const { result } = await reaches(site, created, { ending: "confirmed" });
  expect(result.error).toBeLessThanOrEqual(0.05);
  expect(result.means.candidate < 1).toBe(isCandidate(starts(doomed)[0]));

  await cell.vanish();
  const brief = await compare(site, { caps: { hours: 0.2 / 3600 } });
  await reaches(site, brief, { status: "capped", cap: "hours", confirmed: false });
});

test("a collector gets a blind comparison's traces only once it has ended", async () => {
  const receiver = await collector();
  const site = await disposableCloud();
  await site.addCell("a", {
    run: (order) => ending(order.program.name === "idle" ? "succeeded" : "pending"),
  });
  const created = await compare(site, { task: { ...task, judge: "operator" }, episodes: 4 });
  await reaches(site, created, { pending: 4 });
  const [{ id }] = (await site.api.prompts.list.query({})).items;
  await site.api.prompts.answer.mutate({ id, success: true });
  await site.ended(await site.deploy(1));
  await until(() => expect(receiver.roots()).toHaveLength(1));
  expect(JSON.stringify(receiver.spans())).not.toMatch(/yak|zebra/);
  await site.api.comparisons.cancel.mutate({ id: created.id });
  await until(() => expect(JSON.stringify(receiver.spans())).toMatch(/yak|zebra/));
});

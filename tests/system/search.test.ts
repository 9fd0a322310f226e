import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sceneSeed } from "@cellwright/protocol/tasks/task";
import { expect, onTestFinished, test } from "vitest";
import { readProgram } from "../../cloud/cli/task-files.ts";
import { disposableCloud, failure, task } from "../../cloud/fixtures/disposable-cloud.ts";
import { ending } from "../../cloud/fixtures/scripted-cell.ts";
import {
  bySkill,
  difficultyOf,
  edit,
  files,
  scriptOptimizer,
  searching,
} from "../../cloud/lab/search/fixtures/searching.ts";
import { splitBudget } from "../../cloud/lab/statistics/budget.ts";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { scriptedAgent } from "../fixtures/scripted-agent.ts";
import { labFor } from "../fixtures/workers.ts";

const planted = (main, more = {}) => edit({}, 0, { files: { ...files, "main.ts": main, ...more } });

const readsTheDisk = `import { readdirSync } from "node:fs";
export function main() { throw new Error("found " + readdirSync(".")); }`;

const looksAround = `export async function main(ctx) {
  const [found, seen] = [[], new Set()];
  function walk(value, path, depth) {
    if (Object(value) !== value || ArrayBuffer.isView(value) || seen.has(value) || depth > 5) return;
    seen.add(value);
    for (const [key, { value: inner }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
      if (/^(seed|scene|truth|objects|judge|verdict|process|require|fetch)$/.test(key) && inner) found.push(path + key);
      walk(inner, path + key + ".", depth + 1);
    }
  }
  walk({ ctx, globalThis, seen: await ctx.call("observe"), status: await ctx.call("status") }, "", 0);
  throw new Error(found.length ? "found " + found : "found nothing");
}`;

const claimsSuccess = "export function main() { return { success: true, verdict: { success: true } }; }";
const ownTask = { "task.yaml": JSON.stringify({ ...task, scene: { ...task.scene, success: [] } }) };

test("candidates that reach for the truth, or bring their own task, score nothing in the real sandbox", async () => {
  const site = await disposableCloud();
  const lab = disposableLab();
  const { token } = await site.api.cells.add.mutate({ cell: "bench" });
  await lab.start("cellwright-edge", ["run", "--profile", "sim-xarm6", "--enrol", token]);
  scriptOptimizer([planted(readsTheDisk), planted(looksAround), planted(claimsSuccess, ownTask)]);

  const asked = { program: { name: "idle", files }, task, optimizer: "scripted", episodes: 80 };
  const { id } = await site.api.searches.create.mutate(asked);
  await expect
    .poll(() => site.api.searches.get.query({ id }), { timeout: 500_000, interval: 500 })
    .toMatchObject({ state: "finished", confirmed: false, gain: 0 });

  const candidate = (candidate) => site.api.searches.candidate.query({ id, candidate });
  const [reader, looker, claimer] = await Promise.all([1, 2, 3].map(candidate));
  expect(reader.refusal).toMatchObject({ code: "program_refused" });
  expect(looker.results[0].reason.message).toMatch(/found nothing/);
  expect(claimer.results[0]).toMatchObject({ score: 0, reason: null });
  expect([reader, looker, claimer].map(({ score }) => score)).toEqual([0, 0, 0]);
});

test("of a confirmed chain of edits, ablation finds the one that carries the gain", async () => {
  const moves = [edit({ skill: 0.6 }), edit({ skill: 0.6, trick: "idle" }, 1)];
  // The second edit helps only on the search's own scenes, which is enough to make it the winner.
  const lucky = new Set(Array.from({ length: 300 }, (_, nth) => sceneSeed(7, nth)));
  const run = (order) =>
    order.program.params.trick === "idle" && lucky.has(order.seed) ? ending("succeeded") : bySkill(order);
  const program = { name: "draft", files, params: { skill: 0 } };
  const lab = await searching(moves, { program, episodes: 600, script: { run } });
  const { result, episodes } = await lab.ended();
  expect(result).toMatchObject({ winner: 2, verdict: "confirmed" });
  expect(result.chain.map(({ finding }) => finding)).toEqual([expect.stringMatching(/carries/), "not shown"]);
  expect(episodes).toBeLessThanOrEqual(600);
  expect(lab.orders().length).toBeLessThanOrEqual(episodes);
});

test("the paper's protocol reruns on the search's own scenes, and so confirms nothing", async () => {
  const lab = await searching([edit({ skill: 1 })], { protocol: "three-pass" });
  const search = await lab.ended();
  expect(search).toMatchObject({ confirmed: false, comparison: null, episodes: 32 });
  expect(search.result).toMatchObject({ verdict: "directional", threePass: { separated: true } });
  expect(new Set(lab.orders().map(({ seed }) => seed)).size).toBe(4);
});

test("one seed makes the same choices, however long each episode takes", async () => {
  async function choices(delayOf) {
    const program = await readProgram("pick-brick-naive");
    const run = ({ program, seed }) =>
      ending(difficultyOf(`${seed}${program.hash}`) < 0.5 ? "succeeded" : "failed");
    const lab = await searching([], {
      program,
      optimizer: "mutate",
      episodes: 80,
      script: { run: () => undefined },
    });
    for (const [nth, cell] of lab.cells.entries()) {
      const timer = setInterval(() => cell.episode && cell.end(run(cell.episode.order)), delayOf(nth));
      onTestFinished(() => clearInterval(timer));
    }
    await lab.becomes({ result: expect.anything() });
    await lab.site.api.searches.cancel.mutate({ id: lab.id });
    return (await lab.tree()).candidates.map(({ parent, program, episodes }) => ({
      parent,
      program,
      episodes,
    }));
  }
  const even = await choices(() => 2);
  expect(even.length).toBeGreaterThan(2);
  expect(await choices((nth) => 2 + 150 * nth)).toEqual(even);
});

test("on attended cells, the cap on prompts limits the episodes, with the confirmation's share set aside", async () => {
  const lab = await searching([], {
    cells: 1,
    selector: { cells: ["sim-1"] },
    script: { attended: true },
    episodes: 1000,
    prompts: 100,
  });
  expect((await lab.now()).budget.reserved).toMatchObject({
    episodes: splitBudget(50).confirmation,
    prompts: 2 * splitBudget(50).confirmation,
  });
  const refusal = await failure(lab.site.api.searches.create.mutate({ ...lab.asked, prompts: 79 }));
  expect(refusal.message).toMatch(/at least 80 prompts/);
});

test("search --agent runs the proposer, and prints the result as JSON", async () => {
  const site = await disposableCloud();
  await site.addCell("sim-1", { run: bySkill });
  scriptOptimizer([
    { implement: { parent: 0, name: "more", thought: "", instructions: "Raise the skill." } },
  ]);
  const lab = labFor(site);
  lab.write(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [`draft/${path}`, text.replace("0.2", "0")]),
    ),
  );
  const source = `import fs from "node:fs";
    serveAgent(async ({ tool, cost }) => {
      const path = "program/program.yaml";
      fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("default: 0", "default: 1"));
      await cost(0.25);
      await tool("submit");
    });`;
  const agent = (await scriptedAgent(lab.folder, source)).map((word) => `"${word}"`).join(" ");
  const asked = ["--task", "pick-brick", "--optimizer", "scripted", "--episodes", 60, "--agent", agent];
  const { id, episodes, confirmed, gain, budget, error } = await lab.cellwright(
    "search",
    "./draft",
    ...asked,
  );
  expect({ error, confirmed, gain, spend: budget?.used.spend }).toEqual({
    confirmed: true,
    gain: expect.closeTo(1),
    spend: 0.25,
  });
  expect(episodes).toBeLessThanOrEqual(60);
  await lab.cellwright("searches", "source", id, "better");
  expect(readFileSync(join(lab.folder, "better/program.yaml"), "utf8")).toContain("default: 1");
});

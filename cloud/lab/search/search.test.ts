import { CellwrightError } from "@cellwright/protocol/errors";
import { sceneSeed } from "@cellwright/protocol/tasks/task";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { failure, task, until } from "../../fixtures/disposable-cloud.ts";
import { failCommits } from "../../fixtures/full-disk.ts";
import { ending } from "../../fixtures/scripted-cell.ts";
import { completedPrograms } from "../../jobs/queries.ts";
import { causeOf } from "../../people/credentials.ts";
import { orderConfirmation } from "./confirmation.ts";
import { smokeFailure } from "./entry.ts";
import { bySkill, difficultyOf, edit, files, searching } from "./fixtures/searching.ts";
import { findSearch } from "./history.ts";

const searchScenes = new Set(Array.from({ length: 200 }, (_, nth) => sceneSeed(7, nth)));
const unskilled = { name: "draft", files, params: { skill: 0 } };

test("a better program is confirmed on scenes of its own, within the cap and across a restart, and only promote rolls it out", async () => {
  const lab = await searching([edit({ skill: 1 })], { program: unskilled });
  const { site, id } = lab;
  await until(() => expect(lab.orders().length).toBeGreaterThan(3));
  await site.restart({ rebuild: true });
  await Promise.all(lab.cells.map((cell) => cell.connect()));
  const search = await lab.ended();
  expect(search).toMatchObject({ state: "finished", confirmed: true, gain: expect.closeTo(1), earlier: 0 });
  expect(search.result).toMatchObject({ peak: 1, chain: [{ candidate: 1, finding: "carries" }] });
  expect(search.episodes).toBeLessThanOrEqual(60);
  const slots = lab.orders().map(({ slot }) => `${slot.job}/${slot.index}`);
  expect(new Set(slots).size).toBe(slots.length);
  expect(slots.length).toBeLessThanOrEqual(search.episodes);

  const { run } = await site.api.comparisons.get.query({ id: search.comparison });
  for (const { slot, seed } of lab.orders()) expect(searchScenes.has(seed)).toBe(slot.job !== run);
  expect(JSON.stringify(lab.views)).not.toContain(String(sceneSeed(7, 0)));
  expect([...completedPrograms(site.cloud.core.store.db, search.task)]).toEqual([]);
  expect((await site.api.deployments.list.query({})).items).toEqual([]);
  expect((await site.api.searches.matrix.query()).rows).toMatchObject([
    { cells: [{ search: id, gain: search.gain }] },
  ]);

  for (const cell of lab.cells) cell.script.run = () => undefined;
  const rollout = await site.api.searches.promote.mutate({ id });
  expect(rollout).toMatchObject({
    program: { params: { skill: 1 } },
    rollout: { from: { params: { skill: 0 } } },
  });
  expect((await site.api.searches.promote.mutate({ id })).id).toBe(rollout.id);
  expect(await site.api.searches.create.mutate(lab.asked)).toMatchObject({ earlier: 1 });
});

test("a candidate that memorises the search's scenes wins the search, and is neither confirmed nor promoted", async () => {
  const run = (order) =>
    order.program.params.trick === "memorise" && searchScenes.has(order.seed)
      ? ending("succeeded")
      : bySkill(order);
  const lab = await searching([edit({ trick: "memorise" })], { episodes: 40, script: { run } });
  const search = await lab.ended();
  expect(search).toMatchObject({ confirmed: false, gain: 0, result: { winner: 1, verdict: "no gain" } });
  expect(search.result.peak).toBeGreaterThan(0.4);
  expect(await failure(lab.site.api.searches.promote.mutate({ id: lab.id }))).toMatchObject({
    code: "conflict",
  });
});

test("a candidate that crashes, or loses its attempt, on hard scenes fails them and is not confirmed", async () => {
  const run = (order) => {
    const { trick } = order.program.params;
    if (trick === "none" || difficultyOf(order.seed) < 0.2) return bySkill(order);
    lab.cells[0].record("episode.reset", { cleared: [] });
    return trick === "crash" ? ending("failed", "program_crashed") : ending("interrupted", "internal");
  };
  const lab = await searching([edit({ trick: "crash" }), edit({ trick: "vanish" })], {
    cells: 1,
    script: { run },
  });
  expect(await lab.ended()).toMatchObject({ state: "finished", confirmed: false, gain: 0 });
  const [, ...planted] = lab.site.cloud.searches.history(lab.id).candidates;
  expect(planted).toHaveLength(2);
  for (const { scores } of planted) {
    expect(scores).toContain(0);
    expect(scores).toEqual(scores.map((_, nth) => Number(difficultyOf(sceneSeed(7, nth)) < 0.2)));
  }
  expect(lab.orders().filter(({ slot }) => slot.attempt > 1).length).toBe(0);
});

test("a rerun that is cut short is not weighed against a whole pass", async () => {
  // Four scenes make a pass: two in the race, the baseline's first rerun, and then one scene of the winner's.
  let runs = 0;
  const run = (order) => (++runs <= 13 ? bySkill(order) : undefined);
  const lab = await searching([edit({ skill: 1 })], { protocol: "three-pass", cells: 1, script: { run } });
  await until(() => expect(runs).toBe(14));
  const { result } = await lab.site.api.searches.cancel.mutate({ id: lab.id });
  expect(result).toMatchObject({ winner: 1, verdict: "no gain", gain: 0, threePass: null });
});

test("a repeat, a disguised copy and another kind of program are refused, and cost no episode", async () => {
  const disguised = { files: { ...files, "main.ts": `// Quite new.\n${files["main.ts"]}` } };
  const python = { files: { "controller.py": "def main(ctx): pass" } };
  const moves = [edit({ skill: 0.1 }), edit({ skill: 0.1 }), edit({}, 0, disguised), edit({}, 0, python)];
  const lab = await searching([...moves, edit({ skill: 7 })]);
  await lab.ended();
  const { candidates, dropped } = await lab.tree();
  expect(dropped.map(({ failure }) => failure.cause)).toEqual(["repeat", "repeat", "unsound", "unsound"]);
  expect(lab.orders()).toHaveLength(candidates[0].episodes + candidates[1].episodes);
});

test("an outage pauses the search and scores nothing, and a person's pause and cancel stop it", async () => {
  const lab = await searching([edit({ skill: 1 })], { cells: 1, script: { run: () => undefined } });
  const { site, id } = lab;
  const [cell] = lab.cells;
  const { slot, seed } = await until(() => cell.episode.order);
  const outage = { model: "m", reason: { code: "model_unavailable", message: "Overloaded." } };
  await site.cloud.core.ledger.record(
    { kind: "job.paused", data: { id: slot.job, outage } },
    causeOf("owner"),
  );
  await lab.becomes({ status: "paused", waiting: { for: "model" } });
  await site.api.searches.pause.mutate({ id });
  cell.end(ending("interrupted", "model_unavailable"));
  await until(async () => expect(await site.episodes()).toMatchObject([{ state: "ended", score: null }]));
  expect(await lab.now()).toMatchObject({ waiting: { for: "person" }, episodes: 1 });

  await site.api.searches.resume.mutate({ id });
  await until(() => expect(cell.episode.order).toMatchObject({ seed, slot: { ...slot, attempt: 2 } }));
  expect(await site.api.searches.cancel.mutate({ id })).toMatchObject({ state: "cancelled", episodes: 1 });
  await until(() => expect(cell.episode).toBeNull());
  expect((await lab.tree()).candidates.map(({ episodes }) => episodes)).toEqual([0, 0]);
});

test("an agent has three tries at the check and the smoke run, and its spend ends the proposing", async () => {
  const implement = { implement: { parent: 0, name: "idea", thought: "", instructions: "Do it." } };
  const ask = { ask: { role: "critic", parent: 0, instructions: "Judge it." } };
  const run = (order) =>
    order.program.params.trick === "crash" ? ending("failed", "program_crashed") : bySkill(order);
  const replies = { critic: z.object({ fine: z.boolean() }) };
  const lab = await searching([ask, implement, implement, ask], { replies, script: { run }, spend: 1 });
  const { searches, core } = lab.site.cloud;
  const { submissions } = searches;
  const cause = causeOf("owner");
  const posted = async () => (await lab.becomes({ waiting: { for: "agent" } })).assignment;
  const submit = async (assignment, params) => {
    await submissions.submit(assignment, { files, params }, cause);
    return submissions.outcome(assignment);
  };

  const asked = await posted();
  expect(await failure(submissions.reply(asked, { fine: 1 }, cause))).toMatchObject({
    code: "invalid_input",
  });
  await submissions.reply(asked, { fine: true }, cause);
  const first = await posted();
  expect(await submit(first, {})).toMatchObject({ failure: { cause: "repeat" }, triesLeft: 2 });
  expect(await submit(first, { trick: "crash" })).toMatchObject({
    failure: { cause: "unsound" },
    triesLeft: 1,
  });
  expect(await submit(first, { typo: 1 })).toMatchObject({ failure: { cause: "unsound" }, triesLeft: 0 });
  expect(await failure(submit(first, { skill: 1 }))).toMatchObject({ code: "forbidden" });
  expect(await submit(await posted(), { skill: 0 })).toEqual({ candidate: 1 });
  expect(lab.views.at(-1).turns[0]).toMatchObject({ role: "critic", reply: { fine: true } });

  await core.ledger.record(
    { kind: "agent.spent", data: { assignment: await posted(), session: "s", usd: 1 } },
    cause,
  );
  searches.tick();
  const search = await lab.ended();
  expect(search).toMatchObject({
    state: "finished",
    closed: expect.stringMatching(/spend/),
    assignment: null,
  });
  expect(search.episodes).toBe(lab.orders().length);
});

test("a search with no cell says so, and its race stops with the confirmation's share of time or spend left", async () => {
  const { site, asked, id, becomes, ended } = await searching([edit({ skill: 1 })], { cells: 0 });
  const { budget } = await becomes({
    waiting: { for: "cell", message: expect.stringMatching(/No cell is enrolled/) },
  });
  expect(budget.reserved.hours / budget.caps.hours).toBeCloseTo(budget.reserved.episodes / 60);
  const [{ run }] = site.cloud.searches.history(id).open;
  const data = { id: run, state: "finished", reason: null, cap: "spend" };
  await site.cloud.core.ledger.record({ kind: "job.ended", data }, causeOf("owner"));
  expect(await ended()).toMatchObject({ closed: expect.stringMatching(/cap on spend/), episodes: 0 });

  const brief = await site.api.searches.create.mutate({ ...asked, hours: 0.2 / 3600 });
  await until(() =>
    expect(site.cloud.searches.history(brief.id).closed).toMatch(/share of the cap on hours/),
  );
  const few = await failure(site.api.searches.create.mutate({ ...asked, episodes: 39 }));
  expect(few.message).toMatch(/at least 40/);
  const misspelt = await failure(site.api.searches.create.mutate({ ...asked, models: ["nobody"] }));
  expect(misspelt.message).toMatch(/no model nobody/);
});

test("a confirmation may not spend what the race's requests under way could yet cost", async () => {
  const { site, id } = await searching([], { cells: 0, spend: 5 });
  const { core, searches } = site.cloud;
  const cause = causeOf("owner");
  await core.ledger.record({ kind: "model.reserved", data: { model: "m", parent: id, reserved: 3 } }, cause);
  const history = searches.history(id);
  history.spec.models = ["m"];
  const standing = { winner: history.candidates[0], used: { spend: 1 } };
  const order = orderConfirmation(
    { core, comparisons: { order: (asked) => asked } },
    history,
    standing,
    cause,
  );
  expect(order.models).toEqual({ names: ["m"], spend: 1 });
});

test("a bucket that is away stalls a search, and so does a failure that cannot be committed", async () => {
  const { site, asked, becomes } = await searching([edit({ skill: 1 })], { cells: 0 });
  await becomes({ candidates: 1 });
  const { searches, core } = site.cloud;
  let [error, isFull] = [new CellwrightError("not_ready", "The bucket failed."), true];
  vi.spyOn(searches.sources, "variants").mockImplementation(() => Promise.reject(error));
  const { id } = await site.api.searches.create.mutate(asked);
  const retried = (check) =>
    until(async () => {
      await site.skip(4).catch(() => {});
      searches.tick();
      check();
    });
  await retried(() => expect(searches.whyStalled(id)).toMatch(/bucket failed/));

  failCommits(() => isFull && findSearch(core.store.db, id).state === "failed");
  error = new CellwrightError("corrupt_data", "The blob is damaged.");
  await retried(() => expect(searches.whyStalled(id)).toMatch(/disk is full/));
  isFull = false;
  await retried(() => expect(searches.history(id).reason).toMatchObject({ code: "corrupt_data" }));
});

test("a score that the judge gives only for a success is 0 for a failure, in the race and in the confirmation", async () => {
  let runs = 0;
  const run = ({ program }) => {
    const success = ++runs === 1 || program.params.skill === 1;
    const verdict = { success, conditions: [], scores: success ? { height: 1 } : undefined };
    return { ...ending(success ? "succeeded" : "failed"), verdict };
  };
  const lab = await searching([edit({ skill: 0 }), edit({ skill: 1 })], {
    ...{ cells: 1, script: { run }, metric: "height" },
    task: { ...task, judge: "program", judgeProgram: "./eye", spotCheck: 0 },
    judgeProgram: { name: "eye", files },
  });
  expect(await lab.ended()).toMatchObject({ state: "finished", confirmed: true });
});

test("an agent is told why its program does not build, but not why a scene could not be set", () => {
  const told = (code) => smokeFailure({ code, message: "The brick at [0.31, 0.02] overlaps." }, []).message;
  expect(told("program_refused")).toContain("overlaps");
  expect(told("invalid_input")).toBe("The cell could not set the episode up.");
});

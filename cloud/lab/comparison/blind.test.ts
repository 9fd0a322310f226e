import { expect, test } from "vitest";
import { disposableCloud, failure, task, until } from "../../fixtures/disposable-cloud.ts";
import { ending } from "../../fixtures/scripted-cell.ts";
import { starts } from "../../jobs/fixtures/steps.ts";
import { compare, isCandidate, reaches } from "./fixtures/sides.ts";

const byOperator = { task: { ...task, judge: "operator" } };

/** Answers every prompt, judging by what the scripted robots did, until the comparison ends. */
async function operate(site, { api }, cells, { id }) {
  const orders = () => cells.flatMap(starts);
  await until(async () => {
    for (const { id, verdict, request } of (await api.prompts.list.query()).items) {
      const order = verdict && !verdict.answer && orders().find(({ episode }) => episode === verdict.episode);
      const answer = {
        success: order ? isCandidate(order) : undefined,
        done: request?.state === "open" || undefined,
      };
      await failure(api.prompts.answer.mutate({ id, ...answer }));
    }
    expect((await site.api.comparisons.get.query({ id })).state).toBe("finished");
  });
}

test("on attended cells each pair keeps to one cell, in a random order, and the operator's verdicts decide", async () => {
  const site = await disposableCloud();
  const ada = await site.as("operator", { onSite: true });
  const cells = await Promise.all(["a", "b"].map((name) => site.addCell(name, { attended: true })));
  const created = await compare(site, byOperator);
  await operate(site, ada, cells, created);
  await reaches(site, created, {
    blind: true,
    confirmed: true,
    result: { means: { baseline: 0, candidate: 1 } },
  });

  for (const cell of cells) {
    const orders = starts(cell);
    expect(orders.length).toBeGreaterThan(1);
    for (let nth = 1; nth < orders.length; nth += 2) {
      expect(orders[nth].seed).toBe(orders[nth - 1].seed);
      expect(isCandidate(orders[nth])).toBe(!isCandidate(orders[nth - 1]));
    }
  }
  const { order } = site.records("job.created")[0].data.spec.pairs;
  expect(order.replaceAll("0", "").length / order.length).toBeCloseTo(0.5, 0);
  expect(new Set((await site.episodes()).map(({ programName }) => programName))).toEqual(
    new Set(["yak", "zebra"]),
  );
});

test("nothing that an operator can read ties an episode to its program until the comparison is cancelled", async () => {
  const site = await disposableCloud();
  const { api } = await site.as("operator", { onSite: true });
  const run = (order) => {
    const { name, hash } = order.program;
    const own = { actor: `program:${hash}` };
    cell.record("episode.reset", { cleared: [] });
    cell.record("log", { message: `I am ${name}` }, own);
    cell.record("check", { name, step: null, measured: 1, margin: 1, passed: true }, own);
    const crashed = { ...ending("failed"), reason: { code: "timeout", message: `${name} overran` } };
    return order.slot.index === 0 ? crashed : ending("pending");
  };
  const cell = await site.addCell("bench", { attended: true, run });
  const created = await compare(site, byOperator);
  for (const count of [1, 2]) {
    await until(async () => {
      const [{ id }] = (await api.prompts.list.query()).items;
      await api.prompts.answer.mutate({ id, done: true });
    });
    await until(() => expect(starts(cell)).toHaveLength(count + 1));
  }
  await reaches(site, created, { episodes: 1, pending: 1, result: null, gain: null });

  const ids = starts(cell).map(({ episode }) => episode);
  const { trace } = site.records("attempt.ordered")[0];
  const data = { model: "zebras-own", job: created.run, reserved: 0 };
  await site.cloud.core.ledger.record(
    { kind: "model.reserved", data },
    { actor: `job:${created.run}`, trace },
  );
  const telltale = new RegExp(`yak|zebra|${created.baseline.hash}|${created.candidate.hash}`);
  const ofEach = (read) => Promise.all(ids.map(read));
  const views = {
    list: () => api.episodes.list.query(),
    pages: () => ofEach((id) => api.episodes.get.query({ id })),
    csv: () => api.exports.csv.query(),
    audit: () => ofEach((episode) => api.audit.search.query({ episode })),
    orders: () => api.audit.search.query({ kind: "attempt.ordered" }),
    spending: () => api.audit.search.query({ trace, kind: "model.reserved" }),
    margins: () => api.reports.margins.query({ deployment: created.run }),
    filtered: () => api.episodes.list.query({ program: "zebra" }),
  };
  const telling = async () => {
    const names = [];
    for (const [name, read] of Object.entries(views))
      if (telltale.test(JSON.stringify(await read()))) names.push(name);
    return names;
  };
  expect(await telling()).toEqual([]);
  expect(JSON.stringify([await api.prompts.list.query(), await api.cells.list.query()])).not.toMatch(
    telltale,
  );
  const whole = [
    await api.audit.search.query({ limit: 500 }),
    await api.deployments.get.query({ id: created.run }),
  ];
  expect(JSON.stringify(whole)).not.toMatch(/"order"|"scenes"|program:|I am/);

  const [id] = ids;
  const withheld = () => [
    api.traces.get.query({ id }),
    api.exports.mcap.mutate({ id }),
    api.reports.episode.query({ id }),
    api.comparisons.pairs.query({ id: created.id }),
    api.audit.exportPage.query({ from: 1, size: 10 }),
  ];
  const codes = async () => (await Promise.all(withheld().map(failure))).map((each) => each?.code);
  expect(await codes()).toEqual(Array(5).fill("forbidden"));
  expect((await failure(api.comparisons.cancel.mutate({ id: created.id }))).code).toBe("forbidden");

  await site.api.comparisons.cancel.mutate({ id: created.id });
  expect(await telling()).toEqual(Object.keys(views));
  expect(await codes()).toEqual(Array(5).fill(undefined));
});

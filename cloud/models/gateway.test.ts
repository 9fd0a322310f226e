import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { failure, program, task, until } from "../fixtures/disposable-cloud.ts";
import { failCommits } from "../fixtures/full-disk.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { maxLosses } from "../jobs/scoring.ts";
import { storeProgram } from "../jobs/store-spec.ts";
import { orderRun } from "../lab/runs.ts";
import { gatewaySite, graph } from "./fixtures/gateway-site.ts";
import { spendOf } from "./spend.ts";

const cause = { actor: "person:ada", trace: newId() };
/** A thousandth of a dollar for each token of output, and nothing for input. */
const price = { input: 0, output: 1000 };

async function order({ cloud: { core } }, source, terms) {
  const run = {
    purpose: "practice",
    setting: { task, photos: [] },
    selector: { labels: {}, cells: [] },
    episodes: 1,
  };
  const stored = await storeProgram(core, { ...source, params: {} });
  return core.store.write(() => orderRun(core, { ...run, program: stored, ...terms }, cause));
}

test("a key is tested, kept in one file for its owner, and appears nowhere else", async () => {
  const { site, server } = await gatewaySite();
  const key = "sk-very-secret";
  const engineer = await site.as("engineer");
  expect((await failure(engineer.api.models.add.mutate(server.model("n", {}, key)))).code).toBe("forbidden");
  expect((await failure(site.api.models.add.mutate(server.model("m", {}, key)))).code).toBe("conflict");
  expect(
    (await failure(site.api.models.add.mutate(server.model("n", { price: undefined })))).message,
  ).toMatch(/no cap/);

  server.script = (asked) => ({ status: 401, message: `Bad key ${asked.key}` });
  expect((await failure(site.api.models.add.mutate(server.model("n", {}, key)))).message).toMatch(
    /401: Bad key \[key\]/,
  );
  expect(await site.api.models.list.query()).toHaveLength(1);

  server.script = () => "ready";
  const replies = [await site.api.models.add.mutate(server.model("n", {}, key))];
  await site.restart({ rebuild: true });
  replies.push(await site.api.models.test.mutate({ name: "n" }), await site.api.models.list.query());
  expect(server.requests.at(-1).key).toBe(key);
  expect(replies[2][1]).toMatchObject({
    name: "n",
    hasKey: true,
    requests: 3,
    failures: 1,
    cost: 0.00004,
    reserved: 0,
  });
  expect(JSON.stringify([replies, site.logged])).not.toContain(key);
  const holders = () =>
    readdirSync(site.data, { recursive: true })
      .filter((path) => statSync(join(site.data, path)).isFile())
      .filter((path) => readFileSync(join(site.data, path)).includes(key));
  expect(holders()).toEqual(["models.json"]);
  expect(statSync(join(site.data, "models.json")).mode & 0o777).toBe(0o600);
  await site.api.models.remove.mutate({ name: "n" });
  expect(holders()).toEqual([]);
});

test("only a graph's running episode reaches a model, and only one that its job allows", async () => {
  const { site, server, cell, running, call, begin } = await gatewaySite();
  const models = { names: ["m"], spend: 1 };
  const refusal = async (...args) => (await call(...args)).error.message;
  const python = { name: "py", files: { "controller.py": "" } };
  for (const controller of [program, python]) {
    expect((await failure(site.deploy(1, { program: controller, models }))).message).toMatch(/Only a graph/);
    // Even a job that somehow came to allow them.
    await order(site, controller, { parent: newId(), models });
    await running();
    expect(await refusal()).toMatch(/Only a graph/);
    cell.end(ending("failed"));
  }
  expect((await failure(site.deploy(1, { program: graph, models: { names: ["x"] } }))).code).toBe(
    "not_found",
  );

  await begin(null);
  expect(await refusal({ model: "m" })).toMatch(/allows no model/);
  cell.end(ending("failed"));

  const job = await begin();
  expect((await job.now()).models.spend).toBe(5);
  const episode = await running();
  expect(await refusal({ model: "other" })).toMatch(/allows m, and not other/);
  expect(await refusal({}, { from: await site.enrol("b") })).toMatch(/No job has given b/);
  expect(server.requests).toEqual([]);
  expect((await call()).reply).toMatchObject({ model: "m", text: "ready", cost: 0.00002 });
  cell.end(ending("succeeded"));
  await site.ended(job);
  expect(await refusal({}, { episode })).toMatch(/is over/);
});

test("a cap holds however many calls are made at once, and the job ends saying so", async () => {
  const { site, server, call, begin } = await gatewaySite({ price });
  server.script = () => ({ text: "x", usage: { input: 1, output: 50 }, delayMs: 10 });
  const job = await begin({ names: ["m"], spend: 0.5 });
  const answers = await Promise.all(Array.from({ length: 12 }, () => call({ maxTokens: 100 })));
  // Each reserves $0.10 and costs $0.05, so the tenth's worst case is the first that cannot fit.
  expect(server.requests).toHaveLength(9);
  expect(answers.flatMap(({ error }) => error?.code ?? [])).toEqual(Array(3).fill("spend_cap"));
  const ended = await site.ended(job);
  expect(ended).toMatchObject({
    status: "capped",
    cap: "spend",
    failed: 0,
    spent: { cost: 0.45, reserved: 0 },
  });
  expect(ended.reason.message).toMatch(/cap on spending, which is \$0.5/);
});

test("a call that the cloud cannot record is not sent, and fails as if the cloud were out of reach", async () => {
  const { site, server, call, begin } = await gatewaySite({ price });
  const job = await begin();
  const before = site.records("model.reserved").length;
  failCommits(() => site.records("model.reserved").length > before);
  expect((await call()).error).toMatchObject({ code: "offline", message: expect.stringContaining("full") });
  expect(server.requests).toEqual([]);
  expect((await job.now()).spent).toMatchObject({ cost: 0, reserved: 0 });
});

test("runs share their parent's cap, and a reply with no usage is charged its worst case", async () => {
  const { site, server, cell, running, call } = await gatewaySite({ price });
  server.script = () => ({ text: "x", usage: null });
  const terms = { parent: newId(), models: { names: ["m"], spend: 0.15 } };
  const first = await order(site, graph, terms);
  await running();
  expect((await call({ maxTokens: 100 })).cost).toBe(0.1);
  cell.end(ending("succeeded"));
  const second = await order(site, graph, terms);
  await running();
  expect((await call({ maxTokens: 100 })).error.code).toBe("spend_cap");
  const costs = [terms.parent, first, second].map((id) => spendOf(site.cloud.core.store.db, id).cost);
  expect(costs).toEqual([0.1, 0.1, 0]);
});

test("a vote draws its samples with their own seeds, and a bad request or reply is the program's own error", async () => {
  const { server, call, begin } = await gatewaySite();
  const job = await begin();
  const schema = { type: "object", properties: { seed: { type: "number" } }, required: ["seed"] };
  server.script = ({ seed }) => ({ value: { seed } });
  const { reply } = await call({ n: 3, seed: 5, schema });
  expect(reply).toMatchObject({ value: { seed: 5 }, usage: { input: 30, output: 6 } });
  expect(reply.samples.map(({ value }) => value.seed)).toEqual([5, 6, 7]);

  for (const [said, message, cost] of [
    [{ text: '{"se', cut: true }, /not JSON.*raise maxTokens/, 0.00002],
    [{ value: { seed: "five" } }, /does not fit the schema \(seed/, 0.00002],
    [{ status: 400, message: "Too long" }, /400: Too long/, 0],
  ]) {
    server.script = () => said;
    const error = { code: "model_refused", message: expect.stringMatching(message) };
    expect(await call({ schema })).toMatchObject({ error, cost });
  }
  expect((await job.now()).status).toBe("running");
});

test("requests keep to the model's limits, and a retry waits as long as it is told to", async () => {
  const { server, call, begin } = await gatewaySite({ concurrency: 2, perMinute: 6000 });
  await begin();
  server.script = async () => {
    await until(() => expect(server.mostAtOnce).toBeGreaterThan(1));
    return { text: "x", delayMs: 40 };
  };
  await call({ n: 5 });
  expect(server.mostAtOnce).toBe(2);

  const replies = [{ status: 429, headers: { "retry-after": "0.2" } }, "At last"];
  server.script = () => replies.shift();
  expect((await call()).reply.text).toBe("At last");
  const [refused, retried] = server.requests.slice(-2);
  expect(retried.at - refused.at).toBeGreaterThan(199);
});

test("a silent server is an outage, and its worst case is reserved on disk and then charged", async () => {
  const { site, server, call, begin } = await gatewaySite({ price });
  await site.api.models.add.mutate({
    ...server.model("m", { price, timeout: 2, retries: 0 }),
    replace: true,
  });
  const job = await begin();
  let reservations = [];
  server.script = () => {
    reservations = site.records("model.reserved");
    return new Promise(() => {});
  };
  const error = { code: "model_unavailable", message: expect.stringMatching(/no answer in 2 s/) };
  expect(await call({ maxTokens: 100 })).toMatchObject({ error, cost: 0.1 });
  expect(reservations.at(-1).data).toEqual({ model: "m", job: job.id, reserved: 0.1 });
  await site.restart({ rebuild: true });
  expect(await job.now()).toMatchObject({ outage: { model: "m" }, spent: { cost: 0.1, reserved: 0 } });
});

test("an outage pauses the job, is never scored however often it comes, and ends when a probe succeeds", async () => {
  const { site, server, cell, running, call, begin } = await gatewaySite({ retries: 1 });
  // The cloud's own timer would start the wait for a probe at a moment of its choosing.
  const { gateway } = site.cloud;
  const tick = gateway.tick.bind(gateway);
  gateway.tick = async () => {};
  const job = await begin();
  const down = () => ({ status: 503, message: "Overloaded", headers: { "retry-after": "0" } });
  async function interrupt() {
    server.script = down;
    await running();
    const { error } = await call();
    expect(error).toEqual({
      code: "model_unavailable",
      message: expect.stringMatching(/Overloaded \(after 2 tries/),
    });
    cell.end(ending("interrupted", error.code));
    await until(async () =>
      expect((await job.now()).waiting).toMatch(/paused until its model answers.*Overloaded/),
    );
  }
  async function requestsAfter(seconds) {
    const before = server.requests.length;
    await tick();
    await site.skip(seconds);
    await tick();
    return server.requests.length - before;
  }

  for (let times = 0; times < maxLosses; times++) {
    await interrupt();
    await site.api.deployments.resume.mutate({ id: job.id });
  }
  await interrupt();
  expect(await requestsAfter(5)).toBe(1);
  server.script = () => "ready";
  expect(await requestsAfter(6)).toBe(0);
  expect(await requestsAfter(4)).toBe(1);
  await interrupt();

  // A person's pause outlasts the outage.
  await site.api.deployments.pause.mutate({ id: job.id });
  expect(await job.now()).toMatchObject({ paused: true, outage: null });
  await site.api.deployments.resume.mutate({ id: job.id });
  await running();
  cell.end(ending("succeeded"));
  expect(await site.ended(job)).toMatchObject({ succeeded: 1, failed: 0, attempts: maxLosses + 3 });
});

test("a schema that cannot check a reply is the program's own error, and no reason to try its episode again", async () => {
  const { server, call, begin } = await gatewaySite();
  await begin();
  server.script = () => ({ value: {} });
  const part = (value) => ({ type: "object", properties: { a: { type: "number", default: value } } });
  const { error } = await call({ schema: { type: "object", allOf: [part(1), part(2)] } });
  expect(error).toEqual({ code: "invalid_input", message: expect.stringMatching(/schema cannot be used/) });
});

/** A model that fails the prompt "Lost" with `status`, and answers any other. */
async function touchySite(status) {
  const made = await gatewaySite({ retries: 0 });
  made.server.script = ({ prompt }) => (prompt === "Lost" ? { status, message: "No" } : "ready");
  const models = { names: ["m"], spend: 1 };
  const ask = async () => {
    await made.running();
    return (await made.call({ prompt: "Lost" })).error.code;
  };
  return { ...made, models, ask };
}

test.each([
  { side: "candidate", status: 500, code: "model_refused" },
  { side: "candidate", status: 403, code: "model_refused" },
  { side: "candidate", status: 429, code: "model_unavailable" },
  { side: "candidate", status: 503, code: "model_unavailable" },
  { side: "candidate", status: 500, code: "model_unavailable", down: true },
  { side: "baseline", status: 500, code: "model_unavailable" },
])("a candidate cannot earn another attempt with a call that a well model fails: %j", async (row) => {
  const { site, server, models, ask } = await touchySite(row.status);
  if (row.down) server.script = () => ({ status: row.status, message: "No" });
  const candidate = await storeProgram(site.cloud.core, { ...graph, params: {} });
  const pairs = { candidate, blind: false, order: row.side === "candidate" ? "1" : "0" };
  const terms = { parent: newId(), purpose: "comparison", episodes: 2, scenes: [1, 1], pairs, models };
  const id = await order(site, graph, terms);
  expect(await ask()).toBe(row.code);
  expect((await site.api.deployments.get.query({ id })).paused).toBe(row.code === "model_unavailable");
});

test("a call that a well model always fails does not hold a search's race up for ever", async () => {
  const { site, cell, models, ask } = await touchySite(500);
  const id = await order(site, graph, { parent: newId(), purpose: "search", models });
  for (let attempt = 1; attempt < maxLosses; attempt++) {
    expect(await ask()).toBe("model_unavailable");
    cell.end(ending("interrupted", "model_unavailable"));
    await site.cloud.core.ledger.record({ kind: "job.resumed", data: { id } }, cause);
  }
  expect(await ask()).toBe("model_refused");
});

test("an attempt that was given up as lost, and is running still, reaches its model", async () => {
  const { site, cell, call, begin } = await gatewaySite();
  const job = await begin();
  await cell.vanish();
  await until(async () => {
    await site.skip(4);
    expect(await site.episodes()).toMatchObject([{ state: "lost" }]);
  });
  await cell.connect();
  expect(await call()).toMatchObject({ reply: { text: "ready" } });
  cell.end(ending("succeeded"));
  expect(await site.ended(job)).toMatchObject({ succeeded: 1, attempts: 1 });
});

test("a rollout that allows no model takes no incumbent that had one", async () => {
  const { site, cell, begin } = await gatewaySite();
  const job = await begin();
  cell.end(ending("succeeded"));
  await site.ended(job);
  const incumbent = async (more) => (await site.deploy(3, { rollout: {}, ...more })).rollout.from;
  expect(await incumbent({})).toBeNull();
  const changed = { ...graph, files: { ...graph.files, "notes.md": "Changed." } };
  expect(await incumbent({ program: changed, models: { names: ["m"] } })).toMatchObject({ name: "asks" });
});

test("a rollout that was rolled back fails at its cap on spend, and its candidate becomes no incumbent", async () => {
  const { site, cell, call, begin } = await gatewaySite({ price });
  const models = { names: ["m"], spend: 0.001 };
  const from = { ...graph, name: "old", files: { ...graph.files, "notes.md": "Older." } };
  const rollout = { from, stages: [{ cells: "all", episodes: 1 }] };
  const job = await begin(models, { episodes: 5, rollout });
  for (const result of [ending("succeeded"), ending("failed", "collision")]) {
    cell.record("episode.reset", { cleared: [] });
    cell.end(result);
    await until(() => expect(cell.episode).not.toBeNull());
  }
  expect(await job.now()).toMatchObject({ rollout: { passed: true, rolledBack: { code: "collision" } } });
  expect((await call()).error.code).toBe("spend_cap");
  expect
    .soft(await job.now())
    .toMatchObject({ state: "failed", cap: "spend", reason: { code: "collision" } });
  expect((await site.deploy(3, { program: from, models, rollout: {} })).rollout.from).toBeNull();
});

import { shippedNodes } from "@cellwright/host/shipped-nodes";
import { GraphProgram } from "@cellwright/protocol/graph/program";
import { resolveParams } from "@cellwright/protocol/programs/declaration";
import { expect, test } from "vitest";
import { failure, program, task } from "../fixtures/disposable-cloud.ts";
import { gatewaySite, graph as ownNode } from "../models/fixtures/gateway-site.ts";
import { shippedPrograms } from "../programs/shelf.ts";
import { certainModelCall } from "./needs-model.ts";

const ask = { use: "model/ask", params: { prompt: "Well?" } };
const wire = (from, to, initial?) => ({ from, to, initial });
const graphOf = (nodes, wires = [], more = {}) => JSON.stringify({ version: 1, nodes, wires, ...more });
const asking = { name: "asking", files: { "graph.json": graphOf({ ask }) } };

function callIn(files, declared = {}, params = {}) {
  const { plan, problems } = new GraphProgram({ files, params: declared }, shippedNodes()).check();
  expect(problems).toEqual([]);
  return certainModelCall(plan, params);
}

test("the shipped graphs that ask a model need one, and the others do not", async () => {
  const needing = (await shippedPrograms()).filter(
    ({ kind, files, declaration }) =>
      kind === "graph" && callIn(files, declaration.params, resolveParams(declaration, {})),
  );
  expect(needing.map(({ name }) => name).sort()).toEqual(["explore-eqa", "mapgpt", "smartway", "voxposer"]);
});

test("a graph that can pass its model by, or catch the refusal, needs none", () => {
  const branch = { use: "flow/branch", values: { condition: false, value: 1 } };
  const inner = { "inner.graph.json": graphOf({ ask }) };
  const sub = { use: "./inner.graph.json" };
  expect(
    callIn({ "graph.json": graphOf({ branch, ask }, [wire("branch.yes", "ask.after")]) }),
  ).toBeUndefined();
  expect(callIn({ "graph.json": graphOf({ branch, ask }, [wire("branch.done", "ask.after")]) })).toBe("ask");
  expect(callIn({ ...inner, "graph.json": graphOf({ sub }) })).toBe("sub/ask");
  expect(
    callIn({ ...inner, "graph.json": graphOf({ branch, sub }, [wire("branch.yes", "sub.after")]) }),
  ).toBeUndefined();
  const hinted = graphOf({ ask }, [wire("in.hint", "ask.after")], { inputs: { "hint?": "text" } });
  expect(callIn({ "inner.graph.json": hinted, "graph.json": graphOf({ sub }) })).toBeUndefined();
  const state = { stuck: { type: "bool", reducer: "last", lifetime: "episode" } };
  expect(
    callIn({ "graph.json": graphOf({ ask }, [wire("state.stuck", "ask.after")], { state }) }),
  ).toBeUndefined();
  expect(callIn(ownNode.files)).toBeUndefined();
});

test("a loop needs a model if its first round does, or what follows its only exit", () => {
  const count = { use: "flow/count", values: { times: { $param: "tries" } } };
  const looping = (from, tries, more = {}, wires = []) => {
    const own = [wire("count.next", "count.index", 0), wire(from, "ask.after"), ...wires];
    return callIn(
      { "graph.json": graphOf({ count, ask, ...more }, own) },
      { tries: { default: 1 } },
      { tries },
    );
  };
  expect(looping("count.index", 1)).toBe("ask");
  expect(looping("count.index", 0)).toBeUndefined();
  expect(looping("count.total", 0)).toBe("ask");
  const found = { use: "flow/until", values: { stop: true } };
  expect(looping("count.total", 3, { found }, [wire("count.index", "found.value")])).toBeUndefined();
});

test("work whose graph needs a model and is allowed none is refused before anything is ordered", async () => {
  const { site } = await gatewaySite();
  const { deployments, comparisons, searches, debugging } = site.api;
  const work = { program: asking, task, episodes: 40 };
  for (const ask of [
    () => site.deploy(1, work),
    () => site.deploy(3, { rollout: { from: asking } }),
    () => deployments.schedules.create.mutate({ ...work, cron: "@daily" }),
    () => comparisons.create.mutate({ task, baseline: asking, candidate: program }),
    () => comparisons.create.mutate({ task, baseline: program, candidate: asking }),
    () => searches.create.mutate(work),
    () => searches.pilot.mutate(work),
    () => debugging.run.mutate(work),
  ]) {
    expect(await failure(ask())).toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(/^asking needs a model, which its node ask calls.*--model.*models add/),
    });
  }
  expect(site.records("job.created")).toEqual([]);

  const models = { names: ["m"] };
  expect(await site.deploy(1, { ...work, models })).toMatchObject({ state: "running" });
  expect(await site.deploy(3, { rollout: { from: asking }, models })).toMatchObject({ state: "running" });
});

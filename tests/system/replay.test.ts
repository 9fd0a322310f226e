import { readFileSync } from "node:fs";
import { join } from "node:path";
import { wiredBox } from "@cellwright/edge/sim/control-box/fixtures/wired-box";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../cloud/api/client.ts";
import { scriptedModelServer } from "../../cloud/models/fixtures/model-server.ts";
import { loadYaml } from "../../host/shipped.ts";
import { newId } from "../../protocol/record/ids.ts";
import { taskSchema } from "../../protocol/tasks/task.ts";
import { Lab } from "../fixtures/lab.ts";
import { physicalCell } from "../fixtures/physical-cell.ts";

const lab = new Lab();
const server = await scriptedModelServer();
afterAll(async () => {
  server.close();
  await lab.close();
});
const { api } = connect(await lab.up("--sim", 1));
const task = await loadYaml("task", "pick-brick", taskSchema);

function write(name, files) {
  lab.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text])));
  return `./${name}`;
}

async function record(program, ...more) {
  const job = await lab.deploy(program, 1, "--wait", ...more);
  const { id } = (await api.episodes.list.query({ deployment: job.id })).items[0];
  const save = () => lab.cellwright("replay", id, "--save", `${id}.jsonl`, "--force");
  await expect.poll(save).toMatchObject({ result: "reproduced" });
  return { id, file: `${id}.jsonl` };
}

const graph = (nodes, wires, source) => ({
  "graph.json": JSON.stringify({ version: 1, nodes, wires }),
  "nodes.ts": `import { node } from "cellwright/kit";\n${source}`,
});
const sum = "(data) => data.reduce((all, each, at) => (all + each * (at % 251)) % 1000003, 0)";
const lookAndRise = (look = "look", step = 0.01) =>
  graph(
    { [look]: { use: "./nodes.ts#look" }, rise: { use: "./nodes.ts#rise" } },
    [{ from: `${look}.sum`, to: "rise.sum" }],
    `export const look = node({ description: "Looks.", uses: ["cell"], outputs: { sum: "number" }, async run(_, { ctx }) {
       const { color, depth } = (await ctx.call("observe", { cameras: ["wrist"] })).cameras.wrist;
       return { sum: [color.data, depth.data].map(${sum}).reduce((a, b) => a + b) };
     } });
     export const rise = node({ description: "Rises.", uses: ["cell"], inputs: { sum: "number" }, async run(_, { ctx }) {
       await ctx.call("move_pose", { position: [0, 0, ${step}], relative: true });
     } });`,
  );

const stateOf = (id) => () => api.debugging.state.query({ id });
async function debug(paused) {
  const request = { id: newId(), program: { name: "rise", files: lookAndRise() }, task, paused };
  await expect.poll(() => api.debugging.run.mutate(request)).toMatchObject({ id: request.id });
  return request.id;
}
async function ended(id) {
  await expect.poll(stateOf(id)).toMatchObject({ state: "ended" });
  return stateOf(id)();
}

test("a graph steps one firing at a time, ends as it would have unpaused, and counts in no statistic", async () => {
  const id = await debug(true);
  await expect.poll(stateOf(id)).toMatchObject({ state: "paused", before: { node: "look" } });
  const second = { program: { name: "rise", files: lookAndRise() }, task };
  await expect(api.debugging.run.mutate(second)).rejects.toThrow("No simulated cell is idle");

  const { episode } = await api.debugging.step.mutate({ id });
  await expect.poll(stateOf(id)).toMatchObject({ before: { node: "rise" }, started: 1 });
  const fired = async () => (await api.debugging.latest.query({ episode })).items.map(({ node }) => node);
  await expect.poll(fired).toEqual(["look"]);
  await api.debugging.resume.mutate({ id });
  expect(await ended(id)).toMatchObject({ outcome: "failed", reason: null });

  async function story(episode) {
    const { records } = await lab.cellwright("episodes", "show", episode);
    return records.filter(({ kind }) => /^call|ended/.test(kind)).map(({ t, data }) => ({ t, data }));
  }
  expect(await story(episode)).toEqual(await story((await ended(await debug(false))).episode));
  const { items } = await lab.cellwright("episodes", "firings", episode, "--node", "rise");
  expect(items).toMatchObject([{ node: "rise", index: 1, calls: [2] }]);
  expect(JSON.stringify(await lab.cellwright("stats", "--by", "program"))).not.toContain("rise");

  const replayed = await lab.cellwright("replay", episode);
  expect(replayed).toMatchObject({ result: "reproduced", agreed: { calls: 2, firings: 2 } });
  const changed = write("higher", lookAndRise("see", 0.02));
  expect(await lab.cellwright("replay", episode, "--program", changed)).toMatchObject({
    renamed: { look: "see" },
    first: {
      where: "move_pose (call 2) in rise",
      differences: [{ path: "args.position[2]", a: 0.01, b: 0.02 }],
    },
  });
});

test("a hold ends a paused run at once, nothing runs it again, and its replay is called incomplete", async () => {
  const id = await debug(true);
  await expect.poll(stateOf(id)).toMatchObject({ state: "paused" });
  const { cell, episode } = await api.debugging.step.mutate({ id });
  await expect.poll(stateOf(id)).toMatchObject({ before: { node: "rise" } });
  await api.cells.hold.mutate({ cell });
  expect(await ended(id)).toMatchObject({ outcome: "interrupted", reason: { code: "held" } });
  const { holds } = await api.cells.get.query({ cell });
  await api.cells.arm.mutate({ cell, clears: holds.map((hold) => hold.id) });
  expect(await api.deployments.get.query({ id })).toMatchObject({ state: "cancelled", attempts: 1 });
  expect(await lab.cellwright("replay", episode)).toMatchObject({
    result: "incomplete",
    agreed: { calls: 1 },
  });
});

test("pick-brick replays offline, shows where a parameter first matters, and owns up to a lost frame", async () => {
  const { file } = await record("pick-brick");
  const { first } = await lab.edge("replay", file, "--param", "gripForce=20");
  expect(first).toMatchObject({ kind: "call", differences: [{ path: "args.force", a: 50, b: 20 }] });

  const lines = readFileSync(join(lab.folder, file), "utf8").trimEnd().split("\n");
  lab.write({ lost: lines.slice(0, -1).join("\n"), short: lines.slice(0, 5).join("\n") });
  const lost = await lab.edge("replay", "lost");
  expect(lost).toMatchObject({ result: "incomplete", first: null });
  expect(lost.gaps).toEqual([
    expect.stringContaining("lacks 1 of"),
    expect.stringContaining("stopped at observe"),
  ]);
  expect(await lab.edge("replay", "short")).toMatchObject({ error: { code: "corrupt_data" } });
});

test("a Python controller replays with its recorded clock", async () => {
  const source = (seconds) => `import time
def main(ctx):
    began = time.time()
    ctx.observe()
    time.sleep(${seconds})
    return round(time.time() - began, 3)
`;
  const { file } = await record(write("timed", { "controller.py": source(0.5) }));
  expect(await lab.edge("replay", file)).toMatchObject({ result: "reproduced", agreed: { calls: 1 } });
  const longer = await lab.edge("replay", file, "--program", write("longer", { "controller.py": source(1) }));
  expect(longer.first).toMatchObject({ kind: "ending", differences: [{ path: "returned" }] });
});

test("concurrent model calls get their own recorded replies, with no model, and a new prompt is shown", async () => {
  const model = ["--provider", "openai", "--id", "gpt-4o", "--url", server.url, "--key-env", "KEY"];
  await lab.run("cellwright", ["models", "add", "m", ...model, "--price-in", 1, "--price-out", 5], {
    KEY: "k",
  });
  let count = 0;
  server.script = () => ({ text: `reply ${count++}`, delayMs: Math.max(0, 300 - 60 * count) });
  const voters = (second) =>
    graph(
      Object.fromEntries(["a", "b", "c"].map((id) => [id, { use: "./nodes.ts#ask" }])),
      [],
      `export const ask = node({ description: "Asks.", uses: ["model"], outputs: { text: "text" }, async run(_, { ctx }) {
         const { text } = await ctx.model({ prompt: "Which?" });
         return { text: (await ctx.model({ prompt: text + "${second}" })).text };
       } });`,
    );
  const { file } = await record(write("voters", voters(": sure?")), "--model", "m");
  const asked = server.requests.length;
  expect(await lab.edge("replay", file)).toMatchObject({ result: "reproduced", agreed: { modelCalls: 6 } });
  const { first } = await lab.edge("replay", file, "--program", write("doubters", voters(": why?")));
  expect(first).toMatchObject({ kind: "model request", b: { place: { node: "a" } } });
  expect(first.differences[0].b).toBe(first.differences[0].a.replace("sure", "why"));
  expect(server.requests).toHaveLength(asked);
});

test("a race between replies replays, a refused reply is in its firing's cost, and a check waits for an earlier move", async () => {
  server.script = ({ prompt }) => ({ text: prompt, delayMs: prompt === "slow" ? 1500 : 0 });
  const files = graph(
    Object.fromEntries(["race", "rise", "doubt"].map((id) => [id, { use: `./nodes.ts#${id}` }])),
    [],
    `export const race = node({ uses: ["model"], outputs: { first: "text" }, async run(_, { ctx }) {
       await ctx.model({ prompt: "no JSON", schema: { type: "object" } }).catch(() => {});
       const asked = ["slow", "quick"].map((prompt) => ctx.model({ prompt }));
       const { text } = await Promise.race(asked);
       await Promise.all(asked);
       return { first: text };
     } });
     export const rise = node({ uses: ["cell"], async run(_, { ctx }) {
       await ctx.call("move_pose", { position: [0, 0, 0.01], relative: true });
     } });
     export const doubt = node({ run: (_, { ctx }) => ctx.check("doubt", 2, 1) });`,
  );
  const { id, file } = await record(write("racer", files), "--model", "m");
  expect(await lab.edge("replay", file)).toMatchObject({ agreed: { modelCalls: 3, calls: 1, checks: 1 } });
  const [race] = (await api.debugging.firings.query({ episode: id })).items;
  expect(race.outputs).toEqual({ first: "quick" });
  expect(race.cost).toBeCloseTo((3 * (10 * 1 + 2 * 5)) / 1e6, 9);
});

test("a stopped run names the person who stopped it", async () => {
  const id = await debug(true);
  await expect.poll(stateOf(id)).toMatchObject({ state: "paused" });
  await api.debugging.stop.mutate({ id });
  const { reason } = await ended(id);
  expect(reason.message).toContain("owner");
});

test("a physical cell takes no debugging run, and its episode replays once the arm is gone", async () => {
  const arm = await wiredBox();
  const cell = await physicalCell(lab, arm, "real");
  const daemon = await cell.start();
  async function close() {
    await daemon.stop();
    await cell.endWatchdog();
    arm.close();
  }
  onTestFinished(close);
  await cell.arm();
  const online = () => api.cells.get.query({ cell: "real" });
  await expect.poll(online).toMatchObject({ online: true, armed: true });
  const program = { name: "rise", files: lookAndRise() };
  await expect(api.debugging.run.mutate({ program, task, cell: "real" })).rejects.toThrow("physical");

  const main = (body) => ({ "main.ts": `export async function main(ctx) { ${body} }` });
  const nudge = main(`const { joints } = await ctx.call("status", {});
    const after = await ctx.call("move_joints", { positions: joints.with(0, joints[0] + 0.02) });
    await ctx.check("turned", after.joints[0] - joints[0], { min: 0.01 });`);
  const helper = { name: "helper", files: main(`await ctx.call("status", {}); return { success: true };`) };
  const { id } = await api.deployments.create.mutate({
    ...{ program: { name: "nudge", files: nudge }, resetProgram: helper, judgeProgram: helper },
    task: {
      version: 1,
      name: "nudge",
      goal: "Turn.",
      reset: "Nothing.",
      timeLimit: 30,
      judge: "program",
      judgeProgram: "helper",
      resetProgram: "helper",
      spotCheck: 0,
    },
    ...{ episodes: 1, selector: { cells: ["real"] } },
  });
  await expect.poll(() => api.deployments.get.query({ id })).toMatchObject({ succeeded: 1 });
  await close();
  const [episode] = (await api.episodes.list.query({ deployment: id })).items;
  const replayed = await lab.cellwright("replay", episode.id);
  expect(replayed).toMatchObject({ result: "reproduced", agreed: { calls: 2, checks: 1 } });
});

import { setTimeout } from "node:timers/promises";
import { prepareProgram } from "@cellwright/edge/episodes/program-runner";
import { Trial } from "@cellwright/edge/episodes/trial";
import { ada, setupWith, task } from "@cellwright/edge/fixtures/cells";
import { openHardware } from "@cellwright/edge/hardware";
import { Sandbox } from "@cellwright/edge/sandbox/sandbox";
import { until } from "@cellwright/host/fixtures/waits";
import { CellwrightError } from "@cellwright/protocol/errors";
import { decodeFirings, encodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { compareFirings, firingLimits } from "@cellwright/protocol/graph/firings";
import { packProgram } from "@cellwright/protocol/programs/program";
import { eventSchema } from "@cellwright/protocol/record/events";
import { newId } from "@cellwright/protocol/record/ids";
import { afterAll, expect, onTestFinished, test } from "vitest";

const setup = await setupWith();
const trial = await Trial.open(setup, await openHardware(setup));
afterAll(() => trial.cell.close());

/** Each of `code` is a node's declaration, on a line of its own from line 2. It is used under its own name. */
function programOf(code, { nodes = {}, wires = [], ...graph } = {}, files = {}) {
  const lines = Object.entries(code).map(([name, body]) => `export const ${name} = node({ ${body} });`);
  const own = Object.keys(code).map((name) => [name, { use: `./nodes.ts#${name}` }]);
  const whole = {
    version: 1,
    ...graph,
    nodes: { ...Object.fromEntries(own), ...nodes },
    wires: wires.map(([from, to, initial]) => ({ from, to, initial })),
  };
  const source = ['import { node } from "cellwright/kit";', ...lines].join("\n");
  const all = { "graph.json": JSON.stringify(whole, null, 1), "nodes.ts": source, ...files };
  return { ...packProgram(all), name: "graph" };
}

async function run(...parts) {
  const episode = await trial.run({ program: programOf(...parts), task, seed: 1 });
  const of = (kind) => episode.events.filter((event) => event.kind === kind).map(({ data }) => data);
  for (const data of of("firings")) eventSchema.parse({ kind: "firings", data });
  const firings = of("firings").flatMap(({ blob }) => decodeFirings(episode.blobs.get(blob)));
  return { ...episode, of, firings: firings.sort(compareFirings) };
}

const statuses = ({ firings }) => firings.map(({ node, status }) => `${node} ${status}`);
const counter = (body, more = "") =>
  `inputs: { n: "number" }, outputs: { "next?": "number" }, exits: { last: "number" }, ${more} async run({ n }, { ctx }) { ${body} }`;
const loop = { wires: [["count.next", "count.n", 0]] };

test("four model nodes wait at once, each in its own step, and their checks and log are the same whichever is answered first", async () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.close());
  const ask = `uses: ["model"], async run(_, { ctx }) { await ctx.model({}); await ctx.step("inner", () => ctx.check("c", 0, 1)); }`;
  const bundle = await sandbox.build(programOf({ a: ask, b: ask, c: ask, d: ask }));
  const logs = [];
  for (const order of [
    [0, 1, 2, 3],
    [3, 1, 0, 2],
  ]) {
    const [steps, waiting, answered, checks, rows, nodes] = [new Map(), [], [], [], [], {}];
    async function serve(request) {
      if (request.type === "step.started") steps.set(request.step, steps.get(request.parent) ?? request.name);
      if (request.name === "inner") answered.push(steps.get(request.step));
      if (request.type === "check") checks.push(steps.get(request.step));
      if (request.type !== "gateway") return;
      return new Promise((resolve) => {
        if (waiting.push(resolve) === 4)
          void setTimeout().then(() => order.map((index) => waiting[index]({ cost: index / 4 })));
      });
    }
    const onFirings = (batch) => Object.assign(nodes, batch.nodes) && batch.rows && rows.push(batch.rows);
    const input = { params: {}, task: { timeLimit: 60 }, cell: {} };
    await sandbox.run({ bundle, input, serve, onFirings, signal: AbortSignal.timeout(120_000) });
    expect(answered).toEqual(order.map((index) => "abcd"[index]));
    expect(checks).toEqual([..."abcd"]);
    const firings = decodeFirings(encodeFirings({ nodes, steps: {}, images: {} }, rows));
    logs.push(firings.map(({ milliseconds, ...firing }) => firing));
  }
  expect(logs[1]).toEqual(logs[0]);
  expect(logs[0].map(({ node, cost, modelCalls }) => [node, cost, modelCalls])).toEqual(
    [0, 1, 2, 3].map((index) => ["abcd"[index], index / 4, 1]),
  );
});

test("a starved loop fails, and names the port that was left empty", async () => {
  const { outcome, reason } = await run(
    {
      gate: `inputs: { n: "number" }, outputs: { "n?": "number" }, run: ({ n }) => (n < 2 ? { n } : {})`,
      count: counter("return { next: n + 1 };"),
    },
    {
      wires: [
        ["count.next", "gate.n", 0],
        ["gate.n", "count.n"],
      ],
    },
  );
  expect(outcome).toBe("failed");
  expect(reason.message).toMatch(
    /^gate\.n in round 3: It is empty, so the loop is starved.*\(graph\.json:4\)$/,
  );
  expect(reason.details).toEqual({ node: "gate", port: "n", rounds: [3] });
});

test("a sink that throws late fails the episode, at its line, and the log keeps what came before", async () => {
  const episode = await run({
    fine: "run() {}",
    sink: `uses: ["cell"], async run(_, { ctx }) { await ctx.call("status"); throw new Error("late"); }`,
  });
  expect(episode.reason).toMatchObject({
    code: "program_crashed",
    message: "sink: Error: late (nodes.ts:3)",
  });
  expect(statuses(episode)).toEqual(["fine ok", "sink failed"]);
  expect(episode.firings[1]).toMatchObject({ step: 1, calls: [1], error: { code: "program_crashed" } });
});

test("two wires into one port, and a wire of the wrong type, are refused before the scene is reset", async () => {
  const code = { a: `outputs: { x: "text" }, run() {}`, b: `outputs: { x: "text" }, run() {}` };
  const wires = [
    ["a.x", "add.a"],
    ["b.x", "add.a"],
  ];
  const { outcome, reason, of } = await run(code, {
    nodes: { add: { use: "math/add", values: { b: 1 } } },
    wires,
  });
  expect(outcome).toBe("refused");
  expect(reason.message).toMatch(/add\.a: it has two writers.*add\.a: it takes number/s);
  expect(of("episode.reset")).toEqual([]);
});

test.each([
  [
    "a wrong value",
    `outputs: { x: "pose" }, run: () => ({ x: [1] })`,
    "program_crashed",
    /^bad\.x: It must give pose, and gave a list of 1/,
  ],
  ["a missing value", `outputs: { x: "number" }, run() {}`, "program_crashed", /^bad\.x: .* gave nothing/],
  [
    "an undeclared call",
    `run: (_, { ctx }) => ctx.call("status")`,
    "program_crashed",
    /uses: \["cell"\].*nodes\.ts:2/,
  ],
  [
    "an undeclared model",
    `uses: ["cell"], run: (_, { ctx }) => ctx.model({})`,
    "program_crashed",
    /uses: \["model"\]/,
  ],
  [
    "a dead wait",
    "run: () => new Promise(() => {})",
    "program_crashed",
    /^bad: it awaits a promise that nothing/,
  ],
  [
    "a refusal",
    `uses: ["cell"], run: (_, { ctx }) => ctx.call("fly")`,
    "unknown_tool",
    /^bad: Nothing moved.*nodes\.ts:2/,
  ],
  ["a failed check", `run: (_, { ctx }) => ctx.check("gap", 2, 1)`, "check_failed", /^bad: .*gap/],
  ["a look at the clock", "run() { Date.now(); }", "program_crashed", /^bad: TypeError/],
  [
    "a changed parameter",
    "params: { k: { default: 1 } }, run(_, { params }) { params.k = 2; }",
    "program_crashed",
    /read only/,
  ],
])("%s fails at its node", async (_, bad, code, message) => {
  const episode = await run({ bad });
  expect(episode.reason).toMatchObject({
    code,
    message: expect.stringMatching(message),
    details: { node: "bad" },
  });
  expect(statuses(episode)).toEqual([expect.stringMatching(/^bad (failed|stopped)$/)]);
});

test("a graph that ends at check/fail has given up, and not crashed", async () => {
  const episode = await run({}, { nodes: { quit: { use: "check/fail", values: { reason: "No brick." } } } });
  expect(episode).toMatchObject({
    outcome: "failed",
    reason: { code: "gave_up", message: expect.stringMatching(/^quit: No brick/), details: { node: "quit" } },
  });
});

test("a node cannot change a constant or an initial value", async () => {
  const push = `inputs: { list: ["number"] }, outputs: { list: ["number"] }, exits: { end: "signal" }, run({ list }) { list.push(1); }`;
  const constant = { nodes: { push: { use: "./nodes.ts#push", values: { list: [0] } } } };
  for (const graph of [constant, { wires: [["push.list", "push.list", [0]]] }]) {
    expect((await run({ push }, graph)).reason.message).toMatch(/^push.*not extensible/);
  }
});

test("a spent budget and an empty output say where, inside a subgraph too", async () => {
  const sub = {
    version: 1,
    budget: 3,
    nodes: { count: { use: "./more.ts#count" } },
    wires: [{ from: "count.next", to: "count.n", initial: 0 }],
  };
  const more = programOf({ count: counter("return { next: n };") }).files["nodes.ts"];
  const files = { "s.graph.json": JSON.stringify(sub), "more.ts": more };
  const spent = await run({}, { nodes: { sub: { use: "./s.graph.json" } } }, files);
  expect(spent.reason).toMatchObject({
    code: "program_limit",
    details: { node: "sub/count", rounds: [0, 3] },
  });
  const empty = await run(
    { shy: `outputs: { "x?": "text" }, run() {}` },
    { outputs: { y: "text" }, wires: [["shy.x", "out.y"]] },
  );
  expect(empty.reason.message).toMatch(/^shy\.x: .*nothing for out\.y/);
});

test("logged depth keeps its scale, a tool's images are not copied, and two runs agree", async () => {
  const code = {
    look: `uses: ["cell"], outputs: { view: "view" }, run: async (_, { ctx }) => ({ view: Object.values((await ctx.call("observe")).cameras)[0] })`,
    draw: `inputs: { view: "view" }, outputs: { depth: "depth", image: "image" }, run: ({ view }) => ({ depth: { ...view.depth, scale: view.depth_scale }, image: { width: 1, height: 1, data: Uint8Array.of(1, 2, 3) } })`,
  };
  const graph = { wires: [["look.view", "draw.view"]] };
  const [first, second] = [await run(code, graph), await run(code, graph)];
  const [look, draw] = first.firings;
  const [view] = Object.values(first.of("call.ended")[0].result.cameras);
  expect(look.outputs.view).toMatchObject({
    color: view.color,
    depth: { ...view.depth, scale: view.depth_scale },
  });
  expect(look.seconds).toBeGreaterThan(0);
  expect(draw).toMatchObject({
    t: look.seconds,
    inputs: look.outputs,
    outputs: { depth: look.outputs.view.depth },
  });
  expect(first.of("firings").flatMap(({ images }) => images)).toEqual([draw.outputs.image.blob]);
  expect([...first.images.get(draw.outputs.image.blob).data]).toEqual([1, 2, 3]);
  expect(second.digest).toBe(first.digest);
  expect(second.firings.map(({ outputs }) => outputs)).toEqual([look.outputs, draw.outputs]);
});

test("past their budget, images that nodes make keep only their fingerprints", async () => {
  const count = `inputs: { n: "number" }, outputs: { next: "number", image: "image" }, exits: { end: "signal" },
    run: ({ n }) => ({ next: n + 1, image: { width: 1, height: 1, data: Uint8Array.of(n, n >> 8, 0) }, end: n === 501 || undefined })`;
  const { firings } = await run({ count }, loop);
  expect(firings.map(({ outputs }) => "blob" in outputs.image).indexOf(false)).toBe(firingLimits.images);
});

test("a node's steps do not count against the limit on requests", async () => {
  const count = counter(`await ctx.check("n", 0, 1); return n < 3999 ? { next: n + 1 } : { last: n };`);
  const { reason, firings, of } = await run({ count }, { ...loop, budget: 4000 });
  expect(reason).toBeNull();
  expect(firings.map(({ step }) => step)).toEqual(of("check").map(({ step }) => step));
  expect(firings).toHaveLength(4000);
});

test("a node that is killed with its process is named, and the firings before it are kept", async () => {
  const hungry = "run() { for (const all = []; ; ) all.push(new Uint8Array(2 ** 24).fill(1)); }";
  const episode = await run({ fine: "run() {}", hungry });
  expect(episode.reason).toMatchObject({ code: "program_limit", details: { node: "hungry" } });
  expect(statuses(episode)).toEqual(["fine ok"]);
});

test("a gate holds each firing, the log is live meanwhile, and a paused episode can be stopped", async () => {
  const program = programOf({ count: counter("return { next: n + 1 };") }, loop);
  const [asked, logged] = [[], []];
  const keepBytes = async (bytes) => String(logged.push(...decodeFirings(bytes)));
  const sandbox = new Sandbox();
  const { robot, hardware } = trial.cell;
  const lease = robot.acquire({ episode: newId(), cause: ada });
  onTestFinished(() => {
    robot.release(lease);
    sandbox.close();
  });
  const runner = await prepareProgram({ hash: program.hash, params: {} }, task, {
    ...{ setup, robot, sandbox, clock: hardware.clock, fetchProgram: async () => program },
    recorder: { keepBytes },
    gateOf: () => (place) => new Promise((allow) => asked.push({ place, allow })),
  });
  const ended = runner(lease).catch((error) => error);
  await until(() => asked[0].allow());
  await until(() => expect(logged).toHaveLength(1));
  expect(asked.map(({ place }) => place)).toEqual(
    [1, 2].map((round) => ({ node: "count", rounds: [round] })),
  );
  lease.revoke(new CellwrightError("halted", "Stopped."));
  expect(await ended).toMatchObject({ code: "halted", details: { node: "count", rounds: [2] } });
  expect(logged).toHaveLength(1);
});

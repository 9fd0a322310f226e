import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { serveHttp } from "@cellwright/host/fixtures/http-server";
import { packagePath } from "@cellwright/host/package-path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { exploring } from "../fixtures/exploring.ts";
import { Lab } from "../fixtures/lab.ts";
import { scriptedAgent } from "../fixtures/scripted-agent.ts";

const lab = new Lab();
afterAll(() => lab.close());
const site = await exploring(lab, "--sim", 1, "--pace", 5);
const { api, said } = site;
const containing = (text) => expect.stringContaining(text);
const untilCancelled = "await new Promise((resolve) => signal.addEventListener('abort', resolve));";

/** Posts an exploration. `turn` is the body of the agent's script, in which `nth` counts turns across restarts. */
async function assign(turn, { resumes = "load", caps = [] } = {}) {
  const id = await site.explore("simulator", ...caps);
  onTestFinished(() => api.explorations.cancel.mutate({ id }));
  const source = `import fs from "node:fs";
    serveAgent(async ({ prompt, opened, signal, tool, say, cost }) => {
      fs.appendFileSync("turns", ".");
      const nth = fs.readFileSync("turns").length;
      ${turn}
    }, { resumes: ${JSON.stringify(resumes)} });`;
  const command = await scriptedAgent(lab.folder, source);
  const args = (options) => ["agent", "--job", id, ...options, "--", ...command];
  async function start(...options) {
    const runner = await lab.start("cellwright", args(options), { SECRET: "kept from the agent" });
    onTestFinished(() => runner.stop());
    return runner;
  }
  const hears = (texts) => expect.poll(() => said(id, "message")).toEqual(texts);
  return { id, start, hears, run: (...options) => lab.cellwright(...args(options)) };
}

async function countingServer() {
  const { server, port, close } = await serveHttp((_, response) => response.end("hello"));
  onTestFinished(close);
  const counted = { port, connections: 0 };
  server.on("connection", () => counted.connections++);
  return counted;
}

test("an agent sees no data, token, scene or other process, and reaches only the hosts allowed", async () => {
  const [allowed, other] = [await countingServer(), await countingServer()];
  const files = {
    beside: join(lab.folder, "simulator.yaml"),
    data: join(site.data, "lock"),
    token: join(lab.folder, ".cellwright/local-cloud.json"),
    scene: packagePath("edge/tasks/pick-brick.yaml"),
  };
  for (const path of Object.values(files)) expect(() => readFileSync(path)).not.toThrow();
  const { id, start } = await assign(`
    const http = await import("node:http");
    const ask = (url, options = {}) => new Promise((resolve) => {
      const answered = ({ statusCode }) => resolve(statusCode);
      http.request(url, options, answered).on("connect", answered).on("error", ({ code }) => resolve(code)).end();
    });
    const ways = (port) => Promise.all([
      ask("http://127.0.0.1:" + port),
      ask(process.env.HTTP_PROXY, { path: "http://127.0.0.1:" + port }),
      ask(process.env.HTTPS_PROXY, { method: "CONNECT", path: "127.0.0.1:" + port }),
    ]);
    const routes = ["/agent/brief", "/trpc/cells.list", "/agent/../trpc/cells.list", "/agent/spend"];
    await say(JSON.stringify({
      visible: Object.entries(${JSON.stringify(files)}).flatMap(([name, path]) => fs.existsSync(path) ? name : []),
      processes: fs.readdirSync("/proc").filter(Number).length,
      env: process.env,
      allowed: await ways(${allowed.port}),
      other: await ways(${other.port}),
      routes: await Promise.all(routes.map((path) => ask(process.env.CELLWRIGHT_URL, { path }))),
    }));
    await tool("status");
    ${untilCancelled}`);
  // Both folders hold what must stay hidden.
  const reads = ["--read", lab.folder, "--read", packagePath("")];
  const runner = await start(
    ...reads,
    "--allow",
    `127.0.0.1:${allowed.port}`,
    "--env",
    `KEY=${"k".repeat(30)}`,
  );
  await expect.poll(() => said(id, "message")).toHaveLength(1);
  const [text] = await said(id, "message");
  expect(JSON.parse(text)).toMatchObject({
    visible: ["beside"],
    processes: 3,
    env: { KEY: "[secret]", HOME: "/home/agent", CELLWRIGHT_TOKEN: "cwa_sandbox" },
    allowed: [200, 200, 200],
    other: ["ECONNREFUSED", 403, 403],
    routes: [200, 403, 403, 403],
  });
  expect(text).not.toContain("SECRET");
  expect(other.connections).toBe(0);
  expect(runner.log()).toContain(`--allow 127.0.0.1:${other.port}`);
});

test("it refuses to start where it cannot confine, or would have to show the cloud's data", async () => {
  const refusal = async (args, env) =>
    (await lab.run("cellwright", ["agent", ...args, "--", "/bin/true"], env)).error;
  expect(await refusal([], { PATH: lab.folder })).toMatchObject({
    message: containing("apt install bubblewrap"),
  });
  expect(await refusal(["--read", site.data])).toMatchObject({ code: "forbidden" });
  expect(await refusal(["--home", "site"])).toMatchObject({ code: "forbidden" });
});

test("an agent killed in mid-move leaves the arm halted and the cell free, and its session is loaded again", async () => {
  const signals = temporaryFolder();
  const { id, start, hears } = await assign(`
    if (nth === 1) {
      await tool("reset");
      await tool("move_pose", { position: [0.4, 0, 0.3], quaternion: [1, 0, 0, 0] });
      setInterval(() => fs.existsSync("${signals}/die") && process.kill(process.pid, "SIGKILL"), 20);
      await tool("move_pose", { position: [0.4, 0.2, 0.3], speed: 0.005 });
    }
    await say(opened + " " + prompt.includes("You were restarted"));
    await tool("status");
    ${untilCancelled}`);
  await start("--read", signals);
  const cell = "sim-1";
  const place = async () => (await api.cells.callTool.mutate({ cell, tool: "status" })).tcp.position[1];
  await expect.poll(place).toBeGreaterThan(0.002);
  writeFileSync(join(signals, "die"), "");
  await hears(["load true"]);
  const { episodes } = await api.explorations.get.query({ id });
  const stoppedAt = await place();
  expect(stoppedAt).toBeGreaterThan(0.001);
  expect(stoppedAt).toBeLessThan(0.15);
  expect(await place()).toBeCloseTo(stoppedAt, 4);
  expect(episodes).toMatchObject([{ outcome: expect.any(String), counts: false }]);
  expect(await lab.call(cell, "gripper", { action: "open" })).not.toHaveProperty("error");
  await api.cells.release.mutate({ cell });
});

test("a pause cancels the turn, a note arrives with the next, and a provider's outage is waited out", async () => {
  const { id, start, hears } = await assign(`
    if (nth === 2) throw RequestError.internalError({ details: "529 Overloaded" });
    await tool("status");
    await say(nth + " " + prompt.includes("Mind the cable"));
    ${untilCancelled}
    await say("cancelled");`);
  const runner = await start();
  await hears(["1 false"]);
  await api.explorations.pause.mutate({ id });
  await hears(["1 false", "cancelled"]);
  await api.explorations.note.mutate({ id, text: "Mind the cable" });
  await api.explorations.resume.mutate({ id });
  await hears(["1 false", "cancelled", "3 true"]);
  expect(runner.log()).toContain("seems to be down");
});

test("it stops an agent whose spend cannot be counted, and gives up on one that does nothing", async () => {
  const { id, run } = await assign(`await say("Turn " + nth);
    while (nth === 1 && !signal.aborted) await tool("status").catch(() => {});`);
  expect((await run("--cost-every", 0.3)).error.message).toContain("the cap on spend could not hold");
  expect(await said(id, "message")).toEqual(["Turn 1"]);
  const { error } = await run("--price", "0,0");
  expect(error.message).toContain("called none of the assignment's tools in 3 turns");
  expect(await said(id, "activity")).toContainEqual(containing("gave up"));
  expect(await api.assignments.get.query({ id })).toMatchObject({ state: "open" });
});

test("the cap on spend ends an endless turn that gives only its tokens, and only at its end", async () => {
  const { id, run } = await assign(
    `while (!signal.aborted) await tool("status").catch(() => {});
    return { usage: { inputTokens: 100000, outputTokens: 20000, totalTokens: 120000 } };`,
    { caps: ["--spend", 1] },
  );
  const result = await run("--price", "3,15", "--cost-every", 0.3);
  expect(result).toMatchObject({ outcome: "closed", usd: expect.toSatisfy((usd) => usd >= 1.2 && usd < 2) });
  expect(await api.explorations.get.query({ id })).toMatchObject({ state: "capped", cap: "spend" });
});

test("the work and its cost carry on after the runner and then the cloud are killed", async () => {
  // A slow restart interrupts a turn before the note does, and a kill may have a message sent twice.
  const { id, start } = await assign(
    `await cost(Math.min(nth, 3));
    await tool("status");
    await say(Math.min(nth, 3) + " " + opened);
    ${untilCancelled}`,
    { resumes: "resume" },
  );
  const hears = (texts) => expect.poll(async () => [...new Set(await said(id, "message"))]).toEqual(texts);
  const first = await start();
  await hears(["1 new"]);
  await first.stop("SIGKILL");
  await start();
  await hears(["1 new", "2 resume"]);
  await site.cloud.stop("SIGKILL");
  await lab.up("--data", site.data, "--sim", 0, "--port", new URL(site.cloud.url).port);
  await api.explorations.note.mutate({ id, text: "Carry on" });
  await hears(["1 new", "2 resume", "3 resume"]);
  expect(await api.assignments.get.query({ id })).toMatchObject({ state: "claimed", usd: 3 });
});

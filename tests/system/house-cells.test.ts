import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@cellwright/host/fixtures/waits";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../cloud/api/client.ts";
import { disposableCloud } from "../../cloud/fixtures/disposable-cloud.ts";
import { connectAgent } from "../../cloud/lab/assignments/client.ts";
import { loadYaml } from "../../host/shipped.ts";
import { taskSchema } from "../../protocol/tasks/task.ts";
import { consoleUnderTest, expectAccessible, phone, region, see } from "../fixtures/console.ts";
import { attachMcp } from "../fixtures/mcp-client.ts";

const site = consoleUnderTest("--sim", 1);
const { lab } = site;
const navigate = await loadYaml("task", "navigate", taskSchema);
const client = () => connect(site.cloud);
const cellNames = async () => (await client().api.cells.list.query()).map(({ id }) => id);

lab.write({
  "stroll/main.ts": `export async function main(ctx) {
    await ctx.call("walk", { turn: 0.5, distance: 1 });
    await ctx.call("look", { turns: [0, Math.PI / 2] });
  }`,
  "python/controller.py": `def main(ctx):
    return list(ctx.value("look")["sights"][0]["view"]["depth"].shape)`,
});

/** The episode's floor plan, as a person can read it. */
async function planOf(id) {
  const { api, blob } = client();
  return eventually(async () => {
    const { entries } = await api.episodes.get.query({ id });
    const { data } = entries.map(({ record }) => record).find(({ kind }) => kind === "floor-plan");
    return { hash: data.blob, plan: JSON.parse(await blob(data.blob)) };
  });
}

test("up starts a house cell for the first job that needs one, whose episode replays and is drawn", async () => {
  expect(await cellNames()).toEqual(["sim-1"]);
  const job = await lab.cellwright("deploy", "./stroll", "--task", "navigate", "--episodes", 1, "--wait");
  expect(await cellNames()).toEqual(["house-1", "sim-1"]);
  const [{ id, cell, outcome }] = (await client().api.episodes.list.query({ deployment: job.id })).items;
  expect({ cell, outcome }).toEqual({ cell: "house-1", outcome: "failed" });
  await eventually(async () =>
    expect(await lab.cellwright("replay", id)).toMatchObject({ result: "reproduced" }),
  );

  const { plan } = await planOf(id);
  const page = await site.open(site.cloud.console, { ...phone, colorScheme: "dark" });
  await page.getByRole("heading", { name: "Fleet" }).waitFor();
  await page.goto(`${site.cloud.url}/episode/?id=${id}`);
  await see(region(page, "Route"), plan.text);
  const drawn = await page.locator(".plan .plan-route").getAttribute("points");
  expect(drawn.split(" ")).toHaveLength(2 * plan.route.length);
  await see(page, "90° left");
  await see(page, "spl");
  await expectAccessible(page);
});

test("the canvas's Run goes to a house cell, and a comparison takes one of its judge's scores", async () => {
  const { api } = client();
  const program = { name: "still", files: { "main.ts": "export function main() {}" } };
  const { id, cell } = await eventually(() => api.debugging.run.mutate({ program, task: navigate }));
  expect(cell).toBe("house-1");
  await eventually(async () => expect((await api.deployments.get.query({ id })).state).not.toBe("running"));

  lab.write({ "still/main.ts": program.files["main.ts"] });
  const compare = (metric) =>
    lab.cellwright(
      "compare",
      "./still",
      "./stroll",
      "--task",
      "navigate",
      "--episodes",
      2,
      "--metric",
      metric,
      "--wait",
    );
  expect((await compare("progress")).error.message).toContain("spl");
  expect(await compare("ndtw")).toMatchObject({ metric: "ndtw" });
  await eventually(async () => expect((await api.cells.get.query({ cell })).state).toBe("ready"));
});

test("mcp and call drive a house cell with its own tools", async () => {
  const { client: mcp } = await attachMcp(lab, "--cell", "house-1");
  const names = (await mcp.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["hold", "panorama", "walk", "reset"]));
  expect(names).not.toContain("move_pose");
  await mcp.callTool({ name: "reset", arguments: { task: "navigate", seed: 2 } });
  const { content } = await mcp.callTool({ name: "look", arguments: { turns: [0, 1] } });
  expect(content.filter(({ type }) => type === "image")).toHaveLength(2);

  const { sights } = await lab.cellwright("call", "house-1", "look", "{}", "--out", "seen");
  expect(readFileSync(sights[0].view.color.path).subarray(1, 4).toString()).toBe("PNG");
  const released = await mcp.callTool({ name: "release" });
  expect(JSON.parse(released.content[0].text).verdict.scores).toMatchObject({ spl: 0 });
});

test("an agent explores a house, and nothing that its assignment reaches has the floor plan", async () => {
  const { api } = client();
  const { id, assignment } = await api.explorations.create.mutate({ task: navigate, deployEpisodes: 1 });
  onTestFinished(() => api.explorations.cancel.mutate({ id }));
  const { token } = await api.assignments.claim.mutate({ id: assignment });
  const agent = connectAgent({ url: site.cloud.url, token });
  const heard = [await agent.tools.query()];
  expect(heard[0].map(({ name }) => name)).toEqual(expect.arrayContaining(["walk", "robot_status"]));
  expect(heard[0].map(({ name }) => name)).not.toContain("go_to");
  async function use(tool, args = {}) {
    let reply = await agent.callTool.mutate({ tool, args });
    while (reply.result?.waiting) reply = await agent.callTool.mutate({ tool: "wait" });
    expect(reply.error).toBeUndefined();
    heard.push(reply.result);
    return reply.result;
  }
  const { episode } = await use("reset");
  for (const tool of ["briefing", "look", "walk", "robot_status", "finish", "status"]) await use(tool);
  const { hash, plan } = await planOf(episode);
  await use("report", { episode });
  heard.push(await agent.brief.query(), await agent.transcript.query({}));
  for (const { path, base64 } of await agent.workspace.query())
    if (!/^(docs|types)\//.test(path)) heard.push(Buffer.from(base64, "base64").toString());

  const all = JSON.stringify(heard);
  expect(all).toContain(plan.text);
  for (const secret of [hash, "rectangle", JSON.stringify(plan.goal)]) expect(all).not.toContain(secret);
  await expect(agent.frame.query({ blob: hash })).rejects.toThrow("No tool of this assignment returned");
  const asAgent = connect({ url: site.cloud.url, token });
  await expect(asAgent.blob(hash)).rejects.toMatchObject({ code: "unauthorized" });
  await expect(asAgent.api.episodes.get.query({ id: episode })).rejects.toMatchObject({
    data: { failure: { code: "unauthorized" } },
  });
});

test("try picks the house's profile and gives mean scores, loading neither MuJoCo nor OpenCV", async () => {
  lab.write({
    "hooks.mjs": `export function resolve(name, context, next) {
      if (/mujoco|opencv/i.test(name)) throw new Error("It loaded " + name);
      return next(name, context);
    }`,
    "watch.mjs": `import { register } from "node:module"; register("./hooks.mjs", import.meta.url);`,
  });
  const env = { NODE_OPTIONS: `--import=${join(lab.folder, "watch.mjs")}` };
  const tryOn = (task) => lab.run("cellwright-edge", ["try", "./python", "--task", task], env);
  const { scores, results } = await tryOn("navigate");
  expect(scores).toMatchObject({ spl: 0, ndtw: results[0].verdict.scores.ndtw });
  expect(results[0].claim).toEqual([224, 224]);
  expect((await tryOn("pick-brick")).error.message).toMatch(/It loaded .*mujoco/);
});

test("a cloud that starts no cells says how to get one of the task's kind", async () => {
  const other = await disposableCloud();
  await other.addCell("arm-1");
  const { id } = await other.deploy(1, { task: navigate });
  await eventually(async () => {
    const { waiting } = await other.api.deployments.get.query({ id });
    expect(waiting).toMatch(/not a house cell.*cellwright up --house 1/);
  });
});

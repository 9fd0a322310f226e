import { readFileSync } from "node:fs";
import { distance } from "@cellwright/protocol/geometry/vector";
import { afterAll, beforeAll, expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
let cloud: { url: string; token: string };
beforeAll(async () => {
  cloud = await lab.up("--sim", 2);
});
afterAll(() => lab.close());

test("up starts idle, armed cells behind a token", async () => {
  expect(await lab.cellwright("cells")).toMatchObject([
    { id: "sim-1", online: true, armed: true },
    { id: "sim-2", online: true, armed: true },
  ]);
  const stranger = await lab.run("cellwright", ["cells"], {
    CELLWRIGHT_URL: cloud.url,
    CELLWRIGHT_TOKEN: "guess",
  });
  expect(stranger.error.code).toBe("unauthorized");
});

test("the console's scripts go compressed to a browser that takes gzip, and plain to any other", async () => {
  const [script] = (await (await fetch(cloud.url)).text()).match(/\/_next\/static\/[^"]+\.js/);
  const ask = (encoding) => fetch(`${cloud.url}${script}`, { headers: { "accept-encoding": encoding } });
  const [packed, plain] = [await ask("gzip"), await ask("identity")];
  expect([packed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
  expect(packed.headers.get("content-type")).toContain("javascript");
  expect(await packed.text()).toBe(await plain.text());
});

test("a port or a data folder in use is named", async () => {
  const { port } = new URL(cloud.url);
  expect(
    (await lab.cellwright("up", "--data", "other", "--port", port, "--mqtt-port", 0)).error,
  ).toMatchObject({
    code: "port_in_use",
    message: expect.stringContaining(port),
  });
  expect((await lab.cellwright("up", "--port", 0, "--mqtt-port", 0)).error.code).toBe("data_in_use");
});

test("a person looks, measures and moves by hand", async () => {
  const seen = await lab.call("sim-1", "observe", { cameras: ["left"], project: [[0.36, 0.03, 0]] });
  const { color, projected } = seen.cameras.left;
  expect(readFileSync(color.path).subarray(1, 4).toString()).toBe("PNG");
  const { positions } = await lab.call("sim-1", "pixel_to_position", {
    frame_id: seen.frame_id,
    camera: "left",
    pixels: projected,
  });
  const above = positions[0].with(2, 0.15);
  expect(
    distance((await lab.call("sim-1", "move_pose", { position: above })).tcp.position, above),
  ).toBeLessThan(0.001);
  expect((await lab.call("sim-1", "move_pose", { position: [0.3, 0, -0.1] })).error).toMatchObject({
    code: "outside_workspace",
    details: { moved: false, measured: -0.1, limit: 0.002 },
  });
  expect((await lab.call("sim-1", "teleport")).error.code).toBe("unknown_tool");
  await lab.cellwright("release", "sim-1");
});

test("a deployment spreads over the cells, and its episodes are those that try gives", async () => {
  const run = ["pick-brick", "--task", "pick-brick", "--episodes", 4, "--seed", 21];
  const deployment = await lab.cellwright("deploy", ...run, "--wait");
  expect(deployment).toMatchObject({ episodes: 4, succeeded: 4 });
  const { items } = await lab.cellwright("episodes", "--deployment", deployment.id);
  expect(new Set(items.map(({ cell }) => cell)).size).toBe(2);
  const { results } = await lab.edge("try", ...run);
  expect(items.toSorted((a, b) => a.slot - b.slot).map(({ seconds }) => seconds)).toEqual(
    results.map(({ seconds }) => seconds),
  );
});

test("up stops its cells and exits cleanly when asked", async () => {
  const { stop } = await disposableLab().up();
  const asked = performance.now();
  expect(await stop()).toEqual([0, null]);
  // A cell that does not exit by itself is killed after 5 s.
  expect(performance.now() - asked).toBeLessThan(5000);
});

test("a program that does not build fails its deployment with the line", async () => {
  lab.write({ "broken/main.ts": '\nimport "node:fs";' });
  const { error } = await lab.deploy("broken", 50, "--wait");
  expect(error.message).toContain("main.ts:2");
});

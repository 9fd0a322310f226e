import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atLength, eventually } from "@cellwright/host/fixtures/waits";
import sharp from "sharp";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../cloud/api/client.ts";
import { openRemote } from "../../cloud/models/remote/remote.ts";
import { packagePath } from "../../host/package-path.ts";
import { packValue } from "../../protocol/models/values.ts";
import { Lab } from "../fixtures/lab.ts";
import { remotePolicy, policyToken as token } from "../fixtures/remote-policy.ts";

const example = packagePath("examples/remote-policy");
const lab = new Lab();
afterAll(() => lab.close());

const python = (...args) => remotePolicy(onTestFinished, ...args);

const callsTo = (url) => {
  const provider = openRemote({ url, timeout: 20 }, token);
  return (inputs) => provider.remote(inputs, new AbortController().signal).catch(({ message }) => message);
};

test("values pass through numpy and back without loss, and images arrive with their shapes", async () => {
  const shapes = `[list(c[k]["data"].shape) for k in ("image", "depth")] + [list(c["tensor"].shape)]`;
  const call = callsTo(
    await python(
      "-c",
      `import server; server.serve(lambda calls: [{**c, "shapes": ${shapes}} for c in calls])`,
    ),
  );
  const inputs = {
    plain: [0.1, 2 ** 53 - 1, -(2 ** 40), "naïve 🧱", null, { yes: true }],
    image: { width: 2, height: 1, data: Uint8Array.of(1, 2, 3, 4, 5, 6) },
    depth: { width: 1, height: 2, data: Uint16Array.of(65535, 1), scale: 0.00025 },
    tensor: { shape: [1, 4], data: Float32Array.of(Number.NaN, -0, Infinity, 0.1) },
  };
  const { shapes: seen, ...outputs } = await call(inputs);
  expect(packValue(outputs)).toBe(packValue(inputs));
  expect(seen.map((shape) => shape.join("x"))).toEqual(["1x2x3", "2x1", "1x4"]);
});

test("the example policy needs its token, and answers the good calls of a batch that has bad ones", async () => {
  const url = await python("policy.py");
  for (const [path, method] of [
    ["/health", "GET"],
    ["/batch", "POST"],
  ]) {
    expect((await fetch(url + path, { method })).status).toBe(401);
  }
  const scene = (...pixels) => ({
    image: { width: 2, height: 1, data: Uint8Array.from(pixels) },
    depth: { width: 2, height: 1, data: Uint16Array.of(100, 200), scale: 0.01 },
  });
  const calls = [scene(9, 0, 0, 5, 5, 5), {}, scene(1, 1, 1, 2, 2, 2), scene(5, 5, 5, 0, 9, 0)];
  expect(await Promise.all(calls.map(callsTo(url)))).toEqual([
    { u: 0, v: 0, distance: 1 },
    "It answered 422: KeyError: 'image'",
    "Nothing has colour.",
    { u: 1, v: 0, distance: 2 },
  ]);
});

test("the example graph moves a simulated arm where the policy points, and its firings are traced", async () => {
  const [url, cloud] = await Promise.all([python("policy.py"), lab.up("--sim", 1)]);
  const add = ["models", "add", "policy", "--provider", "remote", "--url", url, "--key-env", "POLICY_TOKEN"];
  expect(await lab.run("cellwright", add, { POLICY_TOKEN: token })).toMatchObject({ name: "policy" });
  const order = ["--task", "pick-brick", "--episodes", 1, "--model", "policy", "--wait"];
  const job = await lab.cellwright("deploy", join(example, "graph"), ...order);
  expect(job.error).toBeUndefined();
  const [{ id, reason }] = (await lab.cellwright("episodes", "--deployment", job.id)).items;
  expect(reason).toBeNull();

  const spans = await atLength(async () => {
    const { spans } = await lab.cellwright("episodes", "trace", id);
    const fired = spans.filter(({ attributes }) => "cellwright.node" in attributes);
    expect(fired.map(({ name }) => name)).toEqual(["look", "policy", "locate", "above", "hover"]);
    return spans;
  });
  const value = (name, key) =>
    JSON.parse(spans.find((span) => span.name === name).attributes[`cellwright.${key}`]);
  expect(spans.find(({ name }) => name === "remote policy").status).toBe("ok");

  const { image } = value("policy", "inputs");
  const { u, v } = value("policy", "outputs");
  const png = await eventually(() => connect(cloud).blob(image.blob));
  const pixel = await sharp(png).extract({ left: u, top: v, width: 1, height: 1 }).raw().toBuffer();
  expect(Math.max(...pixel) - Math.min(...pixel)).toBeGreaterThan(80);
  const [x, y, z] = value("locate", "outputs").position;
  expect(value("hover", "outputs").tcp.position).toEqual([x, y, z + 0.15].map((at) => expect.closeTo(at, 2)));

  await lab.cellwright("episodes", "export", id, "--out", "graph.mcap");
  const exported = readFileSync(join(lab.folder, "graph.mcap"));
  for (const part of ["/firings", `"outputs":{"u":${u},"v":${v}`]) expect(exported.includes(part)).toBe(true);
});

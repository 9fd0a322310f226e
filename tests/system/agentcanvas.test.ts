// AgentCanvas's own server and nodesets, from the checkout in CELLWRIGHT_AGENTCANVAS. The python3 on the PATH needs
// fastapi, uvicorn, httpx, msgpack, numpy, numpy-quaternion, networkx, pillow and pydantic-settings.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { packagePath } from "@cellwright/host/package-path";
import { corridorCell, corridorTask, secret } from "@cellwright/host/remote/fixtures/scripted-node-server";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { built } from "../fixtures/lab.ts";

const checkout = process.env.CELLWRIGHT_AGENTCANVAS;

/** It is someone else's code, so each command runs beside it with loopback alone, an empty home and no environment. */
function hosting(environment, port, files = {}) {
  const ask = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
  const [python, ...prefixes] = execFileSync("python3", ["-c", ask]).toString().trim().split("\n");
  const lab = disposableLab({ ...built });
  lab.write(files);
  const read = [
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    ...prefixes,
    dirname(process.execPath),
    packagePath("."),
    resolve(checkout),
  ];
  const confined = [
    ...["bwrap", "--unshare-all", "--die-with-parent", "--clearenv", "--setenv", "HOME", "/home/peer"],
    ...["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/home/peer"],
    ...read.flatMap((path) => ["--ro-bind-try", path, path]),
    ...["--bind", lab.folder, lab.folder, "--chdir", lab.folder],
    ...[python, packagePath("tests/system/node-servers/host.py"), resolve(checkout), environment, `${port}`],
  ];
  for (const name of Object.keys(built)) lab.commands[name] = [...confined, ...built[name]];
  return Object.assign(lab, {
    confined,
    /** All that the program was given, asked and told. */
    journal: (index) => readFileSync(join(lab.folder, `out/episode-${index}/events.jsonl`), "utf8"),
  });
}

const program = (body) => ({ "agent/main.ts": `export async function main(ctx) {\n${body}\n}` });
const trying = (task, profile, first) => [
  "try",
  "agent",
  "--task",
  task,
  "--profile",
  profile,
  "--first",
  first,
  "--out",
  "out",
];

/** Says, from red pixels alone, where the room's red wall is: 5 m away, 30° to the right, 8 m wide and 3 m high. */
const surveying = `
  const [cos, sin] = [Math.cos(-Math.PI / 6), Math.sin(-Math.PI / 6)];
  const cross = (a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
  const rotate = (q, v) => {
    const t = cross(q, v).map((each) => 2 * each);
    return cross(q, t).map((each, i) => each + v[i] + q[3] * t[i]);
  };
  const byWall = ([x, y, z]) => [cos * x + sin * y, cos * y - sin * x, z];
  const wall = { right: 0, left: 0, foot: 9, depthError: 0, depths: 0 };
  async function survey(args) {
    for (const { view } of (await ctx.call("look", args)).sights) {
      const { color, depth, intrinsics: lens, pose } = view;
      const eye = byWall(pose.position);
      for (let pixel = 0; pixel < depth.data.length; pixel++) {
        if (color.data[3 * pixel] !== 255) continue;
        const [u, v] = [pixel % color.width, Math.floor(pixel / color.width)];
        const ray = byWall(rotate(pose.quaternion, [(u - lens.ppx) / lens.fx, (v - lens.ppy) / lens.fy, 1]));
        const reach = (5 - eye[0]) / ray[0];
        wall.right = Math.min(wall.right, eye[1] + reach * ray[1]);
        wall.left = Math.max(wall.left, eye[1] + reach * ray[1]);
        wall.foot = Math.min(wall.foot, eye[2] + reach * ray[2]);
        if (!depth.data[pixel]) continue;
        wall.depths++;
        wall.depthError = Math.max(wall.depthError, Math.abs(depth.data[pixel] * view.depth_scale / reach - 1));
      }
    }
  }
  const turns = [-1.6, -1, 0, 0.5];
  const briefing = await ctx.call("briefing");
  await survey({ turns });`;
const within = (value, margin) => expect.toSatisfy((given) => Math.abs(given - value) <= margin);

describe.runIf(checkout)("AgentCanvas's server", () => {
  test("hosts a whole episode, and none of its truth reaches a program that asks for everything", async () => {
    const lab = hosting("Corridor", 9200, {
      "cell.yaml": stringify({
        version: 1,
        name: "corridor",
        benchmark: corridorCell("http://127.0.0.1:9200"),
      }),
      "task.yaml": stringify(corridorTask()),
      ...program(`
        const seen = { task: ctx.task, cell: ctx.cell };
        for (const tool of ["briefing", "status", "evaluate", "corridor__evaluate", "reset", "step"])
          seen[tool] = await ctx.call(tool, tool === "step" ? { steps: "far" } : {}).catch((error) => error.code);
        const { lamp, ...rest } = await ctx.call("observe_lamp");
        return { ...seen, rest, arrived: await ctx.call("step", { steps: lamp.data.filter(Boolean).length / 3 }) };`),
    });
    const { results } = await lab.edge(...trying("task.yaml", "cell.yaml", 5));
    expect(results[0]).toMatchObject({ outcome: "succeeded" });
    expect(results[0].claim).toMatchObject({
      evaluate: "unknown_tool",
      reset: "unknown_tool",
      step: "invalid_input",
    });
    expect(results[0].claim.arrived).toEqual({ info: { at: 4, odometry: { steps: 4 } } });
    expect(lab.journal(5)).toContain("Follow the lamp.");
    expect(lab.journal(5)).not.toContain(secret);
  });

  test("serves a model to the gateway", () => {
    const lab = hosting("Mirror", 9200, {
      "ask.mts": `
        import { openRemote } from "${packagePath("cloud/models/remote/remote.ts")}";
        const model = openRemote({ url: "http://127.0.0.1:9200", timeout: 60, function: "flip" }, undefined);
        const image = { width: 2, height: 1, data: Uint8Array.of(1, 2, 3, 4, 5, 6) };
        const outputs = await model.remote({ image }, new AbortController().signal);
        console.log(JSON.stringify(outputs, (_, part) => (ArrayBuffer.isView(part) ? [...part] : part)));`,
    });
    const [file, ...args] = [
      ...lab.confined,
      process.execPath,
      packagePath("node_modules/tsx/dist/cli.mjs"),
      "ask.mts",
    ];
    expect(JSON.parse(execFileSync(file, args).toString())).toEqual({
      image: { width: 2, height: 1, data: [4, 5, 6, 1, 2, 3] },
      sums: { shape: [1, 2], data: [6, 15] },
    });
  });

  const goOn = `await ctx.call("walk", { turn: 0.3 }); await ctx.call("walk", { turn: -0.3, distance: 2 });`;
  test.each([
    ["r2r", "matterport", 9200, 2004, { spl: 1 }, `await ctx.call("go_to", { viewpoint: "near" });`],
    ["vln-ce", "habitat", 9201, 48, { spl: 0.5, ndtw: 0.25 }, goOn],
    [
      "hm-eqa",
      "hm_eqa",
      9202,
      48,
      { accuracy: 1 },
      `${goOn} await ctx.call("answer", { choice: briefing.choices.indexOf("red") });`,
    ],
  ])(
    "hosts the nodeset of %s, whose pictures and moves agree on where a wall is",
    async (name, environment, port, episodes, scores, moves) => {
      const lab = hosting(
        environment,
        port,
        program(
          `${surveying} ${moves} await survey({ turns }); return { wall, at: await ctx.call("status") };`,
        ),
      );
      expect(await lab.edge("list", name, "--profile", name, "--out", "listed.yaml")).toMatchObject({
        episodes,
        search: { episodes: episodes / 2, houses: ["house-a", "house-c"] },
      });
      const { results } = await lab.edge(...trying("listed.yaml", name, episodes - 1));
      expect(results[0]).toMatchObject({ outcome: "succeeded", verdict: { scores } });
      expect(results[0].claim).toMatchObject({
        at: { position: [2, 0, 0].map((each) => within(each, 0.01)), heading: within(0, 0.01) },
        wall: {
          right: within(-4, 0.1),
          left: within(4, 0.1),
          foot: within(0, 0.1),
          depthError: within(0, 0.05),
        },
      });
      expect(results[0].claim.wall.depths > 0).toBe(name !== "r2r");
      expect(lab.journal(episodes - 1)).not.toContain(secret);
    },
  );

  test.each([
    ["mapgpt-rules", "r2r", "matterport", 9200, "go_to"],
    ["smartway-rules", "vln-ce", "habitat", 9201, "walk"],
    ["explore-eqa-rules", "hm-eqa", "hm_eqa", 9202, "answer"],
  ])("lets %s run to a verdict on %s", async (agent, name, environment, port, tool) => {
    const lab = hosting(environment, port);
    const { results } = await lab.edge("try", agent, "--task", name, "--profile", name, "--out", "out");
    expect(results[0]).toMatchObject({ reason: null, verdict: { success: expect.any(Boolean) } });
    expect(lab.journal(0)).toContain(`"tool":"${tool}"`);
  });

  test("hosts the nodeset of libero, whose steps do not say that the task is done", async () => {
    const lab = hosting(
      "libero",
      9203,
      program(`
      const { wrist_image, state } = await ctx.call("observe_egocentric");
      const pointed = await ctx.call("pixel_to_3d", { camera: "wrist", points: [[1, 2]] });
      const moved = await ctx.call("step_ee_pose", { action: [0, 0, 0.05, 1, 0, 0, 0, 0] });
      const stepped = await ctx.call("step_continuous", { action: [[0, 0, 1, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0, 0]] });
      return { briefing: await ctx.call("briefing"), width: wrist_image.width, state, pointed, moved, stepped };`),
    );
    const { results } = await lab.edge(...trying("libero", "libero", 30));
    expect(results[0]).toMatchObject({ outcome: "succeeded" });
    expect(results[0].claim).toEqual({
      ...{ briefing: { instruction: "lift the hand", max_steps: 2500 }, width: 256, state: Array(8).fill(0) },
      pointed: { results: [{ point: [0.1, 0.2, 0.3], depth_m: 0.5 }] },
      moved: { final_pose: [0, 0, within(0.05, 0.011), 1, 0, 0, 0] },
      stepped: {},
    });
  });
});

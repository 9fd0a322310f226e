import { until } from "@cellwright/host/fixtures/waits";
import {
  corridor,
  corridorCell,
  corridorTask,
  houseOf,
  scriptedNodeServer,
  secret,
} from "@cellwright/host/remote/fixtures/scripted-node-server";
import { loadYaml } from "@cellwright/host/shipped";
import { benchmarkCellSchema } from "@cellwright/protocol/cells/benchmark";
import { profileSchema } from "@cellwright/protocol/cells/profile";
import { toFailure } from "@cellwright/protocol/errors";
import { rotate } from "@cellwright/protocol/geometry/rotation";
import { housesOf } from "@cellwright/protocol/tasks/benchmark";
import { taskSchema } from "@cellwright/protocol/tasks/task";
import { describe, expect, onTestFinished, test } from "vitest";
import { encodePng } from "../../cameras/encode.ts";
import { openBenchmark } from "./open.ts";
import { reveal } from "./reveal.ts";

function open(server, profile) {
  const hardware = openBenchmark(benchmarkCellSchema.parse({ ...profile, url: server.url }));
  onTestFinished(() => hardware.close().finally(server.close));
  const { backend, simulator } = hardware;
  const { environment } = profile;
  return {
    ...{ server, hardware, judge: () => simulator.judge() },
    reset: (index, more) => simulator.reset(taskSchema.parse(corridorTask({ environment, ...more })), index),
    call: async (tool, args = {}) =>
      backend.call(await backend.validate(tool, backend.tools()[tool].parse(args))),
  };
}
const inCorridor = async (profile = {}, list = {}) =>
  open(await scriptedNodeServer("corridor", corridor(), list), { ...corridorCell(""), ...profile });
const failure = (promise) => promise.then(() => expect.unreachable(), toFailure);
const near = (numbers) => numbers.map((each) => expect.closeTo(each, 2));

describe("a profile", () => {
  const outputs = {
    a: 1,
    info: { at: 2, goal: 3, deep: { x: 4 } },
    rows: [{ x: 5, y: 6 }],
    text: '{"x":7,"y":8}',
  };
  test.each([
    [[], {}],
    [["a", "absent", "a.x"], { a: 1 }],
    [["info"], {}],
    [["info.at"], { info: { at: 2 } }],
    [["info.*"], { info: { at: 2, goal: 3 } }],
    [["info.*.x"], { info: { deep: { x: 4 } } }],
    [["rows"], { rows: [null] }],
    [["rows.z"], {}],
    [["rows.x", "text.x"], { rows: [{ x: 5 }], text: { x: 7 } }],
  ])("that lists %j shows %j", (paths, shown) => expect(reveal(outputs, paths)).toEqual(shown));

  test.each([
    [{ allow: { evaluate: {} } }, "for the judge only"],
    [{ allow: { evaluate: {} }, judge: { function: "score" } }, "for the judge only"],
    [{ allow: { score: {} }, judge: { function: "score" } }, "for the judge only"],
    [{ allow: { corridor__evaluate: {} } }, "no ENVIRONMENT__ prefix"],
    [{ reset: { function: "evaluate", outputs: ["metrics"] } }, "for the judge only"],
    [{ allow: { reset: {} } }, "only the cell begins"],
  ])("with %j is refused", (change, why) => {
    const { error } = benchmarkCellSchema.safeParse({ ...corridorCell("http://127.0.0.1:1"), ...change });
    expect(error.message).toContain(why);
  });

  test.each(["r2r", "vln-ce", "hm-eqa", "libero"])("%s suits the shipped task of its name", async (name) => {
    const { benchmark: cell } = await loadYaml("profile", name, profileSchema);
    const { benchmark: task } = await loadYaml("task", name, taskSchema);
    expect([task.environment, task.scores]).toEqual([cell.environment, Object.keys(cell.judge.scores)]);
  });
});

describe("a server's own functions", () => {
  test("give only what is listed, with arrays as images, and the judge has the rest", async () => {
    const allow = { ...corridorCell("").allow, observe_lamp: { outputs: ["lamp", "depth"] } };
    const { reset, call, judge, hardware } = await inCorridor({
      allow,
      judge: { scores: { spl: "metrics.spl" } },
    });
    await reset(4);
    expect(Object.keys(hardware.backend.tools())).toEqual(["briefing", "observe_lamp", "step"]);
    expect(await call("briefing")).toEqual({ instruction: "Follow the lamp." });
    expect(await call("observe_lamp")).toEqual({
      lamp: { width: 8, height: 1, data: new Uint8Array(24).fill(255, 0, 9) },
      depth: { width: 2, height: 1, data: Uint16Array.of(1500, 0) },
    });
    expect(await call("step", { steps: 2 })).toEqual({ info: { at: 2, odometry: { steps: 2 } } });
    expect(await judge()).toMatchObject({ success: false });
    await call("step", { steps: 1 });
    expect(await judge()).toMatchObject({ success: true, scores: { spl: 0.5 } });
  });

  test("refuse a bad input without the server's words, and stop at its limit of steps", async () => {
    const { reset, call } = await inCorridor();
    await reset(0);
    const refused = await failure(call("step", { steps: "far" }));
    expect(refused).toEqual({ code: "invalid_input", message: expect.not.stringContaining(secret) });
    await call("step", { steps: 21 });
    expect(await failure(call("step", { steps: -19 }))).toMatchObject({ code: "program_limit" });
    await reset(0);
    expect(await call("step", { steps: 1 })).toMatchObject({ info: { at: 1 } });
  });
});

describe("a server", () => {
  const listing = (count) => ({ houses: housesOf(Array.from({ length: count }, (_, nth) => houseOf(nth))) });
  test.each([
    ["lacks an episode", {}, 48, {}, "no episode 48"],
    ["has another list", {}, 0, listing(47), "other episodes than"],
    ["lacks the split", {}, 0, { choose: { split: "test" } }, "would not set split to test"],
    ["lacks a port", { reset: { outputs: ["hint"] } }, 0, {}, "reset has no output hint"],
    ["is another environment", { environment: "maze" }, 0, {}, "it is corridor, not maze"],
  ])("that %s is refused", async (_, profile, index, task, why) => {
    expect(await failure((await inCorridor(profile)).reset(index, task))).toMatchObject({
      ...{ code: "invalid_input", details: { server: true } },
      message: expect.stringContaining(why),
    });
  });

  test("that offers only some of its episodes is asked for the house of each other", async () => {
    const episodes = { ...corridorCell("").episodes, state: "current_episode.scan" };
    const { reset, server } = await inCorridor({ episodes }, { offered: 45 });
    await reset(46, listing(48));
    expect(server.panel.episode_index).toBe(46);
  });

  test("that another client has moved on is not believed", async () => {
    const { reset, judge, server } = await inCorridor();
    await reset(3);
    server.panel.episode_index = 4;
    expect((await failure(judge())).message).toContain("on another episode");
  });

  test("that dies is the cell's fault, and keeps the cell from work until it is back", async () => {
    const { reset, call, server, hardware } = await inCorridor();
    await reset(0);
    server.die();
    const fault = {
      code: "arm_fault",
      details: { server: true },
      message: expect.stringContaining(server.url),
    };
    expect(await failure(call("step", { steps: 1 }))).toMatchObject(fault);
    expect(hardware.trouble()).toMatchObject(fault);
    server.revive();
    await until(() => expect(hardware.trouble()).toBeUndefined());
  });
});

/** A shipped profile, on a server with the ports that it names and these replies. */
async function shipped(name, replies) {
  const { benchmark } = await loadYaml("profile", name, profileSchema);
  const { reset, allow, judge } = benchmark;
  const named = {
    ...allow,
    ...(judge.stop && { step_discrete: { inputs: ["action"], outputs: [] } }),
    reset: { outputs: [...reset.outputs, "episode_id"] },
    evaluate: { inputs: ["pred_letter"], outputs: ["success", "metrics"] },
  };
  const functions = Object.entries(named).map(([each, { inputs, outputs }]) => [
    each,
    { inputs, outputs: outputs.map((path) => path.split(".")[0]), run: replies[each] ?? (() => ({})) },
  ]);
  const cell = open(
    await scriptedNodeServer(benchmark.environment, Object.fromEntries(functions)),
    benchmark,
  );
  await cell.reset(0);
  return cell;
}
const pixel = { shape: [1, 1, 3], data: new Uint8Array(3) };
const axisOf = ({ view }) => rotate(view.pose.quaternion, [0, 0, 1]);

describe("the house tools", () => {
  test("turn Matterport's clockwise headings to the left, and go only to a neighbour", async () => {
    const west = { heading: -Math.PI / 2, elevation: 0, distance: 2, position: [3, 5, 1], goal: secret };
    const { call } = await shipped("r2r", {
      reset: () => ({ instruction: "Go." }),
      observe_navigable: () => ({
        ...{ viewpoint_id: "here", heading: "0.0", position_json: "[5, 5, 1]" },
        navigable_json: JSON.stringify({ west }),
      }),
      observe_panorama: () => ({
        views: [pixel, pixel],
        view_meta: JSON.stringify([90, 270].map((heading_deg) => ({ heading_deg, elevation_deg: 0 }))),
      }),
    });
    const left = expect.closeTo(Math.PI / 2);
    expect((await call("viewpoints")).neighbours).toEqual([
      { id: "west", position: near([0, 2, 0]), turn: left, elevation: 0, distance: 2 },
    ]);
    const { sights } = await call("look", { turns: [1.4] });
    expect([sights[0].turn, axisOf(sights[0])]).toEqual([left, near([0, 1, 0])]);
    expect(await failure(call("go_to", { viewpoint: "STOP" }))).toMatchObject({ code: "invalid_input" });
  });

  test("give Habitat's depth in millimetres, never send its STOP for a turn, and send it before judging", async () => {
    const png = async (data) =>
      Buffer.from(await encodePng({ width: 2, height: 1, data })).toString("base64");
    const view = {
      rgb_base64: await png(new Uint8Array(6)),
      depth_raw_base64: await png(Uint16Array.of(250, 1000)),
    };
    let position = [1, 0, 1];
    const { call, judge, server } = await shipped("vln-ce", {
      reset: () => ({ instruction: "Go." }),
      observe_camera_pose: () => ({ position, rotation: [0, 0, 0, 1] }),
      observe_panorama: () => ({ views: [0, 90].map((heading_deg) => ({ heading_deg, ...view })) }),
      step_hightolow() {
        position = [0.5, 0, 1];
        return {};
      },
      evaluate: () => ({ metrics: { success: 1, spl: 0.5 } }),
    });
    await call("walk", {});
    await call("walk", { turn: Math.PI / 2 });
    const [sight] = (await call("look")).sights;
    expect([sight.view.depth.data, axisOf(sight)]).toEqual([Uint16Array.of(2500, 0), near([0, 1, 0])]);
    expect(await call("walk", { distance: 1 })).toMatchObject({
      position: near([0, 0.5, 0]),
      collided: true,
    });
    expect(await judge()).toMatchObject({ success: true, scores: { spl: 0.5 } });
    expect(server.calls.filter(({ name }) => /step|evaluate/.test(name)).map(({ inputs }) => inputs)).toEqual(
      [{ angle: expect.closeTo(Math.PI / 2), distance: 1.125 }, { action: 0 }, {}],
    );
  });

  test("keep HM-EQA's answer back, walk by strides that meet walls, and hand the judge a letter", async () => {
    const square = (side) => ({ shape: [side, side], data: new Float64Array(side * side) });
    let y = 0;
    const { call, judge } = await shipped("hm-eqa", {
      reset: () => ({
        ...{ question: "Which?", choices: ["this", "that"], answer: "B", episode_id: "0" },
        tsdf_bnds: [4, 5, 3].map((side) => [0, side]),
      }),
      observe_egocentric: () => ({
        ...{ rgb: pixel, depth: square(1), intrinsics: square(3), cam_pose_matrix: square(4) },
        ...{ pose_normal: new Float64Array(3), angle: 0 },
      }),
      step_pose({ action }) {
        y = JSON.parse(action).position_normal[1];
        return { info: { angle: 0 } };
      },
      step_discrete() {
        const collided = y > 1;
        y += collided ? 0 : 0.25;
        return { info: { collided, pose_normal: [0, y, 0] } };
      },
      evaluate: ({ pred_letter }) => ({ success: pred_letter === "B" }),
    });
    expect(await call("briefing")).toEqual({ text: "Which?", choices: ["this", "that"], floor_area: 20 });
    expect(await call("walk", { distance: 0.6 })).toMatchObject({
      position: near([0.6, 0, 0]),
      collided: false,
    });
    expect(await call("walk", { distance: 3 })).toMatchObject({
      position: near([1.1, 0, 0]),
      collided: true,
    });
    expect(await judge()).toMatchObject({ success: false });
    await call("answer", { choice: 1 });
    expect(await judge()).toMatchObject({ success: true });
  });
});

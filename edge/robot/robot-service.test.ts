import { setImmediate } from "node:timers/promises";
import { until } from "@cellwright/host/fixtures/waits";
import { CellwrightError } from "@cellwright/protocol/errors";
import { distance } from "@cellwright/protocol/geometry/vector";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test, vi } from "vitest";
import { ada, simulatedCell, task } from "../fixtures/cells.ts";

const home = [0.3, 0, 0.25];
const far = { position: [0.55, 0.2, 0.2], speed: 0.02 };

async function underWay(site) {
  while (distance(await site.tcp(), home) < 0.005) await setImmediate();
}

test.each([
  ["move_pose", { position: [Number.NaN, 0, 0.2] }, "invalid_input", /position\[0\].*NaN/],
  ["move_pose", { position: [400, 0, 200] }, "invalid_input", /metres, not millimetres/],
  [
    "move_pose",
    { position: home, quaternion: [0, 0, 0, 0] },
    "invalid_input",
    /length 1, but this one has length 0/,
  ],
  ["move_pose", { postion: home }, "invalid_input", /postion/],
  ["move_joints", { positions: [0, -30, -45, 0, 75, 0] }, "invalid_input", /radians, not degrees/],
  ["move_joints", { positions: [0, 0] }, "invalid_input", /6 joints, but 2/],
  ["move_joints", { preset: "constructor" }, "invalid_input", /no preset "constructor". There are: home/],
  ["gripper", { action: "move", width: 40 }, "invalid_input", /millimetres/],
  ["teleport", {}, "unknown_tool", /no tool "teleport".*move_pose/],
])("%s with %j is refused, journalled, and moves nothing", async (tool, args, code, message) => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  const error = await call(tool, args).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(error.message).toMatch(/^Nothing moved/);
  expect(site.events.at(-1)).toMatchObject({
    kind: "call.ended",
    data: { error: { code } },
    actor: ada.actor,
  });
  expect(distance(await site.tcp(), home)).toBeLessThan(1e-4);
});

test("a relative move adds to the present pose, and preview moves nothing", async () => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  const move = { position: [0.05, 0, -0.05], relative: true };
  expect(await call("preview", { move_pose: move })).toMatchObject({ allowed: true });
  expect(await call("preview", { move_pose: { position: [0.3, 0, -1] } })).toMatchObject({
    refusal: { code: "outside_workspace" },
  });
  expect(distance(await site.tcp(), home)).toBeLessThan(1e-4);
  expect(distance((await call("move_pose", move)).tcp.position, [0.35, 0, 0.2])).toBeLessThan(1e-4);
});

test("a point projected into each camera comes back from its pixel", async () => {
  const { call } = await (await simulatedCell()).byHand();
  const onTable = [0.36, 0.03, 0];
  const { frame_id, cameras } = await call("observe", { project: [onTable, [0, 0, 3]] });
  expect(Object.keys(cameras)).toEqual(["left", "right", "wrist"]);
  for (const [camera, { projected }] of Object.entries(cameras)) {
    expect(projected[1]).toBeNull();
    const { positions } = await call("pixel_to_position", {
      frame_id,
      camera,
      pixels: [projected[0]],
      radius: 8,
    });
    expect(distance(positions[0], onTable)).toBeLessThan(0.008);
  }
  await expect(call("pixel_to_position", { frame_id, camera: "left", pixels: [[640, 0]] })).rejects.toThrow(
    /outside the 640×480/,
  );
  await expect(
    call("pixel_to_position", { frame_id: "f0", camera: "left", pixels: [[1, 1]] }),
  ).rejects.toThrow(/Observe again/);
});

test("stream looks back over a move", async () => {
  const { call } = await (await simulatedCell()).byHand();
  await call("move_pose", { ...far, speed: 0.1 });
  const [then, now] = [
    await call("stream", { camera: "left", seconds_ago: 2 }),
    await call("stream", { camera: "left", seconds_ago: 0 }),
  ];
  expect(then.seconds_ago[0]).toBeCloseTo(2, 0);
  const changed = then.image.data.filter((value, index) => Math.abs(value - now.image.data[index]) > 30);
  expect(changed.length).toBeGreaterThan(1000);
  expect(await call("stream", { camera: "left", count: 4 })).toMatchObject({
    image: { width: 640, height: 480 },
  });
});

test("a move that times out says where the arm is, and the next one runs", async () => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  const error = await call("move_pose", { ...far, timeout_s: 1 }).catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: "timeout",
    message: expect.stringContaining("The TCP is now at [0.31"),
  });
  await call("move_joints", { preset: "home" });
  expect(distance(await site.tcp(), home)).toBeLessThan(1e-4);
});

test("the hold tool overtakes a move, and clears itself", async () => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  const move = call("move_pose", far).catch((error) => error);
  await underWay(site);
  await expect(call("gripper", { action: "grasp" })).rejects.toMatchObject({ code: "busy" });
  await call("hold");
  expect(await move).toMatchObject({ code: "halted", details: { moved: true } });
  await expect(call("move_joints", { preset: "home" })).resolves.toBeDefined();
});

test("a person's hold latches through a reset, until arming names it", async () => {
  const site = await simulatedCell();
  const { cell } = site;
  const { call, episode } = await site.byHand();
  const move = call("move_pose", far).catch((error) => error);
  await underWay(site);
  const hold = { id: newId(), reason: "a cable is loose" };
  await cell.safety.hold(hold, ada);
  expect((await move).code).toBe("halted");
  await expect(call("move_pose", far)).rejects.toThrow(/held by person:ada \(a cable is loose\)/);
  await episode.finish(ada.actor);
  expect(() => cell.start(site.order({ task }), ada)).toThrow(/held/);
  await expect(cell.arm({ clears: [newId()] }, ada)).rejects.toMatchObject({ code: "held" });
  await cell.arm({ clears: [hold.id] }, ada);
  await cell.safety.hold(hold, ada);
  expect(cell.ready).toBe(true);
});

test.each([
  ["halt", (cell) => cell.safety.halt(), "halted"],
  ["hold", (cell) => cell.safety.hold({ id: newId(), reason: "now" }, ada), "held"],
  ["failed disk", () => Promise.reject(new Error("disk full")), undefined],
])("a %s while the intent is being written keeps the move from starting", async (_, meanwhile, code) => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  site.recorder.sync = async () => {
    expect(site.events.at(-1)).toMatchObject({ kind: "call.started", data: { tool: "move_pose" } });
    await meanwhile(site.cell);
  };
  await expect(call("move_pose", far)).rejects.toMatchObject(code ? { code } : { message: "disk full" });
  expect(distance(await site.tcp(), home)).toBeLessThan(1e-4);
});

test("arming that expires halts the move under way", async () => {
  const site = await simulatedCell({ simulation: { pace: 1 } });
  const { call } = await site.byHand();
  await expect(site.cell.arm({ seconds: 1e6, clears: [] }, ada)).rejects.toThrow(/allows arming for 28800 s/);
  const move = call("move_pose", far).catch((error) => error);
  await underWay(site);
  await site.cell.arm({ seconds: 0.1, clears: [] }, ada);
  expect((await move).code).toBe("halted");
  await expect(call("move_pose", far)).rejects.toMatchObject({ code: "disarmed" });
  expect(site.events.map(({ kind }) => kind)).toContain("cell.disarmed");
});

test("a fault that status meets during a move by hand ends that move", async () => {
  const site = await simulatedCell();
  const { call } = await site.byHand();
  const move = call("move_pose", far).catch((error) => error);
  await underWay(site);
  const unreadable = new CellwrightError("arm_fault", "The control box gave no valid answer.");
  vi.spyOn(site.cell.hardware.backend, "status").mockRejectedValueOnce(unreadable);
  await expect(call("status")).rejects.toBe(unreadable);
  expect(site.cell.safety.interlock.armed).toBe(false);
  expect(await move).toMatchObject({ code: "halted" });
});

test("an old lease moves nothing", async () => {
  const site = await simulatedCell();
  const first = await site.byHand();
  expect(() => site.cell.start(site.order(), ada)).toThrow(/is in episode/);
  await first.episode.finish(ada.actor);
  await site.byHand();
  await expect(first.call("move_pose", far)).rejects.toMatchObject({ code: "stale_lease" });
});

test("a collision latches a fault, which a simulated reset clears", async () => {
  const site = await simulatedCell({ simulation: { tableHeight: 0.05 } });
  const { call, episode } = await site.byHand();
  await expect(call("move_pose", { position: [0.3, 0, 0.02] })).rejects.toMatchObject({ code: "collision" });
  await expect(call("move_joints", { preset: "home" })).rejects.toMatchObject({ code: "held" });
  await episode.finish(ada.actor);
  await site.byHand({ task });
  await until(async () =>
    expect(await site.cell.robot.status()).toMatchObject({ armed: true, holds: [], fault: null }),
  );
});

test("arming that fails on a full disk leaves the cell disarmed when the disk recovers", async () => {
  const { cell, recorder, events } = await simulatedCell();
  const id = newId();
  await cell.safety.hold({ id, reason: "" }, ada);
  vi.spyOn(recorder, "sync").mockRejectedValueOnce(new Error("The disk is full."));
  await expect(cell.arm({ clears: [id] }, ada)).rejects.toThrow(/disk is full/);
  expect(cell.ready).toBe(false);
  expect(events.at(-1).kind).toBe("cell.disarmed");
  await cell.arm({ clears: [] }, ada);
  expect(cell.ready).toBe(true);
});

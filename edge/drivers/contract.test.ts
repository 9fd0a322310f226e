import { angleBetween, fromAxisAngle, multiply } from "@cellwright/protocol/geometry/rotation";
import { add, cross, distance, length, normalize, subtract } from "@cellwright/protocol/geometry/vector";
import { describe, expect, test } from "vitest";
import { task } from "../fixtures/cells.ts";
import { topDown, yawOf } from "../kit/index.ts";
import { widestTurn } from "../robot/gate/gate.ts";
import { simulatedArm } from "./fixtures/simulated-arm.ts";
import { tcpAt } from "./ros2-control/servo.ts";

const withGripperCommand = ({ arm }) => {
  arm.ros2Control.gripper = {
    kind: "command",
    action: "/gripper/gripper_cmd",
    jointStates: "/gripper/joint_states",
    joint: "finger",
    widthPerUnit: 2,
    maxForce: 70,
  };
};
const backends = [
  ["an xArm", "sim-xarm6", () => {}],
  ["an FR3", "sim-fr3", () => {}],
  ["a ros2_control arm with a GripperCommand action", "sim-fr3", withGripperCommand],
];
const failure = (promise) =>
  promise.then(
    () => ({ code: "none" }),
    (error) => error,
  );

describe.each(backends)("%s", (_, profile, variant) => {
  const open = (change = () => {}) =>
    simulatedArm(profile, (loaded) => {
      variant(loaded);
      change(loaded);
    });

  test("offers the motion tools, and starts at home, open and at rest", async () => {
    const { backend, setup } = await open();
    expect(Object.keys(backend.tools()).sort()).toEqual(["gripper", "move_joints", "move_pose", "preview"]);
    const { joints, gripper, moving, fault } = await backend.status();
    expect(widestTurn(joints, setup.profile.presets.home)).toBeLessThan(0.01);
    expect(gripper.width).toBeCloseTo(setup.gripper.maxWidth, 3);
    expect({ moving, fault, grasped: gripper.grasped }).toEqual({
      moving: false,
      fault: null,
      grasped: false,
    });
  });

  test("refuses what the gate forbids, and nothing moves", async () => {
    const arm = await open();
    const before = await arm.backend.status();
    const { joints } = before;
    const refusals = [
      ["outside_workspace", "move_pose", { position: [0.4, 0, arm.floor - 0.01] }],
      ["too_fast", "move_pose", { position: [0, 0.01, 0], relative: true, speed: 0.9 }],
      ["step_too_long", "move_pose", { position: [0, 0.44, 0], relative: true }],
      ["joint_limit", "move_joints", { positions: joints.with(1, -2.5) }],
      ["invalid_input", "move_joints", { positions: joints.length === 6 ? [...joints, 0] : joints.slice(1) }],
      ["joint_limit", "gripper", { action: "move", width: 0.2 }],
    ];
    for (const [code, tool, args] of refusals)
      expect(await failure(arm.call(tool, args))).toMatchObject({ code });
    expect(await arm.backend.status()).toEqual(before);
  });

  test("moves in a straight line, within its speed, to where the preview said", async () => {
    const arm = await open();
    const { tcp } = await arm.backend.status();
    const offset = [0.1, 0.15, -0.1];
    const quaternion = multiply(fromAxisAngle([0, 0, 1], 0.6), tcp.quaternion);
    const move = { position: add(tcp.position, offset), quaternion, speed: 0.15 };
    const preview = await arm.call("preview", { move_pose: move });
    let [last, stray, fastest] = [tcp.position, 0, 0];
    arm.eachStep((joints) => {
      const { position } = tcpAt(arm.setup, joints);
      stray = Math.max(stray, length(cross(subtract(position, tcp.position), normalize(offset))));
      fastest = Math.max(fastest, distance(position, last) / arm.tabletop.timestep);
      last = position;
    });
    const result = await arm.call("move_pose", move);
    expect(distance(last, move.position)).toBeLessThan(0.0005);
    expect(angleBetween(result.tcp.quaternion, quaternion)).toBeLessThan(0.005);
    expect(widestTurn(result.joints, preview.joints)).toBeLessThan(0.005);
    expect(stray).toBeLessThan(0.004);
    expect(fastest).toBeGreaterThan(0.12);
    expect(fastest).toBeLessThan(0.153);
  });

  test("moves its joints, and back to a preset", async () => {
    const arm = await open();
    const { home } = arm.setup.profile.presets;
    const positions = home.map((angle) => angle + 0.1);
    expect(widestTurn((await arm.call("move_joints", { positions })).joints, positions)).toBeLessThan(0.004);
    expect(widestTurn((await arm.call("move_joints", { preset: "home" })).joints, home)).toBeLessThan(0.004);
  });

  test.each([
    ["timeout", (arm) => arm.moveBy([0, 0.3, 0], { speed: 0.1, timeout_s: 1 })],
    ["halted", (arm) => Promise.all([arm.moveBy([0, 0.3, 0], { speed: 0.1 }), arm.after(1).then(arm.stop)])],
  ])("a move that ends as %s stays where it stopped, and the next is allowed", async (code, interrupt) => {
    const arm = await open();
    const start = await arm.position();
    expect(await failure(interrupt(arm))).toMatchObject({ code, details: { moved: true } });
    const stopped = await arm.position();
    expect(stopped[1]).toBeGreaterThan(0.05);
    expect(stopped[1]).toBeLessThan(0.12);
    await arm.clock.sleep(2);
    expect(distance(await arm.position(), stopped)).toBeLessThan(0.001);
    expect(Math.abs(stopped[2] - start[2])).toBeLessThan(0.001);
    expect((await arm.call("move_pose", { position: start })).error_mm).toBeLessThan(0.5);
  });

  test("a stop that races the start of a move always ends it, within a millimetre", async () => {
    const arm = await open();
    const start = await arm.position();
    for (let ticks = 0; ticks < 12; ticks++) {
      const planned = await arm.plan("move_pose", { position: [0, 0.1, 0], relative: true });
      const ended = failure(arm.run(planned));
      for (let tick = 0; tick < ticks; tick++) await undefined;
      await arm.stop();
      expect(await ended).toMatchObject({ code: "halted" });
    }
    await arm.clock.sleep(1);
    expect(distance(await arm.position(), start)).toBeLessThan(0.001);
  });

  test("refuses a second move while one is in flight", async () => {
    const arm = await open();
    const planned = await arm.plan("move_pose", { position: [0, 0.05, 0], relative: true });
    const [first, second] = await Promise.all([arm.run(planned), failure(arm.run(planned))]);
    expect(second).toMatchObject({ code: "busy" });
    expect(first.error_mm).toBeLessThan(0.5);
  });

  test("sets its fingers to a width, stops them halfway, and closes on nothing without a grasp", async () => {
    const arm = await open();
    expect(await arm.call("gripper", { action: "move", width: 0.06 })).toEqual({
      width: expect.closeTo(0.06, 3),
      grasped: false,
    });
    const closing = failure(arm.call("gripper", { action: "grasp", speed: 0.02 }));
    await arm.after(0.3).then(arm.stop);
    expect(await closing).toMatchObject({ code: "halted" });
    await arm.clock.sleep(3);
    expect((await arm.backend.status()).gripper.width).toBeGreaterThan(0.02);
    expect(await arm.call("gripper", { action: "grasp" })).toEqual({
      width: expect.closeTo(0, 2),
      grasped: false,
    });
  });

  async function aroundBrick() {
    const arm = await open();
    await arm.simulator.reset(task, 2);
    const brick = () => arm.tabletop.objects().find(({ name }) => name === "brick").pose;
    const [x, y] = brick().position;
    const quaternion = topDown(Math.atan(Math.tan(yawOf(brick().quaternion))));
    await arm.call("move_pose", { position: [x, y, arm.floor + 0.2], quaternion });
    await arm.call("move_pose", { position: [x, y, arm.floor + 0.006] });
    return { arm, brick };
  }

  async function expectHeldGuarded(arm) {
    await arm.moveBy([0, 0, 0.02]);
    const { refusal } = await arm.call("preview", {
      move_pose: { position: [0, 0, -0.023], relative: true },
    });
    expect(refusal?.message).toMatch(/the held object would leave the enclosure/);
  }

  test("keeps guarding a held object that settles between the fingers", async () => {
    const { arm } = await aroundBrick();
    const { width } = await arm.call("gripper", { action: "grasp" });
    arm.tabletop.gripperWidth = () => width - 0.003;
    await arm.clock.sleep(0.5);
    await expectHeldGuarded(arm);
  });

  test("keeps an object that has settled through a second grasp that is halted", async () => {
    const { arm, brick } = await aroundBrick();
    const [, , z] = brick().position;
    // The brick is caught by a corner, 3 mm wider than it comes to lie.
    const measure = arm.tabletop.gripperWidth.bind(arm.tabletop);
    arm.tabletop.gripperWidth = () => Math.max(measure(), 0.035);
    await arm.call("gripper", { action: "grasp" });
    await arm.moveBy([0, 0, 0.1]);
    arm.tabletop.gripperWidth = measure;
    await arm.clock.sleep(0.5);
    const regrasp = failure(arm.run(await arm.plan("gripper", { action: "grasp" })));
    await arm.after(0.01).then(arm.stop);
    await regrasp;
    await arm.clock.sleep(1);
    expect(brick().position[2]).toBeGreaterThan(z + 0.08);
    expect((await arm.backend.status()).gripper.grasped).toBe(true);
  });

  test("guards an object whose grasp was halted just as it took hold", async () => {
    const { arm } = await aroundBrick();
    const grasp = failure(arm.call("gripper", { action: "grasp" }));
    while (arm.tabletop.gripperWidth() > 0.0325) await arm.after(0.001);
    await Promise.race([grasp, arm.after(0.08)]);
    await arm.stop();
    await grasp;
    await arm.clock.sleep(0.5);
    await expectHeldGuarded(arm);
  });

  test("grasps a brick, keeps it through a halt, and lets it go", async () => {
    const { arm, brick } = await aroundBrick();
    const [, , z] = brick().position;
    expect(await arm.call("gripper", { action: "grasp" })).toEqual({
      width: expect.closeTo(0.032, 2),
      grasped: true,
    });
    const lifting = failure(arm.moveBy([0, 0, 0.2], { speed: 0.1 }));
    await arm.after(1).then(arm.stop);
    expect(await lifting).toMatchObject({ code: "halted" });
    const regrasp = failure(arm.run(await arm.plan("gripper", { action: "grasp" })));
    await arm.after(0.01).then(arm.stop);
    await regrasp;
    await arm.clock.sleep(1);
    expect((await arm.backend.status()).gripper.grasped).toBe(true);
    expect(brick().position[2]).toBeGreaterThan(z + 0.05);
    expect(await arm.call("gripper", { action: "open" })).toMatchObject({ grasped: false });
    expect(brick().position[2]).toBeLessThan(z + 0.02);
  });

  test("a collision is a fault until it is recovered, and then the arm can back away", async () => {
    const arm = await open(({ simulation }) => {
      simulation.tableHeight += 0.1;
    });
    const start = await arm.position();
    const down = { position: start.with(2, arm.floor + 0.03), speed: 0.05 };
    expect(await failure(arm.call("move_pose", down))).toMatchObject({ code: "collision" });
    expect(await failure(arm.moveBy([0, 0, 0.05]))).toMatchObject({ code: "collision" });
    const before = await arm.position();
    await arm.recover();
    expect((await arm.backend.status()).fault).toBeNull();
    expect(distance(await arm.position(), before)).toBeLessThan(0.002);
    expect((await arm.call("move_pose", { position: start })).error_mm).toBeLessThan(0.5);
  });

  test("an emergency stop ends the move, cannot be recovered while pressed, and stays after release", async () => {
    const arm = await open();
    const moving = failure(arm.moveBy([0, 0.3, 0]));
    await arm.after(0.5);
    arm.box.pressEmergencyStop();
    expect(await moving).toMatchObject({ code: "emergency_stop" });
    expect(await failure(arm.recover())).toMatchObject({ code: "emergency_stop" });
    arm.box.releaseEmergencyStop();
    await arm.clock.sleep(1);
    expect(await failure(arm.moveBy([0, 0.01, 0]))).toMatchObject({ code: "emergency_stop" });
    await arm.recover();
    expect((await arm.position())[1]).toBeLessThan(0.1);
    expect((await arm.moveBy([0, 0.01, 0])).error_mm).toBeLessThan(0.5);
  });
});

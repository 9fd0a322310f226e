import { setTimeout } from "node:timers/promises";
import { loadCellSetup } from "@cellwright/edge/cell-setup";
import { findInstallation } from "@cellwright/edge/drivers/ros/installation";
import { openRosNode } from "@cellwright/edge/drivers/ros/open";
import { openRos2ControlArm } from "@cellwright/edge/drivers/ros2-control/open";
import { ArmBackend } from "@cellwright/edge/robot/arm-backend";
import { EmulatedFr3 } from "@cellwright/edge/sim/franka/emulated-fr3";
import { Tabletop } from "@cellwright/edge/sim/tabletop/tabletop";
import { systemClock } from "@cellwright/host/clock";
import { rosSchema } from "@cellwright/protocol/cells/ros";
import { distance } from "@cellwright/protocol/geometry/vector";
import { describe, expect, onTestFinished, test } from "vitest";

/** Not the default, so that a robot on this machine hears nothing of these tests. */
const ros = rosSchema.parse({ domain: 88 });

/** The physical cell's driver and the emulated FR3, each on a node of its own. */
async function overRos(changes = {}) {
  const setup = await loadCellSetup("sim-fr3");
  const { profile } = setup;
  profile.ros = ros;
  profile.simulation.clock = "wall";
  Object.assign(profile.arm.ros2Control, { staleAfter: 2 }, changes);
  const node = await openRosNode("fr3", ros);
  const requests = recordRequests(node);
  const plant = await Tabletop.create(setup);
  const fr3 = new EmulatedFr3({ node, plant, clock: systemClock, setup });
  const backend = new ArmBackend(await openRos2ControlArm(setup), setup);
  onTestFinished(async () => {
    await backend.close();
    fr3.close();
    await node.close();
    plant.close();
  });
  await backend.call({ kind: "recover" });
  const call = async (tool, args) =>
    backend.call({ ...(await backend.validate(tool, backend.tools()[tool].parse(args))), timeLeft: 30 });
  const moveBy = (position) => call("move_pose", { position, relative: true, speed: 0.1 });
  return { fr3, node, plant, backend, call, moveBy, requests };
}

/** What a node's services are asked, as it came off the wire: rclnodejs drops a field that the type lacks. */
function recordRequests(node) {
  const requests = [];
  const serve = node.serve.bind(node);
  node.serve = (service, answer) =>
    serve(service, (request) => {
      requests.push([service.name, request]);
      return answer(request);
    });
  return requests;
}

const definitionOf = (type) => findInstallation().load().require(type);

const failure = (promise) =>
  promise.then(
    () => ({ code: "none" }),
    (error) => error,
  );

describe.runIf(process.env.ROS_DISTRO)("the simulated FR3 over a real ROS 2", () => {
  test("moves, has its sag corrected, and works its hand", async () => {
    const { call, moveBy, plant } = await overRos();
    expect((await moveBy([0.12, 0.05, -0.05])).error_mm).toBeLessThan(0.3);
    await call("gripper", { action: "move", width: 0.05 });
    expect(plant.gripperWidth()).toBeCloseTo(0.05, 3);
    expect(await call("gripper", { action: "grasp" })).toEqual({
      width: expect.closeTo(0, 2),
      grasped: false,
    });
  });

  test("sets a width through GripperCommand", async () => {
    const names = { action: "/gripper/gripper_cmd", jointStates: "/gripper/joint_states", joint: "finger" };
    const { call, plant } = await overRos({
      gripper: { kind: "command", widthPerUnit: 2, maxForce: 70, ...names },
    });
    await call("gripper", { action: "move", width: 0.05 });
    expect(plant.gripperWidth()).toBeCloseTo(0.05, 3);
  });

  test("halts in mid-move without sinking, and moves again", async () => {
    const { backend, moveBy } = await overRos();
    const start = (await backend.status()).tcp.position;
    const moving = failure(moveBy([0, 0.35, 0]));
    await setTimeout(1000);
    await backend.call({ kind: "stop" });
    expect(await moving).toMatchObject({ code: "halted" });
    const stopped = (await backend.status()).tcp.position;
    await setTimeout(500);
    expect(distance((await backend.status()).tcp.position, stopped)).toBeLessThan(0.001);
    expect(stopped[1]).toBeLessThan(0.25);
    expect(Math.abs(stopped[2] - start[2])).toBeLessThan(0.0015);
    expect((await moveBy([0, -0.02, 0])).error_mm).toBeLessThan(0.3);
  });

  test("reports its user stop, and recovers once that is released, with no controller manager", async () => {
    const { fr3, backend, moveBy } = await overRos({ controllerManager: undefined });
    const moving = failure(moveBy([0, 0.35, 0]));
    await setTimeout(700);
    fr3.pressEmergencyStop();
    expect(await moving).toMatchObject({ code: "emergency_stop" });
    fr3.releaseEmergencyStop();
    await backend.call({ kind: "recover" });
    expect((await moveBy([0, -0.02, 0])).error_mm).toBeLessThan(0.3);
  });

  test("is restarted through the controller manager's services", async () => {
    const { fr3, backend, moveBy, requests } = await overRos();
    fr3.pressEmergencyStop();
    fr3.releaseEmergencyStop();
    await expect.poll(async () => (await backend.status()).fault).not.toBeNull();
    await backend.call({ kind: "recover" });

    const { BEST_EFFORT, STRICT } = definitionOf("controller_manager_msgs/srv/SwitchController").Request;
    const { PRIMARY_STATE_ACTIVE } = definitionOf("lifecycle_msgs/msg/State");
    const arm = ["fr3_arm_controller"];
    expect(requests).toMatchObject([
      [
        "/controller_manager/switch_controller",
        { activate_controllers: [], deactivate_controllers: arm, strictness: BEST_EFFORT },
      ],
      [
        "/controller_manager/set_hardware_component_state",
        { name: "FrankaHardwareInterface", target_state: { id: PRIMARY_STATE_ACTIVE, label: "active" } },
      ],
      [
        "/controller_manager/switch_controller",
        { activate_controllers: arm, deactivate_controllers: [], strictness: STRICT },
      ],
    ]);
    expect((await moveBy([0, -0.02, 0])).error_mm).toBeLessThan(0.3);
  });

  test("is a fault once its node has gone", async () => {
    const { node, backend } = await overRos();
    await node.close();
    await setTimeout(2500);
    expect((await backend.status()).fault.message).toMatch(/has been silent/);
  });
});

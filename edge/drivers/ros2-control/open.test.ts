import { expect, test } from "vitest";
import { loadCellSetup } from "../../cell-setup.ts";
import { endpointsOf, typesOf } from "./interfaces.ts";
import { openRos2ControlArm } from "./open.ts";

const setup = await loadCellSetup("sim-fr3");

test.each([
  "control_msgs/msg/JointTrajectoryControllerState",
  "controller_manager_msgs/srv/SetHardwareComponentState",
  "controller_manager_msgs/srv/SwitchController",
  "franka_msgs/action/ErrorRecovery",
  "franka_msgs/action/Grasp",
  "franka_msgs/msg/FrankaRobotState",
])("an FR3 is not opened without %s", async (missing) => {
  const requireInterface = (type) => {
    if (type === missing) throw new Error(`No ${type}`);
  };
  await expect(openRos2ControlArm(setup, () => ({ requireInterface }))).rejects.toThrow(`No ${missing}`);
});

test("an arm needs only the interfaces of the parts that its profile names", () => {
  const endpoints = endpointsOf({
    ...setup.profile.arm.ros2Control,
    gripper: { kind: "command", action: "/grip", jointStates: "/fingers", joint: "finger", widthPerUnit: 2 },
    franka: undefined,
    controllerManager: undefined,
  });
  expect(new Set(typesOf(endpoints))).toEqual(
    new Set([
      "sensor_msgs/msg/JointState",
      "control_msgs/action/FollowJointTrajectory",
      "control_msgs/action/GripperCommand",
      "control_msgs/msg/JointTrajectoryControllerState",
    ]),
  );
});

import type { Ros2ControlSettings } from "@cellwright/protocol/cells/ros2-control";
import type { Joints } from "@cellwright/protocol/geometry/chain";

// The fields that Cellwright uses of control_msgs, controller_manager_msgs and franka_msgs.

export interface JointState {
  name: readonly string[];
  position: ArrayLike<number>;
  velocity?: ArrayLike<number>;
}

export interface TrajectoryPoint {
  positions: Joints;
  velocities: Joints;
  time_from_start: { sec: number; nanosec: number };
}

export interface TrajectoryGoal {
  /** With no stamp, it starts on arrival. */
  trajectory: { joint_names: readonly string[]; points: readonly TrajectoryPoint[] };
  path_tolerance?: readonly { name: string; position: number }[];
}

export interface TrajectoryResult {
  error_code: number;
  error_string: string;
}
export const TrajectoryError = { none: 0, invalidGoal: -1, invalidJoints: -2, pathTolerance: -4 } as const;

export interface ControllerState {
  joint_names: readonly string[];
  reference: { positions: ArrayLike<number> };
}

export interface RobotState {
  robot_mode: number;
  current_errors?: Record<string, boolean>;
  last_motion_errors?: Record<string, boolean>;
}
export const RobotMode = {
  other: 0,
  idle: 1,
  move: 2,
  guiding: 3,
  reflex: 4,
  userStop: 5,
  recovering: 6,
} as const;

export interface HandGoal {
  width: number;
  speed: number;
}
export interface GraspGoal extends HandGoal {
  force: number;
  epsilon: { inner: number; outer: number };
}
export interface CommandGoal {
  command: { position: number; max_effort: number };
}

export interface SwitchRequest {
  activate_controllers?: readonly string[];
  deactivate_controllers?: readonly string[];
  strictness: number;
}
export const Strictness = { bestEffort: 1, strict: 2 } as const;
export const activeState = { id: 3, label: "active" };

/** Where everything is in the graph, for the driver and the emulator alike. */
export function endpointsOf({
  jointStates,
  controller,
  gripper,
  franka,
  controllerManager,
}: Ros2ControlSettings) {
  const states = (name: string) => ({ name, type: "sensor_msgs/msg/JointState" });
  return {
    joints: states(jointStates),
    follow: {
      name: `${controller}/follow_joint_trajectory`,
      type: "control_msgs/action/FollowJointTrajectory",
    },
    setPoint: {
      name: `${controller}/controller_state`,
      type: "control_msgs/msg/JointTrajectoryControllerState",
    },
    fingers: states(gripper.kind === "franka" ? `${gripper.node}/joint_states` : gripper.jointStates),
    hand:
      gripper.kind === "franka"
        ? {
            move: { name: `${gripper.node}/move`, type: "franka_msgs/action/Move" },
            grasp: { name: `${gripper.node}/grasp`, type: "franka_msgs/action/Grasp" },
          }
        : {
            command: { name: gripper.action, type: "control_msgs/action/GripperCommand" },
            joint: gripper.joint,
            widthPerUnit: gripper.widthPerUnit,
          },
    franka: franka && {
      state: { name: franka.robotState, type: "franka_msgs/msg/FrankaRobotState" },
      recovery: { name: franka.errorRecovery, type: "franka_msgs/action/ErrorRecovery" },
    },
    manager: controllerManager && {
      controller: controller.slice(controller.lastIndexOf("/") + 1),
      hardware: controllerManager.hardware,
      switchController: {
        name: `${controllerManager.node}/switch_controller`,
        type: "controller_manager_msgs/srv/SwitchController",
      },
      setHardwareState: {
        name: `${controllerManager.node}/set_hardware_component_state`,
        type: "controller_manager_msgs/srv/SetHardwareComponentState",
      },
    },
  };
}
export type Endpoints = ReturnType<typeof endpointsOf>;

/** The type of each endpoint, however deep it is grouped. */
export function typesOf(group: object): string[] {
  if ("type" in group) return [String(group.type)];
  return Object.values(group).flatMap((member) => (typeof member === "object" ? typesOf(member) : []));
}

/** The values of the `wanted` joints, in that order. A message may list joints in any order, and others too. */
export function inOrder(wanted: readonly string[], names: readonly string[], values: ArrayLike<number> = []) {
  const found = wanted.map((name) => values[names.indexOf(name)] ?? Number.NaN);
  return found.every(Number.isFinite) ? found : undefined;
}

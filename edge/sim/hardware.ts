import { systemClock } from "@cellwright/host/clock";
import type { ArmSetup, Simulation } from "@cellwright/protocol/cells/profile";
import { sceneOf } from "@cellwright/protocol/tasks/task";
import { Ros2ControlDriver } from "../drivers/ros2-control/driver.ts";
import { XArmDriver } from "../drivers/xarm/driver.ts";
import type { Simulator } from "../episodes/world.ts";
import type { ArmHardware } from "../hardware.ts";
import { ArmBackend } from "../robot/arm-backend.ts";
import { withTrueCameras } from "./camera-errors.ts";
import { ControlBox, type ControlBoxOptions } from "./control-box/control-box.ts";
import { EmulatedFr3 } from "./franka/emulated-fr3.ts";
import { LookBackCameras } from "./look-back.ts";
import { MemoryRos } from "./memory-ros.ts";
import type { Plant } from "./plant.ts";
import { Tabletop } from "./tabletop/tabletop.ts";
import { VirtualClock } from "./virtual-clock.ts";

type Emulator = ControlBox | EmulatedFr3;

function emulateXArm({ plant, clock, setup }: ControlBoxOptions) {
  const box = new ControlBox({ plant, clock, setup });
  return { box, driver: new XArmDriver({ connect: async () => box.connect(), clock, setup }) };
}

function emulateFr3({ plant, clock, setup }: ControlBoxOptions) {
  const ros = new MemoryRos();
  const box = new EmulatedFr3({ node: ros.node(), plant, clock, setup });
  const driver = new Ros2ControlDriver({ node: ros.node(), clock: box.clock, setup });
  box.publish();
  return { box, driver };
}

/** The real driver, talking to an emulated controller that drives a tabletop in MuJoCo. */
export async function simulatedHardware(
  setup: ArmSetup,
  simulation: Simulation,
): Promise<ArmHardware & { tabletop: Tabletop; box: Emulator }> {
  const clock = simulation.clock === "virtual" ? new VirtualClock(simulation.pace) : systemClock;
  const tabletop = await Tabletop.create(setup);
  const cameras = new LookBackCameras(withTrueCameras(setup), tabletop);
  const plant: Plant = {
    timestep: tabletop.timestep,
    step(command) {
      tabletop.step(command);
      cameras.stepped(tabletop.tick);
    },
    joints: () => tabletop.joints(),
    torques: () => tabletop.torques(),
    gripperWidth: () => tabletop.gripperWidth(),
    collision: () => tabletop.collision(),
  };
  const { box, driver } = (setup.profile.arm.ros2Control ? emulateFr3 : emulateXArm)({ plant, clock, setup });
  const backend = new ArmBackend(driver, setup);

  const simulator: Simulator = {
    async reset(task, seed) {
      tabletop.reset(sceneOf(task), seed);
      box.restart();
    },
    async layBoard() {
      tabletop.layBoard();
      box.restart();
    },
    async judge(task) {
      box.catchUp();
      return tabletop.judge(sceneOf(task));
    },
  };

  async function close(): Promise<void> {
    await backend.close();
    box.close();
    tabletop.close();
  }

  return { backend, cameras, simulator, clock, tabletop, box, close };
}

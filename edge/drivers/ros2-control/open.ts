import { systemClock } from "@cellwright/host/clock";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { ArmDriver } from "../arm-driver.ts";
import { findInstallation } from "../ros/installation.ts";
import { rosOf } from "../ros/needs.ts";
import { openRosNode } from "../ros/open.ts";
import { Ros2ControlDriver, settingsOf } from "./driver.ts";
import { endpointsOf, typesOf } from "./interfaces.ts";

/** The physical arm of a profile with `arm.ros2Control`. Listens to it for up to 3 s, and sends it nothing. */
export async function openRos2ControlArm(setup: ArmSetup, find = findInstallation): Promise<ArmDriver> {
  const endpoints = endpointsOf(settingsOf(setup));
  const installation = find();
  // Some are first used to recover, which is too late to learn that they are missing.
  for (const type of typesOf(endpoints)) installation.requireInterface(type);
  const node = await openRosNode("cellwright_arm", rosOf(setup.profile));
  const driver = new Ros2ControlDriver({ node, clock: systemClock, setup });
  await driver.discover();
  return driver;
}

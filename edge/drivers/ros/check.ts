import type { ArmProfile } from "@cellwright/protocol/cells/profile";
import { toFailure } from "@cellwright/protocol/errors";
import type { Problem } from "../../cameras/cameras.ts";
import { findInstallation, type Installation } from "./installation.ts";
import { interfacesNeeded } from "./needs.ts";

/** The installation that a profile needs, or undefined if it needs none. Throws the first thing that is missing. */
export function requireRos(profile: ArmProfile, find = findInstallation): Installation | undefined {
  const needed = interfacesNeeded(profile);
  if (needed.length === 0) return undefined;
  const installation = find();
  for (const type of needed) installation.requireInterface(type);
  return installation;
}

interface RosCheck {
  needed: boolean;
  /** What was found, such as "ROS 2 humble, rclnodejs 2.2.0". */
  found: string | null;
  fault: Problem | null;
}

/** Whether this environment has the ROS that a profile needs. It joins no graph and compiles nothing. */
export function checkRos(profile: ArmProfile, find = findInstallation): RosCheck {
  try {
    const installation = requireRos(profile, find);
    if (!installation) return { needed: false, found: null, fault: null };
    return {
      needed: true,
      found: `ROS 2 ${installation.distribution}, rclnodejs ${installation.version}`,
      fault: null,
    };
  } catch (error) {
    const { message, details } = toFailure(error);
    const fault = {
      problem: String(details?.problem ?? message),
      remedy: String(details?.remedy ?? "Reinstall rclnodejs."),
    };
    return { needed: true, found: null, fault };
  }
}

import type { KeyObject } from "node:crypto";
import { deploymentRequestSchema } from "@cellwright/cloud/jobs/request";
import { loadArmSetup } from "@cellwright/edge/cell-setup";
import { loadYaml } from "@cellwright/host/shipped";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { newPrivateKey, publicPem } from "@cellwright/protocol/record/signing";
import { taskSchema } from "@cellwright/protocol/tasks/task";

export const cellNames = ["cell-a", "cell-b"];
export const certificate = "2100-01-01";
export const keys = new Map(["cloud", ...cellNames].map((name) => [name, newPrivateKey()]));
export const pemOf = (name: string) => publicPem(keys.get(name) as KeyObject);

/** The base may turn about 0.35 rad either way before the TCP leaves this. */
const workspace = { min: [0.15, -0.11, 0.002], max: [0.65, 0.11, 0.5] };

const shipped = await loadArmSetup("sim-xarm6");
// Read now, so that no seed differs by being the first to need it.
await loadYaml("task", "pick-brick", taskSchema);

function setupOf(differences: object): ArmSetup {
  const { profile, cameras } = shipped;
  const limits = { ...profile.limits, workspace, keepOut: [], remoteArming: true };
  return {
    ...shipped,
    cameras: { left: cameras.left },
    profile: { ...profile, limits, cameras: { left: profile.cameras.left }, ...differences },
  } as unknown as ArmSetup;
}

export const setups = {
  simulated: setupOf({ simulation: { ...shipped.profile.simulation, clock: "wall" } }),
  physical: setupOf({ simulation: undefined, arm: { ...shipped.profile.arm, host: "arm.invalid" } }),
};

const task = { version: 1, name: "wave", goal: "Wave.", reset: "Stand back.", timeLimit: 20 };
const scene = {
  objects: [{ name: "cube", shape: "cube", size: 0.03, color: "red", position: { x: 0.4, y: 0 } }],
  success: [{ object: "cube", is: "upright" }],
};
const requestFor = (task: object) =>
  deploymentRequestSchema.parse({
    id: "0".repeat(32),
    program: { name: "wave", files: { "main.ts": "export function main() {}" } },
    task,
    episodes: 1,
  });

export const requests = {
  simulated: requestFor({ ...task, scene }),
  physical: requestFor({ ...task, judge: "operator" }),
};

import type { Limits } from "@cellwright/protocol/cells/limits";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Joints } from "@cellwright/protocol/geometry/chain";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import type { ToolResults } from "@cellwright/protocol/tools/results";
import type { ArmRig } from "../arm-rig.ts";
import { widestTurn } from "../robot/gate/gate.ts";
import { blend } from "../robot/gate/sweep.ts";
import type { Lease } from "../robot/lease.ts";
import type { RobotService } from "../robot/robot-service.ts";
import type { Safety } from "../robot/safety.ts";

/** The arm first rises this far, so that it does not sweep through what lies on the table. */
const riseMetres = 0.1;
const nearRadians = 0.01;

export function riseOf(tcp: Pose, { maxStep, workspace }: Limits): number {
  return Math.max(Math.min(riseMetres, maxStep / 2, workspace.max[2] - tcp.position[2] - 0.001), 0);
}

/** The stops on the way to `target`, each within one call's travel of the last. */
export function jointLegs(joints: Joints, target: Joints, { maxJointStep }: Limits): Joints[] {
  const legs = Math.floor(widestTurn(joints, target) / maxJointStep + nearRadians) + 1;
  return Array.from(
    { length: legs },
    (_, leg) => blend({ joints, width: 0 }, { joints: target, width: 0 }, (leg + 1) / legs).joints,
  );
}

/**
 * Takes the arm to its `park` preset, or else `home`, by ordinary calls that pass the gate and are journalled
 * as the cell's own. Resolves with why it could not, in which case the arm is at rest where it got to.
 */
export function park(robot: RobotService, lease: Lease, at: { rig: ArmRig; safety: Safety; actor: string }) {
  const { presets, limits } = at.rig.setup.profile;
  const target = presets.park ?? presets.home;
  const { halts } = at.safety;

  /** A halt may come while the arm is being read, when there is no call for it to end. */
  function confirm(): void {
    if (at.safety.halts !== halts) throw new CellwrightError("halted", "Nothing moved: a halt came first.");
  }

  async function travel(step: number): Promise<void> {
    const call = async (tool: string, args: object) =>
      (await robot.call(lease, { tool, args, step, actor: at.actor, confirm })).result;
    const { tcp } = await at.rig.state();
    const { joints } = (await call("move_pose", {
      position: [0, 0, riseOf(tcp, limits)],
      relative: true,
    })) as ToolResults["move_pose"];
    for (const positions of jointLegs(joints, target, limits)) await call("move_joints", { positions });
  }

  return at.rig
    .state()
    .then(({ joints }) =>
      widestTurn(joints, target) < nearRadians ? undefined : lease.step("park", at.actor, travel),
    )
    .then(
      () => undefined,
      (error) => toFailure(error).message,
    );
}

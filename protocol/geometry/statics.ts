import type { ArmDescription } from "../cells/arm.ts";
import { type Joints, linkPoses } from "./chain.ts";
import { type Pose, transform } from "./pose.ts";
import { rotate } from "./rotation.ts";
import { add, cross, dot, scale, subtract, type Vec3 } from "./vector.ts";

const gravity = 9.81;

interface Mass {
  mass: number;
  centerOfMass: Vec3;
}

/** How `point` moves as the joint of `link` turns, which is also the torque that a newton there puts on it. */
const lever = (link: Pose, point: Vec3) =>
  cross(rotate(link.quaternion, [0, 0, 1]), subtract(point, link.position));

/** The torques, in N·m, with which an upright arm holds up itself and a payload on its flange. */
export function holdingTorques({ joints: chain }: ArmDescription, payload: Mass, joints: Joints): number[] {
  const links = linkPoses(chain, joints);
  const weights = [...chain, payload].map(({ mass, centerOfMass }, index) => ({
    newtons: mass * gravity,
    at: transform(links[Math.min(index, links.length - 1)] as Pose, centerOfMass),
  }));
  return links.map((link, joint) =>
    weights.slice(joint).reduce((sum, { newtons, at }) => sum + newtons * lever(link, at)[2], 0),
  );
}

/**
 * The force on `tool`, in the base frame, that the joints are resisting with `torques`, by least squares.
 * It is not finite where the arm cannot feel along some direction.
 */
export function resistedForce(
  { joints: chain }: ArmDescription,
  tool: Pose,
  joints: Joints,
  torques: readonly number[],
): Vec3 {
  const links = linkPoses(chain, joints);
  const tip = transform(links.at(-1) as Pose, tool.position);
  const levers = links.map((link) => lever(link, tip));
  const weighted = (weight: (arm: Vec3, joint: number) => number) =>
    levers.reduce<Vec3>((sum, arm, joint) => add(sum, scale(arm, weight(arm, joint))), [0, 0, 0]);
  const [x, y, z] = [weighted((arm) => arm[0]), weighted((arm) => arm[1]), weighted((arm) => arm[2])];
  const load = weighted((_, joint) => -(torques[joint] as number));
  // Cramer's rule on the normal equations.
  const minors: Vec3 = [dot(load, cross(y, z)), dot(load, cross(z, x)), dot(load, cross(x, y))];
  return scale(minors, 1 / dot(x, cross(y, z)));
}

import { type Chain, forward, type Joints } from "@cellwright/protocol/geometry/chain";
import { invert, transform } from "@cellwright/protocol/geometry/pose";
import { lerp, subtract, type Vec3 } from "@cellwright/protocol/geometry/vector";

/**
 * In one step a held object goes straight while the hand follows an arc, and friction, which only matches speeds,
 * never makes up the difference. It adds up to about a millimetre in a carry: nothing to a block, but more than
 * a stud allows. This is what an object at `point` missed in the step that took the arm from `from` to `to`.
 */
export function creep(chain: Chain, from: Joints, to: Joints, point: Vec3): Vec3 {
  const inHand = transform(invert(forward(chain, from)), point);
  const carried = (joints: Joints) => transform(forward(chain, joints), inHand);
  const back = from.map((angle, joint) => 2 * angle - (to[joint] as number));
  return subtract(lerp(carried(back), carried(to), 0.5), point);
}

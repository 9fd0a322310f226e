// The control box's own limits, which stand just outside the gate's and do not depend on this PC.
import type { Limits } from "@cellwright/protocol/cells/limits";
import { CellwrightError } from "@cellwright/protocol/errors";
import { clamp } from "@cellwright/protocol/geometry/vector";
import { topSpeed } from "./moves.ts";
import { Register, type Request, request } from "./registers.ts";
import { decodeFloats, encodeFloats, millimetresPerMetre, turnRadius } from "./values.ts";

/** In the control box's units. */
interface Fence {
  /** Whole millimetres: x max, x min, y max, y min, z max, z min. */
  boundary: number[];
  /** Millimetres a second. */
  tcpSpeed: number;
  jointSpeed: number;
}

/** The gate allows 5 mm between its model and the controller's TCP, and 0.2 mm past a wall on the way. */
const wallMillimetres = 6;
/** The gate measures speeds between sampled points, and the true peak is slightly higher. */
const speedMargin = 1.02;
/** Far beyond any arm's reach, and within the 16 bits in which the boundary is read back. */
const furthestMillimetres = 9999;

export const readFence = request(Register.reducedSettings);
export const fenceReplyLength = 79;

/** Ignores binary noise, so that 0.65 m is 650 mm and not 651. */
const roundUp = (value: number) => Math.ceil(value - 1e-6);
const wall = (metres: number) =>
  clamp(roundUp(metres * millimetresPerMetre) + wallMillimetres, -furthestMillimetres, furthestMillimetres);

export function fenceFor({ workspace, maxSpeed, maxJointSpeed }: Limits): Fence {
  // A turn on the spot is paced by the same field as travel, so the cap must leave room for the fastest.
  const tcpSpeed = Math.min(Math.max(maxSpeed, maxJointSpeed * turnRadius) * speedMargin, topSpeed.tcp);
  return {
    boundary: ([0, 1, 2] as const).flatMap((axis) => [
      wall(workspace.max[axis]),
      0 - wall(-workspace.min[axis]),
    ]),
    tcpSpeed: roundUp(tcpSpeed * millimetresPerMetre),
    jointSpeed: Math.min(roundUp(maxJointSpeed * speedMargin * 100) / 100, topSpeed.joints),
  };
}

/** New caps apply only when reduced mode is set again, so the switches come last. */
export function fenceRequests({ boundary, tcpSpeed, jointSpeed }: Fence): Request[] {
  const walls = Buffer.alloc(4 * boundary.length);
  for (const [index, millimetres] of boundary.entries()) walls.writeInt32LE(millimetres, 4 * index);
  return [
    { register: Register.boundary, body: walls },
    { register: Register.reducedTcpSpeed, body: encodeFloats([tcpSpeed]) },
    { register: Register.reducedJointSpeed, body: encodeFloats([jointSpeed]) },
    request(Register.setReduced, 1),
    request(Register.fence, 1),
  ];
}

/** Throws, naming the setting, unless the answer to `readFence` shows `fence` in force. */
export function checkFence(reply: Buffer, fence: Fence): void {
  const [tcpSpeed = 0, jointSpeed = 0] = decodeFloats(reply, 2, 13);
  const settings: [name: string, found: unknown, written: unknown][] = [
    ["reduced mode", reply[0], 1],
    ["boundary", fence.boundary.map((_, index) => reply.readInt16BE(1 + 2 * index)), fence.boundary],
    ["TCP speed cap", tcpSpeed.toFixed(1), fence.tcpSpeed.toFixed(1)],
    ["joint speed cap", jointSpeed.toFixed(3), fence.jointSpeed.toFixed(3)],
    ["fence mode", reply[77], 1],
    ["collision rebound", reply[78], 0],
  ];
  for (const [name, found, written] of settings) {
    if (String(found) === String(written)) continue;
    const message = `The control box's ${name} reads back as ${found}, not ${written}. Check it in UFactory Studio.`;
    throw new CellwrightError("arm_fault", message);
  }
}

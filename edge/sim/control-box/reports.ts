// The frames that the control box pushes on its report ports. Fields that it does not model are zero.
import type { Joints } from "@cellwright/protocol/geometry/chain";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { wordBytes } from "../../drivers/xarm/g2-modbus.ts";
import {
  encodeFloats,
  jointSlots,
  jointsToWire,
  millimetresPerMetre,
  poseToWire,
} from "../../drivers/xarm/values.ts";
import type { Settings } from "./settings.ts";

export const firmwareVersion = "v2.7.103";

export const reportStreams = {
  timestamped: { port: 30000, hertz: 250, length: 784 },
  normal: { port: 30001, hertz: 5, length: 145 },
  rich: { port: 30002, hertz: 5, length: 587 },
  real: { port: 30003, hertz: 100, length: 87 },
} as const;
export type ReportKind = keyof typeof reportStreams;

interface Snapshot {
  microseconds: number;
  state: number;
  mode: number;
  queueLength: number;
  error: number;
  warning: number;
  /** One bit for each servo that is on. */
  enabled: number;
  joints: Joints;
  torques: readonly number[];
  tcp: Pose;
  targetJoints: Joints;
  targetTcp: Pose;
  settings: Settings;
  gripper: { status: number; width: number };
}

/** Bytes by their offset in a frame. */
type Fields = Record<number, ArrayLike<number>>;

const monitoredG2 = 2;
const teachSensitivity = 3;

export function encodeReducedSettings({ reduced, reducedCaps, boundary, fence, rebound }: Settings): Buffer {
  const { tcpSpeed, jointSpeed, ranges } = reducedCaps;
  const limits = Array.from({ length: jointSlots }, (_, index) => ranges[index] ?? [0, 0]).flat();
  return Buffer.concat([
    Buffer.from([reduced ? 1 : 0, ...wordBytes(boundary)]),
    encodeFloats([tcpSpeed * millimetresPerMetre, jointSpeed, ...limits]),
    Buffer.from([Number(fence), Number(rebound)]),
  ]);
}

const status = ({ state, mode, queueLength }: Snapshot) => [(mode << 4) | state, ...wordBytes([queueLength])];
const joints = (angles: Joints) => encodeFloats(jointsToWire(angles));
const pose = (value: Pose) => encodeFloats(poseToWire(value));

function monitor({ gripper }: Snapshot): number[] {
  return [monitoredG2, gripper.status, ...wordBytes([Math.round(gripper.width * millimetresPerMetre)])];
}

function real(now: Snapshot): Fields {
  return { 4: status(now), 7: joints(now.joints), 35: pose(now.tcp), 59: joints(now.torques) };
}

function normal(now: Snapshot): Fields {
  const { settings } = now;
  return {
    ...real(now),
    // Released brakes, then enabled servos.
    87: [now.enabled, now.enabled, now.error, now.warning],
    91: pose(settings.tcpOffset),
    115: encodeFloats(settings.payload),
    131: [settings.collisionSensitivity],
    132: [teachSensitivity],
    133: encodeFloats([0, 0, -1]),
  };
}

function rich(now: Snapshot): Fields {
  const { settings } = now;
  const tcpAcceleration = settings.maxTcpAcceleration * millimetresPerMetre;
  return {
    ...normal(now),
    145: [now.joints.length, now.joints.length, 0xaa, 0x55],
    151: Buffer.from(firmwareVersion),
    // Jerk, then the least and most acceleration and speed, to which the SDK clamps what it sends.
    181: encodeFloats([settings.tcpJerk, 1, tcpAcceleration, 0.1, 1000]),
    201: encodeFloats([settings.jointJerk, 0.01, settings.maxJointAcceleration, 0.0001, Math.PI]),
    315: [Number(settings.selfCollision), settings.toolModel],
    317: encodeFloats(settings.toolShape),
    482: encodeFloats(poseToWire(now.tcp, "rotationVector").slice(3)),
    494: [(settings.reduced ? 1 : 0) | (settings.fence ? 2 : 0)],
    495: encodeReducedSettings(settings),
    579: monitor(now),
  };
}

function timestamped(now: Snapshot): Fields {
  return {
    4: encodeMicroseconds(now.microseconds),
    12: status(now),
    32: joints(now.targetJoints),
    116: joints(now.joints),
    228: joints(now.torques),
    424: pose(now.targetTcp),
    472: pose(now.tcp),
    736: monitor(now),
  };
}

export function encodeMicroseconds(microseconds: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(microseconds));
  return bytes;
}

const layouts = { real, normal, rich, timestamped };

export function encodeReport(kind: ReportKind, now: Snapshot): Buffer {
  const frame = Buffer.alloc(reportStreams[kind].length);
  frame.writeUInt32BE(frame.length);
  for (const [offset, bytes] of Object.entries(layouts[kind](now))) frame.set(bytes, Number(offset));
  return frame;
}

import type { ArmDescription } from "@cellwright/protocol/cells/arm";
import { identityPose, type Pose } from "@cellwright/protocol/geometry/pose";

export type Range = readonly [min: number, max: number];

/** What clients configure. Lengths are in metres unless they are only ever echoed. */
export interface Settings {
  tcpOffset: Pose;
  /** Kilograms, then the centre of mass in millimetres. */
  payload: readonly number[];
  collisionSensitivity: number;
  selfCollision: boolean;
  rebound: boolean;
  toolModel: number;
  toolShape: readonly number[];
  /** Jerk in mm/s³ and rad/s³, which the emulation does not limit. */
  tcpJerk: number;
  jointJerk: number;
  maxTcpAcceleration: number;
  maxJointAcceleration: number;
  fence: boolean;
  /** Millimetres: x max, x min, y max, y min, z max, z min. */
  boundary: readonly number[];
  /** What the next switch to reduced mode will apply, and what is in force. */
  reducedCaps: Caps;
  reduced: Caps | undefined;
}

interface Caps {
  tcpSpeed: number;
  jointSpeed: number;
  ranges: readonly Range[];
}

export function fullCaps(arm: ArmDescription): Caps {
  return { tcpSpeed: 1, jointSpeed: Math.PI, ranges: arm.joints.map((joint) => joint.range) };
}

export function factorySettings(arm: ArmDescription): Settings {
  return {
    tcpOffset: identityPose,
    payload: [0, 0, 0, 0],
    collisionSensitivity: 3,
    selfCollision: true,
    rebound: false,
    toolModel: 0,
    toolShape: [],
    tcpJerk: 7000,
    jointJerk: 20,
    maxTcpAcceleration: 50,
    maxJointAcceleration: 20,
    fence: false,
    boundary: [9999, -9999, 9999, -9999, 9999, -9999],
    reducedCaps: fullCaps(arm),
    reduced: undefined,
  };
}

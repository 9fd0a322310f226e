import { type Chain, forward, inverse, type Joints } from "@cellwright/protocol/geometry/chain";
import { interpolate, type Pose } from "@cellwright/protocol/geometry/pose";
import { angleBetween, fromRotationVector, multiply, rotate } from "@cellwright/protocol/geometry/rotation";
import { add, clamp, distance, scale, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { turnRadius } from "../../drivers/xarm/values.ts";

/** Set-points, one step at a time. */
export interface Trajectory {
  /** The next set-point, or undefined where the pose has no joint angles. With `brake` it slows to rest. */
  advance(seconds: number, brake: boolean): Joints | undefined;
  readonly atRest: boolean;
  readonly finished: boolean;
}

export interface Kinematics {
  chain: Chain;
  tool: Pose;
}

export interface Rates {
  speed: number;
  acceleration: number;
}

export interface Path {
  length: number;
  at(travelled: number): Joints | undefined;
}

const mix = (from: Joints, to: Joints, t: number): Joints =>
  from.map((angle, index) => angle + ((to[index] as number) - angle) * t);

/** Its length is the travel of the joint that goes furthest. */
export function jointPath(from: Joints, to: Joints): Path {
  const length = Math.max(...from.map((angle, index) => Math.abs((to[index] as number) - angle)));
  return { length, at: (travelled) => (travelled >= length ? to : mix(from, to, travelled / length)) };
}

/** Metres between solved points. Blending joints between them strays about 0.005 mm from the line. */
const knotSpacing = 0.003;

/** Its length is the TCP's travel or the tool's turn as an arc, whichever is longer. It is read forwards. */
export function linePath({ chain, tool }: Kinematics, from: Joints, target: Pose): Path {
  const start = forward(chain, from, tool);
  const turn = angleBetween(start.quaternion, target.quaternion);
  const length = Math.max(distance(start.position, target.position), turn * turnRadius);
  const knots = Math.max(1, Math.ceil(length / knotSpacing));
  let [behind, ahead, solved] = [from, from, 0];
  return {
    length,
    at(travelled) {
      const place = travelled >= length ? knots : (travelled / length) * knots;
      while (solved < place) {
        const next = inverse(chain, interpolate(start, target, (solved + 1) / knots), ahead, tool);
        if (!next) return undefined;
        [behind, ahead, solved] = [ahead, next, solved + 1];
      }
      return mix(behind, ahead, place - solved + 1);
    },
  };
}

/** Follows a path from rest to rest, within a speed and an acceleration. */
export class PathTrajectory implements Trajectory {
  readonly #path: Path;
  readonly #rates: Rates;
  #travelled = 0;
  #speed = 0;

  constructor(path: Path, rates: Rates) {
    this.#path = path;
    this.#rates = rates;
  }

  get atRest(): boolean {
    return this.#speed === 0;
  }

  get finished(): boolean {
    return this.#travelled >= this.#path.length;
  }

  advance(seconds: number, brake: boolean): Joints | undefined {
    const { speed, acceleration } = this.#rates;
    const change = acceleration * seconds;
    const left = this.#path.length - this.#travelled;
    // The fastest speed from which whole steps of braking still end within the path, written so that
    // it cannot round to zero.
    const room = 2 * acceleration * left;
    const stoppable = room / (Math.sqrt(change ** 2 / 4 + room) + change / 2);
    const wanted = brake ? Math.max(0, this.#speed - change) : Math.min(this.#speed + change, speed);
    this.#speed = Math.min(wanted, stoppable);
    const step = this.#speed * seconds;
    // The margin ends a path whose remainder is lost in rounding.
    this.#travelled = step >= left - 1e-12 ? this.#path.length : this.#travelled + step;
    return this.#path.at(this.#travelled);
  }
}

/** Where one step at a velocity leads from `joints`. */
type Drift = (joints: Joints, velocity: readonly number[], seconds: number) => Joints | undefined;

export const jointDrift = (joints: Joints, velocity: readonly number[], seconds: number): Joints =>
  joints.map((angle, index) => angle + (velocity[index] ?? 0) * seconds);

/** The velocity is metres, then radians, a second, about the base's axes or the tool's. */
export function cartesianDrift({ chain, tool }: Kinematics, inToolFrame: boolean): Drift {
  return (joints, [x = 0, y = 0, z = 0, a = 0, b = 0, c = 0], seconds) => {
    const { position, quaternion } = forward(chain, joints, tool);
    const step = (rate: Vec3) => scale(inToolFrame ? rotate(quaternion, rate) : rate, seconds);
    const target = {
      position: add(position, step([x, y, z])),
      quaternion: multiply(fromRotationVector(step([a, b, c])), quaternion),
    };
    return inverse(chain, target, joints, tool);
  };
}

export interface VelocityCommand {
  drift: Drift;
  velocity: readonly number[];
  acceleration: number;
  /** Seconds until it brakes by itself, which may be never. */
  lifetime: number;
}

/** Ramps to a velocity, from that of the trajectory it replaces, and holds it for its lifetime. */
export class VelocityTrajectory implements Trajectory {
  readonly #command: VelocityCommand;
  #joints: Joints | undefined;
  #velocity: readonly number[];
  #age = 0;

  constructor(from: Joints, command: VelocityCommand, replaced: Trajectory | undefined) {
    this.#command = command;
    this.#joints = from;
    this.#velocity = replaced instanceof VelocityTrajectory ? replaced.#velocity : [];
  }

  get atRest(): boolean {
    return this.#velocity.every((rate) => rate === 0);
  }

  get finished(): boolean {
    const { lifetime, velocity } = this.#command;
    return this.atRest && (this.#age >= lifetime || velocity.every((rate) => rate === 0));
  }

  advance(seconds: number, brake: boolean): Joints | undefined {
    const { drift, velocity, acceleration, lifetime } = this.#command;
    const change = acceleration * seconds;
    this.#velocity = velocity.map((wanted, index) => {
      const now = this.#velocity[index] ?? 0;
      return clamp(brake || this.#age >= lifetime ? 0 : wanted, now - change, now + change);
    });
    this.#age += seconds;
    this.#joints &&= drift(this.#joints, this.#velocity, seconds);
    return this.#joints;
  }
}

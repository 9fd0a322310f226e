import type { Joints } from "@cellwright/protocol/geometry/chain";
import { widestTurn } from "../../robot/gate/gate.ts";
import { blend } from "../../robot/gate/sweep.ts";
import type { Knot } from "../arm-driver.ts";
import type { TrajectoryPoint } from "./interfaces.ts";

/** A compliant arm strays from its path in proportion to these: by about 2 mm on the simulated FR3. */
const acceleration = { metres: 0.5, radians: 1.5 };
/** Seconds. A shorter ramp would set the arm ringing. The gentle one outlasts the FR3's slowest swing. */
const shortestRamps = { usual: 0.2, gentle: 0.5 };
/** Seconds between points. At 0.25 m/s that is the gate's own spacing. */
const pointInterval = 0.02;

interface Stretch {
  /** From 0 to 1. */
  path: readonly Knot[];
  /** The least time that it may take at a steady speed. */
  seconds: number;
  /** The TCP's travel. */
  metres: number;
  /** There is no room to stray. */
  gentle: boolean;
}

/** The turn of the busiest joint, if it kept its highest rate all the way. */
export function peakTurn(path: readonly Knot[]): number {
  const rates = path.slice(1).map((to, at) => {
    const from = path[at] as Knot;
    return widestTurn(from.joints, to.joints) / (to.along - from.along);
  });
  return Math.max(...rates);
}

/** A straight line in joint space. */
export function jointLine(from: Joints, to: Joints, steps = 1): Knot[] {
  return Array.from({ length: steps + 1 }, (_, step) => ({
    joints: mix(from, to, step / steps),
    along: step / steps,
  }));
}

const mix = (from: Joints, to: Joints, t: number) =>
  blend({ joints: from, width: 0 }, { joints: to, width: 0 }, t).joints;

export function pointAt(
  seconds: number,
  positions: Joints,
  velocities = positions.map(() => 0),
): TrajectoryPoint {
  const nanoseconds = Math.round(seconds * 1e9);
  return {
    positions,
    velocities,
    time_from_start: { sec: Math.floor(nanoseconds / 1e9), nanosec: nanoseconds % 1e9 },
  };
}

/** Times a path from rest to rest. Its speed rises and falls along half a cosine, so acceleration never jumps. */
export function timed({ path, seconds, metres, gentle }: Stretch): TrajectoryPoint[] {
  const shortestRamp = gentle ? shortestRamps.gentle : shortestRamps.usual;
  const push = (Math.PI / 2) * Math.max(metres / acceleration.metres, peakTurn(path) / acceleration.radians);
  const cruise = Math.max(seconds, Math.sqrt(push), shortestRamp);
  const ramp = Math.max(push / cruise, shortestRamp);
  const total = cruise + ramp;
  const risen = (time: number) =>
    (time < ramp ? (time - (ramp / Math.PI) * Math.sin((Math.PI * time) / ramp)) / 2 : time - ramp / 2) /
    cruise;

  const count = Math.ceil(total / pointInterval);
  let next = 1;
  const positions = Array.from({ length: count + 1 }, (_, index) => {
    const time = (total * index) / count;
    const along = time < total / 2 ? risen(time) : 1 - risen(total - time);
    while (next < path.length - 1 && (path[next] as Knot).along < along) next++;
    const [from, to] = [path[next - 1] as Knot, path[next] as Knot];
    return mix(from.joints, to.joints, (along - from.along) / (to.along - from.along));
  });
  return positions.map((joints, index) => {
    const [before, after] = [positions[index - 1], positions[index + 1]];
    const velocities =
      after && before?.map((angle, joint) => (((after[joint] as number) - angle) * count) / (2 * total));
    return pointAt((total * index) / count, joints, velocities);
  });
}

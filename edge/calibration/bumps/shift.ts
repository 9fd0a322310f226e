import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { type Pose, transform } from "@cellwright/protocol/geometry/pose";
import { angleBetween, fromRotationVector, multiply, rotate } from "@cellwright/protocol/geometry/rotation";
import {
  add,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
} from "@cellwright/protocol/geometry/vector";
import type { View } from "@cellwright/protocol/tools/results";
import { pixelOf, positionOf } from "../../cameras/views.ts";
import type { Plane } from "../../kit/fits/plane.ts";
import { haveFingersMoved } from "./fingers.ts";
import { framesOf, type Glimpse, type Outlook, squareOn } from "./outlook.ts";
import { findTableTop, type TableTop } from "./table-top.ts";

/** How far a camera's view has moved since its outlook was taken. */
interface Shift {
  /** Metres per metre of range. Infinite when what should be in view is gone. */
  share: number;
  /** What shows it. */
  evidence: string;
}

/** Fewer landmarks than this, in view and unhidden, settle nothing. */
const minLandmarks = 60;
/** A landmark this far from where it should be is hidden by something, or gone. Each round looks closer. */
const gates = [0.06, 0.04, 0.03, 0.02, 0.02, 0.02];
/** What is this much nearer than a landmark hides it, and what is this much further shows it gone. */
const occluderGap = 0.04;
/** In landmarks. It keeps a direction that few of them face from being decided by noise. */
const damping = 3;

/** A depth camera sees a plane tilted by up to this much, and the error turns with a wrist camera. */
const depthTilt = 0.007;
/** The thickest sheet that the board may be stuck to. */
const boardThickness = 0.006;

/** Radians, at every joint. */
const samePose = 0.05;
/** Each finger is then within half a millimetre of where it was. */
const sameOpening = 0.001;

const millimetres = (metres: number) => `${(metres * 1000).toFixed(0)} mm`;

/**
 * The table gives a camera's tilt and height. The robot gives the rest for a fixed camera: a pan or a slide
 * moves the robot sideways in its view. The fingers do the same for a wrist camera.
 */
export function measureShift(
  setup: ArmSetup,
  outlook: Outlook,
  { view, joints, gripperWidth }: Glimpse,
): Shift {
  const { pose } = view;
  const { table, landmarks, fingers } = outlook;
  const top = table && findTableTop(view, setup.profile.limits.enclosure);
  const shifts: Shift[] = [{ share: 0, evidence: "nothing has moved" }];
  if (table && top) shifts.push(...tableShifts({ ...outlook, table }, top, pose));
  // A wrist camera may simply be too near the table, or looking elsewhere.
  else if (table && landmarks.length > 0)
    shifts.push({ share: Infinity, evidence: "the table is hidden or not where it was" });
  if (
    fingers &&
    Math.abs(fingers.width - gripperWidth) < sameOpening &&
    haveFingersMoved(fingers, view.color)
  )
    shifts.push({ share: Infinity, evidence: "the fingers are not where they were" });
  const levelled = table && top ? level(pose, top, table) : pose;
  const isAsBefore = joints.every(
    (angle, joint) => Math.abs(angle - (outlook.joints[joint] ?? 0)) < samePose,
  );
  const slide = measureSlide(
    outlook,
    { ...view, pose: levelled },
    { frames: framesOf(setup, joints), isAsBefore },
  );
  return [...shifts, ...(slide ? [slide] : [])].reduce((a, b) => (b.share > a.share ? b : a));
}

function tableShifts(
  { table, quaternion, landmarks }: Outlook & { table: Plane },
  top: TableTop,
  pose: Pose,
): Shift[] {
  const tilt = length(cross(top.normal, table.normal));
  const excused = depthTilt * 2 * Math.sin(angleBetween(quaternion, pose.quaternion) / 2);
  const rise = heightOver(table, pose.position) - heightOver(top, pose.position);
  // With no robot in view, a nearer table cannot be told from something flat that covers it, and the plane
  // that the camera saw may have been the board's.
  const change = landmarks.length > 0 ? Math.abs(rise) : -rise - boardThickness;
  return [
    { share: tilt - excused, evidence: `the table has tilted by ${((tilt * 180) / Math.PI).toFixed(1)}°` },
    {
      share: change / top.range - excused,
      evidence: `the table is ${millimetres(Math.abs(rise))} ${rise < 0 ? "further" : "nearer"}`,
    },
  ];
}

const heightOver = ({ normal, offset }: Plane, point: Vec3) => dot(normal, point) - offset;

/** The camera's pose, tilted and lifted so that the table which it sees is the one that it saw. */
function level({ position, quaternion }: Pose, seen: Plane, table: Plane): Pose {
  return {
    position: add(position, scale(table.normal, heightOver(seen, position) - heightOver(table, position))),
    quaternion: multiply(fromRotationVector(cross(seen.normal, table.normal)), quaternion),
  };
}

/** Slides the landmarks along the table until they lie on the surfaces in the view: point-to-plane ICP. */
function measureSlide(
  { landmarks }: Outlook,
  view: View,
  { frames, isAsBefore }: { frames: Pose[]; isAsBefore: boolean },
): Shift | undefined {
  const eye = view.pose.position;
  const facing = landmarks
    .flatMap(({ link, point, normal }) => {
      const frame = frames[link];
      return frame ? [{ point: transform(frame, point), normal: rotate(frame.quaternion, normal) }] : [];
    })
    .filter(({ point, normal }) => dot(normal, normalize(subtract(eye, point))) > squareOn);

  let slide: Vec3 = [0, 0, 0];
  let [inView, hidden, gone, matched, ranges] = [0, 0, 0, 0, 0];
  for (const gate of gates) {
    let [xx, xy, yy, x, y] = [damping, 0, damping, -damping * slide[0], -damping * slide[1]];
    [inView, hidden, gone, matched, ranges] = [0, 0, 0, 0, 0];
    for (const { point, normal } of facing) {
      const expected = add(point, slide);
      const pixel = pixelOf(view, expected);
      const seen = pixel && positionOf(view, pixel, 0);
      if (pixel) inView++;
      if (!seen) continue;
      const beyond = distance(seen, eye) - distance(expected, eye);
      if (beyond < -occluderGap) hidden++;
      if (beyond > occluderGap) gone++;
      if (Math.abs(beyond) > gate) continue;
      const miss = dot(normal, subtract(seen, expected));
      xx += normal[0] ** 2;
      xy += normal[0] * normal[1];
      yy += normal[1] ** 2;
      x += normal[0] * miss;
      y += normal[1] * miss;
      ranges += distance(expected, eye);
      matched++;
    }
    slide = add(slide, scale([yy * x - xy * y, xx * y - xy * x, 0], 1 / (xx * yy - xy * xy)));
  }
  // Nothing lets a camera see through the robot. An arm in another pose may hide most of itself, though.
  const isSeenThrough = gone >= Math.max(minLandmarks, matched / 2);
  const isMissing = inView >= minLandmarks && matched < Math.max((inView - hidden) / 2, inView / 5);
  if (isSeenThrough || (isAsBefore && isMissing))
    return { share: Infinity, evidence: "the robot is hidden or not where it was" };
  if (matched < minLandmarks) return undefined;
  const evidence = `the robot has moved ${millimetres(length(slide))} sideways`;
  return { share: length(slide) / (ranges / matched), evidence };
}

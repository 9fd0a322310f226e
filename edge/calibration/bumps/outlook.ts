import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { type Joints, linkPoses } from "@cellwright/protocol/geometry/chain";
import { identityPose, invert, type Pose, transform } from "@cellwright/protocol/geometry/pose";
import { rotate } from "@cellwright/protocol/geometry/rotation";
import {
  type Capsule,
  jointsSchema,
  quaternionSchema,
  vec3Schema,
} from "@cellwright/protocol/geometry/schemas";
import {
  distance,
  dot,
  nearestOnSegment,
  normalize,
  subtract,
  type Vec3,
} from "@cellwright/protocol/geometry/vector";
import type { View } from "@cellwright/protocol/tools/results";
import { z } from "zod";
import { pointAt, thin } from "../../kit/clouds/cloud.ts";
import { cloudFromView } from "../../kit/clouds/from-view.ts";
import { boardSize } from "../board/board.ts";
import { fingersSchema, traceFingers } from "./fingers.ts";
import { findTableTop } from "./table-top.ts";

/** A point of the robot's surface as a camera measured it, in the frame of its link. Link 0 is the base. */
const landmarkSchema = z.object({ link: z.int().min(0), point: vec3Schema, normal: vec3Schema });
type Landmark = z.infer<typeof landmarkSchema>;

/** The things in a camera's view that stay put or whose pose is known. Its own depth errors are in them. */
export const outlookSchema = z.object({
  /** The arm's joints and the camera's orientation at the time. */
  joints: jointsSchema,
  quaternion: quaternionSchema,
  table: z.object({ normal: vec3Schema, offset: z.number() }).nullable(),
  landmarks: z.array(landmarkSchema),
  fingers: fingersSchema.nullable(),
});
export type Outlook = z.infer<typeof outlookSchema>;

/** Enough to average a D435's 6 mm of noise at 1.2 m down to well under a millimetre. */
const maxLandmarks = 600;
/** A hull is a little larger than its link, and depth is noisy. */
const hullSlack = 0.02;
/** Nearer the table than this, a point may be of something that lies against the base. */
const tableClearance = 0.03;
/** What the board is stuck to may reach this far past its pattern. */
const boardMargin = 0.05;
/** The cosine of the steepest view of a surface at which its depth is trusted. */
export const squareOn = 0.45;

export const framesOf = ({ arm }: ArmSetup, joints: Joints): Pose[] => [
  identityPose,
  ...linkPoses(arm.joints, joints),
];

/** One view, with the arm at rest. */
export interface Glimpse {
  view: View;
  joints: Joints;
  gripperWidth: number;
}

/**
 * `board` is where the calibration board lies, which will be gone when the outlook is next used. `pictures`
 * are the camera's others, from many poses of the arm.
 */
export function takeOutlook(
  setup: ArmSetup,
  camera: string,
  seen: Glimpse & { board: Pose; pictures: View["color"][] },
): Outlook {
  const { view, joints } = seen;
  const isFixed = setup.cameras[camera]?.mount === "base";
  const { limits, calibration } = setup.profile;
  const [width, height] = boardSize(calibration.board);
  const toBoard = invert(seen.board);
  const beyondBoard = (point: Vec3) => {
    const [x, y] = transform(toBoard, point);
    return Math.max(Math.abs(x) - width / 2, Math.abs(y) - height / 2);
  };
  // One plane through both the board and the table would be tilted by the step between them.
  const [top] = [
    findTableTop(view, limits.enclosure, (point) => beyondBoard(point) > boardMargin),
    findTableTop(view, limits.enclosure, (point) => beyondBoard(point) < 0),
  ].sort((a, b) => (b?.points ?? 0) - (a?.points ?? 0));
  return {
    joints,
    quaternion: view.pose.quaternion,
    table: top ? { normal: top.normal, offset: top.offset } : null,
    landmarks: isFixed ? findLandmarks(setup, view, joints) : [],
    fingers: isFixed ? null : traceFingers(seen.pictures, seen.gripperWidth),
  };
}

function findLandmarks(setup: ArmSetup, view: View, joints: Joints): Landmark[] {
  const { min, max } = setup.profile.limits.enclosure;
  const within = { min: [min[0], min[1], min[2] + tableClearance] as const, max };
  const cloud = thin(cloudFromView(view, { stride: 3, within }), 8 * maxLandmarks);
  const hulls = [setup.arm.base.hull, ...setup.arm.joints.map(({ hull }) => hull)];
  const capsules = framesOf(setup, joints).flatMap((frame, link) =>
    (hulls[link] ?? []).map((capsule) => ({ link, capsule, toLink: invert(frame) })),
  );
  const found: Landmark[] = [];
  for (let index = 0; index < cloud.count; index++) {
    const seen = pointAt(cloud, index);
    const nearest = capsules
      .map(({ link, capsule, toLink }) => {
        const point = transform(toLink, seen);
        return { link, toLink, point, ...surfaceNear(capsule, point) };
      })
      .reduce((a, b) => (b.gap < a.gap ? b : a));
    const { link, toLink, point, normal, gap } = nearest;
    const toCamera = rotate(toLink.quaternion, normalize(subtract(view.pose.position, seen)));
    if (Math.abs(gap) < hullSlack && dot(normal, toCamera) > squareOn)
      found.push({ link, point: rounded(point), normal: rounded(normal) });
  }
  const every = Math.ceil(found.length / maxLandmarks);
  return found.filter((_, index) => index % every === 0);
}

function surfaceNear({ from, to, radius }: Capsule, point: Vec3) {
  const core = nearestOnSegment(from, to, point);
  return { gap: distance(point, core) - radius, normal: normalize(subtract(point, core)) };
}

const tenthMm = (value: number) => Math.round(value * 1e4) / 1e4;
const rounded = ([x, y, z]: Vec3): Vec3 => [tenthMm(x), tenthMm(y), tenthMm(z)];

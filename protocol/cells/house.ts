import { z } from "zod";
import { nameSchema } from "../parse.ts";
import { type Intrinsics, pinhole } from "./camera.ts";

/** The robot is an upright cylinder. Houses are built so that one of this radius, in metres, can reach every room. */
export const walkerRadius = 0.18;

const side = z.int().min(32).max(1280);
const share = z.number().min(0).max(1);

const cameraSchema = z.strictObject({
  width: side,
  height: side,
  /** Radians from the left edge to the right. */
  fieldOfView: z.number().min(0.3).max(2.4),
  /** Metres above the floor, under the lowest lintel. */
  above: z.number().min(0.2).max(2),
  /** Radians below the level. */
  tilt: z.number().min(-1.5).max(1.5).default(0),
});
export type HouseCamera = z.infer<typeof cameraSchema>;

/** A profile's `house`: a simulated robot that moves about generated houses, on the virtual clock. */
export const houseRobotSchema = z.strictObject({
  /** Metres a second, and radians a second. */
  speed: z.number().min(0.1).max(5).default(1),
  turnSpeed: z.number().min(0.1).max(10).default(2),
  /** The most metres that one `walk` may ask for. */
  maxStep: z.number().positive().max(20).default(5),
  cameras: z
    .record(nameSchema, cameraSchema)
    .refine((cameras) => Object.keys(cameras).length > 0, "give at least one camera")
    .refine((cameras) => Object.keys(cameras).length <= 8, "give at most 8 cameras"),
  tagger: z
    .strictObject({
      /** The share of plainly visible objects that get no tag. Small ones are missed more often. */
      miss: share.default(0.1),
      /** The share of tags that name something similar instead. */
      confuse: share.default(0.05),
      /** The share of views with a tag for something that is not there. */
      invent: share.default(0.05),
    })
    .prefault({}),
  /** Caps the clock at this multiple of real time, for people to watch. Changes no result. */
  pace: z.number().positive().optional(),
  /** The task whose house stands before the first episode. */
  task: z.string().default("navigate"),
});
export type HouseRobot = z.infer<typeof houseRobotSchema>;

export function intrinsicsOf(camera: HouseCamera): Intrinsics {
  return pinhole(camera, camera.width / 2 / Math.tan(camera.fieldOfView / 2));
}

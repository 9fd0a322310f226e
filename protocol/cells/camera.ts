import { z } from "zod";
import { lengthSchema, vec3Schema } from "../geometry/schemas.ts";
import { formatVersion } from "../parse.ts";

/** librealsense's lens models, in the order of its enum. */
export const lensModels = [
  "none",
  "modified_brown_conrady",
  "inverse_brown_conrady",
  "ftheta",
  "brown_conrady",
  "kannala_brandt4",
] as const;

const side = z.int().min(1).max(4096);

/** Integer pixel coordinates are pixel centres. Optical frame: x right, y down, z forward. */
export const intrinsicsSchema = z.strictObject({
  width: side,
  height: side,
  fx: z.number().positive(),
  fy: z.number().positive(),
  ppx: z.number(),
  ppy: z.number(),
  model: z.enum(lensModels),
  coeffs: z.array(z.number()).length(5).readonly(),
});
export type Intrinsics = z.infer<typeof intrinsicsSchema>;

/** A renderer's camera: square pixels, no distortion, and its axis through the middle of the image. */
export function pinhole({ width, height }: { width: number; height: number }, focal: number): Intrinsics {
  const centre = { ppx: (width - 1) / 2, ppy: (height - 1) / 2 };
  return { width, height, fx: focal, fy: focal, ...centre, model: "none", coeffs: [0, 0, 0, 0, 0] };
}

/** All that alignment needs to know of an RGB-D camera. */
export const opticsSchema = z.object({
  depthScaleMeters: z.number().positive(),
  depthIntrinsics: intrinsicsSchema,
  colorIntrinsics: intrinsicsSchema,
  depthToColor: z.strictObject({
    rotationColumnMajor: z.array(z.number()).length(9).readonly(),
    translationMeters: vec3Schema,
  }),
});
export type Optics = z.infer<typeof opticsSchema>;

/** A file in `firmware-configs/cameras`. */
export const cameraDescriptionSchema = z.strictObject({
  version: formatVersion(1),
  optics: opticsSchema,
  /** The housing in the colour optical frame. */
  housing: z.strictObject({ center: vec3Schema, size: vec3Schema }),
  /** Distance between the stereo pair, which sets depth noise and the width of occlusion shadows. */
  baseline: lengthSchema,
  /** Nearer surfaces give no depth. */
  minRange: lengthSchema,
});
export type CameraDescription = z.infer<typeof cameraDescriptionSchema>;

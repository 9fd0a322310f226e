import { type Intrinsics, intrinsicsSchema, type Optics } from "@cellwright/protocol/cells/camera";
import { CellwrightError } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import { calibrationDoubts } from "../align-doubts.ts";
import type { ImageMessage } from "./images.ts";

export const infoType = "sensor_msgs/msg/CameraInfo";
export const extrinsicsType = "realsense2_camera_msgs/msg/Extrinsics";

interface InfoMessage {
  width: number;
  height: number;
  distortion_model: string;
  d: ArrayLike<number>;
  /** The camera matrix, row by row. */
  k: ArrayLike<number>;
}

interface ExtrinsicsMessage {
  /** Column by column, unlike every other matrix in ROS. */
  rotation: ArrayLike<number>;
  translation: ArrayLike<number>;
}

/** What a driver has said of its lenses. One whose depth is in the colour lens's frame gives only `color`. */
export interface LensMessages {
  color: InfoMessage;
  depth?: InfoMessage;
  extrinsics?: ExtrinsicsMessage;
}

/** realsense-ros calls all three Brown–Conrady variants `plumb_bob`, so the camera's description says which. */
export function toIntrinsics(info: InfoMessage, described: Intrinsics): Intrinsics {
  const { width, height, distortion_model: name } = info;
  const [fx, , ppx, , fy, ppy] = Array.from(info.k);
  const given = Array.from(info.d);
  const isBrown = name === "plumb_bob" || (name === "rational_polynomial" && given.slice(5).every(isZero));
  let model: Intrinsics["model"];
  if (given.every(isZero) && name !== "equidistant") model = "none";
  else if (isBrown) model = described.model.endsWith("brown_conrady") ? described.model : "brown_conrady";
  else if (name === "equidistant") model = "kannala_brandt4";
  else
    throw new CellwrightError(
      "camera_fault",
      `Its distortion, "${name}", is not one that can be undone here.`,
    );
  const coeffs = Array.from({ length: 5 }, (_, index) => given[index] ?? 0);
  return parse(intrinsicsSchema, { width, height, fx, fy, ppx, ppy, model, coeffs }, "Its camera_info");
}

const isZero = (value: number) => value === 0;

/** Throws on extrinsics that no such camera has, since depth aligned by them would be wrong and look right. */
export function toOptics({ color, depth, extrinsics }: LensMessages, described: Optics): Optics {
  const colorIntrinsics = toIntrinsics(color, described.colorIntrinsics);
  const [x = 0, y = 0, z = 0] = Array.from(extrinsics?.translation ?? []);
  const optics: Optics = {
    depthScaleMeters: 0.001,
    colorIntrinsics,
    depthIntrinsics: depth ? toIntrinsics(depth, described.depthIntrinsics) : colorIntrinsics,
    depthToColor: {
      rotationColumnMajor: Array.from(extrinsics?.rotation ?? [1, 0, 0, 0, 1, 0, 0, 0, 1]),
      translationMeters: [x, y, z],
    },
  };
  if (!extrinsics) return optics;
  const usual = calibrationDoubts(described);
  const doubts = calibrationDoubts(optics).filter((doubt) => !usual.includes(doubt));
  if (![x, y, z, ...optics.depthToColor.rotationColumnMajor].every(Number.isFinite)) {
    doubts.push("They are not all numbers.");
  }
  if (doubts.length === 0) return optics;
  throw new CellwrightError("camera_fault", `Its extrinsics are implausible. ${doubts.join(" ")}`);
}

export function requireSize(name: string, image: ImageMessage, lens: Intrinsics): void {
  if (image.width === lens.width && image.height === lens.height) return;
  const sizes = `${image.width}×${image.height}, but its camera_info says ${lens.width}×${lens.height}`;
  throw new CellwrightError("camera_fault", `Its ${name} image is ${sizes}.`);
}

export function toInfo(header: ImageMessage["header"], lens: Intrinsics) {
  const { width, height, fx, fy, ppx, ppy, coeffs, model } = lens;
  const isFisheye = model === "kannala_brandt4";
  return {
    ...{ header, width, height },
    distortion_model: isFisheye ? "equidistant" : "plumb_bob",
    d: coeffs.slice(0, isFisheye ? 4 : 5),
    k: [fx, 0, ppx, 0, fy, ppy, 0, 0, 1],
    r: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    p: [fx, 0, ppx, 0, 0, fy, ppy, 0, 0, 0, 1, 0],
  };
}

import { isDeepStrictEqual } from "node:util";
import type { Intrinsics, Optics } from "@cellwright/protocol/cells/camera";
import type { ArmSetup, CameraMount } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import { isPinhole } from "@cellwright/protocol/geometry/lens";
import { compose, type Pose } from "@cellwright/protocol/geometry/pose";
import { fromColumns } from "@cellwright/protocol/geometry/rotation";
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { deriveSeed } from "@cellwright/protocol/random";
import type { Image } from "@cellwright/protocol/tools/results";
import { type Cameras, glanceSize, noSuchCamera, type RawFrame } from "../cameras/cameras.ts";
import { ColorSensor, DepthSensor } from "./render/sensors.ts";
import type { Stage } from "./stage.ts";

interface Camera {
  description: ArmSetup["cameras"][string];
  depthLens: Pose;
  /** Each is made on first use, since it holds a few megabytes. */
  color?: ColorSensor;
  depth?: DepthSensor;
  glance?: ColorSensor;
}

/**
 * A profile's RGB-D cameras, looking at a simulated stage. A frame depends only on the scenery, the poses,
 * the tick and the camera, never on what was captured before. Calls draw on the calling thread.
 */
export class SimulatedCameras implements Cameras {
  readonly #cameras = new Map<string, Camera>();
  readonly #stage: () => Stage;
  readonly #depthNoise: number;

  constructor({ setup, stage }: { setup: ArmSetup; stage: () => Stage }) {
    for (const [name, description] of Object.entries(setup.cameras)) {
      requirePinhole(name, "colorIntrinsics", description.optics);
      requirePinhole(name, "depthIntrinsics", description.optics);
      this.#cameras.set(name, { description, depthLens: depthLensOf(description.optics) });
    }
    this.#stage = stage;
    this.#depthNoise = setup.profile.simulation?.depthNoise ?? 1;
  }

  async capture(name: string): Promise<RawFrame> {
    const camera = this.#find(name);
    const { optics } = camera.description;
    const stage = this.#stage();
    const { pose, seed } = exposureOf(name, camera, stage);
    camera.color ??= new ColorSensor(optics.colorIntrinsics);
    camera.depth ??= new DepthSensor(camera.description, this.#depthNoise);
    return {
      color: camera.color.expose(stage, pose, seed),
      depth: camera.depth.expose(stage, compose(pose, camera.depthLens), seed),
      optics,
      aligned: sharesLens(optics),
    };
  }

  /** The colour lens's whole view, fitted into 320×240. The pixels are the caller's to keep. */
  async glance(name: string, stage = this.#stage()): Promise<Image<Uint8Array>> {
    const camera = this.#find(name);
    const { pose, seed } = exposureOf(name, camera, stage);
    camera.glance ??= new ColorSensor(glanceLens(camera.description.optics.colorIntrinsics));
    const image = camera.glance.expose(stage, pose, seed);
    return { ...image, data: image.data.slice() };
  }

  #find(name: string): Camera {
    const camera = this.#cameras.get(name);
    if (camera) return camera;
    throw noSuchCamera(name, this.#cameras.keys());
  }
}

function exposureOf(name: string, { description }: Camera, stage: Stage) {
  return {
    pose: lensPose(description, stage),
    seed: deriveSeed(stage.scenery.seed, "camera", name, stage.tick),
  };
}

function requirePinhole(name: string, lens: "colorIntrinsics" | "depthIntrinsics", optics: Optics): void {
  if (isPinhole(optics[lens])) return;
  const { model, coeffs } = optics[lens];
  throw new CellwrightError(
    "invalid_input",
    `Camera "${name}" cannot be simulated: its ${lens} distort (${model}, coeffs ${coeffs.join(", ")}), ` +
      "and the simulator draws only pinhole lenses. Use the model none with all coeffs 0.",
  );
}

/** A camera's colour optical frame in the base frame. */
export function lensPose({ mount, pose }: CameraMount, { flange }: Stage): Pose {
  return mount === "flange" ? compose(flange, pose) : pose;
}

/** Whether depth is given as the colour lens sees it, as a ZED's is. Aligning it again would thicken every edge. */
export function sharesLens({ depthToColor, depthIntrinsics, colorIntrinsics }: Optics): boolean {
  const same = { rotationColumnMajor: [1, 0, 0, 0, 1, 0, 0, 0, 1], translationMeters: [0, 0, 0] };
  return isDeepStrictEqual(depthToColor, same) && isDeepStrictEqual(depthIntrinsics, colorIntrinsics);
}

/** The depth lens in the colour optical frame. */
export function depthLensOf({ depthToColor }: Optics): Pose {
  const column = (i: number) => depthToColor.rotationColumnMajor.slice(3 * i, 3 * i + 3) as unknown as Vec3;
  return {
    position: depthToColor.translationMeters,
    quaternion: fromColumns(column(0), column(1), column(2)),
  };
}

function glanceLens(lens: Intrinsics): Intrinsics {
  const { width, height, scale } = glanceSize(lens);
  return {
    ...lens,
    width,
    height,
    fx: lens.fx * scale,
    fy: lens.fy * scale,
    // The picture's edge, half a pixel before the first centre, is what stays in place.
    ppx: (lens.ppx + 0.5) * scale - 0.5,
    ppy: (lens.ppy + 0.5) * scale - 0.5,
  };
}

import { readFileSync } from "node:fs";
import { packagePath } from "@cellwright/host/package-path";
import type { Intrinsics } from "@cellwright/protocol/cells/camera";
import { compose, invert, type Pose, transform } from "@cellwright/protocol/geometry/pose";
import { conjugate, rotate, toColumns } from "@cellwright/protocol/geometry/rotation";
import { dot, normalize, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Scenery, Stage } from "../stage.ts";
import { type Mesh, meshesOf } from "./mesh.ts";

/** The exports of render.as.ts. Every argument is a number, an address or a flag. */
type Kernel = { memory: WebAssembly.Memory; allocate(bytes: number): number } & Record<
  | "openFrame"
  | "freeFrom"
  | "reserve"
  | "tint"
  | "addMesh"
  | "drawTiles"
  | "reserveColor"
  | "develop"
  | "readColor"
  | "describeStereo"
  | "readDepth"
  | "readExactDepth",
  (...values: (number | boolean)[]) => void
>;

/** Addresses in the kernel's memory. */
interface StoredMesh {
  vertices: number;
  faces: number;
}

/** The numbers in the kernel's `Placement`. */
const placementLength = 17;

let compiled: WebAssembly.Module | undefined;

/**
 * What one pinhole lens sees. It has a kernel of its own, which keeps the last picture and redraws only the
 * tiles that a moved body touches or has left.
 */
export class View {
  readonly kernel: Kernel;
  readonly #sides: Vec3[];
  readonly #stored = new Map<Mesh, StoredMesh>();
  #storeStart: number | undefined;
  #storeEnd = 0;
  #scenery: Scenery | undefined;
  /** `address` is that of the body's placement, as it was last drawn. */
  #bodies: { mesh: Mesh; stored: StoredMesh; address: number }[] = [];

  /** Whatever else is to be kept in the kernel must be allocated before the first `draw`. */
  constructor(lens: Intrinsics, { colored }: { colored: boolean }) {
    compiled ??= new WebAssembly.Module(readFileSync(packagePath("dist/kernels/render.wasm")));
    this.kernel = new WebAssembly.Instance(compiled).exports as Kernel;
    this.#sides = sidesOf(lens);
    this.kernel.openFrame(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy, colored);
  }

  /** Draws the stage from the pose of the lens's optical frame, without the bodies that `hidden` marks. */
  draw({ scenery, poses }: Pick<Stage, "scenery" | "poses">, lens: Pose, hidden?: readonly boolean[]): void {
    if (scenery !== this.#scenery) this.#open(scenery);
    const { direction, ambient, diffuse } = scenery.lighting;
    const toLens = invert(lens);
    const placement = new Float64Array(placementLength);
    placement.set([ambient, diffuse], 15);
    for (const [index, { mesh, stored, address }] of this.#bodies.entries()) {
      if (hidden?.[index]) {
        // It counts as moved when it is next drawn.
        new Float64Array(this.kernel.memory.buffer, address, 1).fill(Number.NaN);
        continue;
      }
      const pose = poses[index] as Pose;
      const { position, quaternion } = compose(toLens, pose);
      for (const [axis, column] of toColumns(quaternion).entries()) placement.set(column, 3 * axis);
      placement.set(position, 9);
      placement.set(rotate(conjugate(pose.quaternion), direction), 12);
      const held = new Float64Array(this.kernel.memory.buffer, address, placementLength);
      let moved = false;
      for (let i = 0; i < placementLength; i++) moved ||= placement[i] !== held[i];
      held.set(placement);
      const center = transform({ position, quaternion }, mesh.center);
      if (this.#sides.some((inward) => dot(inward, center) < -mesh.radius)) continue;
      const [vertexCount, faceCount] = [mesh.vertices.length / 6, mesh.faces.length / 6];
      this.kernel.addMesh(address, stored.vertices, vertexCount, stored.faces, faceCount, moved);
    }
    this.kernel.drawTiles();
  }

  /** Copies an array into the kernel and returns its address. */
  store(data: ArrayBufferView): number {
    const address = this.kernel.allocate(data.byteLength);
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    new Uint8Array(this.kernel.memory.buffer).set(bytes, address);
    return address;
  }

  #open(scenery: Scenery): void {
    const { kernel } = this;
    const meshes = meshesOf(scenery);
    const faceCount = countFaces(meshes);
    this.#storeStart ??= kernel.allocate(0);
    // Meshes stay from one scenery to the next, until those of the past outweigh or outnumber those in use.
    const kept = [...this.#stored.keys()];
    if (countFaces(kept) > 2 * faceCount || kept.length > 2 * meshes.length) this.#stored.clear();
    kernel.freeFrom(this.#stored.size > 0 ? this.#storeEnd : this.#storeStart);
    for (const mesh of meshes) {
      if (this.#stored.has(mesh)) continue;
      this.#stored.set(mesh, { vertices: this.store(mesh.vertices), faces: this.store(mesh.faces) });
    }
    this.#storeEnd = kernel.allocate(0);
    this.#bodies = meshes.map((mesh) => ({
      mesh,
      stored: this.#stored.get(mesh) as StoredMesh,
      address: kernel.allocate(placementLength * 8),
    }));
    kernel.tint(...scenery.lighting.tint);
    kernel.reserve(
      meshes.reduce((most, mesh) => Math.max(most, mesh.vertices.length / 6), 0),
      faceCount,
    );
    this.#scenery = scenery;
  }
}

const countFaces = (meshes: readonly Mesh[]) => meshes.reduce((sum, mesh) => sum + mesh.faces.length / 6, 0);

/** The inward normals of the four planes that bound a view, with room for the tiles that overhang it. */
function sidesOf({ width, height, fx, fy, ppx, ppy }: Intrinsics): Vec3[] {
  const overhang = 16;
  return [
    normalize([fx, 0, ppx + 1]),
    normalize([0, fy, ppy + 1]),
    normalize([-fx, 0, width + overhang - ppx]),
    normalize([0, -fy, height + overhang - ppy]),
  ];
}

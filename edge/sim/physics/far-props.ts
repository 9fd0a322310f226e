import { compose, transform } from "@cellwright/protocol/geometry/pose";
import type { Box } from "@cellwright/protocol/geometry/schemas";
import { scale, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { MjModel } from "@mujoco/mujoco";
import { bodyOf, type Party } from "./contacts.ts";
import { fixedBit } from "./model.ts";
import type { Prop, Solid } from "./solids.ts";

/** To cross this many metres unseen takes over 8 m/s. What drops from the arm's full height meets the floor at 6. */
const margin = 0.2;
const stepsBetweenLooks = 5;

/** Leaves out of the search for contacts each fixed prop that nothing is near, such as the floor. No result changes. */
export class FarProps {
  readonly #model: MjModel;
  readonly #fixed: { body: number; bounds: Box; isNear: boolean }[];
  /** The geoms that collide with fixed props, and how far each reaches from its centre, margin included. */
  readonly #movers: { geom: number; reach: number }[];
  #steps = 0;

  constructor(model: MjModel, props: readonly Prop[], parties: readonly Party[]) {
    this.#model = model;
    this.#fixed = props.flatMap((prop, index) =>
      prop.mass === undefined ? { body: bodyOf(parties, index), bounds: boundsOf(prop), isNear: true } : [],
    );
    const affinities: number[] = [...model.geom_conaffinity];
    const radii: Float64Array = model.geom_rbound;
    this.#movers = affinities.flatMap((affinity, geom) =>
      affinity & fixedBit ? { geom, reach: (radii[geom] as number) + margin } : [],
    );
  }

  /** Call after each step, with where each geom is. */
  update(centres: Float64Array): void {
    if (this.#steps++ % stepsBetweenLooks !== 0) return;
    for (const prop of this.#fixed) {
      const isNear = this.#movers.some(
        ({ geom, reach }) => squaredGap(prop.bounds, centres, geom) < reach * reach,
      );
      if (isNear !== prop.isNear) this.#model.body_contype[prop.body] = isNear ? fixedBit : 0;
      prop.isNear = isNear;
    }
  }
}

function squaredGap({ min, max }: Box, centres: Float64Array, geom: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const centre = centres[3 * geom + axis] as number;
    const gap = Math.max((min[axis] as number) - centre, centre - (max[axis] as number), 0);
    sum += gap * gap;
  }
  return sum;
}

/** Along the base's axes. */
function boundsOf({ pose, solids }: Prop): Box {
  const corners = solids.flatMap((solid) => {
    const [[x, y, z], placed] = [halfSizeOf(solid), compose(pose, solid.pose)];
    return [-x, x].flatMap((i) => [-y, y].flatMap((j) => [-z, z].map((k) => transform(placed, [i, j, k]))));
  });
  const extreme = (pick: typeof Math.min): Vec3 => {
    const along = (axis: 0 | 1 | 2) => pick(...corners.map((corner) => corner[axis]));
    return [along(0), along(1), along(2)];
  };
  return { min: extreme(Math.min), max: extreme(Math.max) };
}

function halfSizeOf({ shape }: Solid): Vec3 {
  if (shape.kind === "box") return scale(shape.size, 0.5);
  return [shape.radius, shape.radius, shape.height / 2 + (shape.kind === "capsule" ? shape.radius : 0)];
}

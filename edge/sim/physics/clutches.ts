import { compose, interpolate, invert, type Pose } from "@cellwright/protocol/geometry/pose";
import { rotate } from "@cellwright/protocol/geometry/rotation";
import { add, clamp, distance, dot, length, scale, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { lego } from "@cellwright/protocol/tasks/lego";
import type { MjData, MjModel } from "@mujoco/mujoco";
import { bodyOf, type Contact, type Party, readContacts } from "./contacts.ts";
import type { Mujoco } from "./mujoco.ts";
import type { Prop } from "./solids.ts";
import { type Fit, findFit, friction, isHome, leadIn, type Studded, slide } from "./stud-fit.ts";

/** Two props, of which the upper could be pressed onto the lower. The model has a weld for each, in order. */
interface StudPair {
  upper: Studded & { prop: number };
  lower: Studded & { prop: number };
}

export function studPairs(props: readonly Prop[]): StudPair[] {
  const studded = props.flatMap(({ studded }, prop) => (studded ? [{ ...studded, prop }] : []));
  const isLoose = ({ prop }: { prop: number }) => props[prop]?.mass !== undefined;
  return studded.flatMap((upper) =>
    studded
      .filter((lower) => lower !== upper && (isLoose(upper) || isLoose(lower)))
      .map((lower) => ({ upper, lower })),
  );
}

/** Kilograms. Under 0.02 a press sinks in too far, and at 0.1 sliding studs judder. */
const feltMass = 0.03;

/**
 * MuJoCo's contacts are softer the lighter the body. A few grams of LEGO would sink a third of a stud's height
 * into the table under a press, and chatter and creep between the pads. This gives it a heavier body's contacts.
 */
export function hardenContacts(model: MjModel, body: number, mass: number): void {
  const weights: Float64Array = model.body_invweight0.subarray(2 * body, 2 * body + 2);
  weights.set(weights.map((weight) => weight * Math.min(1, mass / feltMass)));
}

/** Studs that are in their sockets, some or all of the way. */
export interface Interlock {
  upper: number;
  lower: number;
  studs: number;
  isHome: boolean;
}

interface Clutch {
  fit: Fit;
  /** The upper one in the lower one's frame when the studs went in. */
  entry: Pose;
  depth: number;
  /** Newtons on the upper one, in the base frame. */
  force: Vec3;
}

/** In `eq_data`, a weld has an anchor, a position, a quaternion and a torque scale. */
const [weldSize, weldPose] = [11, 3];
const weldRows = 6;

/**
 * Joins LEGO assemblies. One rests on another's studs by ordinary contact. Once it is lined up and pressed, a
 * weld takes the place of that contact, and slides along the studs whenever its load exceeds their friction.
 */
export class Clutches {
  readonly #mujoco: Mujoco;
  readonly #model: MjModel;
  readonly #data: MjData;
  readonly #parties: readonly Party[];
  readonly #pairs: readonly StudPair[];
  readonly #clutches = new Map<StudPair, Clutch>();

  constructor(mujoco: Mujoco, model: MjModel, data: MjData, parties: readonly Party[], pairs: StudPair[]) {
    this.#mujoco = mujoco;
    this.#model = model;
    this.#data = data;
    this.#parties = parties;
    this.#pairs = pairs;
    this.#switchWelds();
  }

  /** Call after each step, with where each prop now is. Says whether any studs slid, went in or came out. */
  update(poseOf: (prop: number) => Pose): boolean {
    let [hasSlid, hasSwitched] = [false, false];
    for (const [weld, pair] of this.#pairs.entries()) {
      const lower = poseOf(pair.lower.prop);
      const held = this.#clutches.get(pair);
      const clutch = held ?? this.#enter(pair, poseOf(pair.upper.prop), lower);
      if (!clutch) continue;
      if (held) {
        held.force = this.#forceOf(weld) ?? held.force;
        const depth = slide(held.fit, held.depth, dot(held.force, upOf(lower)));
        if (depth === held.depth) continue;
        held.depth = depth;
      }
      hasSlid = true;
      hasSwitched ||= !held || clutch.depth < 0;
      if (clutch.depth < 0) this.#clutches.delete(pair);
      else this.#clutches.set(pair, clutch);
      const { position, quaternion } = poseIn(clutch);
      const [x, y, z, w] = quaternion;
      this.#model.eq_data.set([...position, w, x, y, z], weld * weldSize + weldPose);
    }
    if (hasSwitched) this.#switchWelds();
    return hasSlid;
  }

  interlocks(): Interlock[] {
    return [...this.#clutches].map(([{ upper, lower }, { fit, depth }]) => ({
      upper: upper.prop,
      lower: lower.prop,
      studs: fit.studs,
      isHome: isHome(depth),
    }));
  }

  /** What the welds bore in the last step, as the contacts that they stand for. */
  contacts(): Contact[] {
    return [...this.#clutches].flatMap(([pair, { force }]) => {
      const [upper, lower] = [pair.upper, pair.lower].map(
        ({ prop }) => this.#parties[bodyOf(this.#parties, prop)],
      );
      return [
        { body: upper as Party, other: lower as Party, force },
        { body: lower as Party, other: upper as Party, force: scale(force, -1) },
      ];
    });
  }

  /** Turns on, in any data of this model, the welds that hold now. */
  activate(data: MjData): void {
    if (this.#pairs.length === 0) return;
    const active = this.#pairs.map((pair) => Number(this.#clutches.has(pair)));
    this.#mujoco.mj_setState(this.#model, data, active, this.#mujoco.mjtState.mjSTATE_EQ_ACTIVE.value);
  }

  #enter({ upper, lower }: StudPair, upperPose: Pose, lowerPose: Pose): Clutch | undefined {
    const reach = (length(upper.size) + length(lower.size)) / 2 + lego.studHeight;
    if (distance(upperPose.position, lowerPose.position) > reach) return undefined;
    const entry = compose(invert(lowerPose), upperPose);
    const fit = findFit(upper, lower, entry);
    if (!fit) return undefined;
    const force = readContacts(this.#mujoco, this.#model, this.#data, this.#parties)
      .filter(({ body, other }) => body.prop === upper.prop && other.prop === lower.prop)
      .reduce<Vec3>((sum, contact) => add(sum, contact.force), [0, 0, 0]);
    return dot(force, upOf(lowerPose)) > friction(fit, 0) ? { fit, entry, depth: 0, force } : undefined;
  }

  /** Equalities' rows come first, a weld's starting with the force on its first body. Sleepers have none. */
  #forceOf(weld: number): Vec3 | undefined {
    const { ne, efc_id: owners, efc_force: forces } = this.#data;
    for (let row = 0; row < ne; row += weldRows) {
      if (owners[row] === weld) return [-forces[row], -forces[row + 1], -forces[row + 2]];
    }
    return undefined;
  }

  /** Welded bodies must not also collide. MuJoCo keeps its exclusions sorted, and 0 excludes nothing. */
  #switchWelds(): void {
    if (this.#pairs.length === 0) return;
    this.activate(this.#data);
    const signatures = this.#pairs.map((pair) => {
      const bodies = [pair.upper, pair.lower].map(({ prop }) => bodyOf(this.#parties, prop));
      return this.#clutches.has(pair) ? (Math.min(...bodies) << 16) + Math.max(...bodies) : 0;
    });
    this.#model.exclude_signature.set(signatures.sort((a, b) => a - b));
  }
}

const upOf = ({ quaternion }: Pose): Vec3 => rotate(quaternion, [0, 0, 1]);

/** The rims square the two up as the studs go in, a millimetre sideways at most for each millimetre down. */
function poseIn({ fit, entry, depth }: Clutch): Pose {
  const { position, quaternion } = interpolate(entry, fit.home, clamp(depth / leadIn, 0, 1));
  return { position: [position[0], position[1], fit.home.position[2] + lego.studHeight - depth], quaternion };
}

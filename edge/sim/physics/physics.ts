import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Joints } from "@cellwright/protocol/geometry/chain";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { add, clamp } from "@cellwright/protocol/geometry/vector";
import type { MjData, MjModel } from "@mujoco/mujoco";
import type { Plant, PlantCommand } from "../plant.ts";
import { Clutches, hardenContacts, type Interlock, studPairs } from "./clutches.ts";
import { CollisionWatch } from "./collision-watch.ts";
import { bodyOf, type Contact, type Party, readContacts } from "./contacts.ts";
import { creep } from "./creep.ts";
import { FallWatch } from "./fall-watch.ts";
import { FarProps } from "./far-props.ts";
import { buildModel } from "./model.ts";
import type { Mujoco } from "./mujoco.ts";
import { padFriction, squeeze, timestep, writeControls } from "./servos.ts";
import type { Prop } from "./solids.ts";

/** What another MuJoCo needs to run the same steps, until studs interlock. `controls` gains a row each step. */
export interface Recording {
  xml: string;
  qpos: number[];
  qvel: number[];
  controls: number[][];
}

/** Once nothing has moved faster (m/s, rad/s) for so many steps, steps are skipped until the command changes. */
const stillSpeed = 1e-4;
const stillSteps = 10;

/** The two forces on the robot come first among the sensors' values. */
const loadSensors = 6;

/** One robot among props, in MuJoCo. It shares no state with any other, so equal commands give equal bits. */
export class Physics implements Plant {
  readonly timestep = timestep;
  readonly #mujoco: Mujoco;
  readonly #setup: ArmSetup;
  readonly #props: readonly Prop[];
  readonly #xml: string;
  readonly #model: MjModel;
  readonly #data: MjData;
  readonly #parties: readonly Party[];
  readonly #watch: CollisionWatch;
  readonly #clutches: Clutches;
  readonly #farProps: FarProps;
  /** Each loose prop's place among the loose ones, by its index. */
  readonly #loose = new Map<number, { order: number; fall: FallWatch }>();
  readonly #looseStudded: number[] = [];
  #cachedViews: ReturnType<typeof viewsOf>;
  #command: PlantCommand;
  #stillFor = 0;
  #collision: string | undefined;
  #recording: Recording | undefined;

  constructor(mujoco: Mujoco, setup: ArmSetup, props: readonly Prop[]) {
    const { xml, parties, home } = buildModel(setup, props);
    this.#mujoco = mujoco;
    this.#setup = setup;
    this.#props = props;
    this.#xml = xml;
    this.#model = mujoco.MjModel.from_xml_string(xml);
    this.#data = new mujoco.MjData(this.#model);
    // Each step compares the bodies' applied forces with zero, a byte at a time in WebAssembly. A minus zero on the
    // base, which never moves, ends that at once and leaves the test to a faster loop.
    this.#data.xfrc_applied[6] = -0;
    this.#parties = parties;
    for (const [prop, { mass, studded }] of props.entries()) {
      if (mass === undefined) continue;
      this.#loose.set(prop, { order: this.#loose.size, fall: new FallWatch() });
      if (!studded) continue;
      hardenContacts(this.#model, bodyOf(parties, prop), mass);
      this.#looseStudded.push(prop);
    }
    this.#clutches = new Clutches(mujoco, this.#model, this.#data, parties, studPairs(props));
    this.#farProps = new FarProps(this.#model, props, parties);
    this.#watch = new CollisionWatch(setup.profile.arm.collisionSensitivity, () => [
      ...readContacts(mujoco, this.#model, this.#data, parties),
      ...this.#clutches.contacts(),
    ]);
    this.#cachedViews = viewsOf(this.#data);
    this.#views.position.set(home);
    this.#command = {
      joints: setup.profile.presets.home,
      gripperWidth: setup.gripper.maxWidth,
      gripForce: 50,
    };
  }

  /** Views go empty when the WebAssembly heap grows, and fetching them for every step is slow. */
  get #views() {
    if (this.#cachedViews.position.length === 0) this.#cachedViews = viewsOf(this.#data);
    return this.#cachedViews;
  }

  step(command: PlantCommand): void {
    const previous = this.#command;
    const isArmStill =
      command.joints.length === previous.joints.length &&
      previous.joints.every((angle, joint) => angle === command.joints[joint]);
    if (
      !isArmStill ||
      command.gripperWidth !== previous.gripperWidth ||
      command.gripForce !== previous.gripForce
    ) {
      checkCommand(command, previous.joints.length);
      this.#command = { ...command, joints: [...command.joints] };
      this.#stillFor = 0;
    }
    this.#collision = undefined;
    if (this.#stillFor < stillSteps) {
      writeControls(this.#views.controls, this.#views, command, previous.joints, this.#setup);
      this.#mujoco.mj_step(this.#model, this.#data);
      this.#farProps.update(this.#views.centres);
      this.#undoCreep();
      const hasSlid = this.#clutches.update((prop) => this.#poseOf(prop));
      const { velocity, sensors, controls } = this.#views;
      for (const { order, fall } of this.#loose.values()) {
        fall.update(velocity[controls.length + 6 * order + 2] as number);
      }
      this.#stillFor = isStill(velocity) && !hasSlid ? this.#stillFor + 1 : 0;
      const graspDrag = isArmStill ? 2 * padFriction * squeeze(command.gripForce) : 0;
      this.#collision = this.#watch.check(Math.max(norm(sensors, 0), norm(sensors, 3)), graspDrag);
    }
    this.#recording?.controls.push([...this.#views.controls]);
  }

  #undoCreep(): void {
    const { position, velocity, sensors } = this.#views;
    for (const [index, prop] of this.#looseStudded.entries()) {
      if (sensors[loadSensors + index] === 0) continue;
      const to = this.joints();
      const from = to.map((angle, joint) => angle - (velocity[joint] as number) * timestep);
      const point = this.#poseOf(prop).position;
      position.set(add(point, creep(this.#setup.arm.joints, from, to, point)), this.#coordinateOf(prop));
    }
  }

  /** Holds the last command until everything is still. Says whether that took under `seconds`. */
  settle(seconds: number): boolean {
    for (let time = 0; time < seconds && this.#stillFor < stillSteps; time += timestep)
      this.step(this.#command);
    return this.#stillFor >= stillSteps;
  }

  joints(): Joints {
    const { position } = this.#views;
    return this.#command.joints.map((_, joint) => position[joint] as number);
  }

  torques(): readonly number[] {
    const forces: Float64Array = this.#data.actuator_force;
    return [...forces.subarray(0, this.#command.joints.length)];
  }

  gripperWidth(): number {
    const { position } = this.#views;
    const left = this.#command.joints.length + 1;
    const width = (position[left] as number) + (position[left + 1] as number);
    return clamp(width, 0, this.#setup.gripper.maxWidth);
  }

  collision(): string | undefined {
    return this.#collision;
  }

  /** Every contact now. Sleeping bodies have none, so this works on a copy in which all are awake. */
  contacts(): Contact[] {
    const copy = new this.#mujoco.MjData(this.#model);
    const [from, to] = [this.#views, viewsOf(copy)];
    for (const field of ["position", "velocity", "controls"] as const) to[field].set(from[field]);
    this.#clutches.activate(copy);
    this.#mujoco.mj_forward(this.#model, copy);
    const contacts = readContacts(this.#mujoco, this.#model, copy, this.#parties);
    copy.delete();
    return [...contacts, ...this.#clutches.contacts()];
  }

  interlocks(): Interlock[] {
    return this.#clutches.interlocks();
  }

  /** Each prop's pose and its speeds, in m/s and rad/s. */
  props(): PropState[] {
    const { velocity, controls } = this.#views;
    return this.#props.map(({ pose }, prop) => {
      const loose = this.#loose.get(prop);
      if (!loose) return { pose, speed: 0, spin: 0, fall: 0 };
      const freedom = controls.length + 6 * loose.order;
      return {
        pose: this.#poseOf(prop),
        speed: norm(velocity, freedom),
        spin: norm(velocity, freedom + 3),
        fall: loose.fall.longest,
      };
    });
  }

  #coordinateOf(looseProp: number): number {
    return this.#views.controls.length + 7 * (this.#loose.get(looseProp)?.order as number);
  }

  #poseOf(prop: number): Pose {
    if (!this.#loose.has(prop)) return (this.#props[prop] as Prop).pose;
    const { position } = this.#views;
    const coordinate = this.#coordinateOf(prop);
    return poseOf(position.subarray(coordinate), position.subarray(coordinate + 3));
  }

  /** Starts keeping every step's controls, for a replay. */
  record(): Recording {
    const { position, velocity } = this.#views;
    this.#recording = { xml: this.#xml, qpos: [...position], qvel: [...velocity], controls: [] };
    return this.#recording;
  }

  /** Frees the model. Nothing may be called afterwards. */
  close(): void {
    this.#data.delete();
    this.#model.delete();
  }
}

export interface PropState {
  pose: Pose;
  speed: number;
  spin: number;
  /** Its longest fall so far, in metres. */
  fall: number;
}

function viewsOf(
  data: MjData,
): Record<"position" | "velocity" | "controls" | "sensors" | "centres", Float64Array> {
  const { qpos, qvel, ctrl, sensordata, geom_xpos } = data;
  return { position: qpos, velocity: qvel, controls: ctrl, sensors: sensordata, centres: geom_xpos };
}

function poseOf([x = 0, y = 0, z = 0]: Float64Array, [qw = 1, qx = 0, qy = 0, qz = 0]: Float64Array): Pose {
  return { position: [x, y, z], quaternion: [qx, qy, qz, qw] };
}

function norm(values: Float64Array, start: number): number {
  let sum = 0;
  for (let index = start; index < start + 3; index++) sum += (values[index] as number) ** 2;
  return Math.sqrt(sum);
}

function isStill(velocity: Float64Array): boolean {
  for (const speed of velocity) if (Math.abs(speed) > stillSpeed) return false;
  return true;
}

/** MuJoCo answers a NaN by silently starting the scene again. */
function checkCommand({ joints, gripperWidth, gripForce }: PlantCommand, count: number): void {
  if (joints.length === count && joints.every(Number.isFinite) && Number.isFinite(gripperWidth + gripForce))
    return;
  throw new CellwrightError(
    "invalid_input",
    `The simulated arm needs ${count} finite joint angles, a width and a force, not [${joints}], ${gripperWidth} and ${gripForce}.`,
  );
}

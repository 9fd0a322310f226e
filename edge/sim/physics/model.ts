import { fingertipReach } from "@cellwright/protocol/cells/gripper";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { Pose } from "@cellwright/protocol/geometry/pose";
import { fromAxisAngle } from "@cellwright/protocol/geometry/rotation";
import { scale, type Vec3 } from "@cellwright/protocol/geometry/vector";
import { studPairs } from "./clutches.ts";
import type { Party } from "./contacts.ts";
import { fingerSolids, palm } from "./gripper-solids.ts";
import { driveOf, fingerInertia, padFriction, servoGains, timestep } from "./servos.ts";
import { cameraHousing, capsule, type Prop, type Solid, volume } from "./solids.ts";

interface Model {
  /** MJCF. It holds numbers only, so no name that a user chose can alter it. */
  xml: string;
  /** Whose each of MuJoCo's bodies is. Both fingers and the slide that carries them are one party. */
  parties: readonly Party[];
  /** The robot's coordinates at home with the gripper open. */
  home: readonly number[];
}

type Attributes = Record<string, string | number | readonly number[]>;

function element(tag: string, attributes: Attributes, ...children: string[]): string {
  const text = Object.entries(attributes).map(([key, value]) => ` ${key}="${[value].flat().join(" ")}"`);
  return `<${tag}${text.join("")}>${children.join("")}</${tag}>\n`;
}

function placed({ position, quaternion: [x, y, z, w] }: Pose): Attributes {
  return { pos: position, quat: [w, x, y, z] };
}

function geom({ shape, pose }: Solid, attributes: Attributes): string {
  const form =
    shape.kind === "box"
      ? { type: "box", size: scale(shape.size, 0.5) }
      : { type: shape.height > 0 ? shape.kind : "sphere", size: [shape.radius, shape.height / 2] };
  return element("geom", { ...form, ...placed(pose), ...attributes });
}

export const fixedBit = 1;
const [looseBit, firstLinkBit] = [2, 4];

/**
 * What a link collides with. The base is link 0 and the tool follows the last. Hulls are fatter than the real
 * parts, so those fewer than three links apart overlap at poses that the joint ranges allow. The first two
 * links only stand or spin where they are bolted.
 */
function linkFilter(link: number) {
  const farLinks = (firstLinkBit << Math.max(0, link - 2)) - firstLinkBit;
  return { contype: firstLinkBit << link, conaffinity: looseBit | (link > 1 ? fixedBit : 0) | farLinks };
}

/** The descriptions give no inertia, and the drives' dominates: each part counts as a ball of this radius. */
const inertiaRadius = 0.08;
const fingerMass = 0.03;

function inertial(mass: number, pos: Vec3): string {
  const moment = 0.4 * mass * inertiaRadius ** 2;
  return element("inertial", { pos, mass, diaginertia: [moment, moment, moment] });
}

/** The real controller cancels the arm's weight too. What it misses makes a compliant arm sag. */
const weightless = { gravcomp: 1 };
const compensated = ({ arm }: ArmSetup) => ({ gravcomp: 1 - (arm.gravityError ?? 0) });

/**
 * A pad resists twisting as a small patch does, and is soft for its first half millimetre, like silicone.
 * Harder or stickier pads jam on a brick that is grasped askew, instead of squaring it up.
 */
const pad = { friction: [padFriction, 0.002, 0], condim: 4, priority: 1, solimp: [0.9, 0.999, 0.0005] };

function wristCameras({ cameras }: ArmSetup) {
  return Object.entries(cameras).filter(([, camera]) => camera.mount === "flange");
}

function toolXml(setup: ArmSetup): string {
  const { gripper, arm } = setup;
  const filter = linkFilter(arm.joints.length + 1);
  const slide = (name: string, axis: Vec3) =>
    element("joint", { name, type: "slide", axis, armature: fingerInertia });
  const [, thickness, height] = gripper.finger;
  const looseOnly = { contype: 0, conaffinity: looseBit };
  const allButLoose = { ...filter, conaffinity: filter.conaffinity & ~looseBit };
  const finger = (name: string, side: number) => {
    const [blade, ...heels] = fingerSolids(gripper, side);
    return element(
      "body",
      { ...weightless, pos: [0, (side * thickness) / 2, -height / 2] },
      slide(name, [0, side, 0]),
      inertial(fingerMass, [0, 0, 0]),
      geom(blade, { ...filter, ...pad }),
      ...heels.map((heel) => geom(heel, looseOnly)),
    );
  };
  return element(
    "body",
    compensated(setup),
    inertial(gripper.mass - 3 * fingerMass, gripper.centerOfMass),
    geom(palm(gripper), looseOnly),
    ...gripper.hull.map((part) => geom(capsule(part), allButLoose)),
    ...wristCameras(setup).map(([, camera]) =>
      element("body", {}, geom(cameraHousing(camera), { ...filter, mass: 0 })),
    ),
    element(
      "body",
      weightless,
      slide("reach", [0, 0, 1]),
      inertial(fingerMass, [0, 0, -height]),
      finger("left", 1),
      finger("right", -1),
    ),
  );
}

function robotXml(setup: ArmSetup): string {
  const links = setup.arm.joints.reduceRight(
    (carried, joint, index) =>
      element(
        "body",
        {
          ...compensated(setup),
          ...placed({ position: joint.origin, quaternion: fromAxisAngle([1, 0, 0], joint.roll) }),
        },
        element("joint", {
          name: `joint${index}`,
          armature: driveOf(joint).inertia,
          ref: -(joint.zero ?? 0),
        }),
        inertial(joint.mass, joint.centerOfMass),
        ...joint.hull.map((part) => geom(capsule(part), linkFilter(index + 1))),
        carried,
      ),
    toolXml(setup),
  );
  const base = setup.arm.base.hull.map((part) => geom(capsule(part), linkFilter(0)));
  return element("body", { name: "robot" }, ...base, links);
}

/** Plastic on wood. */
const friction = 0.35;

/** Without rolling friction, a fallen cylinder would never stop. */
const rolling = { condim: 6, friction: [friction, 0.001, 0.0002] };

const studdedName = (prop: number) => `studded${prop}`;

/** A weld and an exclusion for each two props that could interlock, for `Clutches` to switch. */
function clutchXml(props: readonly Prop[]): string[] {
  const pairs = studPairs(props).map(({ upper, lower }) => ({
    body1: studdedName(lower.prop),
    body2: studdedName(upper.prop),
  }));
  if (pairs.length === 0) return [];
  // The torque scale is a length, about that of the patch of studs.
  const weld = {
    active: "false",
    solref: [2 * timestep, 1],
    solimp: [0.9999, 0.9999, 0.001],
    torquescale: 0.03,
  };
  return [
    element("equality", {}, ...pairs.map((pair) => element("weld", { ...pair, ...weld }))),
    element("contact", {}, ...pairs.map((pair) => element("exclude", pair))),
  ];
}

function propXml({ pose, solids, mass, studded }: Prop, prop: number): string {
  const body = { ...placed(pose), ...(studded && { name: studdedName(prop) }) };
  if (mass === undefined) {
    const geoms = solids.map((solid) => geom(solid, { contype: fixedBit, conaffinity: 0 }));
    return element("body", body, ...geoms);
  }
  const density = mass / solids.reduce((sum, solid) => sum + volume(solid), 0);
  const loose = { contype: looseBit, conaffinity: fixedBit | looseBit, density };
  const geoms = solids.map((solid) =>
    geom(solid, solid.shape.kind === "box" ? loose : { ...loose, ...rolling }),
  );
  return element("body", body, element("freejoint", {}), ...geoms);
}

/** No model here has any of these, and MuJoCo would search for each at every step. */
const unused = Object.fromEntries(
  ["limit", "frictionloss", "spring", "eulerdamp", "clampctrl"].map((feature) => [feature, "disable"]),
);

/** The robot is the same at every reset. */
const robots = new WeakMap<ArmSetup, string>();

/** The model of a cell's robot among some props. */
export function buildModel(setup: ArmSetup, props: readonly Prop[]): Model {
  const { arm, gripper, profile } = setup;
  const servo = (joint: string, { kp, kv }: { kp: number; kv: number }) =>
    element("position", { joint, kp, kv });
  const robot = robots.get(setup) ?? robotXml(setup);
  robots.set(setup, robot);
  const xml = element(
    "mujoco",
    {},
    element("compiler", { angle: "radian" }),
    element("size", { memory: "8M" }),
    // An elliptic cone with stiff friction keeps a held object from creeping out of the fingers.
    element(
      "option",
      { timestep, cone: "elliptic", impratio: 50 },
      element("flag", { sleep: "enable", ...unused }),
    ),
    // Contacts are as hard as the step allows: their time constant may not be under two steps.
    element(
      "default",
      {},
      element("geom", {
        solref: [2 * timestep, 1],
        solimp: [0.99, 0.999, 0.001],
        friction: [friction, 0, 0],
      }),
    ),
    element("worldbody", {}, robot, ...props.map(propXml)),
    ...clutchXml(props),
    element(
      "actuator",
      {},
      ...arm.joints.map((joint, index) => servo(`joint${index}`, driveOf(joint))),
      ...["reach", "left", "right"].map((joint) => servo(joint, servoGains(fingerInertia))),
    ),
    // The net force of the surroundings on the robot, and the largest that it puts on itself.
    element(
      "sensor",
      {},
      element("contact", { subtree1: "robot", data: "force", reduce: "netforce" }),
      element("contact", { subtree1: "robot", subtree2: "robot", data: "force", reduce: "maxforce" }),
      // Then, for each loose LEGO assembly, how many contacts it has with the robot.
      ...props.flatMap(({ studded, mass }, prop) =>
        studded && mass !== undefined
          ? element("contact", { subtree1: "robot", body2: studdedName(prop), data: "found" })
          : [],
      ),
    ),
  );
  const open = gripper.maxWidth;
  const home = [...profile.presets.home, fingertipReach(gripper, open), open / 2, open / 2];
  return { xml, parties: partiesOf(setup, props), home };
}

function partiesOf(setup: ArmSetup, props: readonly Prop[]): Party[] {
  const part = (name: string): Party => ({ name, isLoose: false });
  const fingers = part("fingers");
  return [
    ...["world", "base", ...setup.arm.joints.map((joint) => joint.part), "gripper"].map(part),
    ...wristCameras(setup).map(([name]) => part(`${name} camera`)),
    fingers,
    fingers,
    fingers,
    ...props.map(({ name, mass }, prop) => ({ name, prop, isLoose: mass !== undefined })),
  ];
}

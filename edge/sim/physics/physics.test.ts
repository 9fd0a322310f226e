import { fingertipReach } from "@cellwright/protocol/cells/gripper";
import { forward } from "@cellwright/protocol/geometry/chain";
import { transform } from "@cellwright/protocol/geometry/pose";
import { angleBetween } from "@cellwright/protocol/geometry/rotation";
import { distance } from "@cellwright/protocol/geometry/vector";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadCellSetup } from "../../cell-setup.ts";
import { loadMujoco } from "./mujoco.ts";
import { Physics } from "./physics.ts";
import { at, box } from "./solids.ts";

const setup = await loadCellSetup("sim-xarm6");
const mujoco = await loadMujoco();
const home = { joints: setup.profile.presets.home, gripperWidth: 0.084, gripForce: 50 };

function create(props = []) {
  const physics = new Physics(mujoco, setup, props);
  onTestFinished(() => physics.close());
  return physics;
}

/** A second MuJoCo simulation, started from a recording. */
function load({ xml, qpos, qvel }) {
  const model = mujoco.MjModel.from_xml_string(xml);
  const data = new mujoco.MjData(model);
  onTestFinished(() => [data, model].forEach((handle) => void handle.delete()));
  data.qpos.set(qpos);
  data.qvel.set(qvel);
  return { model, data };
}

const flangeBody = 7;

describe("the model", () => {
  it("puts the flange where the protocol's forward kinematics does", () => {
    const { model, data } = load(create().record());
    const angles = setup.arm.joints.map(({ range: [min, max] }) => fc.double({ min, max, noNaN: true }));
    const agrees = (joints) => {
      data.qpos.set(joints);
      mujoco.mj_kinematics(model, data);
      const [w, x, y, z] = data.xquat.subarray(4 * flangeBody);
      const expected = forward(setup.arm.joints, joints);
      expect(distance(data.xpos.subarray(3 * flangeBody), expected.position)).toBeLessThan(1e-9);
      expect(angleBetween([x, y, z, w], expected.quaternion)).toBeLessThan(1e-9);
    };
    fc.assert(fc.property(fc.tuple(...angles), agrees), { seed: 1, numRuns: 50 });
  });

  it("has the masses of the descriptions", () => {
    const { model } = load(create().record());
    const total = setup.arm.joints.reduce((sum, { mass }) => sum + mass, setup.gripper.mass);
    expect(model.body_subtreemass[2]).toBeCloseTo(total, 9);
  });

  it.each([0, 0.032, 0.07])("puts the fingertips at their reach for a width of %s m", (gripperWidth) => {
    const physics = create();
    physics.step({ ...home, gripperWidth });
    physics.settle(1);
    const { model, data } = load(physics.record());
    mujoco.mj_kinematics(model, data);
    const [, thickness, height] = setup.gripper.finger;
    const middle = [
      0,
      -(gripperWidth + thickness) / 2,
      fingertipReach(setup.gripper, gripperWidth) - height / 2,
    ];
    const expected = transform(forward(setup.arm.joints, home.joints), middle);
    expect(distance(data.xpos.subarray(-3), expected)).toBeLessThan(1e-5);
    expect(physics.gripperWidth()).toBeCloseTo(gripperWidth, 5);
  });
});

describe("a step", () => {
  it("is recorded, skipped or not, so that plain MuJoCo replays the run", () => {
    const physics = create([
      { name: "block", pose: at([0.5, 0.3, 0.05]), solids: [box([0.03, 0.03, 0.03])], mass: 0.02 },
      { name: "table", pose: at([0.5, 0.3, -0.05]), solids: [box([0.3, 0.3, 0.1])] },
    ]);
    const recording = physics.record();
    for (let step = 0; step < 300; step++) {
      physics.step({ ...home, joints: home.joints.with(0, Math.min(step, 100) * 0.002) });
    }
    const { model, data } = load(recording);
    for (const controls of recording.controls) {
      data.ctrl.set(controls);
      mujoco.mj_step(model, data);
    }
    expect(recording.controls).toHaveLength(300);
    expect(data.qpos[0]).toBeCloseTo(physics.joints()[0], 5);
    expect(data.qpos[11]).toBeCloseTo(physics.props()[0].pose.position[2], 6);
    expect(data.qpos[11]).toBeCloseTo(0.015, 4);
  });

  it("lands an object on a fixed prop that began far from everything, just as plain MuJoCo does", () => {
    const physics = create([
      { name: "block", pose: at([1.5, 0, 1]), solids: [box([0.03, 0.03, 0.03])], mass: 0.02 },
      { name: "floor", pose: at([1.5, 0, -0.8]), solids: [box([0.5, 0.5, 0.1])] },
    ]);
    const recording = physics.record();
    for (let step = 0; step < 170; step++) physics.step(home);
    const { model, data } = load(recording);
    for (const controls of recording.controls) {
      data.ctrl.set(controls);
      mujoco.mj_step(model, data);
    }
    expect(physics.props()[0].pose.position).toEqual([...data.qpos.subarray(9, 12)]);
    expect(data.qpos[11]).toBeGreaterThan(-0.76);
  });

  it("refuses a NaN and changes nothing", () => {
    const physics = create();
    expect(() => physics.step({ ...home, joints: home.joints.with(2, Number.NaN) })).toThrow(/finite/);
    expect(() => physics.step({ ...home, joints: [...home.joints, 0] })).toThrow(/6 finite joint angles/);
    expect(physics.joints()).toEqual(home.joints);
  });

  it("goes on after the WebAssembly heap grows", () => {
    const physics = create();
    new mujoco.DoubleBuffer(2 ** 23).delete();
    physics.step({ ...home, gripperWidth: 0.05 });
    physics.settle(1);
    expect(physics.gripperWidth()).toBeCloseTo(0.05, 5);
  });
});

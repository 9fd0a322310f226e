import { describe, expect, test } from "vitest";
import { ArmBackend } from "../../robot/arm-backend.ts";
import { rig, setup } from "../../sim/control-box/fixtures/rig.ts";
import { atAddress, expectAtRest, fails, grip, ready } from "./fixtures/motions.ts";
import { G2Address } from "./g2-modbus.ts";

describe("the gripper", () => {
  /** Makes one of the gripper's registers read as `value`. */
  const reading = (address, value) => (reply, request) =>
    atAddress(request, address) ? { ...reply, body: Buffer.from([0, 9, 8, 3, 2, 0, value]) } : reply;

  test("is grasping when it stops on an object, and not when it closes on nothing or opens", async () => {
    const { driver, plant } = await ready();
    plant.objectWidth = 0.032;
    expect((await driver.move(grip(0), 5)).gripper).toEqual({
      width: expect.closeTo(0.032, 3),
      grasped: true,
    });
    expect((await driver.move(grip(0.06), 5)).gripper).toEqual({
      width: expect.closeTo(0.06, 3),
      grasped: false,
    });
    plant.objectWidth = 0;
    expect((await driver.move(grip(0), 5)).gripper).toEqual({ width: expect.closeTo(0, 3), grasped: false });
  });

  test.each([
    ["its firmware is too old to say", reading(G2Address.version + 1, 3)],
    ["its status and its width disagree", reading(G2Address.status, 0)],
  ])("does not know when %s", async (_, tamper) => {
    const { driver, plant, wire } = rig();
    wire.onReply = tamper;
    await driver.recover();
    plant.objectWidth = 0.032;
    const { gripper } = await driver.move(grip(0, 0.015), 10);
    expect(gripper).toEqual({ width: expect.closeTo(0.032, 3), grasped: "unknown" });
  });

  test("whose firmware is too old to say has the gate guard each new object from where it lay", async () => {
    const { driver, plant, wire } = rig();
    wire.onReply = reading(G2Address.version + 1, 3);
    await driver.recover();
    const backend = new ArmBackend(driver, setup);
    const call = async (tool, args) =>
      backend.call({ ...(await backend.validate(tool, backend.tools()[tool].parse(args))), timeLeft: 60 });
    const goTo = (z) => call("move_pose", { position: [0.3, 0, z], speed: 0.2 });
    for (const [z, objectWidth] of [
      [0.01, 0.032],
      [0.035, 0.04],
    ]) {
      await goTo(z);
      plant.objectWidth = objectWidth;
      await call("gripper", { action: "grasp" });
      await goTo(0.1);
      await expect(goTo(z - 0.003)).rejects.toMatchObject(fails("outside_enclosure", "held object"));
      await goTo(z);
      await call("gripper", { action: "move", width: 0.06 });
    }
  });

  test("stops part-way", async () => {
    const cell = await ready();
    cell.after(0.3, () => cell.driver.stop());
    await expect(cell.driver.move(grip(0), 5)).rejects.toMatchObject(fails("halted"));
    await expectAtRest(cell);
    expect(cell.plant.gripperWidth()).toBeGreaterThan(0.045);
  });

  test("keeps squeezing through a stop, a halted second close and a recovery", async () => {
    const { driver, plant, wire, clock } = await ready();
    plant.objectWidth = 0.032;
    await driver.move(grip(0), 5);
    plant.history.length = 0;
    await driver.stop();
    wire.onRequest = (frame) => {
      if (!atAddress(frame, G2Address.move)) return;
      wire.onRequest = () => {};
      void driver.stop();
    };
    await expect(driver.move(grip(0), 5)).rejects.toMatchObject(fails("halted"));
    await driver.recover();
    await clock.sleep(1);
    expect((await driver.state()).gripper.grasped).toBe(true);
    expect(Math.max(...plant.history.map(({ gripperWidth }) => gripperWidth))).toBeLessThan(0.031);
  });

  test.each([0.03, 0.034])(
    "an object that settles to %f m is no move, and a stop then keeps hold of it",
    async (width) => {
      const { driver, plant, clock } = await ready();
      plant.objectWidth = 0.032;
      await driver.move(grip(0), 5);
      await clock.sleep(1);
      expect((await driver.state()).gripper.grasped).toBe(true);
      plant.objectWidth = width;
      await clock.sleep(0.01);
      expect(await driver.state()).toMatchObject({ moving: false, gripper: { grasped: "unknown" } });
      await driver.stop();
      await clock.sleep(1);
      expect((await driver.state()).gripper.grasped).toBe(true);
    },
  );

  test("reports its own errors in words", async () => {
    const { driver, wire } = await ready();
    wire.onReply = reading(G2Address.error, 23);
    await expect(driver.move(grip(0), 5)).rejects.toMatchObject(fails("arm_fault", "is blocked"));
    expect((await driver.state()).fault).toMatchObject(fails("arm_fault", "gripper error 23"));
  });
});

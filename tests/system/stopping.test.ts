import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@cellwright/cloud/api/client";
import { isMove, isResume } from "@cellwright/edge/drivers/xarm/fixtures/motions";
import { wiredBox } from "@cellwright/edge/sim/control-box/fixtures/wired-box";
import { atLength } from "@cellwright/host/fixtures/waits";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { Lab } from "../fixtures/lab.ts";
import { physicalCell } from "../fixtures/physical-cell.ts";

const lab = new Lab();
afterAll(() => lab.close());
const { api } = connect(await lab.up("--sim", 0));
const failure = (code, words = "") => ({ error: { code, message: expect.stringContaining(words) } });

/** An armed physical cell with a real daemon and watchdog. With `supervised`, the watchdog is started first. */
async function armedCell(name, { supervised = false } = {}) {
  const arm = await wiredBox();
  const cell = await physicalCell(lab, arm, name);
  const watchdogArgs = ["watchdog", "--host", arm.address.host, "--port", arm.address.port];
  const unit = supervised ? await lab.start("cellwright-edge", watchdogArgs) : undefined;
  const site = { ...arm, ...cell, unit, daemon: await cell.start() };
  onTestFinished(async () => {
    site.daemon.child.kill("SIGCONT");
    await site.daemon.stop();
    await cell.endWatchdog();
    arm.close();
  });
  const view = () => api.cells.get.query({ cell: name });
  const swing = (angle, speed) =>
    lab.call(name, "move_joints", { positions: arm.setup.profile.presets.home.with(0, angle), speed });

  async function rearm() {
    expect(await cell.arm()).toMatchObject({ armed: true, holds: [] });
    await expect.poll(view).toMatchObject({ online: true, armed: true });
  }
  await rearm();

  return Object.assign(site, {
    ...{ rearm, swing },
    /** Does `upset` early in a 16 s move, and checks that the arm stops. Gives the move's answer, still pending. */
    async midMove(upset) {
      const moved = once(arm.arrivals, "move");
      const answer = swing(0.8, 0.05);
      await Promise.race([moved, answer.then((early) => expect.fail(JSON.stringify(early)))]);
      expect(await arm.isStill(0.1)).toBe(false);
      await upset();
      await expect.poll(() => arm.isStill(0.1)).toBe(true);
      expect(arm.plant.joints()[0]).toBeLessThan(0.2);
      arm.received.length = 0;
      return { answer };
    },
    /** Checks that the cell is held for that reason, and that nothing has moved the arm or made it ready. */
    async expectLatched(words) {
      const holds = [{ kind: "fault", reason: expect.stringContaining(words) }];
      await expect.poll(() => cell.edge("status")).toMatchObject({ armed: false, holds });
      expect(await swing(0, 0.5)).toHaveProperty("error");
      expect(arm.received.filter((frame) => isMove(frame) || isResume(frame))).toEqual([]);
      expect(await arm.isStill()).toBe(true);
    },
    async expectWorking() {
      await rearm();
      expect((await swing(0, 0.5)).joints[0]).toBeCloseTo(0, 5);
    },
  });
}

describe("when the daemon", () => {
  test("is killed, its watchdog outlives it and stops the arm, and the next daemon starts disarmed", async () => {
    const site = await armedCell("killed");
    const watchdog = await site.watchdog();
    const { answer } = await site.midMove(() => site.daemon.stop("SIGKILL"));
    site.daemon = await site.start();
    expect(await site.watchdog()).toBe(watchdog);
    expect(await site.edge("status")).toMatchObject({ armed: false });
    expect(await answer).toHaveProperty("error");
    expect(site.received.filter(isMove)).toEqual([]);
    await site.expectWorking();
  });

  test("freezes, the arm stops, and on waking the daemon finds a fault that a person must clear", async () => {
    const site = await armedCell("frozen");
    const { answer } = await site.midMove(() => site.daemon.child.kill("SIGSTOP"));
    site.daemon.child.kill("SIGCONT");
    expect(await answer).toHaveProperty("error");
    await site.expectLatched("froze");
    await site.expectWorking();
  });

  test("is not the first at an arm, it is refused and the first is not disturbed", async () => {
    const site = await armedCell("first");
    const second = await physicalCell(lab, site, "second");
    site.received.length = 0;
    const elsewhere = { CELLWRIGHT_RUNTIME_DIR: `${lab.folder}/elsewhere` };
    expect(await lab.run("cellwright-edge", second.runArgs, elsewhere)).toMatchObject(
      failure("conflict", `process ${site.daemon.child.pid}`),
    );
    expect((await site.swing(0.1, 0.5)).joints[0]).toBeCloseTo(0.1, 5);
    expect(site.received.filter(isResume)).toEqual([]);
  });
});

describe("when the watchdog", () => {
  test("is killed, the daemon stops the arm itself and starts another", async () => {
    const site = await armedCell("unguarded");
    const watchdog = await site.watchdog();
    const { answer } = await site.midMove(() => process.kill(watchdog, "SIGKILL"));
    expect(await answer).toMatchObject(failure("arm_fault", "the daemon stopped the arm itself"));
    await site.expectLatched("the watchdog died");
    expect([undefined, watchdog]).not.toContain(await site.watchdog());
    await site.expectWorking();
  });

  test("freezes, the daemon stops the arm itself, and the watchdog passes nothing on waking", async () => {
    const site = await armedCell("stuck", { supervised: true });
    const { answer } = await site.midMove(() => site.unit.child.kill("SIGSTOP"));
    site.unit.child.kill("SIGCONT");
    expect(await answer).toHaveProperty("error");
    await site.expectLatched("the watchdog froze");
    await site.expectWorking();
  });

  test("is told to end, it stops the arm first", async () => {
    const site = await armedCell("ended", { supervised: true });
    expect(await site.watchdog()).toBe(site.unit.child.pid);
    await site.midMove(async () => expect(await site.unit.stop("SIGTERM")).toEqual([0, null]));
    expect(site.unit.log()).toContain("Stopped the arm: the watchdog was told to end");
    await site.expectLatched("told to end");
  });
});

test("after the emergency stop, only release, recovery and arming, in that order, let the arm move", async () => {
  const site = await armedCell("pressed");
  const { answer } = await site.midMove(() => site.box.pressEmergencyStop());
  expect(await answer).toMatchObject(failure("emergency_stop"));
  const step = "clearing faults and enabling the servos";
  expect(await site.edge("recover")).toMatchObject(failure("emergency_stop", step));

  site.box.releaseEmergencyStop();
  expect(await site.arm()).toMatchObject(failure("emergency_stop", "cellwright-edge recover"));
  await site.expectLatched("emergency stop");

  const joints = site.plant.joints();
  expect(await site.edge("recover")).toMatchObject({ armed: false });
  expect(await site.swing(0, 0.5)).toHaveProperty("error");
  expect(site.plant.joints()).toEqual(joints);
  await site.expectWorking();

  await atLength(async () => {
    await lab.cellwright("audit", "export", "ledger.jsonl");
    const recoveries = readFileSync(join(lab.folder, "ledger.jsonl"), "utf8")
      .split("\n")
      .filter((line) => line.includes("cell.recovery"));
    expect(recoveries.map((line) => line.includes(step))).toEqual([true, false]);
  });
});

test("a collision needs recovery too, and recovering a moving cell halts and disarms it", async () => {
  const site = await armedCell("bumped");
  site.plant.obstacle = (joints) => joints[0] > 0.05;
  expect(await site.swing(0.3, 0.5)).toMatchObject(failure("collision"));
  site.plant.obstacle = () => false;
  expect(await site.arm()).toMatchObject(failure("collision", "cellwright-edge recover"));
  await site.edge("recover");
  await site.expectWorking();

  const { answer } = await site.midMove(() => site.edge("recover"));
  expect(await answer).toHaveProperty("error");
  expect(await site.edge("status")).toMatchObject({ armed: false, holds: [] });
});

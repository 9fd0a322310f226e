import { once } from "node:events";
import { chmodSync, rmSync, statSync } from "node:fs";
import { connect } from "node:net";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fails, isMove, isResume, swing } from "../drivers/xarm/fixtures/motions.ts";
import { encodeFrame, FrameReader } from "../drivers/xarm/frames.ts";
import { g2Move, moveRequest } from "../drivers/xarm/g2-modbus.ts";
import { armMoveRequest } from "../drivers/xarm/moves.ts";
import { Register, request, State } from "../drivers/xarm/registers.ts";
import { wiredBox } from "../sim/control-box/fixtures/wired-box.ts";
import { resolveArm } from "./address.ts";
import { silenceSeconds } from "./messages.ts";
import { openGuardedXArm } from "./open.ts";
import { probeXArm } from "./probe.ts";
import { startWatchdog } from "./watchdog.ts";

async function guarded() {
  const folder = temporaryFolder();
  vi.stubEnv("CELLWRIGHT_RUNTIME_DIR", folder);
  const arm = await wiredBox();
  const logged = [];
  const watchdog = await startWatchdog(arm.address, (_level, message) => logged.push(message));
  onTestFinished(async () => {
    await watchdog.close();
    arm.close();
  });
  async function open(setup = arm.setup) {
    const driver = await openGuardedXArm(setup);
    onTestFinished(() => driver.close());
    return driver;
  }
  /** A daemon that sends only what it is told to, and no heartbeats, at an arm that has been set up. */
  async function bareDaemon() {
    const driver = await open();
    await driver.recover();
    await driver.close();
    const socket = connect({ path: watchdog.socket, allowHalfOpen: true });
    onTestFinished(() => void socket.destroy());
    await once(socket, "data");
    arm.received.length = 0;
    const send = (...requests) =>
      socket.write(
        Buffer.concat(requests.map((each) => encodeFrame({ transaction: 7, protocol: 2, ...each }))),
      );
    const reader = new FrameReader();
    const heard = [];
    socket.on("data", (bytes) => heard.push(...reader.push(bytes)));
    return { socket, send, lastWords: () => heard.at(-1).body.toString() };
  }
  return { ...arm, folder, watchdog, logged, open, bareDaemon };
}

const resume = request(Register.setState, State.ready);
const longSwing = armMoveRequest(undefined, { ...swing(1), speed: 0.1 });
const block = (seconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);

describe.runIf(process.platform === "linux")("the watchdog", () => {
  test("passes a move that lasts longer than its limit, over one connection to the control box", async () => {
    const { open, sockets } = await guarded();
    const driver = await open();
    await driver.recover();
    expect((await driver.move(swing(0.3), 10)).joints[0]).toBeCloseTo(0.3, 6);
    expect(sockets.size).toBe(1);
  });

  test("stops the arm and the fingers when the daemon's connection closes", async () => {
    const { bareDaemon, isStill, plant, arrivals, logged } = await guarded();
    const { socket, send } = await bareDaemon();
    send(resume, longSwing, moveRequest(g2Move(0, 0.015, 50)));
    await once(arrivals, "move");
    expect(await isStill(0.05)).toBe(false);
    socket.destroy();
    // Its silence would stop the arm too, a little later.
    await expect.poll(() => logged.at(-1)).toBe("Stopped the arm: the daemon's connection closed.");
    await expect.poll(() => isStill()).toBe(true);
    expect(plant.joints()[0]).toBeLessThan(0.1);
    expect(plant.gripperWidth()).toBeGreaterThan(0.06);
  });

  test("stops the arm when the daemon falls silent, says why, and passes nothing afterwards", async () => {
    const { bareDaemon, isStill, arrivals, received } = await guarded();
    const { send, lastWords } = await bareDaemon();
    send(resume, longSwing);
    await once(arrivals, "stop");
    send(resume, longSwing);
    expect(await isStill()).toBe(true);
    expect(received.filter(isMove)).toHaveLength(1);
    expect(lastWords()).toContain("froze");
  });

  test("does not pass frames that were already waiting when a freeze began", async () => {
    const { bareDaemon, isStill, received } = await guarded();
    const { send } = await bareDaemon();
    send(resume, longSwing);
    block(silenceSeconds + 0.05);
    expect(await isStill()).toBe(true);
    expect(received.filter((frame) => isMove(frame) || isResume(frame))).toEqual([]);
  });

  test("stops the arm at bytes that are not frames", async () => {
    const { bareDaemon, isStill, arrivals } = await guarded();
    const { socket, send, lastWords } = await bareDaemon();
    send(resume, longSwing);
    await once(arrivals, "move");
    socket.write("GET / HTTP/1.1\r\n\r\n");
    await once(arrivals, "stop");
    expect(await isStill()).toBe(true);
    expect(lastWords()).toContain("a frame claims to be");
  });

  test("has a socket that only its own user can open, and makes it again if it is removed", async () => {
    const { watchdog, folder, open } = await guarded();
    expect(statSync(watchdog.socket).mode & 0o777).toBe(0o600);
    rmSync(folder, { recursive: true });
    expect((await (await open()).state()).fault).toBeNull();
    expect([folder, watchdog.socket].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test("refuses a folder or a socket that others can write to, and a second watchdog", async () => {
    const { watchdog, folder, address, open } = await guarded();
    await expect(startWatchdog(address, () => {})).rejects.toMatchObject(fails("conflict", `${process.pid}`));
    chmodSync(watchdog.socket, 0o666);
    await expect(open()).rejects.toMatchObject(fails("conflict", "another user's"));
    chmodSync(folder, 0o777);
    await expect(startWatchdog(address, () => {})).rejects.toMatchObject(fails("forbidden", folder));
    await expect(resolveArm({ host: " " })).rejects.toMatchObject(fails("invalid_input"));
  });

  test("gives an arm to one daemon at a time, whatever name it is called by", async () => {
    const { open, setup } = await guarded();
    const first = await open();
    const profile = { ...setup.profile, arm: { ...setup.profile.arm, host: "localhost" } };
    await expect(open({ ...setup, profile })).rejects.toMatchObject(fails("conflict", "Another daemon"));
    await first.close();
    expect((await (await open()).state()).moving).toBe(false);
  });

  test("says so when the control box cannot be reached", async () => {
    const { open, close, setup } = await guarded();
    close();
    await expect((await open()).state()).rejects.toMatchObject(fails("arm_fault", "ECONNREFUSED"));
    expect(await probeXArm(setup)).toMatchObject({
      reachable: false,
      error: fails("arm_fault", "ECONNREFUSED"),
    });
  });

  test("lets a probe look at a moving arm without disturbing it", async () => {
    const { open, setup, arrivals, box } = await guarded();
    expect(await probeXArm(setup)).toMatchObject({ tcpOffsetMatches: false, daemon: undefined });
    const driver = await open();
    await driver.recover();
    const move = driver.move({ ...swing(0.05), speed: 0.1 }, 10);
    await once(arrivals, "move");
    expect(await probeXArm(setup)).toMatchObject({
      ...{ reachable: true, axes: 6, firmware: "2.7.103", serial: "XI130500000000", tcpOffsetMatches: true },
      ...{ fault: undefined, unsupported: undefined, daemon: { pid: process.pid } },
    });
    expect((await move).joints[0]).toBeCloseTo(0.05, 6);
    box.pressEmergencyStop();
    expect((await probeXArm(setup)).fault).toMatchObject(fails("emergency_stop"));
  });
});

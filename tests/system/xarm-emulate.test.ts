// Binds the xArm's own ports, so it needs root, or net.ipv4.ip_unprivileged_port_start at 502 or below.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { loadCellSetup } from "@cellwright/edge/cell-setup";
import { emulate } from "@cellwright/edge/cli/emulate";
import { connectTcp } from "@cellwright/edge/drivers/byte-stream";
import { XArmDriver } from "@cellwright/edge/drivers/xarm/driver";
import { systemClock } from "@cellwright/host/clock";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { packagePath } from "@cellwright/host/package-path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const options = { host: `127.0.0.${50 + (process.pid % 200)}`, profile: "sim-xarm6", seed: 1 };
const { host } = options;
const sdk = process.env.CELLWRIGHT_XARM_SDK;
let emulator: ReturnType<typeof spawn>;

beforeAll(async () => {
  const command = ["edge/cli/main.ts", "emulate", "--host", host, "--json"];
  emulator = spawn(process.execPath, ["--import", "tsx", ...command], {
    cwd: packagePath(""),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { value: line } = await createInterface(emulator.stdout)[Symbol.asyncIterator]().next();
  expect(JSON.parse(line ?? "null")).toMatchObject({ host, ports: [502, 503, 30000, 30001, 30002, 30003] });
});

afterAll(async () => {
  if (emulator.exitCode !== null) return;
  emulator.kill("SIGINT");
  expect(await once(emulator, "exit")).toEqual([0, null]);
});

test("a second emulator at the same address, or one with no address, is refused in words", async () => {
  await expect(emulate(options)).rejects.toMatchObject({
    code: "port_in_use",
    message: expect.stringContaining(`Port 502 on ${host}`),
  });
  await expect(emulate({ ...options, host: "", profile: "absent" })).rejects.toThrow(
    "Give --host an address",
  );
});

test.each([
  [30000, 784],
  [30001, 145],
  [30002, 587],
  [30003, 87],
])("port %i pushes frames of %i bytes unasked", async (port, length) => {
  let bytes = Buffer.alloc(0);
  for await (const chunk of connect(port, host)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= 2 * length) break;
  }
  expect([bytes.readUInt32BE(0), bytes.readUInt32BE(length)]).toEqual([length, length]);
});

test("the driver works it over TCP in real time", async () => {
  const setup = await loadCellSetup(options.profile);
  const driver = new XArmDriver({ connect: () => connectTcp(host, 502), clock: systemClock, setup });
  await driver.recover();
  const target = setup.profile.presets.home.with(0, 0.3);
  const startedAt = systemClock.now();
  expect((await driver.move({ kind: "joints", target, speed: 0.5 }, 30)).joints[0]).toBeCloseTo(0.3, 3);
  expect(systemClock.now() - startedAt).toBeGreaterThan(0.6);
  const { gripper } = await driver.move({ kind: "gripper", width: 0.03, speed: 0.2, force: 50 }, 30);
  expect(gripper).toEqual({ width: expect.closeTo(0.03, 3), grasped: false });
  await driver.close();
});

describe.runIf(sdk)("UFactory's Python SDK, from the checkout in CELLWRIGHT_XARM_SDK", () => {
  test("connects, moves the arm, reads it back, works the gripper and recovers from a collision", async () => {
    const { stdout } = await promisify(execFile)(
      "python3",
      ["-B", packagePath("tests/system/xarm-sdk-session.py"), host],
      { env: { PATH: process.env.PATH, HOME: temporaryFolder(), PYTHONPATH: sdk }, timeout: 120_000 },
    );
    const millimetres = (value) => expect.closeTo(value, 0);
    const radians = (value) => expect.closeTo(value, 2);
    const tilted = (...position) => [...position.map(millimetres), ...[3.1, 0.1, 0.3].map(radians)];
    const lowered = [...[350, 0, 225].map(millimetres), expect.any(Number), radians(0), radians(0)];
    // The SDK truncates openings both ways, so they read back up to 1 mm low.
    const opening = (width) => expect.toBeOneOf([width, width - 1]);
    expect(JSON.parse(/^RESULT (.*)$/m.exec(stdout)[1])).toEqual({
      connected: [true, 6, [2, 7, 103]],
      recovery: [0, 0, 0, 0, 0],
      linear: [0, tilted(350, 50, 200)],
      oneAxis: [0, tilted(350, 50, 230)],
      relative: [0, tilted(370, 20, 230)],
      joints: [0, [0.2, -0.5, -0.7, 0.1, 1.2, -0.3, 0].map(radians)],
      notWaiting: [0, 1],
      queued: [0, lowered],
      streamed: [2, lowered, [0, 0, 173.5, 0, 0, 0]],
      gripperEnable: [0, 0],
      gripper: [40, 0, 84].map((width) => [0, opening(width)]),
      pulses: [0, expect.closeTo(400, -1)],
      stopped: [4, 0],
      collision: [true, [31, 0]],
      backOut: [0, [0, 0]],
    });
  });
});

import { readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { savePictures } from "../cli/cell-pictures.ts";
import { https } from "../fixtures/cell-wire.ts";
import { pointCommandsAt } from "../fixtures/commands.ts";
import { disposableCloud, temporaryFolder, until } from "../fixtures/disposable-cloud.ts";
import { reportedProblems } from "./health.ts";
import { isJpeg } from "./jpeg.ts";

const a = { cell: "a" };
const well = { cameras: { left: null }, diskFreeBytes: 1e11, journal: null, unsentFrames: 3, wallTime: 2e12 };
const picture = (width) => sharp({ create: { width, height: 8, channels: 3, background: "red" } });
const jpeg = await picture(16).jpeg().toBuffer();

test.each([
  [{ cameras: { left: "unplugged" } }, "fault", "Camera left is not working: unplugged"],
  [{ journal: "EROFS" }, "fault", "EROFS"],
  [{ diskFreeBytes: 1e9 }, "warning", "1.00 GB"],
  [{ diskFreeBytes: 1e7 }, "fault", "0.01 GB"],
  [{ wallTime: 0 }, "warning", "63 years behind"],
  [{ wallTime: 2e12 + 300_000 }, "warning", "5 minutes ahead"],
  [{ unsentFrames: 900 }, "warning", "900 frames"],
])("%j is a %s", (wrong, severity, words) => {
  expect(reportedProblems({ ...well, ...wrong }, 2e12)).toMatchObject([
    { severity, message: expect.stringContaining(words) },
  ]);
});

test("only a change that people see is announced, a fault keeps work away, and a wrong clock does not", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  await until(async () =>
    expect(await site.api.cells.get.query(a)).toMatchObject({
      synced: true,
      arm: { version: 1 },
      gripper: { version: 1 },
    }),
  );
  const changed = vi.fn();
  site.cloud.core.changes.on("cells", changed);
  const report = (health) => Object.assign(cell.script, { health }) && cell.report();
  for (const diskFreeBytes of [9e10, 8e10]) await report({ diskFreeBytes, unsentFrames: 4 });
  expect(changed).not.toHaveBeenCalled();

  await report({ cameras: { left: "unplugged" } });
  expect(changed).toHaveBeenCalledOnce();
  const deployment = await site.deploy(1);
  await site.skip(2);
  expect(cell.performed).toEqual([]);
  expect((await site.api.cells.get.query(a)).state).toBe("fault");
  await report({ wallTime: 0 });
  expect(await site.ended(deployment)).toMatchObject({ succeeded: 1 });
  expect((await site.api.cells.get.query(a)).problems).toMatchObject([{ topic: "clock" }]);
});

test("a replayed presence is named, and a dead cell shows when it was last heard, even after a restart", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  const recorded = cell.sealed({ ...cell.presence(), armed: false });
  await cell.report();
  cell.publish("up", recorded);
  await cell.report();
  const { lastSeenAt, problem } = await site.api.cells.get.query(a);
  expect(problem.message).toContain("replayed");
  await cell.vanish();
  await site.restart({ rebuild: true });
  const view = await site.api.cells.get.query(a);
  expect(view).toMatchObject({
    state: "offline",
    tone: "off",
    health: null,
    machine: "scripted",
    problems: [{ topic: "link" }],
  });
  expect(view.lastSeenAt).toBeGreaterThanOrEqual(lastSeenAt);
});

test("only a whole, small JPEG passes for one", async () => {
  expect(isJpeg(jpeg)).toBe(true);
  const disguised = Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from("<svg onload='x()'/>"),
    jpeg.subarray(-2),
  ]);
  const cut = Array.from(jpeg, (_, length) => jpeg.subarray(0, length));
  const others = [
    await picture(4000).jpeg().toBuffer(),
    await picture(16).png().toBuffer(),
    disguised,
    ...cut,
  ];
  expect(others.filter(isJpeg)).toEqual([]);
});

test("a cell sends live views only while watched and within limits, and the command saves the latest", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  const request = { method: "PUT", path: "/live" };
  const put = (bytes) => {
    const body = JSON.stringify({ arm: null, cameras: { left: bytes.toString("base64") } });
    return https(cell.address, cell.tls, { ...request, body });
  };
  await expect(put(jpeg)).rejects.toThrow("Nobody is watching");
  expect(await site.api.cells.live.query(a)).toMatchObject({ cameras: {}, ageSeconds: null });
  await until(() => expect(cell.received).toContainEqual({ type: "watch", seconds: 6 }));
  await put(jpeg);
  await expect(put(Buffer.from("<svg/>"))).rejects.toThrow("not a small JPEG");
  const huge = { ...request, headers: { "content-length": 2 ** 21 } };
  await expect(https(cell.address, cell.tls, huge)).rejects.toMatchObject({ code: "too_large" });
  await site.skip(4);
  const stale = await site.api.cells.live.query(a);
  expect(stale.cameras.left).toBe(jpeg.toString("base64"));
  expect(stale.ageSeconds).toBeGreaterThan(4);

  const log = pointCommandsAt(site.cloud);
  // Time stands still, so that the picture stays fresh and the allowance does not refill.
  const { clock } = site.cloud.core;
  const stopped = vi.spyOn(clock, "now").mockReturnValue(clock.now());
  const fresh = await picture(32).jpeg().toBuffer();
  await Promise.all([savePictures("a", { out: temporaryFolder() }), put(fresh)]);
  expect(readFileSync(log.mock.lastCall[0])).toEqual(fresh);

  expect(() => Array.from({ length: 20 }, () => site.cloud.fleet.live.admit("a"))).toThrow(
    "10 live views a second",
  );
  stopped.mockRestore();
  await site.skip(32);
  await expect(put(jpeg)).rejects.toThrow("Nobody is watching");
});

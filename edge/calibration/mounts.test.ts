import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { expect, test } from "vitest";
import { setupWith } from "../fixtures/cells.ts";
import { subjectOf } from "./format.ts";
import { Mounts } from "./mounts.ts";
import { Shelf, shelfFolder } from "./shelf.ts";

const by = "local:ada";

async function physicalCell() {
  const setup = await setupWith();
  delete setup.profile.simulation;
  const shelf = new Shelf(temporaryFolder());
  const add = (x) => {
    const pose = { position: [x, 0, 1], quaternion: [1, 0, 0, 0] };
    const left = { mount: "base", pose, residualMm: 0.1, movedMm: 1, turnedDegrees: 1, views: [] };
    const report = { madeAt: 0, by, cameras: { left }, warnings: [] };
    return shelf.add({ version: 1, subject: subjectOf(setup, "a"), report, outlooks: {} }, {});
  };
  const open = (name = "a") => {
    const mounts = new Mounts(setup, name, shelf);
    mounts.refresh();
    return mounts;
  };
  return { setup, shelf, add, open };
}

const leftX = (mounts) => mounts.setup.cameras.left.pose.position[0];

test("a choice takes effect at the next refresh, and an earlier one or none can be gone back to", async () => {
  const { setup, shelf, add, open } = await physicalCell();
  const mounts = open();
  const [first, second] = [await add(0.1), await add(0.2)];
  for (const [ref, x] of [
    [second, 0.2],
    [first, 0.1],
    [null, 0.78],
  ]) {
    await shelf.choose(ref, by);
    expect(leftX(mounts)).not.toBe(x);
    mounts.refresh();
    expect([mounts.ref, leftX(mounts), setup.cameras.left.pose.position[0]]).toEqual([ref, x, 0.78]);
  }
});

test("calibrations made at once get a number each", async () => {
  const { shelf, add } = await physicalCell();
  await Promise.all([add(0.1), add(0.2), add(0.3)]);
  expect(shelf.numbers()).toEqual([1, 2, 3]);
});

test("a calibration is not applied to another cell, or to a camera that has been changed", async () => {
  const { setup, shelf, add, open } = await physicalCell();
  await shelf.choose(await add(0.1), by);
  expect(open("b").trouble.message).toMatch(/made for the cell a, and this is the cell b/);
  setup.profile.cameras.left.model = "d455";
  const mounts = open();
  expect(mounts.trouble.message).toMatch(/cameras: left\. Run `cellwright-edge calibrate`/);
  expect([mounts.ref, leftX(mounts)]).toEqual([null, 0.78]);
});

test("an edited, damaged or newer file stops work until another is chosen", async () => {
  const { shelf, add, open } = await physicalCell();
  await shelf.choose(await add(0.1), by);
  appendFileSync(shelf.path(1), " ");
  expect(open().trouble.message).toMatch(/has been edited/);
  writeFileSync(shelf.path(1), '{"version":2}');
  expect(open().trouble.message).toMatch(/format 2 is newer/);
  writeFileSync(join(shelf.folder, "current.json"), "{");
  const mounts = open();
  await expect(mounts.check()).rejects.toThrow(/current\.json is not JSON/);
  await shelf.choose(null, by);
  mounts.refresh();
  expect(mounts.trouble).toBeUndefined();
});

test("a copy of a shipped profile does not share its calibrations, and data folders do not split them", async () => {
  const { profile } = await setupWith();
  const shipped = shelfFolder(profile, { profile: "sim-xarm6", data: "a" });
  expect(shelfFolder(profile, { profile: "sim-xarm6", data: "b" })).toBe(shipped);
  expect(shelfFolder(profile, { profile: import.meta.filename })).not.toBe(shipped);
});

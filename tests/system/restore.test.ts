import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { atLength } from "@cellwright/host/fixtures/waits";
import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { lastingLink } from "../fixtures/servers.ts";

test("after the loss of the cloud's disk, a cell makes good an episode and its frames", async () => {
  const lab = disposableLab();
  const link = await lastingLink();
  let cloud = await lab.up("--sim", 0, "--data", "lost", ...link);
  const enrol = async () => lab.edge("enrol", (await lab.cellwright("cells", "add", "bench")).token);
  const startCell = () => lab.start("cellwright-edge", ["run", "--profile", "sim-xarm6"]);
  const blobsIn = (data) =>
    readdirSync(join(lab.folder, data, "blobs"), { recursive: true })
      .map((path) => basename(path))
      .filter((name) => name.length === 64);
  async function restore(data, snapshot) {
    await cloud.stop();
    const restored = await lab.cellwright("restore", "backup", "--data", data, "--snapshot", snapshot);
    cloud = await lab.up("--sim", 0, "--data", data, ...link);
    return restored;
  }

  const beforeEnrolment = await lab.cellwright("backup", "backup");
  await enrol();
  const cell = await startCell();
  const { snapshot } = await lab.cellwright("backup", "backup");
  const job = await lab.deploy("pick-brick", 1, "--wait");
  const [{ id }] = (await lab.cellwright("episodes")).items;
  await atLength(async () =>
    expect((await lab.cellwright("episodes", "export", id, "--force")).missing).toEqual([]),
  );
  const frames = blobsIn("lost").filter((hash) => hash !== job.program.hash);
  const isMadeGood = (data) =>
    atLength(async () => {
      expect(blobsIn(data)).toEqual(expect.arrayContaining(frames));
      expect((await lab.cellwright("episodes")).items).toMatchObject([{ id, outcome: "succeeded" }]);
    });

  expect(await restore("second", snapshot)).toMatchObject({ cells: ["bench"] });
  await atLength(async () => expect(await lab.cellwright("cells")).toMatchObject([{ state: "unconfirmed" }]));
  expect((await lab.cellwright("episodes")).items).toEqual([]);
  expect(await lab.cellwright("cells", "confirm", "--all")).toEqual({ confirmed: ["bench"] });
  await isMadeGood("second");

  await cell.stop();
  expect(await restore("third", beforeEnrolment.snapshot)).toMatchObject({ cells: [] });
  expect(await enrol()).not.toHaveProperty("error");
  await startCell();
  await isMadeGood("third");

  expect(await lab.cellwright("retention", "run", "--days", 0)).toMatchObject({ episodes: 1 });
  expect((await lab.cellwright("replay", id)).error.message).toMatch(/removed by retention/);
  await lab.cellwright("audit", "export", "ledger.jsonl");
  expect(await lab.cellwright("audit", "verify", "ledger.jsonl")).toMatchObject({ ok: true, restores: [{}] });
});

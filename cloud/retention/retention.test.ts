import { utimesSync } from "node:fs";
import { join } from "node:path";
import { BlobFolder } from "@cellwright/host/blobs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { backUp } from "../backup/backup.ts";
import { BackupFolder } from "../backup/format.ts";
import { disposableCloud, failure, temporaryFolder, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { compare, reaches } from "../lab/comparison/fixtures/sides.ts";
import { comparisons } from "../lab/comparison/tables.ts";
import { exploring } from "../lab/exploration/fixtures/exploring.ts";
import { searches } from "../lab/search/tables.ts";
import { causeOf } from "../people/credentials.ts";
import { Census } from "./census.ts";
import { Retention, schedule } from "./retention.ts";

const day = 24 * 3600 * 1000;

async function withCell() {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { run: () => undefined });
  /** Runs the next episode of any deployment, whose films are these. */
  async function film(...texts) {
    const id = await until(() => cell.episode.order.episode);
    const blobs = [];
    for (const text of texts) blobs.push(await cell.putBlob(Buffer.from(text)));
    for (const blob of blobs) cell.record("footage", { camera: "left", blob, frames: [] });
    cell.end(ending("succeeded"));
    await until(() => expect(site.records("episode.ended").at(-1).episode).toBe(id));
    return { id, blobs };
  }
  const run = (options = {}) =>
    site.cloud.retention.run({ days: 1, now: Date.now() + 2 * day, ...options }, causeOf("owner"));
  const stored = (hashes) => Promise.all(hashes.map((hash) => site.cloud.core.blobs.has(hash)));
  return { site, cell, film, run, stored };
}

test("it removes only what nothing kept names, says so, and leaves the ledger whole", async () => {
  const { site, cell, film, run, stored } = await withCell();
  const first = await site.deploy(1);
  const old = await film("own", "shared");
  await site.ended(first);
  await site.deploy(2);
  const unfinished = await film("shared", "of a running job");
  const others = [await cell.putBlob(Buffer.from("not yet named")), first.program.hash, ...unfinished.blobs];

  expect(await run({ now: Date.now() })).toMatchObject({ blobs: 0 });
  const found = { episodes: 1, blobs: 1, bytes: 3 };
  expect(await run({ dryRun: true })).toMatchObject(found);
  expect([await stored(old.blobs), site.records("recordings.removed")]).toEqual([[true, true], []]);
  expect(await run()).toMatchObject(found);
  expect(await stored([...old.blobs, ...others])).toEqual([false, true, true, true, true, true]);
  expect(await run()).toMatchObject({ blobs: 0 });

  await site.restart({ rebuild: true });
  expect(site.records("recordings.removed")).toMatchObject([
    { actor: "person:owner", data: { episodes: [old.id] } },
  ]);
  const [removed, kept] = await site.episodes();
  expect([removed.recordingRemovedAt > 0, removed.outcome, kept.recordingRemovedAt]).toEqual([
    true,
    "succeeded",
    null,
  ]);
  const said = { code: "not_found", message: expect.stringContaining("removed by retention") };
  expect(await failure(site.blob(old.blobs[0]))).toMatchObject(said);
  expect(await failure(site.api.debugging.firings.query({ episode: old.id }))).toMatchObject(said);
  expect((await site.api.reports.episode.query({ id: old.id })).result.recording).toEqual(said.message);
  expect((await site.api.exports.csv.query()).text).toContain(new Date(removed.recordingRemovedAt).toJSON());
});

test("the recordings of a search's confirmation stay until the search has ended", async () => {
  const { site, film } = await withCell();
  const created = await compare(site, { episodes: 2 });
  const { blobs } = await film("first");
  await film("second");
  await reaches(site, created, { state: "finished" });
  const { db } = site.cloud.core.store;
  const doomedWhile = (state) => {
    const search = { id: "s", actor: "", trace: "", spec: {}, phase: "ablate", createdAt: 0, state };
    db.insert(searches).values(search).run();
    db.update(comparisons).set({ parent: search.id }).run();
    const census = new Census(db, [[blobs[0], 5]], Date.now() + day);
    while (census.advance());
    db.delete(searches).run();
    return census.doomed();
  };
  const doomed = await site.cloud.core.store.write(() => ["running", "finished"].map(doomedWhile));
  expect(doomed).toEqual([[], blobs]);
});

test("a picture that is sent again is spared, even while the sweep runs", async () => {
  const { site, cell } = await withCell();
  const { blobs } = site.cloud.core;
  const folder = new BlobFolder(join(site.data, "blobs"));
  const hash = await cell.putBlob(Buffer.from("again"));
  utimesSync(folder.pathOf(hash), 0, 0);
  await blobs.sweeping(async () => {
    await cell.putBlob(Buffer.from("again"));
    await blobs.remove(hash);
  });
  expect((await folder.list()[Symbol.asyncIterator]().next()).value.storedAt).toBeGreaterThan(day);
});

test("it is off by default, an admin's to set, and then runs by itself", async () => {
  const { site, cell, film, stored } = await withCell();
  const job = await site.deploy(1);
  const { blobs } = await film("own");
  await site.ended(job);
  await cell.vanish();
  const clock = { now: () => time };
  let time = 0;
  const retention = new Retention({ ...site.cloud.core, clock });
  const after = (seconds) => {
    time += seconds;
    return retention.tick(Date.now() + 2 * day).then(() => stored(blobs));
  };
  expect(await after(schedule.every)).toEqual([true]);
  const { api } = await site.as("engineer");
  expect(await failure(api.retention.configure.mutate({ days: 1 }))).toMatchObject({ code: "forbidden" });
  expect(await failure(api.retention.run.mutate({ days: 0, dryRun: false }))).toMatchObject({
    code: "forbidden",
  });
  await retention.configure(1, causeOf("owner"));
  expect(await after(schedule.first - 1)).toEqual([true]);
  expect(await after(1)).toEqual([false]);
  expect(site.records("recordings.removed")).toMatchObject([{ actor: "cloud:retention" }]);
});

test("the recordings of an agent's own attempts stay until its exploration has ended", async () => {
  const lab = await exploring();
  const { site, cell } = lab;
  await lab.use("reset");
  const blob = await cell.putBlob(Buffer.from("by hand"));
  cell.record("footage", { camera: "left", blob, frames: [] });
  await lab.use("finish");
  await until(() => expect(site.records("episode.ended")).toHaveLength(1));
  const run = () => site.cloud.retention.run({ days: 1, now: Date.now() + 2 * day }, causeOf("owner"));
  expect(await run()).toMatchObject({ blobs: 0 });
  await lab.steer("cancel");
  expect(await run()).toMatchObject({ blobs: 1 });
});

test("a removed picture's thumbnail goes with it", async () => {
  const { site, film, run } = await withCell();
  const deployment = await site.deploy(1);
  const grey = sharp({ create: { width: 8, height: 8, channels: 3, background: "grey" } });
  const { blobs } = await film(await grey.png().toBuffer());
  await site.ended(deployment);
  const headers = { authorization: `Bearer ${site.cloud.token}` };
  const thumbnail = () => fetch(`${site.cloud.url}/blobs/${blobs[0]}?width=160`, { headers });
  expect((await thumbnail()).status).toBe(200);
  await run();
  const removed = await thumbnail();
  expect(removed.status).toBe(404);
  expect(await removed.text()).toContain("removed by retention");
});

test("a removed picture that recurs is no longer taken for removed, so a backup keeps it if the cloud loses it", async () => {
  const { site, film, run } = await withCell();
  const first = await site.deploy(1);
  const { blobs } = await film("recurring");
  await site.ended(first);
  await run();
  await site.deploy(1);
  await film("recurring");

  const source = { data: site.data, blobs: new BlobFolder(join(site.data, "blobs")) };
  const backup = new BackupFolder(temporaryFolder());
  await backUp(source, backup);
  await source.blobs.remove(blobs[0]);
  expect(await backUp(source, backup, { keep: 1 })).toMatchObject({ lost: blobs });
  expect(await backup.blobs.has(blobs[0])).toBe(true);
  expect((await failure(site.blob(blobs[0]))).message).not.toContain("retention");
});

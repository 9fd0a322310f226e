import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BlobFolder } from "@cellwright/host/blobs";
import { expect, test, vi } from "vitest";
import { connect } from "../api/client.ts";
import { exportPage } from "../audit/export.ts";
import { readKeptHeads } from "../audit/verify/kept-heads.ts";
import { linesOf } from "../audit/verify/lines.ts";
import { verifyExport } from "../audit/verify/verify.ts";
import { enrol } from "../fixtures/cell-wire.ts";
import {
  disposableCloud,
  failure,
  program,
  task,
  temporaryFolder,
  until,
} from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { accounts } from "../people/tables.ts";
import { removedBlobs } from "../retention/tables.ts";
import { Store } from "../store/store.ts";
import { backUp, verifyBackup } from "./backup.ts";
import { BackupFolder } from "./format.ts";
import { restore } from "./restore.ts";

async function withBackup() {
  const site = await disposableCloud();
  const backup = new BackupFolder(join(temporaryFolder(), "backup"));
  const source = { data: site.data, blobs: new BlobFolder(join(site.data, "blobs")) };
  const save = (options = {}) => backUp(source, backup, options);
  async function goBack() {
    await site.cloud.close();
    const restored = await restore(backup, { data: site.data, replace: true });
    await site.start();
    return restored;
  }
  return { site, backup, source, save, goBack };
}

async function* chunks(text) {
  yield Buffer.from(text);
}

test("a backup is private, copies each blob once, names damage, and prunes only what no snapshot lists", async () => {
  const { site, backup, source, save } = await withBackup();
  const [kept, dropped] = [await source.blobs.put("kept"), await source.blobs.put("dropped")];
  const first = await save();
  expect(first).toMatchObject({ blobs: 2, copied: { blobs: 2 }, entries: site.cloud.core.ledger.size });
  for (const path of ["", ...readdirSync(backup.root, { recursive: true })].filter((each) => each !== "lock"))
    expect(statSync(join(backup.root, path)).mode & 0o077, path).toBe(0);

  await source.blobs.remove(dropped);
  expect(await save({ keep: 2 })).toMatchObject({ blobs: 2, lost: [dropped] });
  const { store } = site.cloud.core;
  await store.write(() => store.db.insert(removedBlobs).values({ hash: dropped, at: 0 }).run());
  const rotten = await source.blobs.put("rotten");
  writeFileSync(source.blobs.pathOf(rotten), "rot");
  const second = await save({ keep: 1 });
  expect(second).toMatchObject({
    blobs: 1,
    copied: { blobs: 0 },
    damaged: [rotten],
    lost: [],
    removed: [first.snapshot, expect.any(String)],
  });
  expect([await backup.blobs.has(kept), await backup.blobs.has(dropped)]).toEqual([true, false]);
  expect(await verifyBackup(backup)).toMatchObject({ snapshots: [second.snapshot] });

  writeFileSync(backup.blobs.pathOf(kept), "KEPT");
  await expect(verifyBackup(backup)).rejects.toMatchObject({ details: { damaged: [kept] } });
  writeFileSync(backup.pathOf(second.snapshot, "keys.json"), "{}");
  const data = join(temporaryFolder(), "data");
  await expect(restore(backup, { data })).rejects.toThrow(/keys.json is damaged/);
  expect(existsSync(data)).toBe(false);
});

test("neither command writes over what is not its own", async () => {
  const { site, backup, source, save } = await withBackup();
  await save();
  await expect(backUp(source, new BackupFolder(site.data))).rejects.toThrow(/files that are no backup/);
  const other = await disposableCloud();
  await expect(backUp({ ...source, data: other.data }, backup)).rejects.toThrow(/another cloud's backup/);
  await expect(restore(backup, { data: other.data, replace: true })).rejects.toMatchObject({
    code: "data_in_use",
  });
  await other.cloud.close();
  await expect(restore(backup, { data: other.data })).rejects.toThrow(/holds a cloud/);

  mkdirSync(join(other.data, "restoring"));
  await expect(other.start()).rejects.toThrow(/was cut short/);
  const keys = readFileSync(join(other.data, "keys.json"), "utf8");
  const { setAside } = await restore(backup, { data: other.data, replace: true });
  expect(readFileSync(join(setAside, "keys.json"), "utf8")).toBe(keys);
  await other.start();
  expect(other.cloud.authority.pin).toBe(site.cloud.authority.pin);
});

test("a restore brings back no credential, and nothing that runs by itself", async () => {
  const { site, save, goBack } = await withBackup();
  const ada = await site.as("admin", { name: "ada" });
  const password = { userId: "ada", accountId: "ada", providerId: "credential", password: "hash" };
  const { store } = site.cloud.core;
  const row = { id: "ada", createdAt: new Date(), updatedAt: new Date(), ...password };
  await store.write(() => store.db.insert(accounts).values(row).run());
  const { token } = await ada.api.tokens.create.mutate({ name: "ci" });
  await enrol((await site.api.pools.add.mutate({ name: "farm", size: 2 })).token);
  await site.api.prompts.webhooks.add.mutate({ name: "chat", url: `${site.cloud.url}/hook` });
  await site.api.retention.configure.mutate({ days: 30 });
  const job = await site.deploy(3);
  const schedule = await site.api.deployments.schedules.create.mutate({
    program,
    task,
    episodes: 1,
    cron: "0 0 1 1 *",
  });
  const owner = site.cloud.token;
  const { entries } = await save();

  expect(await goBack()).toMatchObject({
    ...{ people: ["ada"], tokens: ["ada/ci"], pools: ["farm"], webhooks: ["chat"], sessions: 1 },
    ...{ paused: [job.id, schedule.id], retention: true },
  });
  const { url, core } = site.cloud;
  for (const { api } of [ada, connect({ url, token }), connect({ url, token: owner })])
    expect(await failure(api.me.query())).toMatchObject({ code: "unauthorized" });
  expect(await site.api.people.list.query()).toMatchObject([{ name: "ada", state: "invited" }]);
  expect(await site.api.pools.list.query()).toEqual([]);
  expect(await site.api.cells.list.query()).toMatchObject([{ id: "farm-1" }]);
  expect(await site.api.pools.revoke.mutate({ name: "farm" })).toMatchObject({ workers: ["farm-1"] });
  expect(await site.api.cells.list.query()).toEqual([]);
  expect(await site.api.prompts.webhooks.list.query()).toEqual([]);
  expect(await site.api.retention.get.query()).toEqual({ days: null });
  expect([...core.ledger.read()][entries].record).toMatchObject({
    kind: "cloud.restored",
    data: { backup: { entries }, mayBeLost: expect.stringContaining("revocations") },
  });
  const cell = await site.addCell("a");
  await site.skip(8);
  expect(cell.performed).toEqual([]);
  await site.api.deployments.resume.mutate({ id: job.id });
  expect(await site.ended(job)).toMatchObject({ succeeded: 3 });
});

test("a cell takes only holds until it is confirmed, its records then count once, and the audit explains the fork", async () => {
  const { site, save, goBack } = await withBackup();
  const cell = await site.addCell("a", { run: () => undefined });
  const job = await site.deploy(2);
  await until(() => expect(site.records("episode.started")).toHaveLength(1));
  const { entries } = await save();
  cell.script.run = () => ending("succeeded");
  cell.end(ending("succeeded"));
  await site.ended(job);
  const head = await site.cloud.audit.head();
  await cell.vanish();

  const restored = await goBack();
  await site.restart({ rebuild: true });
  cell.journal.acked = 0;
  await cell.connect();
  expect(await site.api.cells.list.query()).toMatchObject([{ state: "unconfirmed" }]);
  await expect(cell.putBlob(Buffer.from("frame"))).rejects.toThrow(/cells confirm a/);
  const refusal = await failure(site.api.cells.arm.mutate({ cell: "a", clears: [] }));
  expect(refusal.message).toMatch(/restored from a backup/);
  expect(await site.api.cells.hold.mutate({ cell: "a" })).toMatchObject({ confirmed: true });
  expect(site.records("episode.ended")).toEqual([]);

  await site.api.cells.confirm.mutate({ cell: "a" });
  for (const _ of [1, 2]) await cell.offer(cell.journal.lines);
  expect((await cell.report()).restore).toBe(restored.id);
  expect(site.records("episode.ended")).toHaveLength(2);
  // The order of the second was lost, so it is in the record but scores no slot.
  expect((await site.episodes()).map((each) => each.job)).toEqual([job.id, null]);
  expect(await site.api.deployments.get.query(job)).toMatchObject({ status: "paused", succeeded: 1 });

  const { header, entries: size } = await site.cloud.audit.beginExport();
  const file = `${header}\n${exportPage(site.cloud.core.store.db, { from: 1, size }).text}`;
  const verify = (trust = {}) => verifyExport(linesOf(chunks(file)), { name: "export", ...trust });
  const kept = await readKeptHeads(linesOf(chunks(JSON.stringify(head))), "heads");
  const fork = { id: restored.id, position: entries + 1 };
  expect(await verify()).toMatchObject({ restores: [{ ...fork, lost: 0 }] });
  await expect(verify({ kept })).rejects.toMatchObject({
    details: { problem: "restored", position: entries + 1 },
  });
  const accepted = (await verify()).restores.map(({ leaf }) => leaf);
  expect(await verify({ kept, accepted })).toMatchObject({
    restores: [{ lost: head.size - entries }],
    witnessed: 0,
  });
  // A restore excuses no head from before the backup.
  const earlier = [{ ...kept[0], size: entries }];
  await expect(verify({ kept: earlier, accepted })).rejects.toMatchObject({
    details: { problem: "rewritten" },
  });
});

test("a snapshot made while the clock was ahead is not taken for the latest, nor kept in its place", async () => {
  const { backup, save } = await withBackup();
  const ahead = vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2099, 0, 1));
  const first = await save().finally(() => ahead.mockRestore());
  const [second, third] = [await save(), await save({ keep: 2 })];
  expect(backup.choose()).toBe(third.snapshot);
  expect([third.removed, backup.snapshots()]).toEqual([[first.snapshot], [second.snapshot, third.snapshot]]);
});

test.each([
  ["missing", (path) => rmSync(path)],
  ["empty", (path) => writeFileSync(path, "")],
])("a cloud whose database is %s does not begin another ledger, and can be restored", async (_, lose) => {
  const { site, save, goBack } = await withBackup();
  await site.deploy(1);
  await save();
  await site.cloud.close();
  lose(join(site.data, "cloud.db"));
  await expect(site.start()).rejects.toThrow(/cloud.db is missing or empty/);
  await expect(site.start()).rejects.toThrow(/cloud.db is missing or empty/);
  await goBack();
  expect((await site.api.deployments.list.query()).items).toHaveLength(1);
});

test("an older database that is copied back starts only by a restore, so a cancelled job and a revoked cell stay out", async () => {
  const { site, save, goBack } = await withBackup();
  await site.enrol("stolen");
  const job = await site.deploy(1);
  await site.cloud.close();
  const path = join(site.data, "cloud.db");
  const older = readFileSync(path);
  await site.start();
  await site.api.deployments.cancel.mutate({ id: job.id });
  await site.api.cells.revoke.mutate({ cell: "stolen" });
  await site.cloud.close();
  const newer = readFileSync(path);

  writeFileSync(path, older);
  await expect(site.start()).rejects.toThrow(/cloud.db is older than its folder/);
  await expect(site.start()).rejects.toThrow(/cloud.db is older than its folder/);
  writeFileSync(path, newer);
  await site.start();
  await site.cloud.close();

  writeFileSync(path, older);
  await save();
  expect(await goBack()).toMatchObject({ cells: ["stolen"], paused: [job.id] });
  // The history that was left behind is no way round the restore, however long it is.
  await site.cloud.close();
  writeFileSync(path, newer);
  await expect(site.start()).rejects.toThrow(/cloud.db is older than its folder/);
});

test("a running cloud notes how far its ledger has come, for when it is killed", async () => {
  const { site } = await withBackup();
  await site.deploy(1);
  await site.skip(6);
  const noted = () => JSON.parse(readFileSync(join(site.data, "high-water.json"), "utf8"));
  await until(() => expect(noted().position).toBe(site.cloud.core.ledger.size));
});

test("a cloud with another ledger does not push out the snapshots of its first", async () => {
  const { site, backup, save, goBack } = await withBackup();
  await site.deploy(1);
  const { snapshot } = await save();
  await site.cloud.close();
  for (const name of readdirSync(site.data))
    if (/^(cloud.db|high-water)/.test(name)) rmSync(join(site.data, name));
  new Store(join(site.data, "cloud.db")).close();
  await site.start();
  await expect(save({ keep: 1 })).rejects.toThrow(/no longer has/);
  expect(backup.snapshots()).toEqual([snapshot]);

  await goBack();
  const restored = await save();
  // A damaged snapshot stands in the way of no new one.
  writeFileSync(backup.pathOf(restored.snapshot, "cloud.db"), "rot");
  expect(await save({ keep: 1 })).toMatchObject({ removed: [snapshot, restored.snapshot] });
});

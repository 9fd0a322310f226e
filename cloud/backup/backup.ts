import { createPublicKey } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { chmod, mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { BlobStore } from "@cellwright/host/blobs";
import { packageVersion } from "@cellwright/host/command";
import { claimFolder } from "@cellwright/host/data-folder";
import { syncFolder, writeDurably } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";
import { fingerprintOf } from "../audit/format.ts";
import { openAuthority } from "../link/authority.ts";
import { type Progress, readEach } from "./copy-blobs.ts";
import { checkDatabase, copyDatabase, firstLeaf, unremoved } from "./database.ts";
import { type BackupFolder, blobList, databaseFile, hashOfFile, keyFiles, manifestFile } from "./format.ts";

const draft = "draft";
/** The last is in the root of a fresh disk. */
const ownNames = ["snapshots", "blobs", "lock", "lock-journal", "lost+found"];

interface Source {
  data: string;
  blobs: BlobStore;
}

export function requireCloudData(data: string): void {
  if (existsSync(join(data, databaseFile)) && existsSync(join(data, "keys.json"))) return;
  throw new CellwrightError("not_found", `${data} is not a cloud's data folder. Name it with --data.`);
}

/** Adds a snapshot of a cloud, running or not, and then keeps the latest `keep`. A failure adds none. */
export async function backUp(
  source: Source,
  backup: BackupFolder,
  { keep = Infinity, progress }: { keep?: number; progress?: Progress } = {},
) {
  requireCloudData(source.data);
  const { signingKey } = await openAuthority(join(source.data, "keys.json"));
  const cloud = fingerprintOf(createPublicKey(signingKey));
  await requireOwn(backup, cloud);
  await requireSameLedger(backup, source.data);
  const release = await claimFolder(backup.root, 0);
  const discardDraft = () => rm(backup.pathOf(draft), { recursive: true, force: true });
  try {
    await chmod(backup.root, 0o700);
    await discardDraft();
    const made = await writeSnapshot(source, backup, { cloud, progress });
    return { ...made, removed: await prune(backup, keep) };
  } finally {
    await discardDraft().finally(release);
  }
}

/** Pruning deletes, so the folder must hold nothing but this cloud's backups. */
async function requireOwn(backup: BackupFolder, cloud: string): Promise<void> {
  const names = existsSync(backup.root) ? readdirSync(backup.root) : [];
  const refusal = (what: string) =>
    new CellwrightError("conflict", `${backup.root} holds ${what}. Give a new or empty folder.`);
  const isBegun = names.includes("snapshots");
  if (names.some((name) => !ownNames.includes(name) || (name === "blobs" && !isBegun)))
    throw refusal("files that are no backup");
  for (const snapshot of backup.snapshots())
    if ((await backup.manifestOf(snapshot)).cloud !== cloud) throw refusal("another cloud's backup");
}

/** The snapshots of another ledger under the same key would displace these. */
async function requireSameLedger(backup: BackupFolder, data: string): Promise<void> {
  const latest = backup.snapshots().at(-1);
  // A damaged snapshot says nothing, and is all the more reason for a new one.
  if (!latest || !(await backup.checkedManifestOf(latest).catch(() => false))) return;
  const saved = firstLeaf(backup.pathOf(latest, databaseFile));
  if (!saved || saved === firstLeaf(join(data, databaseFile))) return;
  const message = `${backup.root} holds a ledger that the cloud in ${data} no longer has`;
  throw new CellwrightError("conflict", `${message}. Restore it, or give a new or empty folder.`);
}

async function writeSnapshot(
  { data, blobs }: Source,
  backup: BackupFolder,
  { cloud, progress }: { cloud: string; progress?: Progress },
) {
  const pathOf = (file = "") => backup.pathOf(draft, file);
  await mkdir(pathOf(), { recursive: true, mode: 0o700 });
  const at = Date.now();
  progress?.("Copying the database");
  copyDatabase(join(data, databaseFile), pathOf(databaseFile));
  progress?.("Checking the ledger");
  const entries = checkDatabase(pathOf(databaseFile));
  const keys = keyFiles.filter((file) => existsSync(join(data, file)));
  for (const file of keys) await writeDurably(pathOf(file), await readFile(join(data, file)));

  // After the database, so that every blob which the cloud had at that commit is listed.
  const { present, absent, ...copy } = await copyNewBlobs(blobs, backup, progress);
  // The backup may have the last copy of what the cloud has lost, as with a disk that is not mounted.
  const lost = unremoved(join(data, databaseFile), absent);
  const listed = present.concat(lost);
  await writeDurably(pathOf(blobList), listed.map((hash) => `${hash}\n`).join(""));

  const files: Record<string, string> = {};
  for (const file of [databaseFile, blobList, ...keys]) files[file] = await hashOfFile(pathOf(file));
  const manifest = { version: 1, at, software: packageVersion, cloud, entries, blobs: listed.length, files };
  await writeDurably(pathOf(manifestFile), `${JSON.stringify(manifest, null, 2)}\n`);
  const snapshot = backup.nextName(at);
  await rename(pathOf(), backup.pathOf(snapshot));
  await syncFolder(backup.pathOf(""));
  return { snapshot, entries, blobs: listed.length, lost, ...copy };
}

async function copyNewBlobs(blobs: BlobStore, backup: BackupFolder, progress?: Progress) {
  const sizes = new Map<string, number>();
  for await (const { hash, bytes } of backup.blobs.list()) sizes.set(hash, bytes);
  const listed: string[] = [];
  const fresh: string[] = [];
  for await (const { hash, bytes } of blobs.list()) (sizes.get(hash) === bytes ? listed : fresh).push(hash);

  const copied = { blobs: 0, bytes: 0 };
  // One that is missing by now was removed by retention meanwhile.
  const { damaged } = await readEach(blobs, fresh, {
    progress,
    async take(bytes, hash) {
      if (sizes.has(hash)) await backup.blobs.remove(hash);
      await backup.blobs.get(await backup.blobs.put(bytes));
      listed.push(hash);
      copied.blobs++;
      copied.bytes += bytes.length;
    },
  });
  // An earlier copy may be the only good one left.
  const present = listed.concat(damaged.filter((hash) => sizes.has(hash)));
  for (const hash of present) sizes.delete(hash);
  return { present, absent: [...sizes.keys()], copied, damaged };
}

/** Deletes the oldest snapshots, and then the blobs that no other lists. */
async function prune(backup: BackupFolder, keep: number): Promise<string[]> {
  const kept = backup.snapshots();
  const removed = kept.splice(0, kept.length - Math.max(1, keep));
  if (removed.length === 0) return [];
  const wanted = new Set<string>();
  for (const snapshot of kept) {
    await backup.checkedManifestOf(snapshot);
    for (const hash of await backup.blobsOf(snapshot)) wanted.add(hash);
  }
  for (const snapshot of removed) {
    await rename(backup.pathOf(snapshot), backup.pathOf(draft));
    await rm(backup.pathOf(draft), { recursive: true });
  }
  for await (const { hash } of backup.blobs.list()) if (!wanted.has(hash)) await backup.blobs.remove(hash);
  return removed;
}

/** Reads all of one snapshot, and throws unless it is whole. */
export async function verifyBackup(backup: BackupFolder, named?: string, progress?: Progress) {
  const snapshot = backup.choose(named);
  const { at, entries, blobs } = await backup.checkedManifestOf(snapshot);
  checkDatabase(backup.pathOf(snapshot, databaseFile));
  const { missing, damaged } = await readEach(backup.blobs, await backup.blobsOf(snapshot), { progress });
  const [first, ...others] = [...damaged, ...missing];
  if (!first) return { snapshot, at, entries, blobs, snapshots: backup.snapshots() };
  const which = `${backup.blobs.pathOf(first)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  const message = `Damaged or missing: ${which}. Delete what is damaged and back up again, to copy it afresh.`;
  throw new CellwrightError("corrupt_data", message, { damaged, missing });
}

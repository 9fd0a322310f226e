import { existsSync } from "node:fs";
import { chmod, copyFile, mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { BlobFolder } from "@cellwright/host/blobs";
import { systemClock } from "@cellwright/host/clock";
import { claimFolder } from "@cellwright/host/data-folder";
import { syncFolder, writeDurably } from "@cellwright/host/files";
import { standardLog } from "@cellwright/host/log";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { newId } from "@cellwright/protocol/record/ids";
import { openBucket } from "../blobs/open.ts";
import { openCore } from "../core.ts";
import { type Progress, readEach } from "./copy-blobs.ts";
import { copyDatabase } from "./database.ts";
import { type BackupFolder, databaseFile, keyFiles, nameOfTime } from "./format.ts";
import { highWaterFile } from "./high-water.ts";
import { restoringFolder } from "./incomplete.ts";
import { recordRestore } from "./precautions.ts";

/** A cloud's own files. Its blobs, and the folders of its simulated cells, stay where they are. */
const replaced = [
  databaseFile,
  `${databaseFile}-wal`,
  `${databaseFile}-shm`,
  highWaterFile,
  "token.json",
  ...keyFiles,
];

export interface RestoreOptions {
  data: string;
  snapshot?: string;
  /** The path of a bucket's settings. */
  bucket?: string;
  /** Lets it set aside a cloud that is there. */
  replace?: boolean;
  progress?: Progress;
}

/** Makes a stopped cloud's data folder from a snapshot. It deletes nothing, and never writes to the backup. */
export async function restore(backup: BackupFolder, options: RestoreOptions) {
  const { data, progress } = options;
  const snapshot = backup.choose(options.snapshot);
  const manifest = await backup.checkedManifestOf(snapshot);
  const release = await claimFolder(data, 0);
  try {
    const present = replaced.filter((file) => existsSync(join(data, file)));
    if (present.length > 0 && !options.replace) {
      const remedy = "Give another --data, or --replace to set that one's database and keys aside";
      throw new CellwrightError("conflict", `${data} holds a cloud. ${remedy}.`);
    }
    await chmod(data, 0o700);
    const blobs = (await openBucket(data, options.bucket)) ?? new BlobFolder(join(data, "blobs"));
    const hashes = await backup.blobsOf(snapshot);
    const unread = await readEach(blobs, hashes, { progress });
    const { missing, damaged } = await readEach(backup.blobs, [...unread.missing, ...unread.damaged], {
      progress,
      async take(bytes, hash) {
        if (unread.damaged.includes(hash)) await blobs.remove(hash);
        await blobs.put(bytes);
      },
    });

    progress?.("Checking the ledger");
    const staging = join(data, restoringFolder);
    const wasCutShort = existsSync(staging);
    const restored = await stage(backup, snapshot, { staging, takenAt: manifest.at }).catch(async (error) => {
      if (!wasCutShort) await rm(staging, { recursive: true, force: true });
      throw CellwrightError.from(toFailure(error));
    });
    const setAside = present.length > 0 ? join(data, `before-restore-${nameOfTime(Date.now())}`) : null;
    if (setAside) await move(present, data, setAside);
    await move(
      [databaseFile, ...keyFiles.filter((file) => manifest.files[file])],
      join(staging, "ready"),
      data,
    );
    await rm(staging, { recursive: true });
    await syncFolder(data);
    const lostBlobs = [...missing, ...damaged];
    return { snapshot, data, ...restored, blobs: hashes.length - lostBlobs.length, lostBlobs, setAside };
  } finally {
    release();
  }
}

/** Prepares the files out of the cloud's sight, so that no database without its precautions can ever be started. */
async function stage(
  backup: BackupFolder,
  snapshot: string,
  { staging, takenAt }: { staging: string; takenAt: number },
) {
  const [work, ready] = [join(staging, "work"), join(staging, "ready")];
  for (const folder of [work, ready]) {
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true, mode: 0o700 });
  }
  await copyFile(backup.pathOf(snapshot, databaseFile), join(work, databaseFile));
  await chmod(join(work, databaseFile), 0o600);
  const core = await openCore({ data: work, clock: systemClock, log: standardLog, rebuild: true });
  const cause = { actor: "cloud:restore", trace: newId() };
  const restored = await recordRestore(core, takenAt, cause).finally(core.close);
  // A fresh copy has no side files, and no freed page with a credential in it.
  copyDatabase(join(work, databaseFile), join(ready, databaseFile));
  for (const file of keyFiles.filter((each) => existsSync(backup.pathOf(snapshot, each))))
    await writeDurably(join(ready, file), await readFile(backup.pathOf(snapshot, file)));
  return restored;
}

async function move(files: string[], from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const file of files) await rename(join(from, file), join(to, file));
  await syncFolder(to);
}

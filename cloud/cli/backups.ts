import { constants, getPriority, setPriority } from "node:os";
import { join, resolve } from "node:path";
import { BlobFolder } from "@cellwright/host/blobs";
import { progress, report } from "@cellwright/host/command";
import { homeFolder } from "@cellwright/host/data-folder";
import { CellwrightError } from "@cellwright/protocol/errors";
import { backUp, requireCloudData, verifyBackup } from "../backup/backup.ts";
import { BackupFolder } from "../backup/format.ts";
import { type RestoreOptions, restore } from "../backup/restore.ts";
import { hasBucket, openBucket } from "../blobs/open.ts";
import { localDataFolder } from "./local-cloud.ts";
import { megabytes } from "./text.ts";

const usualData = () => join(homeFolder(), "data");
const clear = () => progress("");
const some = (names: string[]) =>
  names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");

interface BackupOptions {
  data?: string;
  bucket?: string;
  keep?: number;
  verify?: string | true;
}

export async function backup(folder: string, { verify, keep, ...options }: BackupOptions): Promise<void> {
  const to = new BackupFolder(resolve(folder));
  // The cloud comes first for the processor.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  if (verify) {
    const found = await verifyBackup(to, verify === true ? undefined : verify, progress).finally(clear);
    return report(found, `${found.snapshot} is whole: ${found.entries} entries and ${found.blobs} blobs.`);
  }
  const data = resolve(options.data ?? localDataFolder() ?? usualData());
  requireCloudData(data);
  if (options.bucket && !hasBucket(data))
    throw new CellwrightError("invalid_input", `The cloud in ${data} has no bucket. Leave --bucket out.`);
  const blobs = (await openBucket(data, options.bucket)) ?? new BlobFolder(join(data, "blobs"));
  const made = await backUp({ data, blobs }, to, { keep, progress }).finally(clear);
  const { snapshot, entries, copied, damaged, lost, removed } = made;
  const fresh = `${copied.blobs} of them new (${megabytes(copied.bytes)})`;
  const lines = [
    `Backed up ${data} to ${to.root} as ${snapshot}: ${entries} entries and ${made.blobs} blobs, ${fresh}.`,
    "It holds the cloud's keys, unencrypted. Keep it as private as the cloud.",
    removed.length > 0 && `Deleted the snapshots ${some(removed)}.`,
    damaged.length > 0 &&
      `warning: these blobs are damaged in the cloud, and were not copied: ${some(damaged)}`,
    lost.length > 0 &&
      `warning: the cloud lacks these blobs, so their earlier copies are kept: ${some(lost)}`,
  ];
  report({ folder: to.root, data, ...made }, lines.filter(Boolean).join("\n"));
}

export async function restoreFrom(folder: string, options: Partial<RestoreOptions>): Promise<void> {
  const data = resolve(options.data ?? usualData());
  const done = await restore(new BackupFolder(resolve(folder)), { ...options, data, progress }).finally(
    clear,
  );
  const item = (what: string, names: string[], remedy: string) =>
    names.length > 0 && `- ${what}: ${some(names)}. ${remedy}`;
  const lines = [
    `Restored ${done.snapshot} into ${data}: ${done.backup.entries} entries and ${done.blobs} blobs.`,
    done.setAside && `The database and keys that were there are in ${done.setAside}.`,
    done.lostBlobs.length > 0 && `warning: these blobs are damaged or missing: ${some(done.lostBlobs)}`,
    `May be lost: ${done.mayBeLost}`,
    "\nA backup cannot know what was revoked or stopped after it, so:",
    "- The owner's token is new, and every session, link and enrolment token has ended.",
    item(
      "Cells are not believed yet",
      done.cells,
      "Revoke any whose key or pool was revoked or replaced, then: cellwright cells confirm --all",
    ),
    item("Passwords are forgotten", done.people, "Check each role, then: cellwright people reset NAME"),
    item("Tokens are revoked", done.tokens, "Make new ones."),
    item("Pools' tokens are revoked", done.pools, "Make new ones: cellwright pools add"),
    item("Webhooks are removed", done.webhooks, "Add them again."),
    item("Work is paused", done.paused, "Resume what is still wanted."),
    done.retention && "- Retention is off. Set it again: cellwright retention set DAYS",
    `\nStart it with: cellwright up --data ${data}${options.bucket ? ` --bucket ${options.bucket}` : ""}`,
  ];
  report(done, lines.filter(Boolean).join("\n"));
}

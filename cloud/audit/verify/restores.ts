import { CellwrightError } from "@cellwright/protocol/errors";
import { z } from "zod";
import { type EntryLine, readJson } from "../format.ts";
import type { KeptHead } from "./kept-heads.ts";

const restoreSchema = z.object({
  kind: z.literal("cloud.restored"),
  at: z.int().min(0).max(Date.UTC(9999)),
  data: z.object({ id: z.string(), backup: z.object({ at: z.int().min(0).max(Date.UTC(9999)) }) }),
});

/** Where the ledger says that it went back to a backup. Times are in milliseconds. */
export interface Restore {
  id: string;
  /** Of its entry. Unlike the id, it changes if the entry is moved or dated anew, or anything before it is rewritten. */
  leaf: string;
  position: number;
  line: number;
  at: number;
  backupAt: number;
  /** How many later records the kept heads show to have been lost. */
  lost: number;
}

export function readRestore({ source, text, position, leaf }: EntryLine, line: number): Restore | undefined {
  if (source !== "cloud" || !text.includes('"cloud.restored"')) return undefined;
  const record = restoreSchema.safeParse(readJson(text)).data;
  if (!record) return undefined;
  const { id, backup } = record.data;
  return { id, leaf, position, line, at: record.at, backupAt: backup.at, lost: 0 };
}

/** Whether a head is of the history that a restore left behind. */
export const wasLeftBehind = (head: KeptHead, { position, at }: Restore) =>
  head.size >= position && head.at <= at;

export function describeRestore({ position, at, backupAt, lost }: Restore): string {
  const [when, taken] = [at, backupAt].map((time) => new Date(time).toISOString());
  const fork = `At record ${position}, the cloud was restored on ${when} from a backup of ${taken}.`;
  if (lost === 0)
    return `${fork} What it had recorded between those times is lost, unless a cell sent it again.`;
  return `${fork} Kept heads show that the history it left behind had at least ${lost} more records.`;
}

/** Whoever holds the cloud's key can write such an entry to excuse a rewriting, so a person has to vouch for it. */
export function unaccepted(restore: Restore): CellwrightError {
  const { leaf, line, position } = restore;
  const remedy = `If you know of that restore, give --accept-restore ${leaf}`;
  const details = { problem: "restored", line, position, restore: leaf };
  return new CellwrightError("corrupt_data", `${describeRestore(restore)} ${remedy}.`, details);
}

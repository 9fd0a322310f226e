import { CellwrightError } from "@cellwright/protocol/errors";
import { type Cause, hashSchema } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Core } from "../../core.ts";
import type { Db } from "../../store/connect.ts";
import type { MemoryFile } from "./acts.ts";
import type { Posting } from "./employer.ts";
import { memoryFiles } from "./tables.ts";
import { memoryLimits, memoryPath } from "./wire.ts";

export const memoryChangeSchema = z.object({
  path: z.string().regex(memoryPath.pattern, memoryPath.rule),
  /** The hash of the text that the writer started from. Null for a new file. */
  base: hashSchema.nullable(),
  /** Null removes the file. */
  text: z.string().nullable(),
});
type MemoryChange = z.infer<typeof memoryChangeSchema>;

type Files = ReadonlyMap<string, MemoryFile>;

export function filesOf(db: Db, memory: string | null): Files {
  const rows =
    memory === null ? [] : db.select().from(memoryFiles).where(eq(memoryFiles.memory, memory)).all();
  return new Map(rows.map(({ path, blob, bytes }) => [path, { blob, bytes }]));
}

/**
 * What to store. Text that the writer never saw is not lost: a write moves it to a name of its own, which `kept`
 * lists, and a removal leaves it alone.
 */
function mergeMemory(files: Files, changes: MemoryChange[]) {
  const writes = new Map<string, MemoryFile | null>();
  const kept: string[] = [];
  for (const { path, base, text } of changes) {
    const present = files.get(path);
    const file = text === null ? null : { blob: sha256(text), bytes: Buffer.byteLength(text) };
    if (present?.blob === file?.blob) continue;
    if (present && present.blob !== base) {
      if (!file) continue;
      const aside = path.replace(/(\.[^./]*)?$/, `.other-${present.blob.slice(0, 8)}$1`);
      writes.set(aside, present);
      kept.push(aside);
    }
    writes.set(path, file);
  }
  checkMemory(
    [...new Map([...files, ...writes])].flatMap(([path, file]) => (file ? [{ path, ...file }] : [])),
  );
  return { writes, kept };
}

function checkMemory(files: { path: string; bytes: number }[]): void {
  const { fileBytes, bytes } = memoryLimits;
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  if (files.length > memoryLimits.files || total > bytes || files.some((file) => file.bytes > fileBytes)) {
    const limits = `${memoryLimits.files} files, ${fileBytes / 1024} KiB each and ${bytes / 1024} KiB in all`;
    throw new CellwrightError("too_large", `A memory holds at most ${limits}. Shorten it.`);
  }
  const clash = files.find(({ path }) => files.some((other) => other.path.startsWith(`${path}/`)));
  if (clash)
    throw new CellwrightError("conflict", `${clash.path} would be both a file and a folder of the memory.`);
}

/** Saves all of the changes or none. Resolves with the names under which others' text was kept. */
export async function saveMemory(core: Core, { id, memory }: Posting, changes: MemoryChange[], cause: Cause) {
  const { store, ledger, blobs } = core;
  if (memory === null) throw new CellwrightError("conflict", "This assignment keeps no memory.");
  // Once before any blob is written, so that a refusal leaves none behind.
  mergeMemory(filesOf(store.db, memory), changes);
  await Promise.all(changes.map(({ text }) => text !== null && blobs.put(text)));
  return store.write(() => {
    const { writes, kept } = mergeMemory(filesOf(store.db, memory), changes);
    const bytes = [...writes.values()].reduce((sum, file) => sum + (file?.bytes ?? 0), 0);
    const data = { assignment: id, memory, files: Object.fromEntries(writes), bytes };
    if (writes.size > 0) ledger.addAct({ kind: "memory.saved", data }, cause);
    return kept;
  });
}

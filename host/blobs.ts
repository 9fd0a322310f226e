import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CellwrightError } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import { isMissing, syncFolder, writeDurably } from "./files.ts";

export interface StoredBlob {
  hash: string;
  bytes: number;
  /** When it was last put, in milliseconds. */
  storedAt: number;
}

/** Bytes named by their SHA-256. */
export interface BlobStore {
  /** Resolves with the hash once the bytes would survive a power cut. */
  put(bytes: string | Uint8Array): Promise<string>;
  /** Rejects with `not_found`, or with `corrupt_data` if the bytes no longer match their name. */
  get(hash: string): Promise<Buffer>;
  has(hash: string): Promise<boolean>;
  /** Removing what is not there is no error. */
  remove(hash: string): Promise<void>;
  /** In no promised order. A blob that is put or removed meanwhile may or may not be named. */
  list(): AsyncIterable<StoredBlob>;
}

export const noSuchBlob = (hash: string) => new CellwrightError("not_found", `There is no blob ${hash}.`);

export function verifiedBlob(hash: string, bytes: Buffer): Buffer {
  if (sha256(bytes) !== hash) throw new CellwrightError("corrupt_data", `Blob ${hash} is damaged.`);
  return bytes;
}

/** Where a blob lies, in a folder or a bucket. */
export const blobPath = (hash: string) => `${parse(hashSchema, hash, "blob").slice(0, 2)}/${hash}`;

/** The blob that belongs at such a path, if any does. */
export function blobAt(path: string): string | undefined {
  const hash = path.slice(3);
  return hashSchema.safeParse(hash).success && path === blobPath(hash) ? hash : undefined;
}

/** Those of `items` whose blob is stored. */
export async function withStoredBlob<Item extends { blob: string }>(blobs: BlobStore, items: Item[]) {
  const stored = await Promise.all(items.map(({ blob }) => blobs.has(blob)));
  return items.filter((_, at) => stored[at]);
}

function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

/** False for a copy that is damaged or unreadable, which the good bytes must then replace. */
const isIntact = (path: string, bytes: string | Uint8Array): Promise<boolean> =>
  readFile(path).then(
    (stored) => stored.equals(typeof bytes === "string" ? Buffer.from(bytes) : bytes),
    () => false,
  );

const renew = (path: string): Promise<boolean> =>
  utimes(path, new Date(), new Date()).then(
    () => true,
    () => false,
  );

export class BlobFolder implements BlobStore {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  async put(bytes: string | Uint8Array): Promise<string> {
    const hash = sha256(bytes);
    const path = this.pathOf(hash);
    // Retention goes by the file's time, to spare a picture that has recurred and is in no record yet.
    const isThere = existsSync(path) && (await isIntact(path, bytes)) && (await renew(path));
    // Whoever wrote it may have died before its name was synced, or may still be waiting for that.
    await (isThere ? syncFolder(dirname(path)) : writeDurably(path, bytes));
    return hash;
  }

  async has(hash: string): Promise<boolean> {
    return existsSync(this.pathOf(hash));
  }

  async get(hash: string): Promise<Buffer> {
    const bytes = await readFile(this.pathOf(hash)).catch(unlessMissing);
    if (!bytes) throw noSuchBlob(hash);
    return verifiedBlob(hash, bytes);
  }

  async remove(hash: string): Promise<void> {
    await rm(this.pathOf(hash), { force: true });
  }

  async *list(): AsyncIterable<StoredBlob> {
    for (const shelf of (await readdir(this.#root).catch(unlessMissing)) ?? []) {
      if (!/^[0-9a-f]{2}$/.test(shelf)) continue;
      for (const name of await readdir(join(this.#root, shelf))) {
        const hash = blobAt(`${shelf}/${name}`);
        const file = hash && (await stat(this.pathOf(hash)).catch(unlessMissing));
        if (hash && file) yield { hash, bytes: file.size, storedAt: file.mtimeMs };
      }
    }
  }

  pathOf(hash: string): string {
    return join(this.#root, blobPath(hash));
  }
}

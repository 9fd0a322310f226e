import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { isMissing, writeDurably } from "@cellwright/host/files";
import { maxAsked } from "@cellwright/protocol/messages/enrolment";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";

/** As long as the journal keeps the records that name them. */
const keepMilliseconds = 7 * 24 * 3600 * 1000;
/** A file takes at least a block of the disk. */
const blockBytes = 4096;

interface Courier {
  /** Those of `hashes` that the cloud does not have. */
  lacking(hashes: string[]): Promise<string[]>;
  upload(hash: string, bytes: Buffer): Promise<void>;
}

/** The latest blobs that the cloud has taken, in case it is restored from a backup without them. */
export class SentBlobs {
  readonly #folder: string;
  readonly #maxBytes: number;
  /** Oldest first. */
  readonly #kept = new Map<string, { bytes: number; at: number }>();
  #bytes = 0;
  /** The restore that has been made good, or is being. */
  #restore: string | undefined;

  constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const hashes = readdirSync(folder).filter((name) => hashSchema.safeParse(name).success);
    const files = hashes.map((hash) => ({ hash, file: statSync(join(folder, hash)) }));
    for (const { hash, file } of files.sort((a, b) => a.file.mtimeMs - b.file.mtimeMs))
      this.#note(hash, file.size, file.mtimeMs);
  }

  /** Moves a delivered blob's file here, if there is one, and drops the oldest past the limits. */
  async take(hash: string, path: string): Promise<void> {
    const file = statSync(path, { throwIfNoEntry: false });
    if (!file) return;
    await rename(path, join(this.#folder, hash));
    this.#note(hash, file.size, Date.now());
    const oldest = Date.now() - keepMilliseconds;
    for (const [each, { at }] of this.#kept) {
      if (this.#bytes <= this.#maxBytes && at >= oldest) return;
      await this.#drop(each);
    }
  }

  /** Gives up the oldest, to free this much of the disk. Resolves with whether there was any to give. */
  async shed(bytes: number): Promise<boolean> {
    const before = this.#bytes;
    for (const hash of this.#kept.keys()) {
      if (before - this.#bytes >= bytes) break;
      await this.#drop(hash);
    }
    return this.#bytes < before;
  }

  /** Sends again what a restored cloud lacks, once for each restore. After a failure, the next call starts over. */
  async makeGood(restore: string, { lacking, upload }: Courier): Promise<void> {
    if (restore === this.#restore) return;
    this.#restore = restore;
    const done = join(this.#folder, `restored-${restore}`);
    if (existsSync(done)) return;
    try {
      for (const hashes = [...this.#kept.keys()]; hashes.length > 0; ) {
        for (const hash of await lacking(hashes.splice(0, maxAsked))) {
          const bytes = await this.#read(hash);
          if (bytes) await upload(hash, bytes);
        }
      }
      await writeDurably(done, "");
    } catch (error) {
      this.#restore = undefined;
      throw error;
    }
  }

  /** Undefined for one that has been dropped meanwhile, or is damaged. */
  async #read(hash: string): Promise<Buffer | undefined> {
    if (!this.#kept.has(hash)) return undefined;
    const bytes = await readFile(join(this.#folder, hash)).catch((error) => {
      if (!isMissing(error)) throw error;
    });
    return bytes && sha256(bytes) === hash ? bytes : undefined;
  }

  #note(hash: string, size: number, at: number): void {
    this.#forget(hash);
    const bytes = Math.max(size, blockBytes);
    this.#kept.set(hash, { bytes, at });
    this.#bytes += bytes;
  }

  #forget(hash: string): void {
    this.#bytes -= this.#kept.get(hash)?.bytes ?? 0;
    this.#kept.delete(hash);
  }

  #drop(hash: string): Promise<void> {
    this.#forget(hash);
    return rm(join(this.#folder, hash), { force: true });
  }
}

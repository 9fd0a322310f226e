import { mkdirSync, readdirSync } from "node:fs";
import { rm, statfs } from "node:fs/promises";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { BlobFolder } from "@cellwright/host/blobs";
import { toFailure } from "@cellwright/protocol/errors";
import { maxBlobBytes } from "@cellwright/protocol/messages/enrolment";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import type { SentBlobs } from "./sent-blobs.ts";

const lanes = 3;
const retryMilliseconds = 1000;
/** Some twenty episodes of frames. */
const maxBytesInMemory = 48 * 2 ** 20;
/** Frames given up each time that the journal finds the disk full: megabytes, where a record needs bytes. */
const shedAtOnce = 16;
/** Sent blobs give way this far above the floor, so that they never bring the cloud's warning of a low disk. */
const spareBytes = 2e9;
const sentShedBytes = 8 * 2 ** 20;

interface OutboxOptions {
  folder: string;
  /** With less than this free on the disk, frames wait in memory instead. */
  minFreeBytes: number;
  upload(hash: string, bytes: Buffer): Promise<void>;
  /** Where a blob goes once the cloud has it. Its room is the first to be given up. */
  sent?: SentBlobs;
  /** Told of each frame that the cloud will never get. */
  onLost(hash: string, why: string): void;
}

/** Frames on their way to the cloud. Each stays on disk until the cloud has it, unless the journal needs the room. */
export class Outbox {
  readonly #options: OutboxOptions;
  readonly #blobs: BlobFolder;
  /** Oldest first. */
  #queue: string[] = [];
  /** Everything queued or being sent, with whoever waits for it, and its bytes if they are not on disk. */
  readonly #pending = new Map<string, { waiters: (() => void)[]; bytes?: Buffer }>();
  #bytesInMemory = 0;
  #busyLanes = 0;
  #closed = false;

  constructor(options: OutboxOptions) {
    const { folder } = options;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#options = options;
    this.#blobs = new BlobFolder(folder);
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => basename(path));
    for (const name of names)
      if (hashSchema.safeParse(name).success) this.#enqueue(name, undefined, { isOnDisk: true });
  }

  get waiting(): number {
    return this.#pending.size;
  }

  /** Resolves with the hash once the bytes are on this disk, or it is known that they cannot be. */
  async put(bytes: Buffer): Promise<string> {
    const { folder, minFreeBytes, onLost } = this.#options;
    const { bavail, bsize } = await statfs(folder);
    if (bavail * bsize < minFreeBytes + spareBytes)
      await this.#options.sent?.shed(bytes.length + sentShedBytes);
    const hasRoom = bavail * bsize - bytes.length >= minFreeBytes;
    const hash = hasRoom ? await this.#blobs.put(bytes) : sha256(bytes);
    if (hasRoom) this.#enqueue(hash, bytes, { isOnDisk: true });
    else if (this.#bytesInMemory + bytes.length <= maxBytesInMemory)
      this.#enqueue(hash, bytes, { isOnDisk: false });
    else onLost(hash, "the disk is under its floor of free space, and the cloud is not taking frames");
    return hash;
  }

  /** Resolves once the cloud has the blob, or never will. */
  delivered(hash: string): Promise<void> {
    const entry = this.#pending.get(hash);
    return new Promise((resolve) => (entry ? entry.waiters.push(resolve) : resolve()));
  }

  /** Resolves once that is so of every blob kept until now. */
  async flushed(): Promise<void> {
    await Promise.all([...this.#pending.keys()].map((hash) => this.delivered(hash)));
  }

  /** Deletes the oldest unsent frames, for a journal that has found the disk full. */
  async shed(): Promise<void> {
    if (await this.#options.sent?.shed(sentShedBytes)) return;
    const oldest = this.#queue.filter((hash) => !this.#pending.get(hash)?.bytes).slice(0, shedAtOnce);
    this.#queue = this.#queue.filter((hash) => !oldest.includes(hash));
    for (const hash of oldest) {
      await this.#settle(hash);
      this.#options.onLost(hash, "the journal needed its room on a full disk");
    }
  }

  /** For a daemon that is stopping. Frames that are only in memory get this long to leave, and the rest are lost. */
  async giveUpMemory(seconds: number): Promise<void> {
    const inMemory = () => [...this.#pending].flatMap(([hash, { bytes }]) => (bytes ? hash : []));
    if (inMemory().length === 0) return;
    await Promise.race([
      Promise.all(inMemory().map((hash) => this.delivered(hash))),
      setTimeout(seconds * 1000),
    ]);
    for (const hash of inMemory())
      this.#options.onLost(hash, "the daemon stopped while the disk was under its floor of free space");
  }

  close(): void {
    this.#closed = true;
  }

  #enqueue(hash: string, bytes: Buffer | undefined, { isOnDisk }: { isOnDisk: boolean }): void {
    if (this.#pending.has(hash)) return;
    const held = isOnDisk ? undefined : bytes;
    this.#pending.set(hash, { waiters: [], bytes: held });
    this.#bytesInMemory += held?.length ?? 0;
    this.#queue.push(hash);
    if (this.#busyLanes < lanes) void this.#drain(bytes);
  }

  async #settle(hash: string): Promise<void> {
    await rm(this.#blobs.pathOf(hash), { force: true });
    const { waiters = [], bytes } = this.#pending.get(hash) ?? {};
    this.#pending.delete(hash);
    this.#bytesInMemory -= bytes?.length ?? 0;
    for (const resolve of waiters) resolve();
  }

  /** `newest` is the bytes of the blob queued last, which then need not be read back. */
  async #drain(newest: Buffer | undefined): Promise<void> {
    this.#busyLanes++;
    // The newest goes first: someone may be looking at it now.
    for (let hash = this.#queue.pop(); hash && !this.#closed; hash = this.#queue.pop()) {
      const bytes = newest ?? this.#pending.get(hash)?.bytes;
      newest = undefined;
      try {
        await this.#send(hash, bytes);
        // The copy is only a precaution, so a failure to keep it holds nothing up.
        await Promise.allSettled([this.#options.sent?.take(hash, this.#blobs.pathOf(hash))]);
        await this.#settle(hash);
      } catch {
        this.#queue.unshift(hash);
        await setTimeout(retryMilliseconds, undefined, { ref: false });
      }
    }
    this.#busyLanes--;
  }

  /** Rejects if it is worth trying again. */
  async #send(hash: string, atHand: Buffer | undefined): Promise<void> {
    let bytes = atHand;
    try {
      bytes ??= await this.#blobs.get(hash);
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code === "corrupt_data") return this.#options.onLost(hash, message);
      // Only delivery removes a queued file, so a missing one was the same picture, sent a moment ago.
      if (code === "not_found") return;
      throw error;
    }
    // The cloud would refuse it for ever, and a worker's records wait for its blobs.
    if (bytes.length > maxBlobBytes) return this.#options.onLost(hash, "it is over the limit on an upload");
    await this.#options.upload(hash, bytes);
  }
}

import { EventEmitter } from "node:events";
import { existsSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { CellEvent } from "@cellwright/protocol/record/events";
import type { JournalLine } from "@cellwright/protocol/record/journal";
import { sha256 } from "@cellwright/protocol/record/signing";
import type { Stamp } from "./recorder.ts";
import { SegmentWriter } from "./segment-writer.ts";
import { listSegments, readSegment, type Segment, segmentPath } from "./segments.ts";

/** Records that nobody waits for share one sync, this long after the first of them. */
const lazySyncMilliseconds = 25;
const retryMilliseconds = 1000;
/** A file that was written this lately is as good as dated now, which spares each batch a system call. */
const freshMilliseconds = 60_000;
/** About a gigabyte. Past it, the oldest files that the cloud has in full go whatever their age. */
const usualMaxSegments = 1000;

interface JournalOptions {
  folder: string;
  cell: string;
  boot: string;
  /** A file is closed at the first moment past this size that is outside an episode. */
  segmentBytes?: number;
  maxSegments?: number;
}

/** A cell's append-only record: this boot's, which it writes, and earlier ones, which it keeps for the cloud. */
export class Journal extends EventEmitter<{ durable: []; trouble: [CellwrightError] }> {
  readonly boot: string;
  /** The last durable record of each boot that is kept, oldest boot first. */
  readonly heads = new Map<string, number>();
  /** The last file of the boot before. Any episode that it left open lies wholly in there. */
  readonly lastWords: JournalLine[] = [];
  readonly #options: JournalOptions;
  #segments: Segment[];
  #writers: SegmentWriter[] = [];
  /** The lines of the file being written. */
  #lines: string[] = [];
  #lastRead: { segment: Segment; lines: string[] } | undefined;
  #seq = 0;
  #hash: string | null = null;
  #recordedAt = 0;
  #inEpisode = false;
  #syncing: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: JournalOptions) {
    super();
    this.#options = options;
    this.boot = options.boot;
    mkdirSync(options.folder, { recursive: true, mode: 0o700 });
    this.#segments = listSegments(options.folder);
    for (const boot of new Set(this.#segments.map((segment) => segment.boot))) {
      // A power cut or a full disk can leave a boot's newest file empty, and the one before it unfinished.
      for (const segment of this.#segments.filter((each) => each.boot === boot).reverse()) {
        const lines = readSegment(options.folder, segment);
        if (lines.length === 0) continue;
        this.heads.set(boot, segment.firstSeq + lines.length - 1);
        this.lastWords = lines;
        break;
      }
    }
  }

  /** How many records this boot has, durable or not. */
  get length(): number {
    return this.#seq;
  }

  /**
   * A daemon that was killed leaves its last records in the operating system's cache. Await this before acting on
   * `lastWords`, or a power cut could take back what this boot went by.
   */
  async syncLastWords(): Promise<void> {
    // One that had just begun a file was still writing the one before.
    for (const segment of this.#segments.slice(-2)) {
      const writer = new SegmentWriter(segmentPath(this.#options.folder, segment));
      await writer.sync().finally(() => writer.close());
    }
  }

  record(event: CellEvent, stamp: Stamp): void {
    const { cell, boot, segmentBytes = 2 ** 20 } = this.#options;
    if (!this.#inEpisode && (this.#writers.at(-1)?.bytes ?? Infinity) >= segmentBytes) this.#startSegment();
    this.#recordedAt = Date.now();
    const text = JSON.stringify({
      v: 1,
      cell,
      boot,
      seq: ++this.#seq,
      prev: this.#hash,
      at: this.#recordedAt,
      ...stamp,
      ...event,
    });
    this.#hash = sha256(text);
    this.#lines.push(text);
    this.#writers.at(-1)?.append(`${text}\n`);
    if (event.kind === "episode.started") this.#inEpisode = true;
    if (event.kind === "episode.ended") this.#inEpisode = false;
    this.#syncIn(lazySyncMilliseconds);
  }

  /** Resolves once everything recorded so far is on disk. Callers that overlap share a sync. */
  async sync(): Promise<void> {
    const wanted = this.#seq;
    while ((this.heads.get(this.boot) ?? 0) < wanted) {
      this.#syncing ??= this.#syncOnce().finally(() => {
        this.#syncing = undefined;
      });
      await this.#syncing;
    }
  }

  /** Durable lines from `seq` to the end of its file. Empty if that record is no longer kept. */
  read(boot: string, seq: number): string[] {
    const segment = this.#segmentOf(boot, seq);
    if (!segment) return [];
    const end = (this.heads.get(boot) ?? 0) - segment.firstSeq + 1;
    return this.#linesOf(segment).slice(seq - segment.firstSeq, Math.max(end, 0));
  }

  /** Dates a record's file now, so that one which is delivered late is still kept for the whole time afterwards. */
  renew(boot: string, seq: number): void {
    const segment = this.#segmentOf(boot, seq);
    const isFresh = segment === this.#segments.at(-1) && Date.now() - this.#recordedAt < freshMilliseconds;
    if (!segment || isFresh) return;
    const path = segmentPath(this.#options.folder, segment);
    const seconds = Date.now() / 1000;
    if (existsSync(path)) utimesSync(path, seconds, seconds);
  }

  get isOverfull(): boolean {
    return this.#segments.length > (this.#options.maxSegments ?? usualMaxSegments);
  }

  /** Deletes a boot's files that the cloud has in full, if they are dated before `time` or are too many. */
  prune(boot: string, { acknowledged, time }: { acknowledged: number; time: number }): void {
    const own = this.#segments.filter((segment) => segment.boot === boot);
    const end = boot === this.boot ? Infinity : (this.heads.get(boot) ?? 0);
    for (const [index, segment] of own.entries()) {
      const path = segmentPath(this.#options.folder, segment);
      const next = own[index + 1];
      if (Math.min(next ? next.firstSeq - 1 : Infinity, end) > acknowledged) return;
      if (!this.isOverfull && (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= time) return;
      rmSync(path, { force: true });
      this.#segments = this.#segments.filter((each) => each !== segment);
      if (!next) this.heads.delete(boot);
    }
  }

  async close(): Promise<void> {
    await this.sync();
    clearTimeout(this.#timer);
    for (const writer of this.#writers) writer.close();
  }

  #segmentOf(boot: string, seq: number): Segment | undefined {
    return this.#segments.findLast((each) => each.boot === boot && each.firstSeq <= seq);
  }

  #startSegment(): void {
    const previous = this.#segments.at(-1);
    if (previous?.boot === this.boot) this.#lastRead = { segment: previous, lines: this.#lines };
    const segment = { order: (previous?.order ?? 0) + 1, boot: this.boot, firstSeq: this.#seq + 1 };
    this.#segments.push(segment);
    this.#writers.push(new SegmentWriter(segmentPath(this.#options.folder, segment)));
    this.#lines = [];
  }

  #linesOf(segment: Segment): string[] {
    if (segment.boot === this.boot && segment === this.#segments.at(-1)) return this.#lines;
    if (this.#lastRead?.segment !== segment) {
      this.#lastRead = { segment, lines: readSegment(this.#options.folder, segment).map(({ text }) => text) };
    }
    return this.#lastRead.lines;
  }

  async #syncOnce(): Promise<void> {
    const [seq, writers] = [this.#seq, [...this.#writers]];
    try {
      for (const writer of writers) await writer.sync();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw new CellwrightError("internal", `The journal cannot be written: ${message}`, {
        full: code === "ENOSPC",
      });
    }
    for (const finished of this.#writers.splice(0, writers.length - 1)) finished.close();
    this.heads.set(this.boot, seq);
    this.emit("durable");
  }

  #syncIn(milliseconds: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.sync().catch((error) => {
        this.emit("trouble", error);
        this.#syncIn(retryMilliseconds);
      });
    }, milliseconds).unref();
  }
}

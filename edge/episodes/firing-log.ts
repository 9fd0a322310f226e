import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { encodeFirings, type FiringTables } from "@cellwright/protocol/graph/firing-parts";
import { describePlace, type Place } from "@cellwright/protocol/graph/firings";
import { storedImages } from "@cellwright/protocol/tools/images";
import type { Recorder } from "../journal/recorder.ts";
import type { Lease } from "../robot/lease.ts";
import type { CallResult } from "../robot/robot-service.ts";
import { fingerprintOfImage, type Pixels } from "../sandbox/graph/fingerprint.ts";
import type { FiringBatch, ProgramRequest } from "../sandbox/messages.ts";

/** Often enough to watch, and seldom enough that a long episode is some hundreds of blobs. */
const flushMilliseconds = 250;
/** Characters. With one more batch, as UTF-8, it is still within what a reader takes. */
const blobLength = 2 * 2 ** 20;

interface FiringLogParts {
  lease: Pick<Lease, "record">;
  recorder: Required<Pick<Recorder, "keep" | "keepBytes">>;
  actor: string;
}

interface Step {
  /** Its number in the episode. */
  step: number;
  calls: number[];
  place: Place | undefined;
}

/** Journals one graph's firings, with what only the host knows: the episode's steps and calls, and the blobs. */
export class FiringLog {
  readonly #parts: FiringLogParts;
  /** By the program's own numbers. A step within a node's shares its entry. */
  readonly #steps = new Map<number | null, Step>();
  /** By fingerprint. */
  readonly #blobs = new Map<string, string>();
  #batches: FiringBatch[] = [];
  #length = 0;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();
  #latest: Place | undefined;
  #latestModel: Place | undefined;

  /** Undefined where there is nowhere to keep it. */
  static open(
    lease: FiringLogParts["lease"],
    recorder: Pick<Recorder, "keep" | "keepBytes"> | undefined,
    actor: string,
  ) {
    return (
      recorder?.keepBytes && new FiringLog({ lease, recorder: recorder as FiringLogParts["recorder"], actor })
    );
  }

  private constructor(parts: FiringLogParts) {
    this.#parts = parts;
  }

  /** Call it before the request is served. `next` holds the numbers that the episode's next step and call will get. */
  noteRequest(request: ProgramRequest, next: { step: number; call: number }): void {
    if (request.type === "step.started") {
      const own = { step: next.step, calls: [], place: request.ofNode };
      this.#steps.set(request.step, this.#steps.get(request.parent) ?? own);
    } else if (request.type === "gate") this.#latest = request.place;
    else if ("step" in request && request.type !== "step.ended") {
      this.#latest = this.#steps.get(request.step)?.place;
      if (request.type === "call") this.#steps.get(request.step)?.calls.push(next.call);
      if (request.type === "gateway") this.#latestModel = this.#latest;
    }
  }

  noteResult({ result, stored }: CallResult): void {
    for (const { path, image } of storedImages(stored)) {
      const pixels = path.reduce((value, key) => (value as Record<string, unknown>)[key], result);
      this.#blobs.set(fingerprintOfImage(pixels as Pixels), image.blob);
    }
  }

  /** `isLate` once the program has been told to end. */
  add(batch: FiringBatch, isLate: boolean): void {
    if (batch.starting !== undefined && !isLate) this.#latest = batch.starting ?? undefined;
    this.#batches.push(batch);
    this.#length += batch.rows.length;
    if (this.#length > blobLength) this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), flushMilliseconds);
  }

  /** Adds the node to a stop that the host made: a failed check, a limit, a halt. */
  place(error: unknown): unknown {
    const { code, message, details } = toFailure(error);
    const place = code === "model_unavailable" || code === "spend_cap" ? this.#latestModel : this.#latest;
    if (!place || details?.node !== undefined) return error;
    return new CellwrightError(code, `${describePlace(place)}: ${message}`, { ...details, ...place });
  }

  /** Resolves once everything is journalled. */
  close(): Promise<void> {
    this.#flush();
    return this.#writing;
  }

  #flush(): void {
    const { lease, actor } = this.#parts;
    const batches = this.#batches;
    clearTimeout(this.#timer);
    [this.#batches, this.#length, this.#timer] = [[], 0, undefined];
    this.#writing = this.#writing
      .then(() => this.#write(batches))
      .catch((error) => {
        const message = `Some of the graph's firings could not be kept: ${toFailure(error).message}`;
        lease.record({ kind: "log", data: { message } }, actor);
      });
  }

  async #write(batches: FiringBatch[]): Promise<void> {
    const { lease, recorder, actor } = this.#parts;
    const tables: FiringTables = { nodes: {}, steps: {}, images: {} };
    const data = { count: 0, images: [] as string[] };
    let dropped = 0;
    for (const batch of batches) {
      Object.assign(tables.nodes, batch.nodes);
      for (const key of batch.steps) {
        const known = this.#steps.get(key);
        if (known) tables.steps[key] = { step: known.step, calls: known.calls };
      }
      for (const image of batch.images) data.images.push(...(await this.#keep(image)));
      data.count += batch.count;
      dropped += batch.dropped;
    }
    if (data.count + dropped + data.images.length === 0) return;
    const rows = batches.map(({ rows }) => rows).filter(Boolean);
    for (const text of this.#blobs.size > 0 ? rows : []) {
      for (const [, fingerprint = ""] of text.matchAll(/"fingerprint":"(\w+)"/g)) {
        const blob = this.#blobs.get(fingerprint);
        if (blob) tables.images[fingerprint] = blob;
      }
    }
    const blob = await recorder.keepBytes(encodeFirings(tables, rows));
    lease.record({ kind: "firings", data: { blob, ...data, ...(dropped > 0 && { dropped }) } }, actor);
  }

  /** Nothing for a copy of an image that is kept already. */
  async #keep(image: Pixels): Promise<string[]> {
    const fingerprint = fingerprintOfImage(image);
    if (this.#blobs.has(fingerprint)) return [];
    const blob = await this.#parts.recorder.keep(image);
    this.#blobs.set(fingerprint, blob);
    return [blob];
  }
}

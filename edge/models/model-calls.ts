import { setMaxListeners } from "node:events";
import { CellwrightError, type ErrorCode, toFailure } from "@cellwright/protocol/errors";
import { type Ask, modelLimits } from "@cellwright/protocol/models/calls";
import type { Kept } from "@cellwright/protocol/models/record";
import { packValue, unpackValue } from "@cellwright/protocol/models/values";
import { type GatewayAnswer, gatewayAnswerSchema } from "@cellwright/protocol/models/wire";
import { parse } from "@cellwright/protocol/parse";
import type { ProgramKind } from "@cellwright/protocol/programs/program";
import type { EventData } from "@cellwright/protocol/record/events";
import { sha256 } from "@cellwright/protocol/record/signing";
import { encodePng } from "../cameras/encode.ts";
import type { Lease } from "../robot/lease.ts";
import { type Picture, type ReadAsk, readAsk, withPictures } from "./asks.ts";

/** The daemon keeps an episode's records in memory until it ends, so anything longer is a blob. */
const maxInlineCharacters = 1024;
/** Failures that the program brought about, and may catch. Any other ends its episode. */
const ownFaults: readonly ErrorCode[] = ["invalid_input", "too_large", "forbidden", "model_refused"];

/** A cell's way to the cloud's model gateway. */
export interface GatewayLine {
  /** `call` is its number in the episode. */
  send(body: string, signal: AbortSignal, call: number): Promise<Buffer>;
  /** Keeps a blob for the record, and resolves with its hash. */
  keep(bytes: Buffer): Promise<string>;
}

/** A line, or the reason that a program has none. */
export type GatewayAccess = GatewayLine | string;

interface Options {
  lease: Lease;
  actor: string;
  line: GatewayAccess;
  /** Ends the program's run, whatever it would catch. */
  stop: AbortController;
}

type Ended = EventData<"model.ended">;
type Encoded = Map<Picture, Buffer>;

const noCloud =
  "Models are reached through a cloud, and this run has none. Start one with `cellwright up --sim 1`, add the " +
  "model with `cellwright models add`, and run `cellwright deploy PROGRAM --task TASK --episodes N --model NAME`.";
export const notForTasks = "A task's reset and judge programs may call no model.";

/** The line for a program of this kind. The cloud decides again, from its own record. */
export function lineFor(kind: ProgramKind, line: GatewayAccess = noCloud): GatewayAccess {
  return kind === "graph" ? line : "Only a graph may call a model, and this program is a controller.";
}

/** One program's model and remote calls: concurrent, off the virtual clock, and each in the journal. */
export class ModelCalls {
  readonly #options: Options;
  readonly #cancel = new AbortController();
  readonly #underWay = new Set<Promise<unknown>>();
  #bytes = 0;

  constructor(options: Options) {
    this.#options = options;
    setMaxListeners(0, this.#cancel.signal);
  }

  /** Its start is journalled before this returns. A malformed request is refused unrecorded. */
  async make(ask: Ask, step: number | null): Promise<unknown> {
    const { lease, actor, stop } = this.#options;
    const read = readAsk(ask);
    const call = ++lease.modelCalls;
    if (call > modelLimits.calls || this.#bytes > modelLimits.episodeMegabytes * 2 ** 20) {
      const limit = `${modelLimits.calls} model calls, or ${modelLimits.episodeMegabytes} MB of them`;
      stop.abort(new CellwrightError("program_limit", `The program made more than ${limit}.`));
      throw stop.signal.reason;
    }
    const { hash, model } = read;
    lease.record({ kind: "model.started", data: { call, step, type: ask.type, model, hash } }, actor);
    const made = this.#complete(call, ask, read);
    this.#underWay.add(made);
    return made.finally(() => this.#underWay.delete(made));
  }

  /** Cancels the calls under way, and resolves once each has its ending in the journal. */
  async close(): Promise<void> {
    this.#cancel.abort(new CellwrightError("halted", "The program ended before the reply came."));
    await Promise.allSettled(this.#underWay);
  }

  async #complete(call: number, ask: Ask, read: ReadAsk): Promise<unknown> {
    const { lease, actor, stop } = this.#options;
    const began = performance.now();
    const ended: Ended = { call, images: [], seconds: 0, usage: { input: 0, output: 0 }, cost: 0 };
    try {
      return await this.#exchange(ask, read, ended);
    } catch (thrown) {
      ended.error = toFailure(thrown);
      // The mark keeps a comparison from counting a cloud that was away against the side that uses models.
      const mark = ended.error.code === "offline" && { details: { during: "model call" } };
      if (!ownFaults.includes(ended.error.code))
        stop.abort(CellwrightError.from({ ...ended.error, ...mark }));
      throw thrown;
    } finally {
      ended.seconds = Math.round(performance.now() - began) / 1000;
      lease.record({ kind: "model.ended", data: ended }, actor);
    }
  }

  /** Fills in `ended` as it goes, so that a failure is recorded with all that was known by then. */
  async #exchange(ask: Ask, { content, pictures }: ReadAsk, ended: Ended): Promise<unknown> {
    const { line } = this.#options;
    if (typeof line === "string") throw new CellwrightError("forbidden", line);
    const encoded = Promise.all(
      pictures.map(async (picture) => [picture, await encodePng(picture)] as const),
    ).then((pairs): Encoded => new Map(pairs));
    const [sent, kept] = await Promise.allSettled([
      this.#send(line, ask, encoded, ended.call),
      encoded.then((pngs) => this.#keepRequest(line, content, pngs)),
    ]);
    if (kept.status === "fulfilled") Object.assign(ended, kept.value);
    if (sent.status === "rejected") throw sent.reason;
    const { reply, error, ...account } = sent.value;
    Object.assign(ended, account);
    if (kept.status === "rejected") throw kept.reason;
    // A reply that does not fit its schema is paid for too, and the node's firing must show that.
    const { cost } = account;
    if (error)
      throw CellwrightError.from(cost > 0 ? { ...error, details: { ...error.details, cost } } : error);
    ended.reply = await this.#keep(line, reply);
    return reply;
  }

  /** A language model gets PNG files. A remote server gets the pixels, without waiting for those. */
  async #send(
    line: GatewayLine,
    ask: Ask,
    encoded: Promise<Encoded>,
    number: number,
  ): Promise<GatewayAnswer> {
    const { signal } = this.#cancel;
    let call: object = ask;
    if (ask.type === "model") {
      const pngs = await encoded;
      const asPng = (picture: Picture) => ({
        width: picture.width,
        height: picture.height,
        png: pngs.get(picture),
      });
      call = { ...ask, request: withPictures(ask.request, asPng) };
    }
    const body = packValue({ ...call, episode: this.#options.lease.terms.episode });
    const answer = await line.send(body, signal, number).catch((error) => {
      signal.throwIfAborted();
      // Whatever else keeps the cloud from taking the call, such as a revoked certificate, is not the program's doing.
      const { code, message } = toFailure(error);
      throw code === "invalid_input" || code === "too_large"
        ? error
        : new CellwrightError("offline", message);
    });
    this.#bytes += body.length + answer.length;
    return parse(gatewayAnswerSchema, unpackValue(answer.toString()), "The cloud's answer");
  }

  async #keepRequest(
    line: GatewayLine,
    content: unknown,
    pngs: Encoded,
  ): Promise<Pick<Ended, "request" | "images">> {
    const images: string[] = [];
    const stored = withPictures(content, (picture) => {
      const { data, ...rest } = picture;
      const blob = sha256(pngs.get(picture) as Buffer);
      images.push(blob);
      return { ...rest, blob, kind: data instanceof Uint16Array ? "depth" : "color" };
    });
    const [request] = await Promise.all([
      this.#keep(line, stored),
      ...[...pngs.values()].map((png) => line.keep(png)),
    ]);
    return { request, images };
  }

  async #keep(line: GatewayLine, value: unknown): Promise<Kept> {
    const text = packValue(value);
    return text.length <= maxInlineCharacters ? { text } : { blob: await line.keep(Buffer.from(text)) };
  }
}

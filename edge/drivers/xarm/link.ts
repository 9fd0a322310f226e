import { CellwrightError } from "@cellwright/protocol/errors";
import { onlyInterrupted } from "../arm-driver.ts";
import type { ByteStream } from "../byte-stream.ts";
import { encodeFrame, Flag, type Frame, FrameReader, privateProtocol } from "./frames.ts";
import { Register, type Request, request, State } from "./registers.ts";

interface Reply {
  flags: number;
  data: Buffer;
}

/** Runs just before a request is written, and throws to keep it from going out. */
export type Guard = () => void;

export const stopRequest = request(Register.setState, State.stopped);

/** UFactory's SDK allows 2 s for a reply, and 5 s for enabling the servos. */
const defaultReplyTimeout = 2;
const enableTimeoutFactor = 2.5;

interface Exchange {
  request: Request;
  guard?: Guard;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** Requests and replies on one connection. Once it has failed, every call rejects with the cause. */
export class Link {
  readonly #stream: ByteStream;
  readonly #timeout: number;
  readonly #reader = new FrameReader();
  readonly #waiting: Exchange[] = [];
  readonly #sent = new Map<number, Exchange & { timer: NodeJS.Timeout }>();
  #transaction = 0;
  #failure: CellwrightError | undefined;

  constructor(stream: ByteStream, timeout = defaultReplyTimeout) {
    this.#stream = stream;
    this.#timeout = timeout;
    stream.onData((bytes) => this.#receive(bytes));
    void stream.closed.then((cause) => this.#fail(cause?.message ?? "the other end closed it"));
  }

  get failure(): CellwrightError | undefined {
    return this.#failure;
  }

  /** Waits its turn: one request is in flight at a time, as with UFactory's own clients. */
  send(request: Request, guard?: Guard): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ request, guard, resolve, reject });
      this.#next();
    });
  }

  /** The reply's data, which must be valid and at least `length` bytes long. */
  async read(request: Request, length: number): Promise<Buffer> {
    const { flags, data } = await this.send(request);
    if (data.length >= length && !(flags & Flag.invalid)) return data;
    const message = `The control box gave no valid answer for register ${request.register}.`;
    throw new CellwrightError("arm_fault", message);
  }

  /** Writes a stop before returning, without waiting for the request in flight. */
  sendStop(): Promise<Reply> {
    return new Promise((resolve, reject) => this.#write({ request: stopRequest, resolve, reject }));
  }

  close(): void {
    this.#fail("the driver closed it");
  }

  #next(): void {
    while (this.#sent.size === 0) {
      const exchange = this.#waiting.shift();
      if (!exchange) return;
      this.#write(exchange);
    }
  }

  #write(exchange: Exchange): void {
    try {
      if (this.#failure) throw this.#failure;
      exchange.guard?.();
    } catch (error) {
      exchange.reject(error);
      return;
    }
    const seconds = this.#timeout * (exchange.request.register === Register.enable ? enableTimeoutFactor : 1);
    const bytes = this.#encode(exchange.request);
    const transaction = this.#transaction;
    // After a stall in this process, timers run before I/O, so let a reply that is already here be read first.
    const expire = () => this.#sent.has(transaction) && this.#fail(`no reply in ${seconds} s`);
    // With the spread first, Node 20 would make a new hidden class for every request.
    this.#sent.set(transaction, { timer: setTimeout(setImmediate, seconds * 1000, expire), ...exchange });
    this.#stream.write(bytes);
  }

  #encode({ register, body }: Request): Buffer {
    this.#transaction = (this.#transaction % 0xffff) + 1;
    return encodeFrame({ transaction: this.#transaction, protocol: privateProtocol, register, body });
  }

  #receive(bytes: Uint8Array): void {
    try {
      for (const frame of this.#reader.push(bytes)) this.#settle(frame);
    } catch (error) {
      this.#fail((error as Error).message);
    }
    this.#next();
  }

  #settle({ transaction, protocol, register, body }: Frame): void {
    const exchange = this.#sent.get(transaction);
    if (!exchange || register === Register.feedback) return;
    if (protocol !== privateProtocol || register !== exchange.request.register || body.length === 0) {
      throw new CellwrightError("corrupt_data", "a reply did not follow the xArm's protocol");
    }
    clearTimeout(exchange.timer);
    this.#sent.delete(transaction);
    exchange.resolve({ flags: body.readUInt8(0), data: body.subarray(1) });
  }

  #fail(cause: string): void {
    if (this.#failure) return;
    this.#failure = new CellwrightError(
      "arm_fault",
      `The connection to the control box was lost: ${cause}. Find out why, then re-arm the cell.`,
      onlyInterrupted,
    );
    // A move stuck in the network may still arrive, so a stop goes in behind it.
    this.#stream.write(this.#encode(stopRequest));
    this.#stream.close();
    for (const { timer } of this.#sent.values()) clearTimeout(timer);
    for (const { reject } of [...this.#sent.values(), ...this.#waiting.splice(0)]) reject(this.#failure);
    this.#sent.clear();
  }
}

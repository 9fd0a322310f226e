import { setTimeout } from "node:timers/promises";
import {
  encodeCall,
  type Fields,
  findFunction,
  type Manifest,
  NodeServer,
  type ServerFunction,
} from "@cellwright/host/remote/node-server";
import type { BenchmarkCell } from "@cellwright/protocol/cells/benchmark";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { mismatches } from "./mismatches.ts";

/** Between asking a lost server whether it is back. */
const pollMs = 1000;
/** Its health takes no work, so a silent address need not be waited on for as long as a house takes to load. */
const greetingSeconds = 20;

/** A cell's link to its node server. No error from here quotes the server, whose words may hold the truth. */
export class Connection {
  readonly profile: BenchmarkCell;
  /** Set from when the server stops answering until it answers again. */
  trouble: CellwrightError | undefined;
  readonly #server: NodeServer;
  /** One for each request under way. On Node 20 a lasting signal would keep a trace of every request joined to it. */
  readonly #cancellers = new Set<AbortController>();
  #closed = false;
  #manifest: Manifest = { name: "", functions: [] };

  constructor(profile: BenchmarkCell) {
    this.profile = profile;
    this.#server = new NodeServer({ url: profile.url, key: undefined });
  }

  /** Ends the episode, which is tried again and is not the program's failure. `what` follows the server's name. */
  fault(what: string, details = {}): CellwrightError {
    const message = `The benchmark's server at ${this.profile.url} ${what}.`;
    return new CellwrightError("arm_fault", message, { ...details, server: true });
  }

  /** As `fault`, where trying again would not help. */
  refusal(what: string): CellwrightError {
    const { message, details } = this.fault(what);
    return new CellwrightError("invalid_input", message, details);
  }

  /** Reads the manifest afresh, since another server may have taken the address, and holds the profile to it. */
  async greet(): Promise<void> {
    await this.ask("its health", (server, signal) => server.health(signal), greetingSeconds);
    this.#manifest = await this.ask("its manifest", (server, signal) => server.manifest(signal));
    const wrong = mismatches(this.profile, this.#manifest);
    if (wrong.length > 0) throw this.refusal(`does not match the profile: ${wrong.slice(0, 5).join("; ")}`);
  }

  describe(name: string): ServerFunction {
    const found = findFunction(this.#manifest, name);
    if (found) return found;
    throw this.refusal(`has no function ${name}`);
  }

  /** All its outputs, unread. */
  call(name: string, inputs: Fields = {}, config: Fields = {}): Promise<Fields> {
    const [{ name: full }, body] = [this.describe(name), encodeCall(inputs, config)];
    return this.ask(name, (server, signal) => server.call(full, body, signal));
  }

  /** One request, within the profile's timeout. */
  async ask<Reply>(
    subject: string,
    request: (server: NodeServer, signal: AbortSignal) => Promise<Reply>,
    most = Infinity,
  ) {
    const seconds = Math.min(most, this.profile.timeout);
    const deadline = AbortSignal.timeout(Math.ceil(1000 * seconds));
    const canceller = new AbortController();
    if (this.#closed) canceller.abort();
    this.#cancellers.add(canceller);
    try {
      return await request(this.#server, AbortSignal.any([deadline, canceller.signal]));
    } catch (error) {
      const { code, details: { status, garbled } = {} } = toFailure(error);
      if (garbled) throw this.fault(`does not answer as a node server when asked for ${subject}`);
      // A proxy answers 502 to 504 for a server that has gone.
      if (code === "model_refused" || (typeof status === "number" && status < 502))
        throw this.fault(`failed when asked for ${subject}. Its own log says why`, { answered: true });
      const how = deadline.aborted ? `took over ${seconds} s` : "could not be reached";
      throw this.#lose(this.fault(`${how} when asked for ${subject}. Start it, or correct benchmark.url`));
    } finally {
      this.#cancellers.delete(canceller);
    }
  }

  /** Cancels any request. */
  close(): void {
    this.#closed = true;
    for (const canceller of this.#cancellers) canceller.abort();
  }

  #lose(trouble: CellwrightError): CellwrightError {
    const isAwaited = this.trouble !== undefined;
    this.trouble = trouble;
    if (!isAwaited) void this.#awaitReturn();
    return trouble;
  }

  async #awaitReturn(): Promise<void> {
    while (this.trouble && !this.#closed) {
      await setTimeout(pollMs, undefined, { ref: false });
      // Its health is answered even while its simulator hangs, and its panel is not.
      const asked = this.ask("its panel", (server, signal) => server.state(signal));
      const lost = await asked.then(
        () => undefined,
        (error) => error,
      );
      if (lost !== this.trouble) this.trouble = undefined;
    }
  }
}

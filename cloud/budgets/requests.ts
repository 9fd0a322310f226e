import type { IncomingMessage, ServerResponse } from "node:http";
import { CellwrightError } from "@cellwright/protocol/errors";
import { readBody } from "../api/http.ts";
import type { Turns } from "./turns.ts";

/** For each cell, token, person in a browser, or address without credentials. */
export const requestLimits = {
  /** With streams and calls that wait. */
  open: 1000,
  /** Others wait unread, so they take no memory. */
  largeBodies: 4,
  /** A longer body is large. */
  smallBytes: 64 * 1024,
};

/** Whether a request's body is known to be cheap to read. */
export const isSmall = ({ headers }: IncomingMessage) =>
  headers["transfer-encoding"] === undefined &&
  Number(headers["content-length"] ?? 0) <= requestLimits.smallBytes;

interface Use {
  open: number;
  /** The sender's calls of the `hold` tool, while it has had a request open. */
  holds: number;
  /** Large bodies that are being read, and then those that wait to be. */
  bodies: (() => void)[];
}

/** Each sender's budget of HTTP requests. */
export class Requests {
  readonly #turns: Turns;
  readonly #uses = new Map<string, Use>();

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  /** Counts a request until its response closes, and resolves at its turn. Throws if too many are open. */
  admit(sender: string, response: ServerResponse): Promise<void> {
    const use = this.#uses.get(sender) ?? { open: 0, holds: 0, bodies: [] };
    if (use.open >= requestLimits.open) {
      const limit = `One client may have ${requestLimits.open} requests open at once`;
      throw new CellwrightError("rate_limited", `${limit}. This one was not carried out.`);
    }
    this.#uses.set(sender, use);
    use.open++;
    const turn = this.turn(sender);
    // Hanging up does not take a request out of the line.
    const release = () => turn.then(() => --use.open === 0 && this.#uses.delete(sender));
    if (response.closed) void release();
    else response.once("close", release);
    return turn;
  }

  /** Notes a call of the `hold` tool, which has overtaken whatever its sender has waiting. */
  noteHold(sender: string): void {
    const use = this.#uses.get(sender);
    if (use) use.holds++;
  }

  /** It rises with each `noteHold`, for as long as a request of the sender's is open. */
  holdsOf(sender: string): number {
    return this.#uses.get(sender)?.holds ?? 0;
  }

  turn(sender: string): Promise<void> {
    return this.#turns.next(sender);
  }

  /** As `readBody`, for an admitted request. It resolves at a turn of the sender's, who is charged for what follows. */
  async read(sender: string, request: IncomingMessage, maxBytes: number): Promise<Buffer> {
    const { largeBodies } = requestLimits;
    const isRefused = Number(request.headers["content-length"]) > maxBytes;
    const bodies = (!isSmall(request) && !isRefused && this.#uses.get(sender)?.bodies) || [];
    await new Promise<void>((start) => bodies.push(start) <= largeBodies && start());
    try {
      const body = await readBody(request, maxBytes);
      await this.turn(sender);
      return body;
    } finally {
      bodies.shift();
      bodies[largeBodies - 1]?.();
    }
  }
}

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { buffer } from "node:stream/consumers";
import { CellwrightError, failureSchema } from "@cellwright/protocol/errors";
import { cellRoutes } from "@cellwright/protocol/messages/enrolment";
import { parseJson } from "@cellwright/protocol/parse";
import type { CloudTls } from "./identity.ts";

const silenceMilliseconds = 15_000;
/** The rest wait their turn. A flood that the cloud turned away would pass for an outage, and earn a new attempt. */
const modelCallsAtOnce = 64;

const newAgent = (maxSockets?: number) =>
  new Agent({ ALPNProtocols: ["http/1.1"], keepAlive: true, timeout: silenceMilliseconds, maxSockets });

/** The cloud's HTTPS routes for cells. They have connections of their own, so a large body never delays a stop. */
export class CloudRoutes {
  readonly #agent = newAgent();
  readonly #modelAgent = newAgent(modelCallsAtOnce);
  /** How far this machine's wall clock was ahead of the cloud's at the last answer, to within a second. */
  skewSeconds: number | undefined;
  readonly #tls: () => CloudTls;

  /** `tls` is asked for each request, since a certificate is renewed while the daemon runs. */
  constructor(tls: () => CloudTls) {
    this.#tls = tls;
  }

  /** Rejects with the cloud's own failure, or with `offline`, as it does once `signal` aborts. */
  async send(
    method: "GET" | "PUT" | "POST",
    path: string,
    body?: string | Buffer,
    signal?: AbortSignal,
  ): Promise<Buffer> {
    const tls = this.#tls();
    let response: IncomingMessage;
    let bytes: Buffer;
    try {
      const agent = path === cellRoutes.models ? this.#modelAgent : this.#agent;
      const sent = request({ ...tls, method, path, signal, agent });
      sent.on("timeout", () => sent.destroy(new Error("it stopped answering")));
      // An error after the response has begun reaches its stream too.
      sent.on("error", () => {});
      [response] = (await once(sent.end(body), "response")) as [IncomingMessage];
      this.skewSeconds = (Date.now() - Date.parse(response.headers.date ?? "")) / 1000;
      bytes = await buffer(response);
    } catch (error) {
      throw unreachable(tls, error);
    }
    if ((response.statusCode ?? 500) < 300) return bytes;
    throw CellwrightError.from(parseJson(failureSchema, bytes.toString(), "The cloud's answer"));
  }

  close(): void {
    this.#agent.destroy();
    this.#modelAgent.destroy();
  }
}

export function unreachable({ host, port }: { host: string; port: number }, error: unknown): CellwrightError {
  return new CellwrightError(
    "offline",
    `Cannot reach the cloud at ${host}:${port}: ${(error as Error).message}`,
  );
}

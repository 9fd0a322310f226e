import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { statusOf } from "./failures.ts";

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Answers whatever `handle` throws with a `Failure` in JSON. */
export function answering(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): RequestListener {
  return (request, response) =>
    handle(request, response).catch((error) => {
      if (response.headersSent) return void response.destroy();
      const failure = toFailure(error);
      if (!request.complete) response.setHeader("connection", "close");
      sendJson(response, statusOf(failure.code).http, failure);
    });
}

/** Refuses a body over `maxBytes` as soon as its length is announced or passed. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const check = (bytes: number) => {
    if (bytes > maxBytes) throw new CellwrightError("too_large", `The body is over ${maxBytes} bytes.`);
  };
  const { "content-length": announced = 0, "transfer-encoding": chunked } = request.headers;
  check(Number(announced));
  // Filled as it arrives, since a hold would wait while a large one was joined. Untouched pages take no memory.
  const body = Buffer.alloc(chunked ? maxBytes : Number(announced));
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    check(bytes + chunk.length);
    bytes += chunk.copy(body, bytes);
  }
  return body.subarray(0, bytes);
}

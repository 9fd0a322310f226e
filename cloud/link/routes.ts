import { createHash } from "node:crypto";
import type { RequestListener } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { TLSSocket } from "node:tls";
import { CellwrightError } from "@cellwright/protocol/errors";
import { unbundle } from "@cellwright/protocol/messages/bundle";
import {
  cellRoutes,
  enrolRequestSchema,
  hashListSchema,
  maxAsked,
  maxBlobBytes,
} from "@cellwright/protocol/messages/enrolment";
import { liveViewSchema, maxLiveViewBytes } from "@cellwright/protocol/messages/live-view";
import { parse, parseJson } from "@cellwright/protocol/parse";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { answering, readBody, sendJson } from "../api/http.ts";
import type { Requests } from "../budgets/requests.ts";
import type { Core } from "../core.ts";
import { wasSent } from "../episodes/queries.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Gateway } from "../models/gateway.ts";
import { serveModelCall } from "../models/route.ts";
import type { Pools } from "../pools/pools.ts";
import { noteStored } from "../retention/returned.ts";
import type { Peers } from "./peers.ts";

const maxEnrolBytes = 4096;
const maxHashListBytes = 70 * maxAsked;

/** A few milliseconds' hashing. */
const sliceBytes = 4 * 2 ** 20;

async function hashGently(bytes: Buffer): Promise<string> {
  const hash = createHash("sha256");
  for (let at = 0; at < bytes.length; at += sliceBytes) {
    if (at > 0) await setImmediate();
    hash.update(bytes.subarray(at, at + sliceBytes));
  }
  return hash.digest("hex");
}

/** Enrolment, renewal, live views, model calls, and blobs in both directions. */
export function linkRoutes(
  { store, blobs }: Core,
  { cells, enrolments, live }: Fleet,
  peers: Peers,
  { gateway, pools, requests }: { gateway: Gateway; pools: Pools; requests: Requests },
): RequestListener {
  return answering(async (request, response) => {
    const { method, url = "" } = request;
    if (method === "POST" && url === cellRoutes.enrol) {
      await requests.admit(`address ${request.socket.remoteAddress}`, response);
      const body = (await readBody(request, maxEnrolBytes)).toString();
      const asked = parseJson(enrolRequestSchema, body, "enrolment");
      return sendJson(response, 200, await (asked.pool ? pools.join(asked) : enrolments.enrol(asked)));
    }

    const cell = peers.cellOn(request.socket as TLSSocket);
    // Apart from its messages, so that its own frames never stand before its answer to a hold.
    const sender = `uploads ${cell}`;
    await requests.admit(sender, response);
    const read = (maxBytes: number) => requests.read(sender, request, maxBytes);
    if (method === "GET" && url === cellRoutes.broker)
      return sendJson(response, 200, enrolments.directionsFor(cell));
    if (cells.isUnconfirmed(cell)) {
      const remedy = `An admin must run: cellwright cells confirm ${cell}`;
      throw new CellwrightError("forbidden", `The cloud was restored from a backup. ${remedy}`);
    }
    if (method === "POST" && url === cellRoutes.lacking) {
      const hashes = parseJson(hashListSchema, (await read(maxHashListBytes)).toString(), "blobs");
      const stored = await Promise.all(hashes.map((hash) => blobs.has(hash)));
      return sendJson(
        response,
        200,
        hashes.filter((_, at) => !stored[at]),
      );
    }
    if (method === "POST" && url === cellRoutes.renew) {
      await readBody(request, maxEnrolBytes);
      return sendJson(response, 200, await enrolments.renew(cell));
    }
    if (method === "POST" && url === cellRoutes.leave) {
      pools.leave(cell);
      return sendJson(response, 200, {});
    }
    if (method === "POST" && url === cellRoutes.models) return serveModelCall(gateway, cell, read, response);
    if (method === "PUT" && url === cellRoutes.live) {
      live.admit(cell);
      const body = (await read(maxLiveViewBytes)).toString();
      live.keep(cell, parseJson(liveViewSchema, body, "live view"));
      return sendJson(response, 200, {});
    }
    if (!url.startsWith(cellRoutes.blobs) || (method !== "PUT" && method !== "GET")) {
      throw new CellwrightError("not_found", "There is no such route.");
    }
    const hash = parse(hashSchema, url.slice(cellRoutes.blobs.length), "blob");
    if (method === "GET") {
      if (!wasSent(store.db, cell, hash)) {
        throw new CellwrightError("forbidden", `${cell} was never sent the program ${hash}.`);
      }
      return void response.end(await blobs.get(hash));
    }
    const bytes = await read(maxBlobBytes);
    if ((await hashGently(bytes)) !== hash)
      throw new CellwrightError("invalid_input", `That is not the blob ${hash}.`);
    await noteStored(store, await Promise.all(unbundle(bytes).map((blob) => blobs.put(blob))));
    sendJson(response, 200, { hash });
  });
}

import type { KeyObject } from "node:crypto";
import { z } from "zod";
import { CellwrightError } from "../errors.ts";
import { checkJsonSize } from "../json-size.ts";
import { parse, parseJson } from "../parse.ts";
import { signStatement, tagStatement, verifyStatement, verifyTag } from "../record/signing.ts";
import { type Down, downSchema } from "./down.ts";
import { type Up, upSchema } from "./up.ts";
import { protocolVersion } from "./versions.ts";

/** The largest MQTT payload that either side sends or accepts. */
export const maxMessageBytes = 512 * 1024;

/** Of a message or a journal's record: past any honest one, and short of the 1000 levels that SQLite reads. */
export const maxMessageNesting = 500;

/** Seconds. A cell under hand control reports more often, so that it halts within 2 s of losing the link. */
export const linkTiming = {
  presenceEvery: 2,
  silenceAfter: 6,
  handPresenceEvery: 0.4,
  handSilenceAfter: 1.6,
};

/** A cell's MQTT client id is its name. It subscribes to `down` and publishes the other two. */
type Channel = "down" | "up" | "journal";

export function topicOf(cell: string, channel: Channel): string {
  return `cellwright/${cell}/${channel}`;
}

interface Messages {
  down: Down;
  up: Up;
}
const schemas = { down: downSchema, up: upSchema };
/** Each is compiled at its first message, since a process reads only one direction, if any. */
const compiled: Partial<Record<keyof Messages, z.ZodType>> = {};
/** The cloud signs what it sends. What must convince an auditor comes up in the journal, which the cell signs. */
const proofs = {
  down: { make: signStatement, check: verifyStatement },
  up: { make: tagStatement, check: verifyTag },
};
const versioned = z.custom<{ v?: unknown }>((value) => typeof value === "object" && value !== null);

/** One direction of one cell's link, with its key: the cloud's for `down`, and their `pairKey` for `up`. */
export interface Route<Direction extends keyof Messages> {
  direction: Direction;
  cell: string;
  key: KeyObject;
}

/** The signature or tag, a newline, then the message as JSON. Under another `version`, it is only ever refused. */
export function seal<Direction extends keyof Messages>(
  route: Route<Direction>,
  message: Messages[Direction],
  version: number | string = protocolVersion,
) {
  const text = JSON.stringify({ v: version, ...message });
  return `${proofs[route.direction].make({ purpose: route.direction, cell: route.cell, text }, route.key)}\n${text}`;
}

/** Parses nothing until the size and signature have passed. */
export function unseal<Direction extends keyof Messages>(route: Route<Direction>, payload: Buffer) {
  if (payload.length > maxMessageBytes) {
    throw new CellwrightError(
      "too_large",
      `A message has ${payload.length} bytes; the limit is ${maxMessageBytes}.`,
    );
  }
  const split = payload.indexOf("\n");
  const text = payload.toString("utf8", split + 1);
  const statement = { purpose: route.direction, cell: route.cell, text };
  if (!proofs[route.direction].check(statement, payload.toString("latin1", 0, split), route.key)) {
    throw new CellwrightError("unauthorized", `A message on the link of ${route.cell} has a bad signature.`);
  }
  checkJsonSize(text, { nesting: maxMessageNesting }, "A message");
  const message = parseJson(versioned, text, "message");
  if (message.v !== protocolVersion) {
    const versions = `The other side speaks protocol ${JSON.stringify(message.v)} and this side ${protocolVersion}`;
    throw new CellwrightError("unsupported_version", `${versions}. Upgrade the older one.`);
  }
  const schema = compiled[route.direction] ?? z.compile(schemas[route.direction]);
  compiled[route.direction] = schema;
  return parse(schema, message, "message") as Messages[Direction];
}

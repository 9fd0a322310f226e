import { z } from "zod";
import { CellwrightError } from "../errors.ts";
import { nameSchema } from "../parse.ts";
import { hashSchema } from "../record/ids.ts";
import { brokerAccessSchema } from "./broker.ts";

/**
 * Cells reach the cloud on one TLS port. A connection that offers the ALPN protocol `http/1.1` gets these
 * routes; any other is MQTT. Failures are a `Failure` in JSON. All but `enrol` need the cell's certificate.
 */
export const cellRoutes = {
  /** POST an `EnrolRequest` for an `EnrolReply`. */
  enrol: "/enrol",
  /** PUT a frame, or a `bundle` of them, under its hash; the cloud answers once it is durable. GET a program that the cell was sent. */
  blobs: "/blobs/",
  /** POST nothing for an `EnrolReply` with a fresh certificate on the same key. A cell asks at half-life. */
  renew: "/renew",
  /** PUT a `LiveView`, a few times a second while watched. Only the latest is kept, in memory. */
  live: "/live",
  /** POST a `GatewayCall` for a `GatewayAnswer`. Closing the connection cancels it. */
  models: "/models",
  /** GET the cell's `Directions`. A cell asks when it hears no heartbeat, since the broker may have changed. */
  broker: "/broker",
  /** POST nothing to give up a seat in a pool, and with it the key. */
  leave: "/leave",
  /** POST a `hashListSchema` of blobs, for a list of those that the cloud lacks. A cell asks after a restore. */
  lacking: "/lacking",
};

/** A bucket is asked about each. */
export const maxAsked = 50;
export const hashListSchema = z.array(hashSchema).max(maxAsked);

/** A model call's request and reply are each kept as a blob, and may be this large once packed. */
export const maxBlobBytes = 64 * 1024 * 1024;

/** The name in the cloud's certificate, whatever its address. The chain that it serves ends in its authority. */
export const cloudServerName = "cloud.cellwright.invalid";

const tokenSchema = z.object({
  cell: nameSchema,
  host: z.string(),
  port: z.int().min(1).max(65535),
  /** The SHA-256 of the authority's certificate, in DER. */
  pin: hashSchema,
  secret: z.string(),
  /** The token is reusable, and `cell` is the name of its pool. */
  pool: z.literal(true).optional(),
});
export type EnrolToken = z.infer<typeof tokenSchema>;

const tokenPrefix = "cwe1.";

export function encodeToken(token: EnrolToken): string {
  return tokenPrefix + Buffer.from(JSON.stringify(token)).toString("base64url");
}

export function decodeToken(text: string): EnrolToken {
  try {
    const encoded = text.trim().split(tokenPrefix)[1] ?? "";
    return tokenSchema.parse(JSON.parse(Buffer.from(encoded, "base64url").toString()));
  } catch {
    throw new CellwrightError(
      "invalid_input",
      `That is not a whole enrolment token. One begins ${tokenPrefix}`,
    );
  }
}

/** A token enrols one key. Asking again with the same key, as after a lost reply, gives the same answer. */
export const enrolRequestSchema = z.object({
  secret: z.string().max(200),
  /** SPKI in PEM. The private key never leaves the cell. */
  publicKey: z.string().max(1000),
  /** That key's signature on the `enrol` statement whose text is the secret. */
  proof: z.string().max(200),
  pool: z.literal(true).optional(),
});
export type EnrolRequest = z.infer<typeof enrolRequestSchema>;

/** Without a `broker`, MQTT goes to the cloud's own port. */
export const directionsSchema = z.object({ broker: brokerAccessSchema.optional() });
export type Directions = z.infer<typeof directionsSchema>;

export const enrolReplySchema = directionsSchema.extend({
  /** A pool's worker learns its name here. */
  cell: nameSchema.optional(),
  /** The cell's client certificate in PEM. Its common name is the cell's name. */
  certificate: z.string(),
  /** The key that signs commands, SPKI in PEM. */
  cloudKey: z.string(),
});
export type EnrolReply = z.infer<typeof enrolReplySchema>;

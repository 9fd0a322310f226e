import { createPrivateKey, type KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type { ClientTls } from "@cellwright/host/broker-dialler";
import { readText, writeDurably } from "@cellwright/host/files";
import { cloudServerName, enrolReplySchema } from "@cellwright/protocol/messages/enrolment";
import { formatVersion, nameSchema, parseJson } from "@cellwright/protocol/parse";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { newPrivateKey } from "@cellwright/protocol/record/signing";
import { z } from "zod";

const storedSchema = enrolReplySchema.extend({
  version: formatVersion(1),
  cell: nameSchema,
  host: z.string(),
  port: z.int(),
  /** The cloud's authority in PEM. It is the only one that the cell trusts. */
  authority: z.string(),
  /** When the certificate was issued, on this machine's wall clock. */
  certifiedAt: z.number(),
  /** The hash of the token's secret, so that a token left in the environment is not tried again. */
  token: hashSchema,
});
type StoredIdentity = z.infer<typeof storedSchema>;

/** Who a cell is, and which cloud it answers to. */
export interface Identity extends StoredIdentity {
  key: KeyObject;
}

const pem = (key: KeyObject) => key.export({ type: "pkcs8", format: "pem" });

/** The cell's private key, which is made here on first use and never leaves. */
export async function cellKey(folder: string): Promise<KeyObject> {
  const path = join(folder, "key.pem");
  if (!existsSync(path)) await writeDurably(path, pem(newPrivateKey()));
  return createPrivateKey(await readText(path));
}

export async function loadIdentity(folder: string): Promise<Identity | undefined> {
  const path = join(folder, "identity.json");
  if (!existsSync(path)) return undefined;
  return { ...parseJson(storedSchema, await readText(path), path), key: await cellKey(folder) };
}

export async function saveIdentity(folder: string, identity: StoredIdentity): Promise<void> {
  await writeDurably(
    join(folder, "identity.json"),
    `${JSON.stringify(storedSchema.parse(identity), null, 2)}\n`,
  );
}

export type CloudTls = ConnectionOptions & { host: string; port: number };

export function tlsOptions({ host, port, authority, certificate, key }: Identity): CloudTls & ClientTls {
  return {
    host,
    port,
    servername: cloudServerName,
    ca: authority,
    cert: certificate,
    key: pem(key).toString(),
  };
}

import { createPrivateKey, createPublicKey, type KeyObject, X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { readText, writeDurably } from "@cellwright/host/files";
import { brokerServerName } from "@cellwright/protocol/messages/broker";
import { cloudServerName } from "@cellwright/protocol/messages/enrolment";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { newPrivateKey, sha256 } from "@cellwright/protocol/record/signing";
import { z } from "zod";
import type { Subject } from "./certificates.ts";
import { expiryOf, lifetimesMs } from "./lifetimes.ts";

const pairSchema = z.object({ key: z.string(), certificate: z.string() });
const keysSchema = z.object({
  version: formatVersion(1),
  authority: pairSchema,
  server: pairSchema,
  signingKey: z.string(),
});

/** The cloud's own certificate authority, and the key that signs its commands. */
export interface Authority {
  signingKey: KeyObject;
  /** The SHA-256 of the authority's certificate, which enrolment tokens carry. */
  pin: string;
  tls: { key: string; cert: string; ca: string };
  /** Whether this authority signed a certificate, whatever its dates. */
  issued(certificate: X509Certificate): boolean;
  /** Past its half-life, replaces the server's key and certificate, on disk and in `tls`. Says whether it did. */
  renewServer(): Promise<boolean>;
  /** A client certificate in PEM. */
  certify(cell: string, key: KeyObject): Promise<string>;
  /** A list in PEM that bars the certificates with these serial numbers. */
  bar(serials: string[]): Promise<string>;
  /** A new key and its certificate, for an outside broker or for the cloud as its client. */
  credentialsFor(role: "broker" | "client"): Promise<Authority["tls"]>;
}

/** The certificate library is slow to load, and most starts issue nothing. */
const certificates = () => import("./certificates.ts");

/** Reads the keys at `path`, making them on the first start. */
export async function openAuthority(path: string): Promise<Authority> {
  if (!existsSync(path)) await writeDurably(path, JSON.stringify(await newKeys()));
  let keys = parseJson(keysSchema, await readText(path), path);
  const issuerKey = createPrivateKey(keys.authority.key);
  const root = new X509Certificate(keys.authority.certificate);
  return {
    signingKey: createPrivateKey(keys.signingKey),
    pin: sha256(root.raw),
    get tls() {
      const { server, authority } = keys;
      return {
        key: server.key,
        cert: `${server.certificate}\n${authority.certificate}`,
        ca: authority.certificate,
      };
    },
    issued: (certificate) => certificate.verify(root.publicKey),
    async renewServer() {
      if (expiryOf(keys.server.certificate) - Date.now() > lifetimesMs.server / 2) return false;
      const renewed = { ...keys, server: await pair("server", newPrivateKey(), issuerKey) };
      await writeDurably(path, JSON.stringify(renewed));
      keys = renewed;
      return true;
    },
    certify: async (name, key) => (await certificates()).issue({ role: "cell", name, key }, issuerKey),
    bar: async (serials) => (await certificates()).revocationList(serials, issuerKey),
    async credentialsFor(role) {
      const { key, certificate } = await pair(role, newPrivateKey(), issuerKey);
      return { key, cert: certificate, ca: keys.authority.certificate };
    },
  };
}

const toPem = (key: KeyObject) => key.export({ type: "pkcs8", format: "pem" }).toString();

async function pair(role: Exclude<Subject["role"], "cell">, key: KeyObject, issuerKey: KeyObject) {
  const { issue, authorityName } = await certificates();
  const name = {
    authority: authorityName,
    server: cloudServerName,
    client: cloudServerName,
    broker: brokerServerName,
  }[role];
  return { key: toPem(key), certificate: await issue({ role, name, key: createPublicKey(key) }, issuerKey) };
}

async function newKeys(): Promise<z.infer<typeof keysSchema>> {
  const issuerKey = newPrivateKey();
  return {
    version: 1,
    authority: await pair("authority", issuerKey, issuerKey),
    server: await pair("server", newPrivateKey(), issuerKey),
    signingKey: toPem(newPrivateKey()),
  };
}

import { createPrivateKey, X509Certificate } from "node:crypto";
import { isIP, isIPv6 } from "node:net";
import { readText } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";
import { isEverywhere, isLoopback } from "@cellwright/protocol/loopback";
import { originOf } from "./addresses.ts";

export interface BindingOptions {
  host?: string;
  /** The address that people use, where it is not the one listened on. */
  url?: string;
  /** Paths of PEM files. */
  tlsCert?: string;
  tlsKey?: string;
}

const refusal = (message: string) => new CellwrightError("invalid_input", message);

/** Where and how the API listens. Refuses what would be unsafe, or what no browser would accept. */
export async function planBinding({ host = "127.0.0.1", url, tlsCert, tlsKey }: BindingOptions) {
  const name = isIPv6(host) ? `[${host}]` : host;
  if (!tlsCert !== !tlsKey) throw refusal("Give --tls-cert and --tls-key together.");
  if (!tlsCert && !isLoopback(name)) {
    throw refusal(`Serving on ${host}, beyond loopback, requires TLS. Give --tls-cert and --tls-key.`);
  }
  if (url === undefined && isEverywhere(host)) {
    throw refusal(`With --host ${host}, give --url: the address that people will use.`);
  }
  const given = url ?? `${tlsCert ? "https" : "http"}://${name}:0`;
  const address = new URL(originOf(given, url === undefined ? "--host" : "--url"));
  if (new URL(given).pathname !== "/") throw refusal("--url cannot have a path.");
  if (tlsCert && address.protocol !== "https:") throw refusal("With TLS, --url must begin with https://.");

  return {
    host,
    tls: tlsCert && tlsKey ? await readPair(tlsCert, tlsKey, address.hostname) : undefined,
    /** The public address, in which port 0 stands for the one that was bound. */
    urlAt(port: number): string {
      if (address.port === "0") address.port = String(port);
      return address.origin;
    },
  };
}

async function readPair(certPath: string, keyPath: string, hostname: string) {
  const [cert, key] = [await readText(certPath), await readText(keyPath)];
  const leaf = decoded(() => new X509Certificate(cert), `${certPath} is not a PEM certificate.`);
  const secret = decoded(() => createPrivateKey(key), `${keyPath} is not an unencrypted PEM private key.`);
  if (!leaf.checkPrivateKey(secret)) throw refusal(`${keyPath} is not the key of ${certPath}.`);
  if (Date.parse(leaf.validTo) < Date.now()) throw refusal(`${certPath} expired on ${leaf.validTo}.`);
  const name = hostname.replace(/^\[|\]$/g, "");
  if (!(isIP(name) ? leaf.checkIP(name) : leaf.checkHost(name))) {
    const names = leaf.subjectAltName ?? leaf.subject;
    throw refusal(`${certPath} is for ${names}, not ${name}. Give --url with a name that it covers.`);
  }
  return { cert, key };
}

function decoded<Value>(decode: () => Value, otherwise: string): Value {
  try {
    return decode();
  } catch {
    throw refusal(otherwise);
  }
}

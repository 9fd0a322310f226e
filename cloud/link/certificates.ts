import "reflect-metadata";
import { createPublicKey, type KeyObject } from "node:crypto";
import * as x509 from "@peculiar/x509";
import { lifetimesMs } from "./lifetimes.ts";

export const authorityName = "Cellwright authority";

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

export interface Subject {
  role: "authority" | "server" | "cell" | "broker" | "client";
  name: string;
  key: KeyObject;
}

const spki = (key: KeyObject) =>
  new x509.PublicKey(new Uint8Array(key.export({ type: "spki", format: "der" })));

async function signedBy(issuerKey: KeyObject) {
  const pkcs8 = issuerKey.export({ type: "pkcs8", format: "der" });
  const signingKey = await crypto.subtle.importKey("pkcs8", pkcs8, algorithm, false, ["sign"]);
  return { issuer: [{ CN: [authorityName] }], signingKey, signingAlgorithm: algorithm };
}

/** A revocation list in PEM. It never lapses, since a broker would then refuse every cell. */
export async function revocationList(serials: string[], issuerKey: KeyObject): Promise<string> {
  const list = await x509.X509CrlGenerator.create({
    ...(await signedBy(issuerKey)),
    thisUpdate: new Date(0),
    nextUpdate: new Date(Date.now() + lifetimesMs.authority),
    entries: serials.map((serialNumber) => ({ serialNumber })),
  });
  // The library's own label is one that OpenSSL does not read.
  return x509.PemConverter.encode(list.rawData, "X509 CRL");
}

/** A certificate in PEM, signed by the authority's key. */
export async function issue(subject: Subject, issuerKey: KeyObject): Promise<string> {
  const publicKey = spki(subject.key);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: [{ CN: [subject.name] }],
    ...(await signedBy(issuerKey)),
    // A robot PC with a flat clock battery wakes in 1970, and must still trust its cloud. A cell's own
    // certificate is dated truly, so that the cell can find its half-life.
    notBefore: new Date(subject.role === "cell" ? Date.now() : 0),
    notAfter: new Date(Date.now() + lifetimesMs[subject.role]),
    publicKey,
    extensions: [
      ...purposeOf(subject),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(spki(createPublicKey(issuerKey))),
    ],
  });
  return certificate.toString("pem");
}

function purposeOf({ role, name }: Subject): x509.Extension[] {
  if (role === "authority") {
    return [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    ];
  }
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  const serves = role === "server" || role === "broker";
  return [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([serves ? serverAuth : clientAuth]),
    ...(serves ? [new x509.SubjectAlternativeNameExtension([{ type: "dns", value: name }])] : []),
  ];
}

import {
  createHmac,
  createPublicKey,
  createSecretKey,
  diffieHellman,
  generateKeyPairSync,
  hash,
  type KeyObject,
  sign,
  timingSafeEqual,
  verify,
} from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** P-256, because every broker takes it for TLS, and a cell's one key serves both TLS and signing. */
export function newPrivateKey(): KeyObject {
  return generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
}

/** SPKI in PEM, of a public key or of a private key's public half. */
export function publicPem(key: KeyObject): string {
  return (key.type === "public" ? key : createPublicKey(key))
    .export({ type: "spki", format: "pem" })
    .toString();
}

/** A signature is good for one purpose and one cell, so it cannot be lifted to another. */
export interface Statement {
  purpose: "down" | "up" | "journal" | "enrol" | "head" | "export";
  cell: string;
  text: string;
}

const bytesOf = ({ purpose, cell, text }: Statement) =>
  Buffer.from(`cellwright\n${purpose}\n${cell}\n${text}`);

/** ECDSA with SHA-256, as r‖s in base64url. */
export function signStatement(statement: Statement, privateKey: KeyObject): string {
  return sign("sha256", bytesOf(statement), { key: privateKey, dsaEncoding: "ieee-p1363" }).toString(
    "base64url",
  );
}

export function verifyStatement(statement: Statement, signature: string, publicKey: KeyObject): boolean {
  const key = { key: publicKey, dsaEncoding: "ieee-p1363" } as const;
  const bytes = Buffer.from(signature, "base64url");
  // Decoding skips stray characters and spare bits, so a changed signature could otherwise still pass.
  return bytes.toString("base64url") === signature && verify("sha256", bytesOf(statement), key, bytes);
}

const pairKeys = new WeakMap<KeyObject, WeakMap<KeyObject, KeyObject>>();

/** The secret that a cell and its cloud each derive, by ECDH, from their own key and the other's public one. */
export function pairKey(privateKey: KeyObject, publicKey: KeyObject): KeyObject {
  const known = pairKeys.get(privateKey) ?? new WeakMap<KeyObject, KeyObject>();
  const key =
    known.get(publicKey) ??
    createSecretKey(hash("sha256", diffieHellman({ privateKey, publicKey }), "buffer"));
  pairKeys.set(privateKey, known.set(publicKey, key));
  return key;
}

/** HMAC-SHA-256 in base64url. It costs a twentieth of a signature, and convinces only the other side of the pair. */
export function tagStatement(statement: Statement, pair: KeyObject): string {
  return createHmac("sha256", pair).update(bytesOf(statement)).digest("base64url");
}

export function verifyTag(statement: Statement, tag: string, pair: KeyObject): boolean {
  const [given, right] = [Buffer.from(tag), Buffer.from(tagStatement(statement, pair))];
  return given.length === right.length && timingSafeEqual(given, right);
}

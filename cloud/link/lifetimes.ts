import { X509Certificate } from "node:crypto";
import { bucketMs } from "@cellwright/protocol/rules/periods";

export const dayMs = bucketMs.day;

/** A cell and the server each renew at half-life. Revocation does not wait for expiry. */
export const lifetimesMs = {
  /** A cell that renews on time can be switched off for six months, and a lost one stops working within a year. */
  cell: 365 * dayMs,
  /** A cell checks this one on its own clock, which may therefore be two years fast. */
  server: 4 * 365 * dayMs,
  /** An outside broker's, which `broker-files` replaces. */
  broker: 4 * 365 * dayMs,
  /** The cloud's own as a client of that broker, made afresh at each start. */
  client: 4 * 365 * dayMs,
  /** Every cell pins it, so it cannot change without enrolling them all again. */
  authority: 20 * 365 * dayMs,
};

export function expiryOf(pem: string): number {
  return Date.parse(new X509Certificate(pem).validTo);
}

export const serialOf = (pem: string) => new X509Certificate(pem).serialNumber;

/** The way back for a cell whose certificate has lapsed. The same folder keeps its key, holds and journal. */
export function afterExpiry(cell: string): string {
  return `Run \`cellwright cells add ${cell} --replace\`, then its command on the cell with the same data folder. Its journal is kept.`;
}

// The three kinds of line in an export. Each is read only in the exact form in which it is written.
import { createPublicKey, type KeyObject } from "node:crypto";
import { formatVersion } from "@cellwright/protocol/parse";
import { type Head, headSchema } from "@cellwright/protocol/record/head";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { leafHash } from "@cellwright/protocol/record/merkle";
import { type Statement, sha256 } from "@cellwright/protocol/record/signing";
import { z } from "zod";
import { exportLine, type StoredEntry } from "../ledger/entry.ts";

export const formatName = "cellwright-ledger";

/** The SHA-256 of a public key's SPKI in DER. */
export const fingerprintOf = (key: KeyObject) => sha256(key.export({ type: "spki", format: "der" }));

export function readKey(pem: unknown): KeyObject | undefined {
  try {
    const key = createPublicKey(String(pem));
    return key.asymmetricKeyType === "ec" ? key : undefined;
  } catch {
    return undefined;
  }
}

export function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const headerSchema = z.object({
  v: formatVersion(1),
  entries: z.int().min(0),
  heads: z.int().min(1),
  root: hashSchema,
  cloudKey: z.string(),
  signature: z.string(),
});
export type Header = Omit<z.infer<typeof headerSchema>, "v">;

/** Signed apart from any head, so that nobody without the key can pass off an export's first part as the whole. */
export function headerStatement({ entries, heads, root }: Omit<Header, "cloudKey" | "signature">): Statement {
  return { purpose: "export", cell: "", text: `${entries}\n${heads}\n${root}` };
}

export function headerLine({ entries, heads, root, cloudKey, signature }: Header): string {
  return JSON.stringify({ format: formatName, v: 1, entries, heads, root, cloudKey, signature });
}

export interface HeadLine {
  head: Head;
  /** Counts the heads from 1. */
  number: number;
  /** The leaf of the last entry covered. Every entry's leaf is thus named by the line after it. */
  prev: string | null;
}
const headLineSchema = z.object({ head: headSchema, number: z.int(), prev: hashSchema.nullable() });

export function headLine({ head: { size, root, at, signature }, number, prev }: HeadLine): string {
  return JSON.stringify({ head: { size, root, at, signature }, number, prev });
}

export function readHeadLine(text: string): HeadLine | undefined {
  const line = text.startsWith('{"head"') ? headLineSchema.safeParse(readJson(text)).data : undefined;
  return line && headLine(line) === text ? line : undefined;
}

export type EntryLine = StoredEntry & { prev: string | null; leaf: string };

/** The hashed line with its own leaf as a last field, by which a changed line gives itself away. */
export function entryLine(entry: EntryLine): string {
  return `${exportLine(entry, entry.prev).slice(0, -1)},"leaf":"${entry.leaf}"}`;
}

const entryStart =
  /^\{"v":1,"position":(\d+),"receivedAt":(\d+),"source":"(cell|cloud)","prev":(?:null|"(\w+)"),"seal":(?:null|"([^"]*)"),"record":/;
const endLength = ',"leaf":""}'.length + 64;

/** The entry, if the line hashes to the leaf that it gives. */
export function readEntryLine(line: string): EntryLine | undefined {
  const [start, position, receivedAt, source, prev = null, seal = null] = entryStart.exec(line) ?? [];
  if (start === undefined) return undefined;
  const leaf = leafHash(`${line.slice(0, -endLength)}}`);
  if (!line.endsWith(`,"leaf":"${leaf}"}`)) return undefined;
  return {
    position: Number(position),
    receivedAt: Number(receivedAt),
    source: source === "cell" ? "cell" : "cloud",
    prev,
    seal,
    text: line.slice(start.length, -endLength),
    leaf,
  };
}

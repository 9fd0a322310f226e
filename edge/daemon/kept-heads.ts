import { createPublicKey } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, writeDurably } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { type Head, headSchema, headStatement } from "@cellwright/protocol/record/head";
import { verifyStatement } from "@cellwright/protocol/record/signing";
import pLimit from "p-limit";
import { z } from "zod";

const keptSchema = headSchema.extend({ cloudKey: z.string() });
const storedSchema = z.object({ version: formatVersion(1), heads: z.array(keptSchema) });
type KeptHead = z.infer<typeof keptSchema>;

const maxHeads = 500;
const pathIn = (folder: string) => join(folder, "heads.json");

/** Oldest first. */
export async function readHeads(folder: string): Promise<KeptHead[]> {
  const path = pathIn(folder);
  return existsSync(path) ? parseJson(storedSchema, await readText(path), path).heads : [];
}

/**
 * Past the limit, every other head of the older half goes. A head before one that does not extend it always
 * stays, since it shows that the ledger shrank or changed.
 */
function withHead(heads: readonly KeptHead[], head: KeptHead): readonly KeptHead[] {
  if (heads.some(({ size, root }) => size === head.size && root === head.root)) return heads;
  const all = [...heads, head];
  if (all.length <= maxHeads) return all;
  const isEvidence = (index: number) => (all[index + 1]?.size ?? Infinity) <= (all[index]?.size ?? 0);
  return all.filter((_, index) => index % 2 === 0 || index > maxHeads / 2 || isEvidence(index));
}

/** The cloud's signed heads, kept on the cell so that the cloud cannot disown its own ledger. */
export class KeptHeads {
  readonly #folder: string;
  readonly #cloudKey: string;
  readonly #inTurn = pLimit(1);

  constructor(folder: string, cloudKey: string) {
    this.#folder = folder;
    this.#cloudKey = cloudKey;
  }

  keep(head: Head): Promise<void> {
    const write = async () => {
      if (!verifyStatement(headStatement(head), head.signature, createPublicKey(this.#cloudKey))) {
        throw new CellwrightError(
          "unauthorized",
          "A head of the ledger does not bear the cloud's signature.",
        );
      }
      const before = await readHeads(this.#folder);
      const heads = withHead(before, { ...head, cloudKey: this.#cloudKey });
      if (heads !== before) await writeDurably(pathIn(this.#folder), JSON.stringify({ version: 1, heads }));
    };
    return this.#inTurn(write);
  }
}

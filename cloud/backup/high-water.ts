import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, writeDurably } from "@cellwright/host/files";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { hashSchema } from "@cellwright/protocol/record/ids";
import pLimit from "p-limit";
import { z } from "zod";
import type { Core } from "../core.ts";
import { leafAt } from "../ledger/ledger.ts";
import { databaseFile } from "./format.ts";

export const highWaterFile = "high-water.json";
const markSchema = z.object({ version: formatVersion(1), position: z.int().min(1), leaf: hashSchema });
/** Seconds. Each mark costs two syncs. */
const markEvery = 5;

export async function readHighWater(data: string) {
  const path = join(data, highWaterFile);
  return existsSync(path) ? parseJson(markSchema, await readText(path), path) : undefined;
}

/**
 * Notes beside the database how far its ledger has come. An older copy in its place would take none of a restore's
 * precautions: cancelled jobs would move cells again, and revoked keys and tokens would be believed.
 */
export class HighWater {
  readonly #core: Core;
  readonly #path: string;
  readonly #inTurn = pLimit(1);
  #position: number;
  #dueAt = 0;

  private constructor(core: Core, data: string, position: number) {
    this.#core = core;
    this.#path = join(data, highWaterFile);
    this.#position = position;
  }

  /** Refuses a ledger that lacks the entry which was noted last. */
  static async open(core: Core, data: string): Promise<HighWater> {
    const mark = await readHighWater(data);
    if (!mark || leafAt(core.store.db, mark.position) === mark.leaf)
      return new HighWater(core, data, mark?.position ?? 0);
    const cause = `${join(data, databaseFile)} is older than its folder: it lacks entry ${mark.position} of the ledger`;
    const remedy =
      `Put the latest back, with its ${databaseFile}-wal if it had one. ` +
      "To go on from this one, run cellwright backup into a new folder, and then cellwright restore with --replace";
    throw new CellwrightError("corrupt_data", `${cause}. ${remedy}.`);
  }

  /** Call about once a second. */
  tick(): void {
    const now = this.#core.clock.now();
    if (now < this.#dueAt) return;
    this.#dueAt = now + markEvery;
    void this.mark();
  }

  /** Never rejects: a mark that lags, as on a full disk, refuses no ledger that is whole. */
  mark(): Promise<void> {
    return this.#inTurn(() => this.#write()).catch((error) =>
      this.#core.log("error", `Writing ${this.#path} failed: ${toFailure(error).message}`),
    );
  }

  async #write(): Promise<void> {
    const { ledger, store } = this.#core;
    const position = ledger.size;
    if (position === this.#position) return;
    const leaf = leafAt(store.db, position);
    await writeDurably(this.#path, JSON.stringify({ version: 1, position, leaf }));
    this.#position = position;
  }
}

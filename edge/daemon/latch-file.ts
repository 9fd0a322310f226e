import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, writeDurably } from "@cellwright/host/files";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { holdSchema } from "@cellwright/protocol/record/events";
import { idSchema } from "@cellwright/protocol/record/ids";
import pLimit from "p-limit";
import { z } from "zod";
import type { Latch } from "../robot/interlock.ts";

const storedSchema = z.object({
  version: formatVersion(1),
  holds: z.array(holdSchema),
  cleared: z.array(idSchema),
});

/** Keeps a cell's holds on disk, so that restarting the daemon clears none. */
export class LatchFile {
  readonly #path: string;
  readonly #inTurn = pLimit(1);
  #saved: Latch | undefined;

  constructor(folder: string) {
    this.#path = join(folder, "holds.json");
  }

  async load(): Promise<Latch> {
    if (!existsSync(this.#path)) return { holds: [], cleared: [] };
    const { holds, cleared } = parseJson(storedSchema, await readText(this.#path), this.#path);
    this.#saved = { holds, cleared };
    return this.#saved;
  }

  /** Resolves once this latch is on disk. Saves happen in the order asked. */
  save(latch: Latch): Promise<void> {
    return this.#inTurn(async () => {
      if (latch === this.#saved) return;
      await writeDurably(this.#path, JSON.stringify({ version: 1, ...latch }));
      this.#saved = latch;
    });
  }
}

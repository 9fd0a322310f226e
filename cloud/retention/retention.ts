import { setImmediate } from "node:timers/promises";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { bucketMs } from "@cellwright/protocol/rules/periods";
import { eq, min } from "drizzle-orm";
import type { Core } from "../core.ts";
import { findEpisode } from "../episodes/queries.ts";
import { episodes, isLive } from "../episodes/tables.ts";
import { entries } from "../ledger/tables.ts";
import { Census } from "./census.ts";
import { retentionDays } from "./setting.ts";
import { removedBlobs } from "./tables.ts";

/** Seconds. The first run waits, so that a mistaken setting can be taken back. */
export const schedule = { first: 600, every: 24 * 3600 };
/** For one entry of the ledger, and one short commit. */
const blobsAtOnce = 200;

/** Removes old recordings. The ledger names them only by hash, so it is as whole without them. */
export class Retention {
  readonly #core: Core;
  readonly #closing = new AbortController();
  #dueAt: number;

  constructor(core: Core) {
    this.#core = core;
    this.#dueAt = core.clock.now() + schedule.first;
  }

  get days(): number | null {
    return retentionDays(this.#core.store.db);
  }

  async configure(days: number | null, cause: Cause): Promise<void> {
    this.#dueAt = this.#core.clock.now() + schedule.first;
    await this.#core.ledger.record({ kind: "retention.configured", data: { days } }, cause);
  }

  /** Call about once a second. Resolves when the run that was due, if any, has ended. */
  async tick(now = Date.now()): Promise<void> {
    const { clock } = this.#core;
    if (clock.now() < this.#dueAt) return;
    this.#dueAt = clock.now() + schedule.every;
    const { days } = this;
    if (days !== null) await this.run({ days, now }, { actor: "cloud:retention", trace: newId() });
  }

  /** Works in short turns, so that no hold waits for it. One that is cut short is finished by the next. */
  run(
    { days, dryRun = false, now = Date.now() }: { days: number; dryRun?: boolean; now?: number },
    cause: Cause,
  ) {
    return this.#core.blobs.sweeping(async () => {
      const census = await this.#takeCensus(now - days * bucketMs.day);
      const total = { episodes: new Set<string>(), blobs: 0, bytes: 0 };
      for (const doomed = census.doomed(); doomed.length > 0; ) {
        const some = doomed.splice(0, blobsAtOnce);
        for (const hash of dryRun ? some : await this.#remove(some, census, days, cause)) {
          const { bytes = 0, episodes = [] } = census.verdictOn(hash) ?? {};
          for (const id of episodes) total.episodes.add(id);
          total.blobs++;
          total.bytes += bytes;
        }
      }
      return { days, dryRun, ...total, episodes: total.episodes.size };
    });
  }

  close(): void {
    this.#closing.abort();
  }

  async #takeCensus(cutoff: number): Promise<Census> {
    const { store, blobs } = this.#core;
    // A picture can recur. One that an episode under way has just sent again may not be in a record yet.
    const oldestLive = store.db
      .select({ position: min(episodes.position) })
      .from(episodes)
      .where(isLive);
    const begun = store.db
      .select({ at: entries.receivedAt })
      .from(entries)
      .where(eq(entries.position, oldestLive));
    const storedBy = Math.min(cutoff, begun.get()?.at ?? Infinity);
    const sizes = new Map<string, number>();
    for await (const { hash, bytes, storedAt } of blobs.list())
      if (storedAt < storedBy) sizes.set(hash, bytes);

    this.#closing.signal.throwIfAborted();
    const census = new Census(store.db, sizes, cutoff);
    while (census.advance()) await setImmediate(undefined, { signal: this.#closing.signal });
    return census;
  }

  /** Resolves with those that were still unwanted, and are gone. */
  async #remove(hashes: string[], census: Census, days: number, cause: Cause): Promise<string[]> {
    const { store, ledger, blobs } = this.#core;
    const going = await store.write(() => {
      while (census.advance());
      const unwanted = hashes.filter((hash) => census.verdictOn(hash) && !blobs.isSpared(hash));
      if (unwanted.length === 0) return [];
      const verdicts = unwanted.flatMap((hash) => census.verdictOn(hash) ?? []);
      const owners = [...new Set(verdicts.flatMap((each) => each.episodes))];
      const data = {
        days,
        episodes: owners.filter((id) => findEpisode(store.db, id)?.recordingRemovedAt === null),
        blobs: unwanted.length,
        bytes: verdicts.reduce((sum, { bytes }) => sum + bytes, 0),
      };
      ledger.addAct({ kind: "recordings.removed", data }, cause);
      for (const hash of unwanted)
        store.db.insert(removedBlobs).values({ hash, at: Date.now() }).onConflictDoNothing().run();
      return unwanted;
    });
    for (const hash of going) await blobs.remove(hash);
    return going;
  }
}

import { and, eq, gt, sql } from "drizzle-orm";
import { findEpisode } from "../episodes/queries.ts";
import { jobs } from "../jobs/tables.ts";
import { comparisons } from "../lab/comparison/tables.ts";
import { explorationOfAgent } from "../lab/exploration/history.ts";
import { explorations } from "../lab/exploration/tables.ts";
import { searches } from "../lab/search/tables.ts";
import { entries } from "../ledger/tables.ts";
import type { Db } from "../store/connect.ts";

/** The records whose blobs are an episode's recording. */
const recordingKinds = new Set(["call.ended", "footage", "floor-plan", "firings", "model.ended"]);
/** Any text that could be a hash counts as a name, so a new kind of entry keeps its blobs without being listed. */
const hashes = /[0-9a-f]{64}/g;
/** A few milliseconds' work. */
const entriesPerTurn = 500;

interface Doomed {
  bytes: number;
  /** Those whose recording it is part of. */
  episodes: string[];
}

/** Reads the ledger to find the blobs that only expired recordings name. */
export class Census {
  /** It shrinks as entries that are kept turn out to name a blob. */
  readonly #suspects: Map<string, Doomed>;
  readonly #db: Db;
  readonly #cutoff: number;
  readonly #expired = new Map<string, boolean>();
  #position = 0;

  /** `sizes` has the stored blobs that are old enough to go, and `cutoff` is by the cloud's wall clock. */
  constructor(db: Db, sizes: Iterable<[string, number]>, cutoff: number) {
    this.#db = db;
    this.#cutoff = cutoff;
    this.#suspects = new Map(Array.from(sizes, ([hash, bytes]) => [hash, { bytes, episodes: [] }]));
  }

  /** Reads a few more entries, and says whether there may be others that matter. */
  advance(): boolean {
    if (this.#suspects.size === 0) return false;
    const { position, kind, episode, text } = entries;
    const unread = this.#db.select({ position, kind, episode, text }).from(entries);
    const rows = unread.where(gt(position, this.#position)).orderBy(position).limit(entriesPerTurn).all();
    for (const row of rows) {
      this.#position = row.position;
      for (const hash of row.text.match(hashes) ?? []) {
        const named = this.#suspects.get(hash)?.episodes;
        if (!named) continue;
        const owner = recordingKinds.has(row.kind) ? row.episode : null;
        if (owner === null || !this.#isExpired(owner)) this.#suspects.delete(hash);
        else if (named.at(-1) !== owner) named.push(owner);
      }
    }
    return rows.length === entriesPerTurn;
  }

  /** By the entries read so far. A blob that nothing names stays, since its record may be on its way. */
  verdictOn(hash: string): Doomed | undefined {
    const suspect = this.#suspects.get(hash);
    return suspect?.episodes.length ? suspect : undefined;
  }

  doomed(): string[] {
    return [...this.#suspects.keys()].filter((hash) => this.verdictOn(hash));
  }

  #isExpired(id: string): boolean {
    const expired = this.#expired.get(id) ?? isExpired(this.#db, id, this.#cutoff);
    this.#expired.set(id, expired);
    return expired;
  }
}

/** Age goes by when the cloud last received anything of an episode, and never by a cell's clock. */
function isExpired(db: Db, id: string, cutoff: number): boolean {
  const episode = findEpisode(db, id);
  if (!episode || episode.endedAt === null || episode.outcome === "pending") return false;
  const later = and(eq(entries.episode, id), sql`+${entries.receivedAt} > ${cutoff}`);
  if (db.select({ position: entries.position }).from(entries).where(later).limit(1).get()) return false;
  const job = episode.job ?? explorationOfAgent(db, episode.actor)?.id;
  return job === undefined || !isUnfinished(db, job);
}

/** Whether a job, or whatever ordered it, may yet look at its episodes. A search orders one through a comparison. */
function isUnfinished(db: Db, id: string): boolean {
  const [child] = [jobs, comparisons].flatMap((table) =>
    db.select({ state: table.state, parent: table.parent }).from(table).where(eq(table.id, id)).all(),
  );
  if (child) return child.state === "running" || (child.parent !== null && isUnfinished(db, child.parent));
  return [searches, explorations].some(
    (table) =>
      db.select({ state: table.state }).from(table).where(eq(table.id, id)).get()?.state === "running",
  );
}

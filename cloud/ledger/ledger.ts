import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { type JournalLine, readLine } from "@cellwright/protocol/record/journal";
import { leafHash } from "@cellwright/protocol/record/merkle";
import { sha256 } from "@cellwright/protocol/record/signing";
import { and, desc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "../store/connect.ts";
import type { Store } from "../store/store.ts";
import { type Act, type Entry, exportLine, type LedgerRecord, type StoredEntry } from "./entry.ts";
import { runsOf } from "./runs.ts";
import { entries, runs } from "./tables.ts";

type Addition = Pick<StoredEntry, "source" | "seal" | "text"> & { record: LedgerRecord };

function prepare(store: Store) {
  const { db } = store;
  const ofBoot = and(eq(entries.cell, sql.placeholder("cell")), eq(entries.boot, sql.placeholder("boot")));
  const line = () => db.select({ seq: entries.seq, text: entries.text }).from(entries);
  return {
    insert: store.inserter(entries),
    insertRuns: store.inserter(runs),
    tip: db
      .select({ position: entries.position, leaf: entries.leaf, receivedAt: entries.receivedAt })
      .from(entries)
      .orderBy(desc(entries.position))
      .limit(1)
      .prepare(),
    head: line().where(ofBoot).orderBy(desc(entries.seq)).limit(1).prepare(),
    line: line()
      .where(and(ofBoot, eq(entries.seq, sql.placeholder("seq"))))
      .prepare(),
  };
}

/**
 * The append-only log. `derive` sees each entry in the transaction that adds it. As in a rebuild, later entries
 * may already be in the table.
 */
export class Ledger {
  readonly #store: Store;
  readonly #derive: (entry: Entry) => void;
  readonly #queries: ReturnType<typeof prepare>;

  constructor(store: Store, derive: (entry: Entry) => void) {
    this.#store = store;
    this.#derive = derive;
    this.#queries = prepare(store);
  }

  /** Resolves once the act is on disk. */
  record(act: Act, cause: Cause): Promise<void> {
    return this.#store.write(() => this.addAct(act, cause));
  }

  /** Call inside `Store.write`. */
  addAct(act: Act, { actor, trace }: Cause): void {
    const text = JSON.stringify({ v: 1, at: Date.now(), actor, trace, ...act });
    // Derived from the text, as a rebuild would: JSON has no undefined, NaN or Infinity.
    this.#add([{ source: "cloud", seal: null, text, record: JSON.parse(text) }]);
  }

  /** Call inside `Store.write`, with lines that follow their boot's head. `seal` signs the last. */
  addLines(lines: readonly JournalLine[], seal: string): void {
    const last = lines.at(-1);
    this.#add(
      lines.map((line) => ({
        source: "cell",
        seal: line === last ? seal : null,
        text: line.text,
        record: line.record,
      })),
    );
  }

  get size(): number {
    return this.#queries.tip.get()?.position ?? 0;
  }

  /** Adds consecutive entries to the search index. Call inside `Store.write`. */
  index(added: Iterable<Entry>): void {
    this.#queries.insertRuns(runsOf(added));
  }

  /** The last record of a boot. */
  head(cell: string, boot: string): { seq: number; hash: string | null } {
    const row = this.#queries.head.get({ cell, boot });
    return { seq: row?.seq ?? 0, hash: row ? sha256(row.text) : null };
  }

  hashAt(cell: string, boot: string, seq: number): string | null {
    const row = this.#queries.line.get({ cell, boot, seq });
    return row ? sha256(row.text) : null;
  }

  /** Every entry in order, as `derive` saw it when it was added, and with its line. Throws as `checkedEntries` does. */
  *read(): Generator<Entry & { line: string }> {
    for (const { position, source, text, line } of checkedEntries(this.#store.db))
      yield { position, record: source === "cell" ? asIngested(text) : JSON.parse(text), line };
  }

  #add(additions: Addition[]): void {
    const tip = this.#queries.tip.get() ?? { position: 0, leaf: null, receivedAt: 0 };
    const receivedAt = Math.max(Date.now(), tip.receivedAt);
    let { position, leaf } = tip;
    const rows = additions.map(({ source, seal, text, record }) => {
      position++;
      leaf = leafHash(exportLine({ position, receivedAt, source, seal, text }, leaf));
      const { cell = null, episode = null, kind, actor, trace } = record;
      const { boot, seq } = "seq" in record ? record : { boot: null, seq: null };
      return {
        position,
        receivedAt,
        source,
        seal,
        text,
        leaf,
        cell,
        boot,
        seq,
        episode,
        kind,
        actor,
        trace,
        record,
      };
    });
    this.#queries.insert(rows);
    this.index(rows);
    for (const entry of rows) this.#derive(entry);
  }
}

/** The hash of an entry, which covers all before it. */
export function leafAt(db: Db, position: number): string | undefined {
  return db.select({ leaf: entries.leaf }).from(entries).where(eq(entries.position, position)).get()?.leaf;
}

/** Every row in order. Throws at the first that was changed, moved or follows a gap. */
export function* checkedEntries(db: Db): Generator<StoredEntry & { line: string }> {
  let tip = { position: 0, leaf: null as string | null };
  const { position, receivedAt, source, seal, text, leaf } = entries;
  for (;;) {
    const all = db.select({ position, receivedAt, source, seal, text, leaf }).from(entries);
    const rows = all.where(gt(position, tip.position)).orderBy(position).limit(1000).all();
    if (rows.length === 0) return;
    for (const row of rows) {
      const line = exportLine(row, tip.leaf);
      if (leafHash(line) !== row.leaf) {
        const message = `Ledger entry ${tip.position + 1} has been changed or removed.`;
        throw new CellwrightError("corrupt_data", message);
      }
      tip = row;
      yield { ...row, line };
    }
  }
}

/** With its schema's defaults, and without unknown fields. One that only an older schema took stays as written. */
function asIngested(text: string): LedgerRecord {
  try {
    return readLine(text).record;
  } catch {
    return JSON.parse(text);
  }
}

import type { KeyObject } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { CellwrightError } from "@cellwright/protocol/errors";
import { headStatement } from "@cellwright/protocol/record/head";
import { emptyTree, grow, rootOf, type Tree } from "@cellwright/protocol/record/merkle";
import { signStatement } from "@cellwright/protocol/record/signing";
import { between, desc, sql } from "drizzle-orm";
import pLimit from "p-limit";
import type { Core } from "../core.ts";
import { entries } from "../ledger/tables.ts";
import { heads, trees } from "./tables.ts";

type StoredHead = typeof heads.$inferSelect;

/** A few milliseconds' work, so that a hold never waits long behind a backlog. */
const leavesPerTurn = 2000;

/** Grows the Merkle tree by the ledger's committed entries, and signs and stores its heads. */
export class Signer {
  readonly #core: Core;
  readonly #key: KeyObject;
  readonly #inTurn = pLimit(1);
  #tree: Tree;
  #latest: StoredHead | undefined;
  #closed = false;

  constructor(core: Core, key: KeyObject) {
    const { db } = core.store;
    this.#core = core;
    this.#key = key;
    this.#tree = db.select().from(trees).get() ?? emptyTree;
    this.#latest = db.select().from(heads).orderBy(desc(heads.number)).limit(1).get();
    if (core.ledger.size < this.#tree.size) {
      const sizes = `The ledger ends at entry ${core.ledger.size}, but a signed head covers ${this.#tree.size}`;
      throw new CellwrightError("corrupt_data", `${sizes}. Restore cloud.db from a backup.`);
    }
  }

  /** The last head on disk. */
  get latest(): StoredHead | undefined {
    return this.#latest;
  }

  /** Resolves with a stored head that covers every entry committed before the call. Calls take turns. */
  cover(): Promise<StoredHead> {
    return this.#inTurn(() => this.#sign());
  }

  close(): void {
    this.#closed = true;
  }

  async #sign(): Promise<StoredHead> {
    const { store, ledger } = this.#core;
    for (const size = ledger.size; this.#tree.size < size; ) {
      this.#tree = grow(this.#tree, this.#leavesUpTo(Math.min(size, this.#tree.size + leavesPerTurn)));
      await setImmediate();
      if (this.#closed) throw new CellwrightError("offline", "The cloud is stopping.");
    }
    const tree = this.#tree;
    if (this.#latest?.size === tree.size) return this.#latest;

    const claim = { size: tree.size, root: rootOf(tree), at: Date.now() };
    const signature = signStatement(headStatement(claim), this.#key);
    const head = { number: (this.#latest?.number ?? 0) + 1, ...claim, signature };
    await store.write(() => {
      store.db.insert(heads).values(head).run();
      store.db.delete(trees).run();
      store.db.insert(trees).values(tree).run();
    });
    this.#latest = head;
    return head;
  }

  /** One string crosses from SQLite far faster than a row for each leaf. */
  #leavesUpTo(last: number): string[] {
    const first = this.#tree.size + 1;
    const joined = this.#core.store.db
      .select({ leaves: sql<string | null>`group_concat(${entries.leaf}, ' ' order by ${entries.position})` })
      .from(entries)
      .where(between(entries.position, first, last))
      .get();
    const leaves = joined?.leaves?.split(" ") ?? [];
    if (leaves.length === last - first + 1) return leaves;
    throw new CellwrightError("corrupt_data", `A ledger entry from ${first} to ${last} has been removed.`);
  }
}

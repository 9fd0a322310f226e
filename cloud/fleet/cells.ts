import { createPublicKey, type KeyObject } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { and, eq, sql } from "drizzle-orm";
import type { Core } from "../core.ts";
import { expiryOf } from "../link/lifetimes.ts";
import { prepared } from "../store/connect.ts";
import type { FleetAct } from "./acts.ts";
import { type LabelChange, type Labels, relabel } from "./labels.ts";
import { cells, forks, invitations, type Standing, standings } from "./tables.ts";

export interface Invitation {
  cell: string;
  seconds: number;
  /** Lets a new key take over a name that is enrolled. */
  replace: boolean;
  labels?: Labels;
  /** The address that the cell should dial. */
  host?: string;
}

export interface Member extends Standing {
  /** Undefined once it is withdrawn. */
  key: KeyObject | undefined;
  enrolledAt: number;
  certificateExpiresAt: number;
}

type WithdrawalListener = (cell: string, reason: string, cause: Cause) => unknown;

const undecided: Standing = {
  labels: null,
  drained: null,
  revoked: null,
  clone: null,
  pool: null,
  unconfirmedSince: null,
};

const forkOf = prepared((db) =>
  db
    .select()
    .from(forks)
    .where(and(eq(forks.cell, sql.placeholder("cell")), eq(forks.boot, sql.placeholder("boot")))),
);

function toMember(row: typeof cells.$inferSelect, standing: Standing | null): Member {
  const { labels, drained, revoked, clone, pool, unconfirmedSince } = standing ?? undecided;
  const key = revoked ? undefined : createPublicKey(row.publicKey);
  const certificateExpiresAt = expiryOf(row.certificate);
  return {
    labels,
    drained,
    revoked,
    clone,
    pool,
    unconfirmedSince,
    key,
    enrolledAt: row.enrolledAt,
    certificateExpiresAt,
  };
}

/** Which cells there are, the key by which each is known, and what has been decided about it. Keys and standings are read from memory. */
export class Cells {
  readonly #core: Core;
  readonly #members = new Map<string, Member>();
  readonly #listeners: WithdrawalListener[] = [];
  /** Resolves once the connections of a cell's withdrawn key are gone. */
  readonly #partings = new Map<string, Promise<unknown>>();

  constructor(core: Core) {
    this.#core = core;
    const { db } = core.store;
    const decided = new Map(
      db
        .select()
        .from(standings)
        .all()
        .map((row) => [row.cell, row]),
    );
    for (const row of db.select().from(cells).all())
      this.#members.set(row.id, toMember(row, decided.get(row.id) ?? null));
  }

  /** Revoked cells too, since their history stays, but not the workers that have gone from a pool. */
  names(): string[] {
    const names = [];
    for (const [name, { pool, revoked }] of this.#members) if (!(pool && revoked)) names.push(name);
    return names;
  }

  has(cell: string): boolean {
    return this.#members.has(cell);
  }

  /** Undefined for a cell that is unknown or revoked. */
  keyOf(cell: string): KeyObject | undefined {
    const member = this.#members.get(cell);
    return member?.revoked ? undefined : member?.key;
  }

  isRevoked(cell: string): boolean {
    return Boolean(this.#members.get(cell)?.revoked);
  }

  isCloned(cell: string): boolean {
    return Boolean(this.#members.get(cell)?.clone);
  }

  /** After a restore it is heard and can be held, but nothing else passes either way. */
  isUnconfirmed(cell: string): boolean {
    return Boolean(this.#members.get(cell)?.unconfirmedSince);
  }

  /** Throws unless the cell is or was enrolled. */
  require(cell: string): Member {
    const member = this.#members.get(cell);
    if (member) return member;
    const some = this.names().slice(0, 10).join(", ") || "none";
    throw new CellwrightError("not_found", `There is no cell ${cell}. Enrolled cells include: ${some}.`);
  }

  hasForked(cell: string, boot: string): boolean {
    return forkOf(this.#core.store.db).get({ cell, boot }) !== undefined;
  }

  label(cell: string, change: LabelChange, cause: Cause): Promise<void> {
    return this.decide(cell, cause, ({ labels: before }) => {
      const labels = relabel(before, change);
      return (
        JSON.stringify(labels) !== JSON.stringify(before ?? {}) && {
          kind: "cell.labelled",
          cell,
          data: { labels },
        }
      );
    });
  }

  drain(cell: string, reason: string, cause: Cause): Promise<void> {
    return this.decide(
      cell,
      cause,
      ({ drained }) => !drained && { kind: "cell.drained", cell, data: { reason } },
    );
  }

  undrain(cell: string, cause: Cause): Promise<void> {
    return this.decide(
      cell,
      cause,
      ({ drained }) => drained !== null && { kind: "cell.undrained", cell, data: {} },
    );
  }

  confirm(cell: string, cause: Cause): Promise<void> {
    return this.decide(
      cell,
      cause,
      ({ unconfirmedSince }) => unconfirmedSince !== null && { kind: "cell.confirmed", cell, data: {} },
    );
  }

  /** Cuts the cell off first and records that after, so a failing disk cannot keep it in. It voids its token too. */
  async revoke(cell: string, reason: string, cause: Cause): Promise<void> {
    const { db } = this.#core.store;
    this.withdraw(cell, `This cell was revoked. ${reason}`.trim(), cause);
    await this.decide(cell, cause, ({ revoked }) => {
      db.delete(invitations).where(eq(invitations.cell, cell)).run();
      const row = db.select().from(cells).where(eq(cells.id, cell)).get();
      if (revoked || !row) return false;
      return { kind: "cell.revoked", cell, data: { publicKey: row.publicKey, reason } };
    });
    await this.settle(cell);
  }

  /** Records the act, if any, that `choose` picks from the cell's stored standing. It takes effect with its commit. */
  async decide(cell: string, cause: Cause, choose: (standing: Standing) => FleetAct | false): Promise<void> {
    const { store, ledger } = this.#core;
    const mirror = () => void Object.assign(this.require(cell), this.stored(cell));
    await store
      .write(() => {
        const act = choose(this.stored(cell));
        if (act) ledger.addAct(act, cause);
        // A scheduling pass in the same commit must already see it.
        mirror();
      })
      .catch((error) => {
        mirror();
        throw error;
      });
  }

  stored(cell: string): Standing {
    return this.#core.store.db.select().from(standings).where(eq(standings.cell, cell)).get() ?? undecided;
  }

  /** Listeners run in order, at once. One that returns a promise is awaited by `settle`. */
  onWithdrawal(listener: WithdrawalListener): void {
    this.#listeners.push(listener);
  }

  /** From this moment nothing that the cell's present key signs is accepted. */
  withdraw(cell: string, reason: string, cause: Cause): void {
    const member = this.#members.get(cell);
    if (!member?.key) return;
    member.key = undefined;
    this.#partings.set(cell, Promise.all(this.#listeners.map((listener) => listener(cell, reason, cause))));
  }

  /** Waits until a withdrawn key's connections are gone, then takes the cell's key and standing from the disk. */
  async settle(cell: string): Promise<void> {
    await this.#partings.get(cell);
    // Read behind the writes that are queued, one of which may revoke the key.
    await this.#core.store.write(() => {
      const row = this.#core.store.db.select().from(cells).where(eq(cells.id, cell)).get();
      if (row) this.#members.set(cell, toMember(row, this.stored(cell)));
    });
    this.#core.changes.emit("cells", cell);
  }
}

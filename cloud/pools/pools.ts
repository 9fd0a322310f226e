import { randomBytes } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { EnrolReply, EnrolRequest } from "@cellwright/protocol/messages/enrolment";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { publicPem, sha256 } from "@cellwright/protocol/record/signing";
import { eq } from "drizzle-orm";
import pLimit from "p-limit";
import type { Core } from "../core.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { type Labels, relabel } from "../fleet/labels.ts";
import { cells as cellRows, invitations } from "../fleet/tables.ts";
import type { Authority } from "../link/authority.ts";
import { serialOf } from "../link/lifetimes.ts";
import { chooseSeat, seatsOf } from "./seats.ts";
import { type Pool, pools } from "./tables.ts";

/** Seconds offline after which a worker is gone. It outlasts a restart of the cloud or a broker. */
export const goneAfter = 120;

interface PoolRequest {
  name: string;
  size: number;
  labels: Labels;
  host?: string;
}

interface Parts {
  core: Core;
  fleet: Fleet;
  authority: Authority;
  /** Whether the cloud can hear cells at all. */
  isLinked(): boolean;
}

/** Reusable tokens with which simulated cells enrol themselves, and the tidying away of those that have gone. */
export class Pools {
  readonly #parts: Parts;
  /** Each enrolment must see the seat that the last one took. */
  readonly #inTurn = pLimit(1);
  #deafAt = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list() {
    const { core, fleet } = this.#parts;
    const rows = core.store.db.select().from(pools).orderBy(pools.name).all();
    return rows.map(({ secretHash: _, ...pool }) => {
      const workers = this.#workersOf(pool.name);
      return { ...pool, workers, online: workers.filter((cell) => fleet.presences.get(cell)).length };
    });
  }

  /** Only the secret's hash is kept. */
  async open({ name, size, labels: given, host }: PoolRequest, cause: Cause) {
    const { core, fleet } = this.#parts;
    const { db } = core.store;
    const labels = relabel(given, { set: { pool: name }, remove: [] });
    const secret = randomBytes(32).toString("base64url");
    await core.store.write(() => {
      if (db.select().from(pools).where(eq(pools.name, name)).get())
        throw new CellwrightError("conflict", `There is a pool ${name}. Revoke it, or choose another name.`);
      const row = {
        name,
        size,
        labels,
        secretHash: sha256(secret),
        createdAt: Date.now(),
        actor: cause.actor,
      };
      db.insert(pools).values(row).run();
      core.ledger.addAct({ kind: "pool.opened", data: { name, size, labels } }, cause);
    });
    return { name, size, ...fleet.enrolments.tokenFor({ cell: name, secret, pool: true }, host) };
  }

  /** Voids the token, and cuts off every worker that it enrolled. */
  revoke(name: string, cause: Cause) {
    const { core, fleet } = this.#parts;
    return this.#inTurn(async () => {
      const { db } = core.store;
      // A restore voids the token and leaves the workers, who have records to send again.
      const workers = this.#workersOf(name);
      if (workers.length === 0 && !db.select().from(pools).where(eq(pools.name, name)).get())
        throw new CellwrightError("not_found", `There is no pool ${name}.`);
      // Workers go first, so that a revocation which is cut short can be given again.
      await Promise.all(workers.map((cell) => fleet.cells.revoke(cell, "Its pool was revoked.", cause)));
      await core.store.write(() => {
        db.delete(pools).where(eq(pools.name, name)).run();
        core.ledger.addAct({ kind: "pool.revoked", data: { name } }, cause);
      });
      return { name, workers };
    });
  }

  /** Gives a key a seat. Asking again with the same key, as after a lost reply, gives the same one. */
  async join(request: EnrolRequest): Promise<EnrolReply> {
    const { core, fleet, authority } = this.#parts;
    const { db } = core.store;
    const key = fleet.enrolments.provenKey(request, this.#poolFor(request.secret).name);
    const publicKey = publicPem(key);
    return this.#inTurn(async () => {
      const pool = this.#poolFor(request.secret);
      fleet.enrolments.requireUnrevoked(publicKey);
      const known = db.select().from(cellRows).where(eq(cellRows.publicKey, publicKey)).get();
      if (known && fleet.cells.require(known.id).pool === pool.name)
        return fleet.enrolments.replyTo(known.id, known.certificate);
      if (known) throw new CellwrightError("conflict", `That key belongs to ${known.id}.`);

      const cell = chooseSeat(seatsOf(pool), this.#vacancies());
      if (!cell)
        throw new CellwrightError("busy", `All ${pool.size} seats of the pool ${pool.name} are taken.`);
      const certificate = await authority.certify(cell, key);
      const cause = { actor: `pool:${pool.name}`, trace: newId() };
      await core.store.write(() => {
        if (this.#vacancies()(cell) === undefined)
          throw new CellwrightError("busy", `${cell} was just taken.`);
        const row = { id: cell, publicKey, certificate, enrolledAt: Date.now() };
        db.insert(cellRows).values(row).onConflictDoUpdate({ target: cellRows.id, set: row }).run();
        core.ledger.addAct(
          {
            kind: "cell.enrolled",
            cell,
            data: { publicKey, serial: serialOf(certificate), pool: pool.name },
          },
          cause,
        );
        core.ledger.addAct({ kind: "cell.labelled", cell, data: { labels: pool.labels } }, cause);
      });
      fleet.presences.expect(cell);
      fleet.holds.forget(cell);
      await fleet.cells.settle(cell);
      return fleet.enrolments.replyTo(cell, certificate);
    });
  }

  /** A worker that has drained gives up its seat. */
  leave(cell: string): void {
    if (!this.#parts.fleet.cells.require(cell).pool)
      throw new CellwrightError("forbidden", `${cell} is not a pool's worker. Only an admin can revoke it.`);
    // Revoking cuts the connection that asked, so the answer goes first.
    setImmediate(() => this.#retire(cell, "It left its pool."));
  }

  /** Call about once a second. */
  tick(): void {
    const { core, fleet, isLinked } = this.#parts;
    if (!isLinked()) this.#deafAt = core.clock.now();
    if (core.clock.now() - this.#deafAt < goneAfter) return;
    for (const cell of this.#workersOf()) {
      if (fleet.presences.offlineSeconds(cell) >= goneAfter)
        this.#retire(cell, `It was gone for ${goneAfter} s.`);
    }
  }

  /** Revoking twice records one act, and a revocation that was not committed is tried again by `tick`. */
  #retire(cell: string, reason: string): void {
    const { core, fleet } = this.#parts;
    const cause = { actor: "cloud:pools", trace: newId() };
    core.background("Tidying a worker away", fleet.cells.revoke(cell, reason, cause));
  }

  #workersOf(pool?: string): string[] {
    const { cells } = this.#parts.fleet;
    return cells.names().filter((cell) => {
      const own = cells.require(cell).pool;
      return pool === undefined ? own !== null : own === pool;
    });
  }

  /** Since when each seat has been empty. A name that a person has given or promised to a cell is never one. */
  #vacancies(): (seat: string) => number | undefined {
    const { core, fleet } = this.#parts;
    const invited = core.store.db.select({ cell: invitations.cell }).from(invitations).all();
    const promised = new Set(invited.map(({ cell }) => cell));
    return (seat) => {
      if (promised.has(seat)) return undefined;
      if (!fleet.cells.has(seat)) return 0;
      const { pool, revoked } = fleet.cells.require(seat);
      return pool ? revoked?.at : undefined;
    };
  }

  #poolFor(secret: string): Pool {
    const bySecret = eq(pools.secretHash, sha256(secret));
    const pool = this.#parts.core.store.db.select().from(pools).where(bySecret).get();
    if (pool) return pool;
    const cause = "That pool token has been revoked, or is not from this cloud";
    throw new CellwrightError("unauthorized", `${cause}. Make another: cellwright pools add.`);
  }
}

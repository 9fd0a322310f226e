import { setImmediate } from "node:timers/promises";
import type { Presence, Reply } from "@cellwright/protocol/messages/up";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import type { Core } from "../core.ts";
import type { Link } from "../link/link.ts";
import type { Commands } from "./commands.ts";
import type { Presences } from "./presences.ts";
import { pendingHolds } from "./tables.ts";

/** How long the caller waits to hear that the arm stopped. The hold itself repeats for as long as it takes. */
const confirmationMs = 2000;

type PendingHold = typeof pendingHolds.$inferSelect & {
  confirm?: () => void;
  /** The boots of a cloned cell that have confirmed it. */
  stopped?: Set<string>;
};

const lists = ({ holds }: Presence, id: string) => holds.some((hold) => hold.id === id);

/** People's holds, from the request until the cell confirms them. From then on the cell keeps them. */
export class Holds {
  readonly #core: Core;
  readonly #link: Link;
  readonly #presences: Presences;
  readonly #commands: Commands;
  readonly #pending = new Map<string, PendingHold>();

  constructor(core: Core, link: Link, presences: Presences, commands: Commands) {
    this.#core = core;
    this.#link = link;
    this.#presences = presences;
    this.#commands = commands;
    for (const hold of core.store.db.select().from(pendingHolds).all()) this.#pending.set(hold.id, hold);
  }

  /** Sends the hold, then records it. Resolves once it is on disk and the cell has had a moment to confirm. */
  async hold(cell: string, reason: string, cause: Cause): Promise<{ id: string; confirmed: boolean }> {
    const { ledger, changes } = this.#core;
    const id = newId();
    const hold: PendingHold = { id, cell, reason, ...cause };
    this.#send(hold);
    this.#commands.overtake(cell);
    this.#pending.set(id, hold);
    changes.emit("cells", cell);
    const answered = new Promise<void>((resolve) => {
      hold.confirm = resolve;
      setTimeout(resolve, this.#presences.get(cell) ? confirmationMs : 0).unref();
    });

    // A commit blocks on the disk, so the broker gets its turn to write first.
    await setImmediate();
    await ledger.record({ kind: "hold.requested", cell, data: { id, reason } }, cause);
    await answered;
    return { id, confirmed: !this.#pending.has(id) };
  }

  unconfirmed(cell: string): { id: string; by: string; reason: string }[] {
    const own = [...this.#pending.values()].filter((hold) => hold.cell === cell);
    return own.map(({ id, actor, reason }) => ({ id, by: actor, reason }));
  }

  /** A reply with an error does not say that the arm stopped, so it confirms nothing. */
  answer(cell: string, { id, error }: Reply, isCloned: boolean): void {
    const hold = this.#pending.get(id);
    if (hold?.cell !== cell || error) return;
    if (isCloned && !this.#stoppedAll(hold)) return;
    this.#pending.delete(id);
    const confirmed = this.#core.ledger.record({ kind: "hold.confirmed", cell, data: { id } }, hold);
    this.#core.background("Recording a hold", confirmed.finally(hold.confirm));
  }

  /** When a clone comes to light, passes to all of its daemons any person's hold that only some have. */
  spread(cell: string, trace: string): void {
    const rivals = this.#presences.rivals(cell);
    for (const { id, kind, by, reason } of rivals.flatMap(({ presence }) => presence.holds)) {
      if (kind !== "person" || this.#pending.has(id) || rivals.every(({ presence }) => lists(presence, id)))
        continue;
      this.#pending.set(id, { id, cell, reason: reason.slice(0, 500), actor: by, trace });
    }
  }

  /** Drops what was meant for a pool's worker that has gone, once another has its name. */
  forget(cell: string): void {
    for (const { id } of this.unconfirmed(cell)) this.#pending.delete(id);
  }

  /** Sends unconfirmed holds again, to one cell or to all that are online. */
  repeat(cell?: string): void {
    for (const hold of this.#pending.values()) {
      if (cell === undefined ? this.#presences.get(hold.cell) : hold.cell === cell) this.#send(hold);
    }
  }

  /** A reply names no boot, but follows on its connection a presence that does, and that lists the hold. */
  #stoppedAll(hold: PendingHold): boolean {
    const speaker = this.#presences.get(hold.cell);
    const stopped = hold.stopped ?? new Set<string>();
    hold.stopped = stopped;
    if (speaker && lists(speaker, hold.id)) stopped.add(speaker.boot);
    return (
      stopped.size > 1 &&
      this.#presences.rivals(hold.cell).every(({ presence }) => stopped.has(presence.boot))
    );
  }

  #send({ cell, id, reason, actor, trace }: PendingHold): void {
    this.#link.send(cell, { type: "hold", id, reason, actor, trace });
  }
}

import { hostname } from "node:os";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Health, Presence } from "@cellwright/protocol/messages/up";
import { protocolRevision } from "@cellwright/protocol/messages/versions";
import { linkTiming } from "@cellwright/protocol/messages/wire";
import type { Cell } from "../cell.ts";
import type { Lease } from "../robot/lease.ts";

/** Hand control that makes no call for this long is finished, so that the cell comes free. */
const handIdleSeconds = 600;

interface LivenessParts {
  cell: Cell;
  boot: string;
  clock: Clock;
  isSynced(): boolean;
  health(): Health;
  send(presence: Presence): void;
}

/**
 * Tells the cloud how the cell is, and judges the link by the heartbeats that come back. Without them a program
 * finishes its episode and no other starts; hand control is halted, and then ended.
 */
export class Liveness {
  readonly #parts: LivenessParts;
  /** When the latest presence that the cloud answered was sent. */
  #answered = -Infinity;
  #last: Presence | undefined;
  #hand: { lease: Lease; since: number; calls: number; activeAt: number; halted: boolean } | undefined;

  constructor(parts: LivenessParts) {
    this.#parts = parts;
  }

  get linked(): boolean {
    return this.#parts.clock.now() - this.#answered < linkTiming.silenceAfter;
  }

  heartbeat({ boot, echo }: { boot: string; echo: number }): void {
    if (boot !== this.#parts.boot) return;
    const wasLinked = this.linked;
    this.#answered = Math.max(this.#answered, echo);
    if (!wasLinked && this.linked) this.announce();
  }

  disconnected(): void {
    this.#answered = -Infinity;
    this.#endHandControl();
  }

  /** The scheduler needs to hear this only from an idle cell, to settle what became of its last attempt. */
  synced(): void {
    if (!this.#last?.synced && !this.#parts.cell.episode) this.announce();
  }

  announce(): void {
    const { cell, boot, clock, isSynced, health, send } = this.#parts;
    const terms = cell.episode?.lease.terms;
    const pause = cell.episode?.stepper?.pause;
    this.#last = {
      type: "presence",
      revision: protocolRevision,
      boot,
      time: clock.now(),
      epoch: cell.robot.epoch,
      simulated: cell.simulated,
      armed: cell.safety.interlock.armed,
      holds: cell.safety.interlock.latch.holds,
      episode: terms ? { id: terms.episode, hand: terms.remote ? terms.cause.actor : null, pause } : null,
      ready: cell.ready && this.linked,
      synced: isSynced(),
      attended: cell.attended,
      health: health(),
      machine: hostname(),
    };
    send(this.#last);
  }

  /** To be called ten times a second. */
  tick(): void {
    const now = this.#parts.clock.now();
    const lease = this.#parts.cell.episode?.lease;
    if (lease?.terms.remote) this.#watchHand(lease, now);
    const every = lease?.terms.remote ? linkTiming.handPresenceEvery : linkTiming.presenceEvery;
    if (now - (this.#last?.time ?? -Infinity) >= every) this.announce();
  }

  #watchHand(lease: Lease, now: number): void {
    const { cell } = this.#parts;
    if (this.#hand?.lease !== lease)
      this.#hand = { lease, since: now, calls: 0, activeAt: now, halted: false };
    const hand = this.#hand;
    if (lease.calls !== hand.calls) Object.assign(hand, { calls: lease.calls, activeAt: now, halted: false });
    if (cell.operator.isAwaited) hand.activeAt = now;

    const silence = now - Math.max(this.#answered, hand.since);
    if (silence >= linkTiming.silenceAfter) this.#endHandControl();
    else if (silence >= linkTiming.handSilenceAfter && !hand.halted) {
      hand.halted = true;
      cell.safety.haltNow();
    } else if (now - hand.activeAt >= handIdleSeconds) void cell.episode?.finish(cell.self.actor);
  }

  #endHandControl(): void {
    const lease = this.#parts.cell.episode?.lease;
    if (lease?.terms.remote) lease.revoke(new CellwrightError("offline", "The link to the cloud was lost."));
  }
}

import type { Clock } from "@cellwright/protocol/clock";
import { stateOf } from "./prompt.ts";
import type { Prompt } from "./tables.ts";

/** Seconds. */
export const promptTiming = {
  /** Long enough to walk to a cell and reset it. Claiming again renews it. */
  claimLasts: 180,
  /** Covers a restart of either side. Much later, whoever answered may no longer be watching the arm. */
  answerLasts: 30,
  /** The scheduler orders the next episode well within this, and a cell's state has settled. */
  settling: 2,
  /** The longest that a verdict goes unannounced while the arm parks for the reset that will join it. */
  verdictHeld: 15,
};

/** How long ago things happened, across restarts, and whichever way the wall clock has been set since. */
export class Ages {
  readonly #clock: Clock;
  #noticed = new Map<string | number, number>();
  #before = new Map<string | number, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Seconds since `key` was first asked about. */
  noticed(key: string | number): number {
    const since = this.#noticed.get(key) ?? this.#before.get(key) ?? this.#clock.now();
    this.#noticed.set(key, since);
    return this.#clock.now() - since;
  }

  /** Seconds since a time of the cloud's own wall clock. It errs long. */
  since(at: number): number {
    return Math.max(Math.abs(Date.now() - at) / 1000, this.noticed(at));
  }

  /** Forgets what has not been asked about since the call before. */
  forgetUnused(): void {
    this.#before = this.#noticed;
    this.#noticed = new Map();
  }
}

/** Seconds from a prompt's last notice to its next escalation. It doubles, so that a night is not a flood. */
export function escalationDelay({ escalations }: Pick<Prompt, "escalations">, escalateAfter: number): number {
  return escalateAfter * 2 ** escalations;
}

interface Circumstances {
  ages: Pick<Ages, "noticed" | "since">;
  escalateAfter: number;
  /** Whether the cell has gone on to another episode. */
  isBusy(cell: string): boolean;
}

/** What the passing of time calls for on a prompt that waits for people. */
export function dueOn(prompt: Prompt, { ages, escalateAfter, isBusy }: Circumstances) {
  if (stateOf(prompt) !== "open") return undefined;
  const { id, cell, request, claim, notifiedAt } = prompt;
  if (notifiedAt === null) {
    const heldFor = request ? 0 : isBusy(cell) ? promptTiming.verdictHeld : promptTiming.settling;
    return ages.noticed(id) >= heldFor ? "prompt.notified" : undefined;
  }
  if (ages.since(notifiedAt) >= escalationDelay(prompt, escalateAfter)) return "prompt.escalated";
  return claim && ages.since(claim.at) >= promptTiming.claimLasts ? "prompt.released" : undefined;
}

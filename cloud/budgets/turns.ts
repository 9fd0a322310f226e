import type { Clock } from "@cellwright/protocol/clock";

/** In seconds of the cloud's one thread. */
export const threadBudget = {
  /** After this much work for one sender, everyone else is heard before it goes on. */
  stint: 0.005,
  /** Less than this waiting is no backlog: a busy cell always has a presence and a reply behind its batch. */
  backlog: 0.02,
  /** What a sender with a backlog may use at full speed, such as for the queries of one page. */
  burst: 1,
  /** The part of the thread that it has after that. */
  share: 0.2,
  /** Well short of the 1.6 s in which a cell under hand control must be answered. */
  longestRest: 0.4,
};

/** A hold takes about four turns of the event loop from its socket to the cell's. */
const quietTurns = 6;
/** Seconds. Reading the CPU clock costs as much as a presence does, so work this short goes by the wall clock. */
const briefWork = 0.001;
/** Past this many senders, the idle ones are forgotten. */
const maxLanes = 20_000;

function processCpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

interface Lane {
  waiting: (() => void)[];
  isBusy: boolean;
  /** Seconds used since others were last let in. */
  stint: number;
  credit: number;
  creditAt: number;
}

/**
 * Shares the thread among senders. Each one's work runs in order, and at once unless that sender has had a stint.
 * Only a backlog is ever slowed: a sender that awaits each answer, as a cell catching up does, never rests.
 */
export class Turns {
  readonly #clock: Clock;
  readonly #cpuSeconds: () => number;
  readonly #lanes = new Map<string, Lane>();
  #cpu = { seconds: 0, readAt: -Infinity };

  constructor(clock: Clock, cpuSeconds = processCpuSeconds) {
    this.#clock = clock;
    this.#cpuSeconds = cpuSeconds;
  }

  /** `work` must not throw. What the promises that it settles go on to do at once is charged with it. */
  take(sender: string, work: () => void): void {
    const lane = this.#lanes.get(sender) ?? this.#open(sender);
    lane.waiting.push(work);
    if (!lane.isBusy) this.#serve(lane);
  }

  /** Resolves at the sender's turn. */
  next(sender: string): Promise<void> {
    return new Promise((resolve) => this.take(sender, resolve));
  }

  #open(sender: string): Lane {
    if (this.#lanes.size >= maxLanes)
      for (const [name, { isBusy }] of this.#lanes) if (!isBusy) this.#lanes.delete(name);
    const lane = { waiting: [], isBusy: false, stint: 0, credit: threadBudget.burst, creditAt: -Infinity };
    this.#lanes.set(sender, lane);
    return lane;
  }

  #serve(lane: Lane): void {
    const work = lane.waiting.shift();
    lane.isBusy = work !== undefined;
    if (!work) return;
    const start = this.#clock.now();
    if (start - this.#cpu.readAt > briefWork) this.#cpu = { seconds: this.#cpuSeconds(), readAt: start };
    const cpu = this.#cpu.seconds;
    // A tick that a microtask asks for comes after all other microtasks.
    queueMicrotask(() => process.nextTick(() => this.#charge(lane, start, cpu)));
    work();
  }

  #charge(lane: Lane, start: number, cpu: number): void {
    const { stint, burst, share } = threadBudget;
    const now = this.#clock.now();
    // The wall clock also counts other programs on a busy machine, and CPU time counts other threads.
    const cost = now - start <= briefWork ? now - start : Math.min(now - start, this.#cpuSeconds() - cpu);
    const idle = start - lane.creditAt;
    lane.credit = Math.max(0, Math.min(burst, lane.credit + idle * share) - cost);
    lane.creditAt = now;
    lane.stint = (idle > stint ? 0 : lane.stint) + cost;
    if (lane.stint < stint) this.#serve(lane);
    else void this.#standAside(lane, cost);
  }

  async #standAside(lane: Lane, cost: number): Promise<void> {
    const { backlog, share, longestRest } = threadBudget;
    for (let turn = 0; turn < quietTurns; turn++) await new Promise((resolve) => setImmediate(resolve));
    if (lane.credit === 0 && lane.waiting.length * cost >= backlog)
      await this.#clock.sleep(Math.min(longestRest, lane.stint / share - lane.stint));
    lane.stint = 0;
    this.#serve(lane);
  }
}

import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Presence } from "@cellwright/protocol/messages/up";
import { parse } from "@cellwright/protocol/parse";
import { endingSchema, type Order } from "@cellwright/protocol/record/events";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { personOf } from "@cellwright/protocol/rules/roles";
import { motionTools } from "@cellwright/protocol/tools/robot-state";
import type { Core } from "../core.ts";
import { findEpisode } from "../episodes/queries.ts";
import { Attendance } from "../lab/assignments/attendance.ts";
import type { Commands } from "./commands.ts";
import type { Presences } from "./presences.ts";

/** Seconds without a call after which a waiting job may take a simulated cell. */
const idleAfter = 5;

type Scene = Pick<Order, "task" | "seed">;

interface Session {
  episode: string;
  trace: string;
  /** With a task, the scene is somebody's work and is never taken from them. */
  hasTask: boolean;
  calls: number;
  usedAt: number;
}

/** A reset of an attended cell, from when it is asked for until the operator is done. It parks the arm first. */
interface Reset extends Cause {
  cell: string;
  episode: string;
  isSent: boolean;
  isCalledOff: boolean;
}

/** Asking for a reset parks the arm. */
export const mayMove = (tool: string) => motionTools.includes(tool) || tool === "request_operator";

/** Hand control: episodes whose program is a person or an agent, one call at a time. */
export class Hands {
  readonly #core: Core;
  readonly #commands: Commands;
  readonly #presences: Presences;
  readonly #sessions = new Map<string, Session>();
  /** Cells on which a hand episode is being opened or finished. These promises never reject. */
  readonly #changing = new Map<string, Promise<unknown>>();
  readonly #resets = new Set<Reset>();
  /** Clients that have undertaken to keep up a heartbeat, by cell. */
  readonly #attended = new Map<string, { actor: string; attendance: Attendance }>();

  constructor(core: Core, commands: Commands, presences: Presences) {
    this.#core = core;
    this.#commands = commands;
    this.#presences = presences;
  }

  /**
   * Calls a tool in the actor's hand episode, opening one on an idle cell. `status` needs none. If the `caller`
   * hangs up before the answer, the call is not sent again and the arm is halted.
   */
  async call(
    cell: string,
    { tool, args }: { tool: string; args: unknown },
    cause: Cause,
    caller?: AbortSignal,
  ): Promise<unknown> {
    const request = { type: "call", tool, args } as const;
    if (tool === "status") return this.#commands.send(cell, request, { cause });

    this.#awaitingReset(cell, cause.actor);
    while (tool !== "hold" && this.#changing.has(cell)) {
      // It would run whenever the operator is done, perhaps long after its caller gave up.
      if (mayMove(tool) && this.#resetsOf(cell).length > 0)
        throw new CellwrightError("busy", `Nothing moved: ${cell} is still being reset.`);
      await this.#changing.get(cell);
    }
    const session =
      this.#ownSession(cell, cause.actor) ??
      (await this.#change(cell, () => this.#open(cell, { task: null, seed: 0 }, cause)));
    // The halt is tied to this lease, so that it cannot stop whoever has the cell next.
    const terms = {
      cause: { actor: cause.actor, trace: session.trace },
      lease: this.#commands.presenceOf(cell),
    };
    if (caller?.aborted) throw new CellwrightError("halted", "The caller hung up, so nothing was sent.");
    const id = newId();
    const hangUp = () => {
      this.#commands.withdraw(id);
      // It fails only if the lease or the link has gone, and either halts the arm.
      this.#commands.send(cell, { type: "call", tool: "hold", args: {} }, terms).catch(() => {});
    };
    caller?.addEventListener("abort", hangUp);
    session.calls++;
    try {
      return await this.#commands.send(cell, request, { ...terms, id });
    } finally {
      caller?.removeEventListener("abort", hangUp);
      session.calls--;
      session.usedAt = this.#core.clock.now();
    }
  }

  /**
   * Opens a hand episode on a task's scene, finishing the actor's present one first. It may wait for an operator.
   * If the `caller` hangs up before the arm is parked for one, the reset is called off.
   */
  async reset(cell: string, scene: Scene, cause: Cause, caller?: AbortSignal) {
    const earlier = this.#awaitingReset(cell, cause.actor) && this.release(cell, cause);
    const reset = { ...cause, cell, episode: newId(), isSent: false, isCalledOff: caller?.aborted ?? false };
    // It fails only if the link has gone, which halts the arm.
    const hangUp = () => void this.#stopParking([reset], cause.actor).catch(() => {});
    if (this.#presences.get(cell)?.attended) {
      this.#resets.add(reset);
      caller?.addEventListener("abort", hangUp);
    }
    try {
      if (earlier) await earlier;
      return await this.#change(cell, async () => {
        const own = !reset.isCalledOff && this.#ownSession(cell, cause.actor);
        if (own) await this.#finish(cell, own, cause.actor);
        if (reset.isCalledOff)
          throw new CellwrightError("halted", "Nothing moved: the reset was called off.");
        reset.isSent = true;
        await this.#open(cell, scene, cause, reset.episode);
        return { episode: reset.episode, seed: scene.seed };
      });
    } finally {
      this.#resets.delete(reset);
      caller?.removeEventListener("abort", hangUp);
    }
  }

  /** Whether the holder has asked for a reset of an attended cell, which may not have reached it yet. */
  isResetting(cell: string, holder: string): boolean {
    return this.#resetsOf(cell, holder).length > 0;
  }

  /** Calls off the actor's reset, unless the arm is already held for its operator. */
  stopParking(cell: string, { actor }: Cause): Promise<void> {
    return this.#stopParking(this.#resetsOf(cell, actor), actor);
  }

  /** Finishes the holder's hand episode, and resolves with its ending. That also calls off the holder's reset. */
  async release(cell: string, { actor }: Cause, holder = actor) {
    const resets = this.#resetsOf(cell, holder);
    const ending = resets.length > 0 && (await this.#callOff(resets, actor));
    if (ending) return ending;
    const waiting = this.#awaitingReset(cell, holder);
    if (waiting) return this.#finish(cell, waiting, actor);
    return this.#change(cell, () => {
      const own = this.#ownSession(cell, holder);
      if (!own) throw new CellwrightError("conflict", `${cell} is not under hand control.`);
      return this.#finish(cell, own, actor);
    });
  }

  /** Once these heartbeats stop, the actor's hand episode is finished. With `alive` false, none is expected any more. */
  heartbeat(cell: string, alive: boolean, { actor }: Cause): void {
    const holder = this.holderOf(cell);
    if (holder && personOf(holder) !== personOf(actor)) return;
    const attendance = new Attendance(this.#core.clock);
    attendance.see({ heartbeat: true });
    if (alive) this.#attended.set(cell, { actor, attendance });
    else this.#attended.delete(cell);
  }

  /** Halts and frees the cells whose client has died. One that is out of reach is freed when it is back. */
  tick(): void {
    for (const [cell, { actor, attendance }] of this.#attended) {
      if (!attendance.isSilent || !this.#presences.get(cell)) continue;
      const holder = this.holderOf(cell);
      if (!holder && this.isChanging(cell)) continue;
      this.#attended.delete(cell);
      if (!holder || personOf(holder) !== personOf(actor)) continue;
      const cause = { actor: "cloud:hands", trace: newId() };
      this.#core.background(`Freeing ${cell}`, this.release(cell, cause, holder));
    }
  }

  /** Who has the cell under hand control, if anyone. */
  holderOf(cell: string): string | undefined {
    return this.#presences.get(cell)?.episode?.hand ?? undefined;
  }

  isChanging(cell: string): boolean {
    return this.#changing.has(cell);
  }

  /** Cells that a waiting job may take. */
  reclaimable(): string[] {
    const idle = this.#presences
      .online()
      .filter(([cell, presence]) => this.#isAbandoned(cell, presence) && !this.isChanging(cell));
    return idle.map(([cell]) => cell);
  }

  reclaim(cell: string, actor: string): void {
    const finished = this.#change(cell, async () => {
      const presence = this.#presences.get(cell);
      const session = presence && this.#isAbandoned(cell, presence) && this.#sessionOf(cell, presence);
      if (session) await this.#finish(cell, session, actor);
    });
    this.#core.background(`Taking ${cell} from hand control`, finished);
  }

  #isAbandoned(cell: string, presence: Presence): boolean {
    const session = this.#sessionOf(cell, presence);
    if (!session || !presence.simulated || presence.holds.some(({ kind }) => kind === "person")) return false;
    return !session.hasTask && session.calls === 0 && this.#core.clock.now() - session.usedAt >= idleAfter;
  }

  /** The actor's session, if it waits for an operator. That may take minutes, so others are told `busy` at once. */
  #awaitingReset(cell: string, actor: string): Session | undefined {
    const running = this.#presences.get(cell)?.episode?.id;
    const waits =
      this.#isHeldForReset(cell) || this.#resetsOf(cell).some(({ episode }) => episode === running);
    return waits ? this.#ownSession(cell, actor) : undefined;
  }

  #isHeldForReset(cell: string): boolean {
    return this.#presences.get(cell)?.holds.some(({ kind }) => kind === "reset") ?? false;
  }

  #resetsOf(cell: string, holder?: string): Reset[] {
    return [...this.#resets].filter(
      (reset) => reset.cell === cell && (!holder || personOf(reset.actor) === personOf(holder)),
    );
  }

  async #stopParking(resets: Reset[], actor: string): Promise<void> {
    await this.#callOff(
      resets.filter(({ cell, isSent }) => !isSent || !this.#isHeldForReset(cell)),
      actor,
    );
  }

  /** None of them begins from now on. If one has, this resolves with its ending. */
  async #callOff(resets: Reset[], actor: string) {
    for (const reset of resets) reset.isCalledOff = true;
    const sent = resets.find(({ isSent }) => isSent);
    if (!sent) return undefined;
    return this.#finish(sent.cell, sent, actor).catch((error) => {
      if (toFailure(error).code !== "stale_lease") throw error;
    });
  }

  /** Undefined on an idle cell. Throws `busy` on one that a program or someone else is using. */
  #ownSession(cell: string, actor: string): Session | undefined {
    const presence = this.#commands.presenceOf(cell);
    if (!presence.episode) return undefined;
    const user = presence.episode.hand ?? "A program";
    if (personOf(user) === personOf(actor)) return this.#sessionOf(cell, presence);
    throw new CellwrightError("busy", `${user} is using ${cell}, in episode ${presence.episode.id}.`);
  }

  /** The cell's hand episode. One that began before the cloud restarted is picked up from the ledger. */
  #sessionOf(cell: string, { episode }: Presence): Session | undefined {
    if (!episode?.hand) return undefined;
    const known = this.#sessions.get(cell);
    if (known?.episode === episode.id) return known;
    const row = findEpisode(this.#core.store.db, episode.id);
    return this.#remember(cell, {
      episode: episode.id,
      trace: row?.trace ?? newId(),
      hasTask: row?.task !== null,
    });
  }

  #remember(cell: string, facts: Pick<Session, "episode" | "trace" | "hasTask">): Session {
    const session = { ...facts, calls: 0, usedAt: this.#core.clock.now() };
    this.#sessions.set(cell, session);
    return session;
  }

  async #open(cell: string, scene: Scene, cause: Cause, episode = newId()): Promise<Session> {
    const order = { episode, program: null, slot: null, ...scene };
    await this.#commands.send(cell, { type: "start", order }, { cause });
    return this.#remember(cell, { episode, trace: cause.trace, hasTask: scene.task !== null });
  }

  async #finish(cell: string, { episode, trace }: Pick<Session, "episode" | "trace">, actor: string) {
    const ending = await this.#commands.send(cell, { type: "finish", episode }, { cause: { actor, trace } });
    return { episode, ...parse(endingSchema, ending, `The reply of ${cell}`) };
  }

  /** Runs one opening or finishing at a time on each cell. */
  async #change<Result>(cell: string, work: () => Promise<Result>): Promise<Result> {
    while (this.#changing.has(cell)) await this.#changing.get(cell);
    const result = work().finally(() => {
      this.#changing.delete(cell);
      this.#core.changes.emit("cells", cell);
    });
    this.#changing.set(cell, Promise.allSettled([result]));
    return result;
  }
}

import { CellwrightError } from "@cellwright/protocol/errors";
import { type Person, personOf } from "@cellwright/protocol/rules/roles";
import type { Core } from "../core.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Scheduler } from "../jobs/scheduler.ts";
import type { PromptChange } from "./acts.ts";
import { armingChanges } from "./arming.ts";
import { Courier } from "./courier.ts";
import { isNotice } from "./notices.ts";
import { subjectOf } from "./prompt.ts";
import { findPrompt, readSettings, requirePrompt, unclosedPrompts } from "./queries.ts";
import { checkClaim, checkReply, needsSite, type Reply } from "./rules.ts";
import type { Prompt } from "./tables.ts";
import { Ages, dueOn } from "./timing.ts";
import { Webhooks } from "./webhooks.ts";

const sweepSeconds = 0.5;
/** The actor of what the passing of time does to a prompt. */
const cloud = "cloud:prompts";

interface Parts {
  core: Core;
  fleet: Fleet;
  scheduler: Scheduler;
  consoleUrl(): string;
}

/** Everything that changes a prompt. Each decision is taken in the transaction that records it. */
export class Prompts {
  readonly webhooks: Webhooks;
  readonly #core: Core;
  readonly #fleet: Fleet;
  readonly #scheduler: Scheduler;
  readonly #ages: Ages;
  readonly #courier: Courier;
  #sweptAt = Number.NEGATIVE_INFINITY;

  constructor({ core, fleet, scheduler, consoleUrl }: Parts) {
    this.#core = core;
    this.#fleet = fleet;
    this.#scheduler = scheduler;
    this.#ages = new Ages(core.clock);
    this.#courier = new Courier(fleet, this.#ages);
    this.webhooks = new Webhooks(core, this.#ages, consoleUrl);
  }

  /** Call a few times a second. */
  tick(): void {
    if (this.#core.clock.now() - this.#sweptAt < sweepSeconds) return;
    this.#sweptAt = this.#core.clock.now();
    this.#core.background("Minding the prompts", this.sweep());
  }

  /** Does what is due. Resolves once that is on disk, and waits for no cell or webhook. */
  async sweep(): Promise<void> {
    const { store } = this.#core;
    const unclosed = unclosedPrompts(store.db);
    this.#ages.forgetUnused();
    this.#courier.carry(unclosed);
    this.webhooks.flush();
    if (this.#due(unclosed).length === 0) return;
    await store.write(() => {
      for (const change of this.#due(unclosedPrompts(store.db))) this.#record(change, cloud);
    });
    this.webhooks.flush();
  }

  /** Takes all of a reply or none of it. Resolves once it is on disk, before the cell has it. */
  async answer(reply: Reply, { actor, onSite }: Person): Promise<Prompt> {
    const { success, done, note } = reply;
    const answered = await this.#change(reply.id, (prompt) => {
      const { id, cell, verdict } = prompt;
      checkReply(prompt, reply, { onSite });
      if (done !== undefined && !this.#fleet.presences.get(cell)) {
        const remedy = "Answer when it is back, or run cellwright-edge reset-done at its robot PC";
        throw new CellwrightError("offline", `${cell} is offline, so nothing was recorded. ${remedy}.`);
      }
      if (verdict && success !== undefined) {
        const { episode, trace } = verdict;
        this.#core.ledger.addAct(
          { kind: "verdict.given", cell, episode, data: { success, note } },
          { actor, trace },
        );
      }
      if (done !== undefined) {
        this.#record({ kind: "prompt.answered", cell, data: { id, ok: done, note, onSite } }, actor);
      }
    });
    if (done !== undefined) this.#courier.send(answered);
    return answered;
  }

  /** Claims a prompt for `holder`: the actor, or someone to whom they hand it over. */
  claim(id: string, options: { actor: string; holder: Person; takeOver: boolean }): Promise<Prompt> {
    const { actor, holder, takeOver } = options;
    return this.#change(id, (prompt) => {
      checkClaim(prompt, actor, takeOver);
      if (needsSite(prompt) && !holder.onSite) {
        throw new CellwrightError("forbidden", `This reset is hands-on, and ${holder.actor} is not on site.`);
      }
      this.#record(
        { kind: "prompt.claimed", cell: prompt.cell, data: { id, holder: personOf(holder.actor) } },
        actor,
      );
    });
  }

  /** Gives up the actor's own claim. Without one, it does nothing. */
  release(id: string, actor: string): Promise<Prompt> {
    return this.#change(id, (prompt) => {
      if (!prompt.claim) return;
      checkClaim(prompt, actor, false);
      this.#record({ kind: "prompt.released", cell: prompt.cell, data: { id } }, actor);
    });
  }

  close(): void {
    this.webhooks.close();
  }

  #change(id: string, decide: (prompt: Prompt) => void): Promise<Prompt> {
    const { store } = this.#core;
    return store.write(() => {
      decide(requirePrompt(store.db, id));
      return requirePrompt(store.db, id);
    });
  }

  /** Call inside `Store.write`. A notice is queued with its act, so that a restart neither loses nor repeats it. */
  #record(change: PromptChange, actor: string): void {
    const { ledger, store } = this.#core;
    const { id } = change.data;
    const { episode, trace } = subjectOf(findPrompt(store.db, id) ?? { id, verdict: null, request: null });
    ledger.addAct({ ...change, episode }, { actor, trace });
    if (isNotice(change, actor)) this.webhooks.queue(change.kind, requirePrompt(store.db, id));
  }

  #due(unclosed: Prompt[]): PromptChange[] {
    const ages = this.#ages;
    const { presences } = this.#fleet;
    const { escalateAfter } = readSettings(this.#core.store.db);
    const isBusy = (cell: string) => Boolean(presences.get(cell)?.episode);
    const changes = unclosed.flatMap((prompt): PromptChange[] => {
      const { id, cell } = prompt;
      const fate = this.#courier.fateOf(prompt);
      if (fate === "settled") {
        return [{ kind: "prompt.withdrawn", cell, data: { id, reason: `${cell} no longer asks.` } }];
      }
      const kind = fate ? "prompt.expired" : dueOn(prompt, { ages, escalateAfter, isBusy });
      return kind ? [{ kind, cell, data: { id } } as PromptChange] : [];
    });
    const awaiting = this.#scheduler.awaitingArming();
    return [...changes, ...armingChanges({ awaiting, unclosed, presences, ages })];
  }
}

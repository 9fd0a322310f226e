import { CellwrightError, isServerFault, toFailure } from "@cellwright/protocol/errors";
import { deriveSeed, Random } from "@cellwright/protocol/random";
import type { Cause } from "@cellwright/protocol/record/ids";
import { eq } from "drizzle-orm";
import { findJob } from "../../jobs/queries.ts";
import { prepared } from "../../store/connect.ts";
import { labAside } from "../aside.ts";
import { findComparison } from "../comparison/history.ts";
import { employerFor } from "./agents/employer.ts";
import { capReached, isBroke } from "./budget.ts";
import { findSearch, type History, readHistory } from "./history.ts";
import type { Move, SearchView, Variant } from "./optimizer.ts";
import { cellsFor, optimizerOf, type SearchParts, standingOf } from "./parts.ts";
import { nextStep, type Step } from "./plan.ts";
import { type SearchRequest, specOf } from "./request.ts";
import { type Race, raceOf } from "./selection.ts";
import { Sources } from "./sources.ts";
import { Steps } from "./steps.ts";
import { Submissions } from "./submissions.ts";
import { searches } from "./tables.ts";
import { viewOf } from "./view.ts";

const actor = "cloud:searches";
const retrySeconds = 10;

const running = prepared((db) => db.select().from(searches).where(eq(searches.state, "running")));

/** Whether trying again cannot help. A full disk or a bucket that is away must not cost a search its hours of work. */
const isLasting = (error: unknown) =>
  error instanceof CellwrightError && (error.code !== "not_ready" || isServerFault(toFailure(error)));

/** Runs searches. Each step follows from the ledger's tables alone, so after a restart it simply carries on. */
export class Searches {
  readonly parts: SearchParts;
  readonly sources: Sources;
  /** What a search's agents do. */
  readonly submissions: Submissions;
  readonly #steps: Steps;
  /** The last work in line for each search. These promises never reject. */
  readonly #lines = new Map<string, Promise<unknown>>();
  readonly #woken = new Set<string>();
  /** The search that waits on each run and comparison under way. */
  readonly #awaited = new Map<string, string>();
  readonly #changed = new Set<string>();
  /** Why a step failed, and when to try it again. */
  readonly #stalled = new Map<string, { message: string; retryAt: number }>();

  constructor(parts: SearchParts) {
    this.parts = parts;
    this.sources = new Sources(parts.core);
    this.#steps = new Steps(parts, this.sources);
    this.submissions = new Submissions(parts, this.#steps.turns, (id, work) => this.#change(id, work));
    parts.assignments.employ("search", employerFor(this));
    for (const subject of ["deployments", "lab"] as const)
      parts.core.changes.on(subject, (id) => this.#notice(id));
    for (const { id } of this.#running()) this.#wake(id);
  }

  history(id: string): History {
    return readHistory(this.parts.core.store.db, id);
  }

  whyStalled(id: string): string | undefined {
    return this.#stalled.get(id)?.message;
  }

  /** All that its optimizer and its agents may know. */
  async view(id: string): Promise<SearchView> {
    const history = this.history(id);
    const race = raceOf(history, cellsFor(this.parts, history.spec));
    return viewOf(history, await this.sources.variants(history.candidates), race);
  }

  async create(request: SearchRequest, cause: Cause): Promise<void> {
    const { core, fleet } = this.parts;
    const { id } = request;
    if (findSearch(core.store.db, id)) return;
    const created = await specOf(core, fleet, request);
    await this.#change(id, () =>
      core.store.write(() => {
        if (!findSearch(core.store.db, id))
          core.ledger.addAct({ kind: "search.created", data: { id, ...created } }, cause);
      }),
    );
  }

  /** An episode that has begun goes on to its end. */
  setPaused(id: string, paused: boolean, cause: Cause): Promise<void> {
    return this.#change(id, async () => {
      const search = this.history(id);
      if (search.state !== "running") throw new CellwrightError("conflict", `Search ${id} has ended.`);
      if (search.paused !== paused) await this.#steps.setPaused(search, paused, cause);
    });
  }

  /** Does nothing to a search that has ended. */
  cancel(id: string, cause: Cause): Promise<void> {
    return this.#change(id, async () => {
      const history = this.history(id);
      if (history.state === "running")
        await this.#steps.take(history, { end: { state: "cancelled", reason: null } }, cause);
    });
  }

  /** Changes drive every step but those that time, spend and prompts bring about. */
  tick(): void {
    for (const [id, { retryAt }] of this.#stalled) if (this.parts.core.clock.now() >= retryAt) this.#wake(id);
    for (const search of this.#running().filter(({ id }) => !this.#stalled.has(id))) {
      const { used } = standingOf(this.parts, search);
      const { spec, phase, closed } = search;
      if ((!closed && isBroke(spec, used)) || capReached(spec, used, phase === "search" ? "search" : "all"))
        this.#wake(search.id);
    }
  }

  #running() {
    return running(this.parts.core.store.db).all();
  }

  /** Most changes are one more episode of a job that goes on, and cost one small query. */
  #notice(job: string): void {
    const id = this.#awaited.get(job);
    if (id === undefined || this.#changed.has(job)) return;
    this.#changed.add(job);
    const { store, background } = this.parts.core;
    const look = async () => {
      // The change may be part of a transaction.
      await null;
      this.#changed.delete(job);
      const { state } = findComparison(store.db, job) ?? findJob(store.db, job);
      if (state !== "running") this.#wake(id);
    };
    background("Watching a search", look());
  }

  /** One piece of work at a time changes a search, so a history that it has read stays true while it awaits. */
  #inLine<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = Promise.resolve(this.#lines.get(id)).then(work);
    const settled = Promise.allSettled([result]).then(() => {
      if (this.#lines.get(id) === settled) this.#lines.delete(id);
    });
    this.#lines.set(id, settled);
    return result;
  }

  async #change<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = await this.#inLine(id, work);
    this.#wake(id);
    return result;
  }

  #wake(id: string): void {
    if (this.#woken.has(id)) return;
    this.#woken.add(id);
    this.parts.core.background(
      "Searching",
      this.#inLine(id, () => this.#advance(id)),
    );
  }

  /** Takes one step, and gets in line for the next. */
  async #advance(id: string): Promise<void> {
    this.#woken.delete(id);
    this.#stalled.delete(id);
    const history = this.history(id);
    this.#watch(history);
    if (history.state !== "running") return;
    try {
      if (await this.#step(history)) this.#wake(id);
    } catch (error) {
      const message = `Its next step failed, and is tried again every ${retrySeconds} s. ${toFailure(error).message}`;
      this.#stalled.set(id, { message, retryAt: this.parts.core.clock.now() + retrySeconds });
      this.parts.core.changes.emit("lab", id);
      throw error;
    }
  }

  /** Says whether a step was due. One that can never be taken fails the search. */
  async #step(history: History): Promise<boolean> {
    const cause = { actor, trace: history.trace };
    try {
      const step = await this.#nextStep(history);
      if (!step) return false;
      await this.#steps.take(history, step, cause);
    } catch (error) {
      if (!isLasting(error)) throw error;
      await this.#steps.take(history, { end: { state: "failed", reason: toFailure(error) } }, cause);
    }
    return true;
  }

  #watch({ id, state, open, comparison }: History): void {
    for (const [job, search] of this.#awaited) if (search === id) this.#awaited.delete(job);
    if (state !== "running") return;
    for (const job of [...open.map(({ run }) => run), comparison]) if (job) this.#awaited.set(job, id);
  }

  /** The plan is pure, so it is made once to learn whether it asks the optimizer, and again with the answer. */
  async #nextStep(history: History): Promise<Step | undefined> {
    const sources = history.closed ? [] : await this.sources.variants(history.candidates);
    const cells = cellsFor(this.parts, history.spec);
    const situation = { history, ...standingOf(this.parts, history), cells };
    let asked: Race | undefined;
    const step = nextStep({
      ...situation,
      propose(race) {
        asked = race;
        return { stop: "" };
      },
    });
    if (!asked) return step;
    const move = await this.#propose(history, sources, asked);
    return nextStep({ ...situation, propose: () => move });
  }

  async #propose(history: History, sources: Variant[], race: Race): Promise<Move> {
    const { spec, turns, trace } = history;
    const seed = deriveSeed(spec.seed, "turn", turns.length);
    try {
      const view = viewOf(history, sources, race);
      if (spec.optimizer !== "mutate") return optimizerOf(spec.optimizer).next(view, new Random(seed));
      // It checks dozens of programs for a move. The others only write instructions.
      const { sourceOf: _, ...plain } = view;
      return await labAside("nextMutation", plain, sources, seed);
    } catch (error) {
      // The same history would fail it again, and its candidates so far are still worth their race.
      const stop = `The optimizer failed: ${toFailure(error).message}`;
      this.parts.core.log("error", stop, { trace });
      return { stop };
    }
  }
}

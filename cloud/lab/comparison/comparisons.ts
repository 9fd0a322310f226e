import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { eq } from "drizzle-orm";
import type { Core } from "../../core.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { findJob } from "../../jobs/queries.ts";
import { survey } from "../../jobs/views.ts";
import { newestFirst, type PageRequest } from "../../store/pages.ts";
import { cancelRuns, pauseRuns } from "../runs.ts";
import { findComparison, readHistory, requireComparison } from "./history.ts";
import { orderComparison } from "./order.ts";
import { endOf, resultOf } from "./plan.ts";
import { type ComparisonRequest, orderOf } from "./request.ts";
import type { ComparisonEnd, ComparisonOrder } from "./spec.ts";
import { type ComparisonRow, comparisons } from "./tables.ts";
import { type Comparison, describeComparison } from "./views.ts";

const actor = "cloud:comparisons";
/** A look reads every score. Past this many pairs it waits for the next tick, by when few more have been run. */
const eagerPairs = 250;

/** Ends comparisons when their tests decide. That follows from the ledger's tables alone, so a restart loses nothing. */
export class Comparisons {
  readonly #core: Core;
  readonly #fleet: Fleet;
  /** By run. */
  readonly #watched = new Map<string, { id: string; pairs: number; due: boolean; queued?: boolean }>();

  constructor({ core, fleet }: { core: Core; fleet: Fleet }) {
    this.#core = core;
    this.#fleet = fleet;
    const running = core.store.db.select().from(comparisons).where(eq(comparisons.state, "running"));
    for (const { id, run } of running.all()) this.#watched.set(run, { id, pairs: 0, due: true });
    core.changes.on("deployments", (run) => {
      const watch = this.#watched.get(run);
      if (!watch) return;
      watch.due = true;
      if (watch.pairs < eagerPairs) this.#look(run);
    });
  }

  /** Returns its id, which `changes` gives under `lab` as it progresses and ends. Call inside `Store.write`. */
  order(order: ComparisonOrder, cause: Cause): string {
    const { id, run } = orderComparison(this.#core, this.#fleet, order, cause);
    this.#watched.set(run, { id, pairs: 0, due: true });
    return id;
  }

  /** Programs that have begun finish. Does nothing to one that has ended. Call inside `Store.write`. */
  pause(id: string, paused: boolean, cause: Cause): void {
    const { db } = this.#core.store;
    pauseRuns(this.#core, [findJob(db, requireComparison(db, id).run)], paused, cause);
  }

  /** Its result is that of the pairs so far. Does nothing to one that has ended. Call inside `Store.write`. */
  cancel(id: string, cause: Cause): void {
    const { db } = this.#core.store;
    const row = requireComparison(db, id);
    if (row.state !== "running") return;
    const history = readHistory(db, row);
    const end = endOf(history) ?? {
      state: "cancelled",
      reason: null,
      ending: null,
      result: resultOf(history),
    };
    this.#end(row, end, cause);
  }

  /** Its standing. */
  get(id: string): Comparison {
    const { db } = this.#core.store;
    return describeComparison(db, requireComparison(db, id), survey(this.#fleet));
  }

  /** Newest first, searches' confirmations included. */
  list({ parent, ...page }: PageRequest & { parent?: string }) {
    const { db } = this.#core.store;
    const own = parent ? eq(comparisons.parent, parent) : undefined;
    const { items, nextCursor } = newestFirst(db.select().from(comparisons), comparisons.position, page, own);
    const cells = survey(this.#fleet);
    return { items: items.map((row) => describeComparison(db, row, cells)), nextCursor };
  }

  /** Resolves once the programs and the job are on disk. */
  async create(request: ComparisonRequest, cause: Cause): Promise<void> {
    const { store } = this.#core;
    if (findComparison(store.db, request.id)) return;
    const order = await orderOf(this.#core, this.#fleet, request);
    await store.write(() => findComparison(store.db, request.id) ?? this.order(order, cause));
  }

  /** A person's pause, resume or cancel. A confirmation is its search's to steer. */
  steer(id: string, verb: "pause" | "resume" | "cancel", cause: Cause): Promise<void> {
    const { store } = this.#core;
    return store.write(() => {
      const { parent, state } = requireComparison(store.db, id);
      if (parent) {
        const message = `Comparison ${id} confirms search ${parent}. Pause, resume or cancel that instead.`;
        throw new CellwrightError("conflict", message, { parent });
      }
      if (verb === "cancel") return this.cancel(id, cause);
      if (state !== "running") throw new CellwrightError("conflict", `Comparison ${id} has ended.`);
      this.pause(id, verb === "pause", cause);
    });
  }

  tick(): void {
    for (const [run, { due }] of this.#watched) if (due) this.#look(run);
  }

  #look(run: string): void {
    const watch = this.#watched.get(run);
    if (!watch || watch.queued) return;
    watch.queued = true;
    const { store, changes } = this.#core;
    /** Says whether it goes on. */
    const look = () => {
      watch.queued = false;
      watch.due = false;
      const row = findComparison(store.db, watch.id);
      if (row?.state !== "running") return false;
      const history = readHistory(store.db, row);
      watch.pairs = history.pairs.length;
      const end = endOf(history);
      if (end) this.#end(row, end, { actor, trace: row.trace });
      else changes.emit("lab", row.id);
      return !end;
    };
    const looked = store.write(look).then(
      (goesOn) => goesOn || this.#watched.delete(run),
      (error) => {
        Object.assign(watch, { queued: false, due: true });
        throw error;
      },
    );
    this.#core.background("Comparing", looked);
  }

  #end({ id, run }: ComparisonRow, end: ComparisonEnd, cause: Cause): void {
    const { store, ledger } = this.#core;
    const job = findJob(store.db, run);
    if (end.state === "finished" && job.state === "running")
      ledger.addAct({ kind: "job.ended", data: { id: run, state: "finished", reason: null } }, cause);
    else cancelRuns(this.#core, [job], cause);
    ledger.addAct({ kind: "comparison.ended", data: { id, ...end } }, cause);
  }
}

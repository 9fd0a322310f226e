import { CellwrightError, isServerFault } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { findJob } from "../../jobs/queries.ts";
import { whyUnscored } from "../scores.ts";
import { gainsOf } from "../statistics/gains.ts";
import { passes } from "../statistics/three-pass.ts";
import { ablationScenes, ablationsOf } from "./ablation.ts";
import { affordable, scenesOpenTo } from "./budget.ts";
import { orderConfirmation } from "./confirmation.ts";
import { cutHeats, orderHeat, pauseHeats, scoreHeat } from "./heats.ts";
import { type History, type OpenRun, openTurn, readHistory, requireCandidate } from "./history.ts";
import { cellsFor, type SearchParts, standingOf } from "./parts.ts";
import type { Step } from "./plan.ts";
import { passOf, raceOf } from "./selection.ts";
import type { Sources } from "./sources.ts";
import type { SearchEnd } from "./spec.ts";
import { Turns } from "./turns.ts";

/** Carries out a search's steps. Each is one transaction, so a crash leaves all of it or none. */
export class Steps {
  readonly turns: Turns;
  readonly #parts: SearchParts;
  readonly #sources: Sources;

  constructor(parts: SearchParts, sources: Sources) {
    this.#parts = parts;
    this.#sources = sources;
    this.turns = new Turns(parts, sources);
  }

  async take(history: History, step: Step, cause: Cause): Promise<void> {
    if ("move" in step) return this.turns.begin(history, step.move, cause);
    if ("ablate" in step) return this.#ablate(history, cause);
    return this.#parts.core.store.write(() => {
      if ("score" in step) return this.#score(history, step.score, cause);
      if ("close" in step) return this.#close(history, step.close, cause);
      if ("freeze" in step) return this.#freeze(history, step.freeze.cut, cause);
      if ("end" in step) return this.#end(history, step.end, cause);
      for (const { candidate: subject, from, to } of step.order) {
        const { program } = requireCandidate(history, subject);
        orderHeat(this.#parts, history, { purpose: "search", subject, program, from, to }, cause);
      }
    });
  }

  setPaused({ id }: History, paused: boolean, cause: Cause): Promise<void> {
    const { core } = this.#parts;
    return core.store.write(() => {
      core.ledger.addAct({ kind: paused ? "search.paused" : "search.resumed", data: { id } }, cause);
      this.#pauseAll(id, paused, cause);
    });
  }

  #score(history: History, { run, purpose }: OpenRun, cause: Cause): void {
    const { core } = this.#parts;
    const job = findJob(core.store.db, run);
    if (job.reason && isServerFault(job.reason)) throw CellwrightError.from(job.reason);
    // Once the judge has given the metric, a verdict that leaves it out is worth 0.
    const isGiven = history.candidates.some(({ scores }) => scores.some((score) => score > 0));
    const unscored = !isGiven && whyUnscored(core.store.db, job, history.spec.metric);
    if (unscored) throw new CellwrightError(unscored.code, unscored.message);
    scoreHeat(core, history, run, cause);
    if (purpose === "smoke") this.turns.smoked(history, job, cause);
  }

  #close(history: History, reason: string, cause: Cause): void {
    const turn = openTurn(history);
    if (turn) this.turns.end(turn, { failure: { cause: "gave_up", message: reason } }, cause);
    if (!history.closed)
      this.#parts.core.ledger.addAct({ kind: "search.closed", data: { id: history.id, reason } }, cause);
  }

  #freeze(before: History, cut: string | undefined, cause: Cause): void {
    const { core } = this.#parts;
    if (cut) {
      this.#close(before, cut, cause);
      cutHeats(core, before, cause);
    }
    const history = readHistory(core.store.db, before.id);
    const { id, spec, candidates } = history;
    const { leader } = raceOf(history, cellsFor(this.#parts, spec));
    const winner = leader > 0 ? requireCandidate(history, leader) : undefined;
    const { used } = standingOf(this.#parts, history);
    const peak = gainsOf(candidates)[leader]?.observed ?? 0;
    const comparison =
      winner && spec.protocol === "race"
        ? orderConfirmation(this.#parts, history, { winner, used }, cause)
        : null;
    core.ledger.addAct(
      { kind: "search.frozen", data: { id, winner: winner?.id ?? null, peak, comparison } },
      cause,
    );
    for (let pass = 0; winner && !comparison && pass < passes; pass++) {
      for (const { id: subject, program } of [requireCandidate(history, 0), winner])
        orderHeat(
          this.#parts,
          history,
          { purpose: "rerun", subject, program, from: 0, to: passOf(spec) },
          cause,
        );
    }
    if (history.paused) this.#pauseAll(id, true, cause);
  }

  #pauseAll(id: string, paused: boolean, cause: Cause): void {
    const { core } = this.#parts;
    const { open, comparison } = readHistory(core.store.db, id);
    pauseHeats(core, open, paused, cause);
    if (comparison) this.#parts.comparisons.pause(comparison, paused, cause);
  }

  async #ablate(history: History, cause: Cause): Promise<void> {
    const { core } = this.#parts;
    const { id, spec, winner } = history;
    const left = affordable(spec) - standingOf(this.#parts, history).used.episodes;
    const ablations = await ablationsOf(core, this.#sources, history, left);
    const programs = [requireCandidate(history, winner ?? 0), ...ablations].map(({ program }) => program);
    const unraced = scenesOpenTo(spec) - Math.max(...history.candidates.map(({ scores }) => scores.length));
    const to = ablationScenes(left, ablations.filter(({ program }) => program).length, unraced);
    await core.store.write(() => {
      core.ledger.addAct({ kind: "search.ablating", data: { id, ablations } }, cause);
      for (const [subject, program] of programs.entries()) {
        if (program && to > 0)
          orderHeat(this.#parts, history, { purpose: "ablation", subject, program, from: 0, to }, cause);
      }
    });
  }

  #end(history: History, end: SearchEnd, cause: Cause): void {
    const { core } = this.#parts;
    const { id, comparison } = history;
    this.#close(history, end.reason?.message ?? `The search has ended (${end.state}).`, cause);
    cutHeats(core, history, cause);
    if (comparison) this.#parts.comparisons.cancel(comparison, cause);
    core.ledger.addAct({ kind: "search.ended", data: { id, ...end } }, cause);
  }
}

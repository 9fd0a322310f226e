import { CellwrightError } from "@cellwright/protocol/errors";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { personOf } from "@cellwright/protocol/rules/roles";
import { eq, or } from "drizzle-orm";
import type { Core } from "../../core.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { prepared } from "../../store/connect.ts";
import { newestFirst, type PageRequest } from "../../store/pages.ts";
import type { Assignments } from "../assignments/assignments.ts";
import { cancelRuns, pauseRuns, runsOf } from "../runs.ts";
import { Desk } from "./desk.ts";
import { instructionsFor } from "./guide.ts";
import { explorationOfAgent, findExploration, type History, readHistory } from "./history.ts";
import { nextStep, whyOver, whyWait } from "./plan.ts";
import { type ExplorationRequest, specOf } from "./request.ts";
import { progressOf } from "./results.ts";
import { takeStep } from "./steps.ts";
import { explorations } from "./tables.ts";
import { toolboxOf } from "./toolbox.ts";
import { summarise } from "./views.ts";
import { workspaceOf } from "./workspace.ts";

const actor = "cloud:explorations";

export interface ExplorationParts {
  core: Core;
  fleet: Fleet;
  assignments: Assignments;
}

const unfinished = prepared((db) =>
  db
    .select({ id: explorations.id })
    .from(explorations)
    .where(or(eq(explorations.state, "running"), eq(explorations.dismissed, false))),
);

/** Runs explorations. Each step follows from the ledger's tables alone, so after a restart it simply carries on. */
export class Explorations {
  readonly #parts: ExplorationParts;
  readonly #desks = new Map<string, Desk>();

  constructor(parts: ExplorationParts) {
    this.#parts = parts;
    parts.assignments.employ("exploration", {
      workspace: ({ job }) => workspaceOf(parts, this.history(job)),
      tools: ({ job }) => toolboxOf(parts.core, this.#deskOf(job)),
      whyWait: ({ job }) => whyWait(this.history(job)) ?? whyOver(this.history(job)),
      isOver: ({ job }) => whyOver(this.history(job)) !== undefined,
      progress: ({ job }) => progressOf(this.history(job)),
      vanished: ({ job }) => this.#vanished(job),
    });
  }

  history(id: string): History {
    return readHistory(this.#parts.core.store.db, id);
  }

  /** Newest first. */
  list(page: PageRequest) {
    const { id, position } = explorations;
    const all = this.#parts.core.store.db.select({ id, position }).from(explorations);
    const { items, nextCursor } = newestFirst(all, position, page);
    return { items: items.map(({ id }) => summarise(this.history(id))), nextCursor };
  }

  async create(request: ExplorationRequest, cause: Cause): Promise<void> {
    const { core, fleet, assignments } = this.#parts;
    const { id } = request;
    if (findExploration(core.store.db, id)) return;
    const { spec, program } = await specOf(core, fleet, request);
    await core.store.write(() => {
      if (findExploration(core.store.db, id)) return;
      const assignment = newId();
      core.ledger.addAct({ kind: "exploration.created", data: { id, assignment, spec } }, cause);
      if (program) {
        const data = { id, version: 1, program, message: `As deployed in ${request.from}.` };
        core.ledger.addAct({ kind: "exploration.submitted", data }, cause);
      }
      const { name } = spec.setting.task;
      const posting = { title: `Explore ${name} on ${spec.cell}`, instructions: instructionsFor(spec) };
      assignments.post({ id: assignment, job: id, kind: "exploration", memory: name, ...posting }, cause);
    });
  }

  /** An episode that has begun goes on to its end. */
  setPaused(id: string, paused: boolean, cause: Cause): Promise<void> {
    return this.#steer(id, cause, (history) => {
      if (history.paused === paused) return;
      const kind = paused ? "exploration.paused" : "exploration.resumed";
      this.#parts.core.ledger.addAct({ kind, data: { id } }, cause);
    });
  }

  /** Resolves once the agent's hand episode has ended. A deploy phase is paused, and any other run is cancelled. */
  async takeOver(id: string, cause: Cause): Promise<void> {
    const { core } = this.#parts;
    await this.#steer(id, cause, (history) => {
      const { takenOverBy, phase, runs } = history;
      if (takenOverBy) throw new CellwrightError("conflict", `${takenOverBy} has taken over already.`);
      const episode = this.#deskOf(id).openEpisode(history) ?? null;
      core.ledger.addAct({ kind: "exploration.taken_over", data: { id, episode } }, cause);
      if (phase !== "deploy") cancelRuns(core, runs, cause);
    });
    await this.#deskOf(id).letGo(cause);
  }

  /** Also ends the hand episode of whoever took over. */
  async handBack(id: string, cause: Cause): Promise<void> {
    const { core, fleet } = this.#parts;
    const { takenOverBy, spec } = this.history(id);
    if (!takenOverBy) throw new CellwrightError("conflict", `Nobody has taken over exploration ${id}.`);
    const holder = fleet.hands.holderOf(spec.cell);
    if (holder && personOf(holder) === personOf(takenOverBy))
      await fleet.hands.release(spec.cell, cause, holder);
    await this.#steer(id, cause, () =>
      core.ledger.addAct({ kind: "exploration.handed_back", data: { id } }, cause),
    );
  }

  /** Does nothing to an exploration that has ended. */
  async cancel(id: string, cause: Cause): Promise<void> {
    await this.#parts.core.store.write(() => {
      const history = this.history(id);
      if (history.state !== "running") return;
      takeStep(this.#parts, history, { end: { state: "cancelled", reason: null } }, cause);
    });
    await this.#deskOf(id).letGo(cause);
  }

  tick(): void {
    const { core, fleet } = this.#parts;
    const { db } = core.store;
    for (const { id } of unfinished(db).all()) {
      if (nextStep(this.history(id))) core.background("Exploring", this.#advance(id));
    }
    // By presence, so that a cell which was out of reach when its agent lost the right to it is freed later.
    for (const [, { episode }] of fleet.presences.online()) {
      const row = explorationOfAgent(db, episode?.hand);
      if (!row || (row.state === "running" && row.phase !== "deploy" && !row.takenOverBy)) continue;
      core.background("Freeing a cell", this.#deskOf(row.id).letGo({ actor, trace: row.trace }));
    }
  }

  /** Takes every step that is due. */
  #advance(id: string): Promise<void> {
    return this.#parts.core.store.write(() => {
      for (;;) {
        const history = this.history(id);
        const step = nextStep(history);
        if (!step) return;
        takeStep(this.#parts, history, step, { actor, trace: history.trace });
      }
    });
  }

  /** Changes a running exploration, and has its runs wait for as long as its agent must. */
  #steer(id: string, cause: Cause, change: (history: History) => void): Promise<void> {
    const { core } = this.#parts;
    return core.store.write(() => {
      const history = this.history(id);
      if (history.state !== "running") throw new CellwrightError("conflict", `Exploration ${id} has ended.`);
      change(history);
      pauseRuns(core, runsOf(core.store.db, id), whyWait(this.history(id)) !== undefined, cause);
    });
  }

  /** The deploy phase needs no agent, and goes on. */
  async #vanished(id: string): Promise<void> {
    const { core } = this.#parts;
    const cause = { actor, trace: this.history(id).trace };
    const recorded = core.store.write(() => {
      const history = this.history(id);
      if (!whyOver(history)) cancelRuns(core, history.runs, cause);
      else if (!history.dismissed) takeStep(this.#parts, history, { dismiss: "Its work is over." }, cause);
    });
    await recorded.finally(() => this.#deskOf(id).letGo(cause));
  }

  #deskOf(id: string): Desk {
    const desk =
      this.#desks.get(id) ??
      new Desk(
        this.#parts,
        () => this.history(id),
        () => this.#advance(id),
      );
    this.#desks.set(id, desk);
    return desk;
  }
}

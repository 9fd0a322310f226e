import { once } from "node:events";
import { CellwrightError } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import type { Cause } from "@cellwright/protocol/record/ids";
import { type History, openRuns, readHistory, requireSearch, turnOfAssignment } from "./history.ts";
import type { Variant } from "./optimizer.ts";
import { optimizerOf, type SearchParts } from "./parts.ts";
import { whyWait } from "./plan.ts";
import { maxTries, type TurnFailure } from "./spec.ts";
import type { TurnRow } from "./tables.ts";
import type { Ending, Turns } from "./turns.ts";

const maxReplyBytes = 256 * 1024;

/** What came of an agent's latest submission. With no tries left, its turn is over and its assignment closed. */
type Outcome = { candidate: number } | { failure: TurnFailure; triesLeft: number };

export const isSmoking = ({ open, tries }: TurnRow) => open && tries.length > 0 && !tries.at(-1)?.failure;

/** What an agent does in a search, by its assignment. Whatever ends its turn also closes the assignment. */
export class Submissions {
  readonly #parts: SearchParts;
  readonly #turns: Turns;
  readonly #change: (search: string, work: () => Promise<void>) => Promise<void>;

  constructor(
    parts: SearchParts,
    turns: Turns,
    change: (search: string, work: () => Promise<void>) => Promise<void>,
  ) {
    this.#parts = parts;
    this.#turns = turns;
    this.#change = change;
  }

  /** With its whole move, and its tries so far. */
  turnOf(assignment: string): TurnRow {
    return turnOfAssignment(this.#parts.core.store.db, assignment);
  }

  /** Why the agent should wait and spend nothing. */
  whyWait(assignment: string): string | undefined {
    const { db } = this.#parts.core.store;
    const { search } = this.turnOf(assignment);
    return whyWait({ ...requireSearch(db, search), open: openRuns(db, search) });
  }

  /** Answers an `ask`. Throws `invalid_input`, and records nothing, unless it has the role's shape. */
  reply(assignment: string, given: unknown, cause: Cause): Promise<void> {
    return this.#act(assignment, (history, turn) => {
      if (turn.move.kind !== "ask")
        throw new CellwrightError("conflict", "This assignment asks for a program.");
      const schema = optimizerOf(history.spec.optimizer).replies?.[turn.move.role];
      const reply = schema ? parse(schema, given, "The reply") : given;
      if (Buffer.byteLength(JSON.stringify(reply ?? null)) > maxReplyBytes)
        throw new CellwrightError("too_large", `A reply may take ${maxReplyBytes / 1024} KiB.`);
      return this.#end(turn, { reply }, cause);
    });
  }

  /** Uses one try at an `implement`. Resolves once it is checked and on disk. `outcome` awaits its smoke run. */
  submit(assignment: string, proposed: Variant, cause: Cause): Promise<void> {
    return this.#act(assignment, (history, turn) => {
      if (turn.move.kind !== "implement")
        throw new CellwrightError("conflict", "This assignment asks for a reply.");
      const wait = history.paused && whyWait(history);
      if (wait) throw new CellwrightError("busy", `${wait} Call wait.`);
      return this.#turns.attempt(history, turn, proposed, cause);
    });
  }

  /** Resolves once no smoke run is under way, with undefined if nothing was submitted. Rejects if `signal` aborts. */
  async outcome(assignment: string, signal?: AbortSignal): Promise<Outcome | undefined> {
    while (isSmoking(this.turnOf(assignment))) await once(this.#parts.core.changes, "lab", { signal });
    const { candidate, failure, tries, open } = this.turnOf(assignment);
    if (candidate !== null) return { candidate };
    const last = failure ?? tries.at(-1)?.failure;
    return last && { failure: last, triesLeft: open ? maxTries - tries.length : 0 };
  }

  /** `repeat` is what the check found of the program that the agent gave up on. */
  giveUp(assignment: string, message: string, cause: Cause, repeat?: TurnFailure): Promise<void> {
    const failure = repeat ?? ({ cause: "gave_up", message } as const);
    return this.#act(assignment, (_history, turn) => this.#end(turn, { failure }, cause));
  }

  #end(turn: TurnRow, ending: Ending, cause: Cause): Promise<void> {
    return this.#parts.core.store.write(() => this.#turns.end(turn, ending, cause));
  }

  #act(assignment: string, act: (history: History, turn: TurnRow) => Promise<void>): Promise<void> {
    const { search } = this.turnOf(assignment);
    return this.#change(search, () => {
      const turn = this.turnOf(assignment);
      if (!turn.open) throw new CellwrightError("forbidden", "This assignment's work is over.");
      if (isSmoking(turn))
        throw new CellwrightError("busy", "Your last submission's smoke run is under way. Call wait.");
      return act(readHistory(this.#parts.core.store.db, search), turn);
    });
  }
}

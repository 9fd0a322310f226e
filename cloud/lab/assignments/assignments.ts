import { CellwrightError } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Core } from "../../core.ts";
import { Attendance } from "./attendance.ts";
import type { Employer, Posting } from "./employer.ts";
import {
  type Assignment,
  type AssignmentRow,
  chooseAssignment,
  closedError,
  type Note,
  requireAssignment,
  unreadNotes,
  viewOf,
} from "./queries.ts";
import { assignments } from "./tables.ts";
import { assignmentOf, endToken, issueToken } from "./tokens.ts";
import { Transcripts } from "./transcripts.ts";

export const noteSchema = z.string().trim().min(1).max(10_000);

export const agentCause = (assignment: string): Cause => ({ actor: `agent:${assignment}`, trace: newId() });

type Dismiss = (id: string, why: "left" | "silent" | "replaced", cause: Cause) => void;
/** An assignment as it stood before its agent was sent away. */
type Departure = AssignmentRow & { attendance: Attendance | undefined };

/** Work that jobs post for coding agents, and who is doing it. */
export class Assignments {
  readonly core: Core;
  readonly transcripts: Transcripts;
  readonly #employers = new Map<Posting["kind"], Employer>();
  /** The agents at work, by assignment. */
  readonly #present = new Map<string, Attendance>();
  /** Employers still clearing up after an agent. These promises never reject. */
  readonly #clearing = new Map<string, Promise<unknown>>();

  constructor(core: Core) {
    this.core = core;
    this.transcripts = new Transcripts(core);
    const claimed = core.store.db.select().from(assignments).where(eq(assignments.state, "claimed")).all();
    for (const { id } of claimed) this.#present.set(id, new Attendance(core.clock));
  }

  employ(kind: Posting["kind"], employer: Employer): void {
    this.#employers.set(kind, employer);
  }

  employerOf({ kind }: Posting): Employer {
    const employer = this.#employers.get(kind);
    if (!employer) throw new CellwrightError("internal", `Nothing employs agents for an ${kind}.`);
    return employer;
  }

  /** Call inside `Store.write`. */
  post(posting: Posting, cause: Cause): void {
    this.core.ledger.addAct({ kind: "assignment.posted", data: posting }, cause);
  }

  /** Call inside `Store.write`. A call under way still gets its answer. Closing twice changes nothing. */
  close(id: string, reason: string, cause: Cause): void {
    if (this.#row(id).state === "closed") return;
    this.core.ledger.addAct({ kind: "assignment.closed", data: { assignment: id, reason } }, cause);
  }

  /** The agent gets it with its next tool answer, or from its runner. Resolves once it is on disk. */
  note(id: string, text: string, cause: Cause): Promise<void> {
    return this.core.store.write(() => {
      const row = this.#row(id);
      if (row.state === "closed") throw closedError(row);
      const data = { assignment: id, text: parse(noteSchema, text, "The note") };
      this.core.ledger.addAct({ kind: "assignment.noted", data }, cause);
    });
  }

  /** The notes that have not reached the agent. Each is returned once. */
  async takeNotes(id: string): Promise<Note[]> {
    const { store, ledger } = this.core;
    if (unreadNotes(store.db, this.#row(id)).length === 0) return [];
    return store.write(() => {
      const notes = unreadNotes(store.db, this.#row(id));
      const through = notes.at(-1)?.position;
      if (through)
        ledger.addAct({ kind: "notes.delivered", data: { assignment: id, through } }, agentCause(id));
      return notes;
    });
  }

  get(id: string): Assignment {
    return viewOf(this.core.store.db, this.#row(id));
  }

  /** `id` starts an assignment's id or its job's. An agent already at work on it is sent away first. */
  async claim(request: { id?: string; agent: string; ifFree?: boolean }, person: string, cause: Cause) {
    const { store, ledger, clock } = this.core;
    const { id, token } = await this.#dismissing((dismiss) => {
      const { id, state } = chooseAssignment(store.db, request.id);
      if (request.ifFree && state === "claimed") throw new CellwrightError("conflict", "It has an agent.");
      dismiss(id, "replaced", cause);
      ledger.addAct({ kind: "assignment.claimed", data: { assignment: id, agent: request.agent } }, cause);
      this.#present.set(id, new Attendance(clock));
      return { id, token: issueToken(store.db, id, person) };
    });
    return { assignment: this.get(id), token };
  }

  /** The id of the assignment that a token reaches. Throws `unauthorized` otherwise. */
  identify(token: string): string {
    return assignmentOf(this.core.store.db, token);
  }

  /** Notes a sign of life. An agent that was given up for gone is taken back, once its employer has cleared up. */
  async attend(id: string, sign?: { heartbeat: boolean }): Promise<Attendance> {
    const { store, ledger, clock } = this.core;
    const attendance = this.#present.get(id) ?? new Attendance(clock);
    this.#present.set(id, attendance);
    attendance.see(sign);
    await this.#clearing.get(id);
    if (this.#row(id).state === "open") {
      await store.write(() => {
        if (this.#row(id).state !== "open" || this.#present.get(id) !== attendance) return;
        ledger.addAct({ kind: "assignment.resumed", data: { assignment: id } }, agentCause(id));
      });
    }
    return attendance;
  }

  /** Resolves once the employer has cleared up. With `keepToken`, the same agent may come back. */
  leave(id: string, { keepToken }: { keepToken: boolean }): Promise<void> {
    return this.#dismissing((dismiss) => {
      dismiss(id, "left", agentCause(id));
      if (!keepToken) endToken(this.core.store.db, id);
    });
  }

  tick(): void {
    for (const [id, attendance] of this.#present) {
      if (!attendance.isSilent) continue;
      const dismissed = this.#dismissing((dismiss) => {
        if (this.#present.get(id)?.isSilent) dismiss(id, "silent", { actor: "cloud:lab", trace: newId() });
      });
      this.core.background("Giving up on a silent agent", dismissed);
    }
  }

  #row(id: string) {
    return requireAssignment(this.core.store.db, id);
  }

  /** Commits a change that may send one agent away, and waits for the clearing up. If the commit fails, the agent stays. */
  async #dismissing<Result>(change: (dismiss: Dismiss) => Result): Promise<Result> {
    const { store, ledger } = this.core;
    let gone: Departure | undefined;
    const dismiss: Dismiss = (id, why, cause) => {
      gone = { ...this.#row(id), attendance: this.#present.get(id) };
      this.#present.delete(id);
      if (gone.state === "claimed")
        ledger.addAct({ kind: "assignment.left", data: { assignment: id, why } }, cause);
    };
    try {
      const result = await store.write(() => change(dismiss));
      if (gone) await this.#clearUp(gone);
      return result;
    } catch (error) {
      if (gone?.attendance) this.#present.set(gone.id, gone.attendance);
      throw error;
    }
  }

  /** Ends an agent's calls, and tells its employer if it was at work. Never rejects. */
  #clearUp({ id, state, posting, attendance }: Departure): Promise<unknown> {
    const cleared = Promise.resolve(this.#clearing.get(id)).then(() => {
      attendance?.end();
      return state === "claimed" ? this.employerOf(posting).vanished(posting) : undefined;
    });
    this.core.background("Clearing up after an agent", cleared);
    const settled = Promise.allSettled([cleared]).then(() => {
      if (this.#clearing.get(id) === settled) this.#clearing.delete(id);
    });
    this.#clearing.set(id, settled);
    return settled;
  }
}

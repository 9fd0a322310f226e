import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { and, eq } from "drizzle-orm";
import type { Core } from "../../core.ts";
import type { Part, Voice } from "./acts.ts";
import { requireAssignment } from "./queries.ts";
import { agentSpend } from "./tables.ts";

export const transcriptLimits = {
  /** A longer text goes in a blob, and this much of it in the ledger. */
  inlineCharacters: 4000,
  messageCharacters: 200_000,
  bytes: 256 * 2 ** 20,
  /** Calls, messages and saves. A script that drives a simulated cell stays under it; a runaway loop does not. */
  perSecond: 100,
  burst: 1000,
};

/** About what an entry's own fields take, so that empty ones count too. */
const entryBytes = 300;

export const sizeOf = (text: string) => entryBytes + Buffer.byteLength(text);

/** Writes what agents do to the ledger, within limits. */
export class Transcripts {
  readonly #core: Core;
  /** When each assignment's allowance of entries will be whole again. */
  readonly #restedAt = new Map<string, number>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** Throws unless the assignment may add this many entries now. */
  admit(id: string, entries = 1): void {
    const { bytes, perSecond, burst } = transcriptLimits;
    if (requireAssignment(this.#core.store.db, id).transcriptBytes > bytes) {
      throw new CellwrightError(
        "too_large",
        `The transcript has reached its limit of ${bytes / 2 ** 20} MiB.`,
      );
    }
    const now = this.#core.clock.now();
    const owed = Math.max(0, (this.#restedAt.get(id) ?? now) - now) + entries / perSecond;
    if (owed > burst / perSecond) {
      throw new CellwrightError(
        "rate_limited",
        `An agent may make ${perSecond} calls and messages a second.`,
      );
    }
    this.#restedAt.set(id, now + owed);
  }

  async part(text: string): Promise<Part> {
    if (text.length <= transcriptLimits.inlineCharacters) return { text };
    return { text: text.slice(0, transcriptLimits.inlineCharacters), blob: await this.#core.blobs.put(text) };
  }

  async say(assignment: string, messages: { voice: Voice; text: string }[], cause: Cause): Promise<void> {
    const { store, ledger } = this.#core;
    this.admit(assignment, messages.length);
    const said = await Promise.all(
      messages.map(async ({ voice, text }) => ({
        assignment,
        voice,
        bytes: sizeOf(text),
        ...(await this.part(text)),
      })),
    );
    await store.write(() => {
      for (const data of said) ledger.addAct({ kind: "agent.said", data }, cause);
    });
  }

  /** `usd` is the session's cost so far. A figure below its last is ignored. No limit keeps a cost from counting. */
  spend(assignment: string, { session, usd }: { session: string; usd: number }, cause: Cause): Promise<void> {
    const { store, ledger } = this.#core;
    return store.write(() => {
      const match = and(eq(agentSpend.assignment, assignment), eq(agentSpend.session, session));
      const before = store.db.select().from(agentSpend).where(match).get()?.usd ?? 0;
      if (usd > before) ledger.addAct({ kind: "agent.spent", data: { assignment, session, usd } }, cause);
    });
  }
}

import { sha256 } from "@cellwright/protocol/record/signing";
import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { Changes } from "../changes.ts";
import { findEpisode } from "../episodes/queries.ts";
import { type Episode, episodes } from "../episodes/tables.ts";
import type { Entry, LedgerRecord } from "../ledger/entry.ts";
import type { Db } from "../store/connect.ts";
import { awaitsVerdict, type RequestPart } from "./prompt.ts";
import { unclosedPrompts } from "./queries.ts";
import { type Prompt, promptSettings, prompts } from "./tables.ts";
import { advance, advancingKinds } from "./transitions.ts";

type RecordOf<Kind> = Extract<LedgerRecord, { kind: Kind }>;
type Opening = Pick<Prompt, "id" | "cell" | "chargedTo" | "openedAt"> & Partial<Prompt>;

const unanswered = { state: "open", answer: null, onSite: false, expired: null } as const;

/** Cells choose their own ids, so a prompt's takes in the cell's name: no cell can use up another's. */
const promptId = (cell: string, part: string) => sha256(`${cell}/${part}`).slice(0, 32);

/** Applies an entry to the prompts, after it has been applied to the episodes. */
export function derivePrompt(db: Db, changes: Changes, { position, record }: Entry): void {
  if (record.kind === "prompts.configured") {
    db.delete(promptSettings).run();
    db.insert(promptSettings).values(record.data).run();
    return;
  }
  if (advancingKinds.has(record.kind) && record.cell !== undefined) {
    for (const prompt of unclosedPrompts(db, record.cell)) {
      const next = advance(prompt, record);
      if (next) update(db, changes, next);
    }
  }
  const opening = openingOf(db, changes, record);
  if (!opening) return;
  db.insert(prompts)
    .values({ position, ...opening })
    .onConflictDoNothing()
    .run();
  changes.emit("prompts", opening.id);
}

function update(db: Db, changes: Changes, { position, id, ...values }: Prompt): void {
  db.update(prompts).set(values).where(eq(prompts.position, position)).run();
  changes.emit("prompts", id);
}

function openingOf(db: Db, changes: Changes, record: LedgerRecord): Opening | undefined {
  if (record.kind === "episode.ended" && record.data.outcome === "pending") return verdictOf(db, record);
  if (record.kind === "prompt.asked") return joinOrOpen(db, changes, record);
  if (record.kind !== "prompt.raised") return undefined;
  const { cell, trace, at, data } = record;
  const about = { episode: null, example: null, trace, askedAt: at };
  const request: RequestPart = { ...data, ...about, ...unanswered, kind: "arm", handsOn: false };
  return { id: data.id, cell, chargedTo: null, request, openedAt: at };
}

function ownEpisode(db: Db, { cell, episode }: { cell: string; episode?: string }): Episode | undefined {
  const found = episode === undefined ? undefined : findEpisode(db, episode);
  return found?.cell === cell ? found : undefined;
}

function verdictOf(db: Db, record: RecordOf<"episode.ended">): Opening | undefined {
  const episode = ownEpisode(db, record);
  if (episode?.outcome !== "pending") return undefined;
  const { id, cell, job, trace } = episode;
  const verdict = { episode: id, job, trace, askedAt: record.at, answer: null };
  return { id: promptId(cell, `verdict/${id}`), cell, chargedTo: job, verdict, openedAt: record.at };
}

/** A reset joins the cell's latest prompt if that is a lone verdict. Anything else opens one of its own. */
function joinOrOpen(db: Db, changes: Changes, record: RecordOf<"prompt.asked">): Opening | undefined {
  const { cell, trace, at, data } = record;
  const unclosed = unclosedPrompts(db, cell);
  if (unclosed.some(({ request }) => request?.id === data.id)) return undefined;

  const episode = ownEpisode(db, record);
  const job = episode?.job ?? null;
  const example = data.kind === "reset" && episode?.task ? exampleOf(db, cell, episode.task) : null;
  const request = { ...data, ...unanswered, episode: episode?.id ?? null, job, trace, askedAt: at, example };

  const latest = unclosed.findLast(awaitsVerdict);
  if (data.kind !== "reset" || !latest || latest.request) {
    return { id: promptId(cell, data.id), cell, chargedTo: job, request, openedAt: at };
  }
  // Escalations grow ever further apart, so the next could leave the cell waiting unannounced for a day.
  const notifiedAt = latest.escalations > 0 ? null : latest.notifiedAt;
  update(db, changes, { ...latest, request, notifiedAt, chargedTo: latest.chargedTo ?? job });
  return undefined;
}

/** The latest episode of a task that looked at its scene, through this cell's cameras if possible. */
function exampleOf(db: Db, cell: string, task: string): string | null {
  const seen = and(eq(episodes.task, task), isNotNull(episodes.picture));
  const latest = (matches: typeof seen) =>
    db
      .select({ id: episodes.id })
      .from(episodes)
      .where(matches)
      .orderBy(desc(episodes.position))
      .limit(1)
      .get();
  return (latest(and(seen, eq(episodes.cell, cell))) ?? latest(seen))?.id ?? null;
}

import { CellwrightError } from "@cellwright/protocol/errors";
import { and, asc, desc, eq, gt, inArray, like, lt, ne, or, sql } from "drizzle-orm";
import { type Db, prepared } from "../../store/connect.ts";
import { type PageRequest, toPage } from "../../store/pages.ts";
import type { TranscriptAct } from "./acts.ts";
import { agentSpend, assignments, transcripts } from "./tables.ts";

export type AssignmentRow = typeof assignments.$inferSelect;
export type Assignment = ReturnType<typeof viewOf>;
export type TranscriptEntry = TranscriptAct & { position: number; at: number; actor: string };

/** What a person has said to the agent. */
export interface Note {
  position: number;
  from: string;
  text: string;
}

const byId = prepared((db) =>
  db
    .select()
    .from(assignments)
    .where(eq(assignments.id, sql.placeholder("id"))),
);

export function requireAssignment(db: Db, id: string): AssignmentRow {
  const row = byId(db).get({ id });
  if (!row) throw new CellwrightError("not_found", `There is no assignment ${id}.`);
  return row;
}

const totalUsd = sql<number>`total(${agentSpend.usd})`;

/** In US dollars, over all of its sessions. */
function spendOf(db: Db, assignment: string): number {
  const total = db.select({ usd: totalUsd }).from(agentSpend);
  return total.where(eq(agentSpend.assignment, assignment)).get()?.usd ?? 0;
}

const spentOnJob = prepared((db) => {
  const posted = db
    .select({ id: assignments.id })
    .from(assignments)
    .where(eq(assignments.job, sql.placeholder("job")));
  return db.select({ usd: totalUsd }).from(agentSpend).where(inArray(agentSpend.assignment, posted));
});

/** The model cost that a job's agents have reported, in US dollars. It never decreases. */
export const agentsSpend = (db: Db, job: string) => spentOnJob(db).get({ job })?.usd ?? 0;

export function viewOf(db: Db, row: AssignmentRow) {
  const { posting, position, state, postedAt, claimedBy, agent, closedAt, reason } = row;
  return {
    ...posting,
    position,
    state,
    postedAt,
    claimedBy,
    agent,
    closedAt,
    reason,
    usd: spendOf(db, row.id),
  };
}

/** Newest first. */
export function listAssignments(db: Db, filter: PageRequest & { job?: string; all: boolean }) {
  const { cursor, limit, job, all } = filter;
  const match = and(
    cursor == null ? undefined : lt(assignments.position, cursor),
    job === undefined ? undefined : eq(assignments.job, job),
    all ? undefined : ne(assignments.state, "closed"),
  );
  const rows = db
    .select()
    .from(assignments)
    .where(match)
    .orderBy(desc(assignments.position))
    .limit(limit + 1);
  return toPage(
    rows.all().map((row) => viewOf(db, row)),
    limit,
  );
}

/** The assignments whose id or job starts with `start`, which is hex, oldest first. */
export function assignmentsNamed(db: Db, start: string): AssignmentRow[] {
  const match = or(like(assignments.id, `${start}%`), like(assignments.job, `${start}%`));
  const rows = db.select().from(assignments).where(match).orderBy(assignments.position).all();
  if (rows.length === 0)
    throw new CellwrightError("not_found", `No assignment, and no job with one, is named ${start}.`);
  if (new Set(rows.map(({ job }) => job)).size > 1) {
    throw new CellwrightError("invalid_input", `${start} starts more than one id. Give more of it.`);
  }
  return rows;
}

/** The one that a claim gets: of those named, or else the oldest that has no agent. */
export function chooseAssignment(db: Db, named: string | undefined): AssignmentRow {
  const unclosed = db.select().from(assignments).where(ne(assignments.state, "closed"));
  const rows =
    named === undefined ? unclosed.orderBy(assignments.position).all() : assignmentsNamed(db, named);
  const free = rows.find(({ state }) => state === "open");
  const taken = rows.find(({ state }) => state === "claimed");
  if (free) return free;
  if (taken && named !== undefined) return taken;
  if (taken) {
    const remedy = `To take one over, name it: ${taken.id}`;
    throw new CellwrightError("not_found", `Every open assignment has an agent. ${remedy}`);
  }
  const last = rows.at(-1);
  if (last) throw closedError(last);
  throw new CellwrightError("not_found", "No assignment is open. Post one with: cellwright explore");
}

export const closedError = ({ reason }: AssignmentRow) =>
  new CellwrightError("conflict", `The assignment is closed: ${reason}`);

/** Oldest first from `cursor`, or with `newestFirst` backwards from it. */
export function readTranscript(db: Db, id: string, page: PageRequest & { newestFirst: boolean }) {
  const { cursor, limit, newestFirst } = page;
  const { position, at, actor, kind, data } = transcripts;
  const [beyond, order] = newestFirst ? [lt, desc] : [gt, asc];
  const rows = db
    .select({ position, at, actor, kind, data })
    .from(transcripts)
    .where(and(eq(transcripts.assignment, id), cursor == null ? undefined : beyond(position, cursor)))
    .orderBy(order(position))
    .limit(limit + 1);
  return toPage(rows.all() as TranscriptEntry[], limit);
}

const notesAfter = prepared((db) => {
  const { assignment, kind, position, actor, data } = transcripts;
  const isNote = and(eq(assignment, sql.placeholder("id")), eq(kind, "assignment.noted"));
  return db
    .select({ position, from: actor, text: sql<string>`${data} ->> 'text'` })
    .from(transcripts)
    .where(and(isNote, gt(position, sql.placeholder("after"))))
    .orderBy(position);
});

export function unreadNotes(db: Db, { id, notesThrough }: AssignmentRow): Note[] {
  return notesAfter(db).all({ id, after: notesThrough });
}

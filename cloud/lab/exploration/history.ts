import { CellwrightError } from "@cellwright/protocol/errors";
import { and, count, eq, gt, inArray, isNull, or, sql } from "drizzle-orm";
import { bound } from "../../episodes/queries.ts";
import { type Episode, episodes } from "../../episodes/tables.ts";
import { type Job, jobs } from "../../jobs/tables.ts";
import { prompts } from "../../prompts/tables.ts";
import { type Db, prepared } from "../../store/connect.ts";
import { agentsSpend } from "../assignments/queries.ts";
import { runsOf } from "../runs.ts";
import { type ExplorationRow, explorations, type Version, versions } from "./tables.ts";

/** What has become of an exploration so far. Lists are oldest first. */
export interface History extends ExplorationRow {
  versions: Version[];
  runs: Job[];
  /** The agent's own episodes, and every attempt of the runs. */
  byHand: Episode[];
  attempts: Episode[];
  prompts: number;
  spend: number;
  /** Milliseconds since 1970. */
  now: number;
}

export const agentOf = ({ assignment }: Pick<ExplorationRow, "assignment">) => `agent:${assignment}`;

const byId = prepared((db) =>
  db
    .select()
    .from(explorations)
    .where(eq(explorations.id, bound("id"))),
);

export function findExploration(db: Db, id: string): ExplorationRow | undefined {
  return byId(db).get({ id });
}

/** The exploration whose agent this actor is, if it is one. */
export function explorationOfAgent(db: Db, actor: string | null | undefined): ExplorationRow | undefined {
  if (!actor?.startsWith("agent:")) return undefined;
  const assignment = actor.slice("agent:".length);
  return db.select().from(explorations).where(eq(explorations.assignment, assignment)).get();
}

// These are read four times a second for each open exploration, and for every row of a list.
const runIds = (db: Db) =>
  db
    .select({ id: jobs.id })
    .from(jobs)
    .where(eq(jobs.parent, bound("id")));
const isByHand = and(
  eq(episodes.cell, bound("cell")),
  gt(episodes.position, bound("position")),
  eq(episodes.actor, bound("agent")),
);
const versionsOf = prepared((db) =>
  db
    .select()
    .from(versions)
    .where(eq(versions.exploration, bound("id")))
    .orderBy(versions.version),
);
const byHand = prepared((db) => db.select().from(episodes).where(isByHand).orderBy(episodes.position));
const attempts = prepared((db) =>
  db
    .select()
    .from(episodes)
    .where(inArray(episodes.job, runIds(db)))
    .orderBy(episodes.position),
);
const asked = prepared((db) => {
  const askedByHand = and(
    isNull(prompts.chargedTo),
    gt(prompts.position, bound("position")),
    inArray(
      sql`coalesce(${prompts.verdict} ->> 'episode', ${prompts.request} ->> 'episode')`,
      db.select({ id: episodes.id }).from(episodes).where(isByHand),
    ),
  );
  return db
    .select({ count: count() })
    .from(prompts)
    .where(or(inArray(prompts.chargedTo, runIds(db)), askedByHand));
});

export function readHistory(db: Db, id: string): History {
  const row = findExploration(db, id);
  if (!row) throw new CellwrightError("not_found", `There is no exploration ${id}.`);
  const its = { id, cell: row.spec.cell, position: row.position, agent: agentOf(row) };
  return {
    ...row,
    versions: versionsOf(db).all(its),
    runs: runsOf(db, id),
    byHand: byHand(db).all(its),
    attempts: attempts(db).all(its),
    prompts: asked(db).get(its)?.count ?? 0,
    spend: agentsSpend(db, id),
    now: Date.now(),
  };
}

export function requireVersion({ versions }: History, number?: number): Version {
  const found = number === undefined ? versions.at(-1) : versions.find(({ version }) => version === number);
  if (found) return found;
  const have = versions.length === 0 ? "None has been submitted" : `The latest is ${versions.length}`;
  throw new CellwrightError("not_found", `There is no version${number ? ` ${number}` : ""}. ${have}.`);
}

export const versionOf = ({ versions }: History, hash: string | null) =>
  versions.find(({ program }) => program.hash === hash)?.version ?? null;

export const attemptsOf = ({ attempts }: History, run: Job) => attempts.filter(({ job }) => job === run.id);
export const runsFor = ({ runs }: History, purpose: Job["spec"]["purpose"]) =>
  runs.filter(({ spec }) => spec.purpose === purpose);
export const isOpen = ({ state }: Episode) => state === "ordered" || state === "running";

import { floorTo, widths } from "@cellwright/protocol/rules/periods";
import { and, eq, isNull, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { findEpisode } from "../episodes/queries.ts";
import { type Episode, episodes } from "../episodes/tables.ts";
import type { Entry } from "../ledger/entry.ts";
import { type Db, prepared } from "../store/connect.ts";
import { readMarks, spellsOf, sumByPeriod } from "./spells.ts";
import { armTimes, successCounts, tallies } from "./tables.ts";

const given = sql.placeholder;
const incoming = (column: SQLiteColumn) => sql`excluded.${sql.identifier(column.name)}`;
const added = (column: SQLiteColumn) => sql`${column} + ${incoming(column)}`;
const period = { width: given("width"), start: given("start"), cell: given("cell") };

const addScore = prepared((db) => {
  const { width, start, cell, deployment, program, episodes, succeeded } = successCounts;
  return db
    .insert(successCounts)
    .values({
      ...period,
      deployment: given("deployment"),
      program: given("program"),
      programName: given("programName"),
      task: given("task"),
      episodes: given("episodes"),
      succeeded: given("succeeded"),
    })
    .onConflictDoUpdate({
      target: [width, start, cell, deployment, program],
      set: { episodes: added(episodes), succeeded: added(succeeded) },
    });
});

const addTimes = prepared((db) => {
  const { width, start, cell, moving, working, waiting } = armTimes;
  return db
    .insert(armTimes)
    .values({ ...period, moving: given("moving"), working: given("working"), waiting: given("waiting") })
    .onConflictDoUpdate({
      target: [width, start, cell],
      set: { moving: added(moving), working: added(working), waiting: added(waiting) },
    });
});

export const tallyOf = prepared((db) =>
  db
    .select()
    .from(tallies)
    .where(eq(tallies.position, given("position"))),
);

const setTally = prepared((db) =>
  db
    .insert(tallies)
    .values({ position: given("position"), score: given("score"), until: given("until") })
    .onConflictDoUpdate({
      target: tallies.position,
      set: { score: incoming(tallies.score), until: incoming(tallies.until) },
    }),
);

const lostByHand = prepared((db) =>
  db
    .select()
    .from(episodes)
    .where(
      and(
        eq(episodes.cell, given("cell")),
        isNull(episodes.job),
        sql`state = 'lost'`,
        eq(episodes.endedAt, given("at")),
      ),
    ),
);

/** Adds an episode to the sums when it closes. It runs after the entry has reached the episode's row and score. */
export function deriveUsage(db: Db, { position, record }: Entry): void {
  switch (record.kind) {
    case "episode.ended":
    case "attempt.lost":
    case "attempt.declined":
    case "verdict.given":
    case "verdict.corrected": {
      const episode = record.episode === undefined ? undefined : findEpisode(db, record.episode);
      if (episode && episode.cell === record.cell) tally(db, episode, position);
      return;
    }
    case "cell.started":
    case "cell.revoked":
      for (const lost of lostByHand(db).all({ cell: record.cell, at: record.at })) tally(db, lost, position);
  }
}

function tally(db: Db, episode: Episode, upTo: number): void {
  const { position, cell, job, program, task, score, createdAt } = episode;
  const before = tallyOf(db).get({ position }) ?? { score: null, until: 0 };
  const spells = spellsOf(readMarks(db, episode, upTo));
  for (const width of widths) {
    for (const [start, sums] of sumByPeriod(spells, width, before.until))
      addTimes(db).run({ width, start, cell, ...sums });
    if (score === before.score || !program || episode.lifted || episode.debug || episode.trial) continue;
    addScore(db).run({
      ...{ width, start: floorTo(createdAt, width), cell },
      ...{ deployment: job, program: program.hash, programName: program.name, task },
      episodes: Number(score !== null) - Number(before.score !== null),
      succeeded: Number(score === "succeeded") - Number(before.score === "succeeded"),
    });
  }
  setTally(db).run({ position, score, until: Math.max(before.until, spells.at(-1)?.end ?? 0) });
}

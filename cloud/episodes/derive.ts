import { hashSchema } from "@cellwright/protocol/record/ids";
import { storedImages } from "@cellwright/protocol/tools/images";
import { and, eq, isNull, ne, sql } from "drizzle-orm";
import type { SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import type { Changes } from "../changes.ts";
import { hiddenProgram } from "../jobs/pairs.ts";
import type { Entry, LedgerRecord } from "../ledger/entry.ts";
import { type Db, prepared } from "../store/connect.ts";
import { bound, findEpisode } from "./queries.ts";
import { type Episode, episodes, isLive } from "./tables.ts";
import { judge } from "./verdicts.ts";

function allBound<const Name extends string>(...names: Name[]) {
  return Object.fromEntries(names.map((name) => [name, bound(name)])) as Record<
    Name,
    ReturnType<typeof bound>
  >;
}

/** Matching the cell too keeps one cell's records from touching another's episode. An ending is final. */
const ownAndOpen = and(
  eq(episodes.id, bound("id")),
  eq(episodes.cell, bound("cell")),
  ne(episodes.state, "ended"),
);
const updater = (values: SQLiteUpdateSetSource<typeof episodes>) =>
  prepared((db) => db.update(episodes).set(values).where(ownAndOpen));

const insert = prepared((db) =>
  db
    .insert(episodes)
    .values({
      ...allBound("position", "id", "cell", "actor", "trace", "createdAt", "task", "seed", "boot", "epoch"),
      ...allBound("program", "programHash", "programName", "job", "slot", "attempt", "stage", "incumbent"),
      ...allBound("lifted", "debug", "unassisted", "trial", "blind"),
      state: "ordered",
    })
    .onConflictDoNothing(),
);
const start = updater({
  ...allBound("profile", "profileHash", "calibration"),
  state: "running",
  reason: null,
  endedAt: null,
});
const setPicture = updater(allBound("picture"));
const close = updater(allBound("state", "outcome", "reason", "verdict", "seconds", "endedAt"));
/** A program that has begun may ask for a reset of its own, which changes nothing here. */
const setPhase = updater({ phase: sql`iif(${episodes.phase} = 'begun', 'begun', ${bound("phase")})` });
const answerReset = updater({
  phase: sql`iif(${episodes.phase} = 'awaiting_reset', 'reset_answered', ${episodes.phase})`,
});

const noteHelp = updater({ assisted: sql`${episodes.assisted} or ${episodes.phase} is 'begun'` });

const helped = {
  code: "forbidden",
  message: "A person helped, or the scene was reset again, after the program began. It has to succeed alone.",
} as const;

const json = (value: unknown) => (value ? JSON.stringify(value) : null);
const programColumns = (program: Episode["program"]) => ({
  program: json(program),
  programHash: program?.hash ?? null,
  programName: program?.name ?? null,
});

/** Applies an entry to the episode rows. Returns the row if the entry ended it, gave up on it or judged it. */
export function deriveEpisode(db: Db, changes: Changes, { position, record }: Entry): Episode | undefined {
  if (record.kind === "cell.started" || record.kind === "cell.revoked") loseHandEpisodes(db, changes, record);
  const { episode: id, cell, actor, trace, at } = record;
  if (id === undefined || cell === undefined) return;
  changes.emit("episodes", id);

  const open = (values: object) => {
    const unplaced = { job: null, slot: null, attempt: null, epoch: null, stage: null, incumbent: 0 };
    insert(db).run({
      position,
      id,
      cell,
      actor,
      trace,
      createdAt: at,
      lifted: 0,
      debug: 0,
      unassisted: 0,
      trial: 0,
      blind: 0,
      ...unplaced,
      ...values,
    });
  };
  const end = ({ reason, verdict, ...values }: Partial<Episode>) => {
    const ending = { outcome: null, seconds: null, ...values, reason: json(reason), verdict: json(verdict) };
    return close(db).run({ id, cell, ...ending, endedAt: at }).changes > 0 ? findEpisode(db, id) : undefined;
  };

  switch (record.kind) {
    case "attempt.ordered": {
      const { slot, program, task, seed, boot, epoch, stage = null, incumbent } = record.data;
      const place = {
        job: slot.job,
        slot: slot.index,
        attempt: slot.attempt,
        stage,
        incumbent: incumbent ? 1 : 0,
        lifted: record.data.lift?.length ? 1 : 0,
        debug: record.data.debug ? 1 : 0,
        unassisted: record.data.unassisted ? 1 : 0,
        trial: record.data.trial ? 1 : 0,
        blind: record.data.blind ? 1 : 0,
      };
      open({
        ...programColumns(record.data.blind ? hiddenProgram : program),
        task,
        seed,
        boot,
        epoch,
        ...place,
      });
      return;
    }
    case "episode.started": {
      // Only the cloud's own order ties an episode to a job, whatever slot the cell names.
      const { program, task, seed, profile, profileHash, calibration } = record.data;
      // A restore may have lost its order. What kept it out of the success statistics still does.
      const { lift, debug, bulk } = record.data;
      const apart = { lifted: lift?.length ? 1 : 0, debug: debug ? 1 : 0, trial: bulk ? 1 : 0 };
      open({ ...programColumns(program), task: task?.name ?? null, seed, boot: record.boot, ...apart });
      start(db).run({ id, cell, profile, profileHash, calibration: json(calibration) });
      return;
    }
    case "prompt.asked":
      if (record.data.kind !== "reset") return;
      setPhase(db).run({ id, cell, phase: "awaiting_reset" });
      // If its job is paused, the scheduler must withdraw it before anyone answers.
      changes.emit("cells", cell);
      return;
    case "prompt.closed":
      if (record.data.answer) noteHelp(db).run({ id, cell });
      if (record.data.answer?.ok) answerReset(db).run({ id, cell });
      return;
    case "episode.reset":
      noteHelp(db).run({ id, cell });
      setPhase(db).run({ id, cell, phase: "begun" });
      return;
    case "call.ended": {
      const picture = pictureIn(record.data.result);
      if (picture) setPicture(db).run({ picture, id, cell });
      return;
    }
    case "episode.ended": {
      const { outcome, reason, verdict, seconds } = record.data;
      const row = outcome === "succeeded" || outcome === "pending" ? findEpisode(db, id) : undefined;
      if (row?.unassisted && row.assisted) {
        return end({ state: "ended", outcome: "failed", reason: helped, verdict, seconds });
      }
      return end({ state: "ended", outcome, reason, verdict, seconds });
    }
    case "attempt.declined":
    case "attempt.lost":
      return end({ state: record.kind === "attempt.lost" ? "lost" : "declined", reason: record.data.reason });
    case "verdict.given":
    case "verdict.corrected": {
      const episode = findEpisode(db, id);
      const judged = episode && judge(episode, record);
      return judged && db.update(episodes).set(judged).where(eq(episodes.id, id)).returning().all()[0];
    }
  }
}

/** The first colour image of an observation. */
function pictureIn(result: unknown): string | undefined {
  if (typeof result !== "object" || result === null || !("cameras" in result || "sights" in result))
    return undefined;
  return hashSchema.safeParse(storedImages(result).find(({ image }) => image.kind === "color")?.image.blob)
    .data;
}

/** Hand control does not outlive its daemon or its cell's key. The scheduler watches over attempts. */
function loseHandEpisodes(
  db: Db,
  changes: Changes,
  record: Extract<LedgerRecord, { kind: "cell.started" | "cell.revoked" }>,
) {
  const { cell, at } = record;
  const [message, isGone] =
    record.kind === "cell.started"
      ? [`${cell} restarted.`, ne(episodes.boot, record.boot)]
      : [`${cell} was revoked.`, undefined];
  const lost = db
    .update(episodes)
    .set({ state: "lost", reason: { code: "unknown_outcome", message }, endedAt: at })
    .where(and(isLive, eq(episodes.cell, cell), isNull(episodes.job), isGone))
    .returning({ id: episodes.id });
  for (const { id } of lost.all()) changes.emit("episodes", id);
}

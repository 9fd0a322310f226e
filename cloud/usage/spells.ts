import { floorTo } from "@cellwright/protocol/rules/periods";
import { motionTools } from "@cellwright/protocol/tools/robot-state";
import { and, inArray, lte, sql } from "drizzle-orm";
import type { Episode } from "../episodes/tables.ts";
import { entries } from "../ledger/tables.ts";
import { type Db, prepared } from "../store/connect.ts";
import { ofEpisode } from "../traces/history.ts";
import { type Stamps, wallTimes } from "../traces/wall-times.ts";

/** `working` is the rest of an episode: looking, computing, and the simulator's resets. */
export type Activity = "moving" | "working" | "waiting";

interface Spell {
  activity: Activity;
  start: number;
  end: number;
}

/** As much of a record as tells what the robot is doing. `id` is that of its call or prompt. */
interface Mark extends Stamps {
  kind: string;
  id: number | string | null;
  tool: string | null;
}

const telling = sql.raw(
  "('attempt.ordered', 'episode.started', 'episode.ended', 'call.started', 'call.ended', 'prompt.asked', 'prompt.closed')",
);

/** SQLite picks out the fields and returns one value, which is far quicker than parsing each record here. */
const marksQuery = prepared((db) => {
  const { source, receivedAt, kind, text, position } = entries;
  const picked = sql`json_extract(${text}, '$.at', '$.data.call', '$.data.id', '$.data.tool')`;
  // A program's claim or arguments may nest past SQLite's 1,000 levels. Such a record comes back whole.
  const fields = sql`case when json_valid(${text}) then ${picked} else ${text} end`;
  return db
    .select({
      marks: sql<string>`json_group_array(json_array(${position}, ${source}, ${receivedAt}, ${kind}, ${fields}))`,
    })
    .from(entries)
    .where(and(ofEpisode, inArray(kind, telling), lte(position, sql.placeholder("upTo"))));
});

type Fields = [at: number, call: number | null, prompt: string | null, tool: string | null];
type MarkRow = [number, Mark["source"], number, string, Fields | string];

function fieldsOf(text: string): Fields {
  const { at, data } = JSON.parse(text);
  return [at, data.call ?? null, data.id ?? null, data.tool ?? null];
}

/** An episode's marks, from the ledger up to a position. */
export function readMarks(db: Db, { id, cell }: Pick<Episode, "id" | "cell">, upTo: number): Mark[] {
  const rows: MarkRow[] = JSON.parse(marksQuery(db).get({ episode: id, cell, upTo })?.marks ?? "[]");
  return rows
    .sort(([a], [b]) => a - b)
    .map(([, source, receivedAt, kind, fields]) => {
      const [at, call, prompt, tool] = typeof fields === "string" ? fieldsOf(fields) : fields;
      return { source, receivedAt, kind, at, id: call ?? prompt, tool };
    });
}

/** What the robot did from the episode's start to its last record or, for one under way, until `now`. */
export function spellsOf(marks: readonly Mark[], now?: number): Spell[] {
  const times = wallTimes(marks);
  const motions = new Set<Mark["id"]>();
  const prompts = new Set<Mark["id"]>();
  const spells: Spell[] = [];
  let present: Spell | undefined;
  for (const [index, { source, kind, id, tool, at }] of marks.entries()) {
    if (source === "cloud") continue;
    const time = times[index] ?? at;
    if (present) present.end = time;
    if (kind === "episode.ended") return spells;
    if (kind === "call.started" && motionTools.includes(tool ?? "")) motions.add(id);
    if (kind === "call.ended") motions.delete(id);
    if (kind === "prompt.asked") prompts.add(id);
    if (kind === "prompt.closed") prompts.delete(id);
    const activity = motions.size > 0 ? "moving" : prompts.size > 0 ? "waiting" : "working";
    if (present?.activity === activity) continue;
    present = { activity, start: time, end: time };
    spells.push(present);
  }
  if (present && now !== undefined) present.end = Math.max(present.end, now);
  return spells;
}

/** Milliseconds of each activity after the time `after`, by the start of each period of `width`. */
export function sumByPeriod(spells: readonly Spell[], width: number, after: number) {
  const sums = new Map<number, Record<Activity, number>>();
  for (const { activity, start, end } of spells) {
    for (let from = Math.max(start, after); from < end; from = floorTo(from, width) + width) {
      const period = floorTo(from, width);
      const sum = sums.get(period) ?? { moving: 0, working: 0, waiting: 0 };
      sum[activity] += Math.min(end, period + width) - from;
      sums.set(period, sum);
    }
  }
  return sums;
}

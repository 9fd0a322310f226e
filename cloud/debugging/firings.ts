import { setImmediate } from "node:timers/promises";
import { slicesOfFirings } from "@cellwright/protocol/graph/firing-parts";
import { compareFirings, type Firing } from "@cellwright/protocol/graph/firings";
import type { EventData } from "@cellwright/protocol/record/events";
import { requireRecording } from "@cellwright/protocol/rules/removal";
import { and, eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Core } from "../core.ts";
import { requireEpisode } from "../episodes/queries.ts";
import { entries } from "../ledger/tables.ts";

/** Of logs as they are stored. Decoded, they take about five times as much. */
const keptBytes = 24 * 2 ** 20;
const keptOutlines = 20_000;
/** A page ends early once it holds about this much, since one firing can be large. */
const pageBytes = 4 * 2 ** 20;
/** A cell sends a blob after the record that names it. One that is this late is no longer waited for. */
const patienceMs = 60_000;

/** `index` counts from 0 in the log, and never changes. */
export type IndexedFiring = Firing & { index: number };

interface Part {
  blob: string;
  first: number;
  count: number;
}

// Both are by the hash of their content, so they hold for any episode.
const decoded = new LRUCache<string, { firings: Firing[]; bytes: number }>({ maxSize: keptBytes });
const outlines = new LRUCache<string, { nodes: Set<string>; until: number }>({ max: keptOutlines });

/** As `decodeFirings`, but it lets the cloud serve a hold meanwhile: a part can have 50,000 firings. */
export async function decodeGently(bytes: Uint8Array): Promise<Firing[]> {
  const firings: Firing[] = [];
  for (const slice of slicesOfFirings(bytes)) {
    firings.push(...slice);
    await setImmediate();
  }
  return firings.sort(compareFirings);
}

async function read({ blobs }: Core, { blob }: Part) {
  const known = decoded.get(blob);
  if (known) return known;
  const bytes = await blobs.get(blob);
  const part = { firings: await decodeGently(bytes), bytes: bytes.length };
  const until = part.firings.reduce((latest, { t, seconds }) => Math.max(latest, t + seconds), 0);
  outlines.set(blob, { nodes: new Set(part.firings.map(({ node }) => node)), until });
  decoded.set(blob, part, { size: Math.max(1, bytes.length) });
  return part;
}

/** The parts of the log that can be read now, in order, without those of a task's own programs. */
async function logOf({ store, blobs }: Core, id: string) {
  const episode = requireEpisode(store.db, id);
  requireRecording(episode, "its firings cannot be shown");
  const own = sql`+${entries.cell} = ${episode.cell} and +${entries.actor} = ${`program:${episode.programHash}`}`;
  const rows = store.db
    .select({ text: entries.text, receivedAt: entries.receivedAt })
    .from(entries)
    .where(and(eq(entries.episode, id), eq(entries.kind, "firings"), own))
    .orderBy(entries.position)
    .all();
  const log = { parts: [] as Part[], total: 0, dropped: 0, lost: 0, complete: episode.endedAt !== null };
  for (const { text, receivedAt } of rows) {
    const { blob, count, dropped = 0 }: EventData<"firings"> = JSON.parse(text).data;
    if (await blobs.has(blob)) log.parts.push({ blob, count, first: log.total });
    else if (Date.now() - receivedAt < patienceMs) return { ...log, complete: false };
    else log.lost += count;
    log.total += count;
    log.dropped += dropped;
  }
  return log;
}

const isWithin = (node: string, path: string) => node === path || node.startsWith(`${path}/`);

interface FiringsRequest {
  episode: string;
  cursor: number;
  limit: number;
  node?: string;
  t?: number;
}

export async function readFirings(core: Core, { episode, cursor, limit, node, t }: FiringsRequest) {
  const { parts, ...log } = await logOf(core, episode);
  const items: IndexedFiring[] = [];
  const page = (next: number) => ({ items, cursor: next, more: next < log.total, ...log });
  let room = pageBytes;
  for (const part of parts.filter(({ first, count }) => first + count > cursor)) {
    const known = outlines.get(part.blob);
    if (known && node !== undefined && ![...known.nodes].some((each) => isWithin(each, node))) continue;
    if (known && t !== undefined && known.until < t) continue;
    const { firings, bytes } = await read(core, part);
    for (let index = Math.max(cursor, part.first); index < part.first + part.count; index++) {
      const firing = firings[index - part.first];
      if (!firing || (node !== undefined && !isWithin(firing.node, node))) continue;
      if (t !== undefined && firing.t + firing.seconds < t) continue;
      if (items.length === limit || room < 0) return page(index);
      items.push({ ...firing, index });
      room -= bytes / firings.length;
    }
  }
  return page(Math.max(cursor, log.total));
}

/** Each node's last firing up to and including `index`, in the log's order: what the graph showed then. */
export async function latestFirings(core: Core, episode: string, index = Infinity) {
  const { parts, ...log } = await logOf(core, episode);
  const latest = new Map<string, IndexedFiring>();
  for (const part of parts.filter(({ first }) => first <= index).reverse()) {
    const known = outlines.get(part.blob);
    if (known && [...known.nodes].every((node) => latest.has(node))) continue;
    const { firings } = await read(core, part);
    for (let at = Math.min(index - part.first, part.count - 1); at >= 0; at--) {
      const firing = firings[at];
      if (firing && !latest.has(firing.node)) latest.set(firing.node, { ...firing, index: part.first + at });
    }
  }
  return { items: [...latest.values()].reverse(), ...log };
}

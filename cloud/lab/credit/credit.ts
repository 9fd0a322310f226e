import { setImmediate } from "node:timers/promises";
import { keepLatest } from "@cellwright/host/keep-latest";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Run } from "@cellwright/protocol/record/moments";
import type { Core } from "../../core.ts";
import { readFirings } from "../../debugging/firings.ts";
import type { Episode } from "../../episodes/tables.ts";
import { recordsOf } from "../reports/queries.ts";
import { buildReport } from "../reports/report.ts";
import { episodesOfCandidate, readHistory, requireCandidate } from "../search/history.ts";
import { groupFailures, type Loss } from "./failures.ts";
import { partingOf } from "./parting.ts";

/** Each episode that is read costs milliseconds, and each that is shown costs an agent's attention. */
const limits = { failures: 60, flips: 12, partings: 3, firings: 2000, kept: 2000 };
/** A graded score that moves by less has not flipped. */
const leastFlip = 0.1;

/** `scene` is its place in the search's order of scenes, which says nothing of its seed. */
type Played = Episode & { scene: number; worth: number };

const losses = new Map<string, Loss>();
const partings = new Map<string, ReturnType<typeof partingOf>>();

type Credit = Awaited<ReturnType<typeof creditBetween>>;

/** Why a candidate fails and what its edit changed, from search scenes alone. It is worked out only when asked for. */
export function creditOf(core: Core, search: string, candidate: number): Promise<Credit> {
  const { db } = core.store;
  const history = readHistory(db, search);
  const playedBy = (id: number) => {
    const { scores } = requireCandidate(history, id);
    return episodesOfCandidate(db, search, id).map((episode) => ({
      ...episode,
      worth: scores[episode.scene] ?? 0,
    }));
  };
  const { parent } = requireCandidate(history, candidate);
  return creditBetween(core, playedBy(candidate), parent === null ? [] : playedBy(parent));
}

/**
 * An agent reads this, so each field is named here and no row or record is copied whole. It yields between
 * episodes, so that the scheduler never waits for more than one.
 */
export async function creditBetween(core: Core, played: Played[], parents: Played[]) {
  const failed = played.filter(({ worth, score }) => score === "failed" && worth < 1);
  const read: Loss[] = [];
  for (const episode of failed.slice(0, limits.failures)) read.push(await lossOf(core, episode));

  const byScene = new Map(parents.map((episode) => [episode.scene, episode]));
  const pairs = played.flatMap((child) => {
    const parent = byScene.get(child.scene);
    return parent ? [{ parent, child, change: child.worth - parent.worth }] : [];
  });
  const flipsOf = async (sign: number) => {
    const flips = pairs
      .filter(({ change }) => sign * change >= leastFlip)
      .sort((a, b) => sign * (b.change - a.change));
    const scenes = [];
    for (const [nth, { parent, child }] of flips.slice(0, limits.flips).entries()) {
      const detail = nth < limits.partings && {
        episode: child.id,
        parentEpisode: parent.id,
        ...(await parted(core, parent, child)),
      };
      scenes.push({ scene: child.scene, ...detail });
    }
    return { count: flips.length, scenes };
  };
  return {
    episodes: played.length,
    /** `read` of them are grouped. */
    failures: { count: failed.length, read: read.length, ...groupFailures(read) },
    /** On the scenes that its parent has met too. */
    flips: { shared: pairs.length, won: await flipsOf(1), lost: await flipsOf(-1) },
  };
}

async function lossOf({ store }: Core, episode: Played): Promise<Loss> {
  // A lost episode's ending may yet arrive.
  const key = `${episode.id} ${episode.state}`;
  const known = losses.get(key);
  if (known) return known;
  await setImmediate();
  const { reason, node, step, check, unmet } = buildReport({
    episode,
    records: recordsOf(store.db, episode.id),
  }).result;
  const loss = { scene: episode.scene, episode: episode.id, reason, node, step, check, unmet };
  keepLatest(losses.set(key, loss), limits.kept);
  return loss;
}

async function parted(core: Core, parent: Played, child: Played) {
  // What went wrong in setting a scene up may describe it.
  if ([parent, child].some(({ phase, state }) => phase !== "begun" || state !== "ended"))
    return { first: "unknown: one of the two did not run to an end" };
  const key = `${parent.id} ${child.id}`;
  const known = partings.get(key);
  if (known) return known;
  const [before, after] = [await runOf(core, parent.id), await runOf(core, child.id)];
  const parting = partingOf(before, after);
  if (!before.isArriving && !after.isArriving) keepLatest(partings.set(key, parting), limits.kept);
  return parting;
}

/** Without its firings if they are too many or cannot all be read. Calls and checks are then still compared. */
async function runOf(core: Core, episode: string): Promise<Run & { isArriving?: boolean }> {
  await setImmediate();
  const records = recordsOf(core.store.db, episode) as Run["records"];
  const logged = records.reduce(
    (sum, record) => sum + (record.kind === "firings" ? record.data.count : 0),
    0,
  );
  if (logged === 0 || logged > limits.firings) return { records };
  try {
    const { items, more, complete, lost, dropped } = await readFirings(core, {
      episode,
      cursor: 0,
      limit: limits.firings,
    });
    return complete && !more && lost + dropped === 0
      ? { records, firings: items }
      : { records, isArriving: !complete };
  } catch (error) {
    if (error instanceof CellwrightError) return { records };
    throw error;
  }
}

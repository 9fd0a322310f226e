import type { Failure } from "@cellwright/protocol/errors";
import type { Presence } from "@cellwright/protocol/messages/up";
import type { Episode } from "../episodes/tables.ts";

/** Seconds. Longer than a restart or a short drop of the link, after which the ending usually still arrives. */
export const offlineGrace = 20;

/** A job that is paused, out of time or rolled back lets a program finish, but starts none. */
export type Wanted = "yes" | "if_begun" | "no";

interface Situation {
  presence: Presence | undefined;
  offlineSeconds: number;
  /** A forked journal never syncs, so nothing more is to be expected from it. */
  forked: boolean;
  wanted: Wanted;
  /** The command that starts it awaits its reply. */
  asked: boolean;
  /** Its daemon stopped in good order, and its whole journal has no start of it. */
  missed: boolean;
}

type Remedy = "wait" | "start" | "retract" | "finish" | { lost: Failure } | { withdrawn: Failure };

/** What to do about an attempt that has no ending in the ledger. */
export function supervise(
  attempt: Pick<Episode, "id" | "cell" | "boot" | "epoch" | "phase" | "state">,
  { presence, offlineSeconds, forked, wanted, asked, missed }: Situation,
): Remedy {
  const { id, cell, boot, epoch, phase, state } = attempt;
  if (missed) return { withdrawn: { code: "expired", message: `${cell} stopped before the episode began.` } };
  if (!presence) {
    if (offlineSeconds < offlineGrace) return "wait";
    return { lost: { code: "offline", message: `${cell} stayed offline for ${offlineGrace} s.` } };
  }
  if (presence.episode?.id === id) {
    return wanted === "no" || (wanted === "if_begun" && phase === "awaiting_reset") ? "finish" : "wait";
  }
  if (presence.boot === boot && presence.epoch === epoch) {
    if (asked) return wanted === "yes" ? "wait" : "retract";
    if (wanted === "yes") return "start";
    return { withdrawn: { code: "expired", message: "Its job withdrew it before it began." } };
  }
  if (!presence.synced && !forked) return "wait";
  if (presence.synced && presence.boot === boot && state === "ordered")
    return { withdrawn: { code: "expired", message: `${cell} was taken before the episode began.` } };
  const what = presence.boot === boot ? "moved on" : "restarted";
  return { lost: { code: "unknown_outcome", message: `${cell} ${what} without ending the episode.` } };
}

/** Why a cell takes no deployment now, in words that follow "is". Undefined if it does. */
export function obstacle(presence: Presence | undefined): string | undefined {
  if (!presence) return "offline";
  if (presence.ready) return undefined;
  const holds = presence.holds.map(({ kind }) => kind);
  if (holds.includes("person")) return "held until a person re-arms";
  if (holds.includes("reset")) return "waiting for a reset";
  if (presence.episode) return presence.episode.hand ? "under hand control" : "running an episode";
  if (presence.health.server) return "waiting for its benchmark's server";
  return presence.armed ? "not ready" : "disarmed";
}

/** Only a person can get such a cell going again. One that waits for a reset has asked already. */
export function needsArming(presence: Presence | undefined): boolean {
  if (!presence || presence.ready || presence.armed || presence.episode) return false;
  return presence.holds.every(({ kind }) => kind !== "reset");
}

/** Counts cells by what is said of them, naming the first few. */
export function tally(cells: { cell: string; why: string | undefined }[]): string {
  const groups = new Map<string | undefined, string[]>();
  for (const { cell, why } of cells) {
    const group = groups.get(why) ?? [];
    group.push(cell);
    groups.set(why, group);
  }
  const some = (names: string[]) => names.slice(0, 3).join(", ") + (names.length > 3 ? ", …" : "");
  return [...groups].map(([why, names]) => `${names.length} ${why} (${some(names)})`).join("; ");
}

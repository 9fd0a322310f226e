import type { Presence } from "@cellwright/protocol/messages/up";
import type { Member } from "./cells.ts";
import type { Problem } from "./health.ts";

/** Each state, and how a page should show it. Only a cell that is being heard can be `good`. */
export const tones = {
  revoked: "off",
  cloned: "bad",
  offline: "off",
  /** Since a restore from a backup. */
  unconfirmed: "bad",
  /** A person's hold that the cell has not confirmed. It may be moving. */
  stopping: "bad",
  held: "bad",
  fault: "bad",
  /** For an operator to reset it. Nothing is wrong. */
  waiting: "neutral",
  draining: "neutral",
  running: "good",
  hand: "good",
  drained: "neutral",
  disarmed: "neutral",
  starting: "neutral",
  ready: "good",
} as const;
type State = keyof typeof tones;

interface Situation extends Pick<Member, "revoked" | "clone" | "drained"> {
  presence: Presence | undefined;
  problems: Problem[];
  holdPending: boolean;
}

/** The one word for a cell: the first of `tones` that applies. */
export function stateOf({ revoked, clone, drained, presence, problems, holdPending }: Situation): State {
  if (revoked) return "revoked";
  if (clone) return "cloned";
  if (!presence) return "offline";
  if (holdPending) return "stopping";
  const held = (kind: string) => presence.holds.some((hold) => hold.kind === kind);
  if (held("person")) return "held";
  if (problems.some(({ id }) => id === "unconfirmed")) return "unconfirmed";
  // A simulated cell is ready with a fault latched, since its next reset clears it.
  if ((held("fault") && !presence.ready) || problems.some(({ severity }) => severity === "fault"))
    return "fault";
  if (held("reset")) return "waiting";
  if (presence.episode?.hand) return "hand";
  if (presence.episode) return drained ? "draining" : "running";
  if (drained) return "drained";
  if (presence.ready) return "ready";
  return presence.armed ? "starting" : "disarmed";
}

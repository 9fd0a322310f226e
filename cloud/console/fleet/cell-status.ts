import type { Cell, Episode } from "../api/trpc.ts";
import type { Status } from "../parts/badge.tsx";

const statuses: Record<Cell["state"], Status> = {
  revoked: { tone: "absent", label: "Revoked" },
  cloned: { tone: "stop", label: "Cloned" },
  offline: { tone: "absent", label: "Offline" },
  unconfirmed: { tone: "stop", label: "To be confirmed" },
  stopping: { tone: "stop", label: "Hold unconfirmed" },
  held: { tone: "stop", label: "Held" },
  fault: { tone: "stop", label: "Fault" },
  waiting: { tone: "quiet", label: "Awaiting reset" },
  draining: { tone: "quiet", label: "Draining" },
  running: { tone: "busy", label: "Running" },
  hand: { tone: "busy", label: "Hand control" },
  drained: { tone: "quiet", label: "Drained" },
  disarmed: { tone: "quiet", label: "Disarmed" },
  starting: { tone: "quiet", label: "Starting" },
  ready: { tone: "good", label: "Ready" },
};

/** A revoked cell never will confirm a hold, and says that it is revoked instead. */
export const awaitsHold = (cell: Cell) => !cell.revoked && cell.holds.some(({ confirmed }) => !confirmed);

/** A cell's state in a word. An unconfirmed hold comes first, and a cell that cannot be heard never looks well. */
export function cellStatus(cell: Cell, stale: boolean): Status {
  if (awaitsHold(cell)) return statuses.stopping;
  return stale ? { tone: "absent", label: "Unknown" } : statuses[cell.state];
}

/** The holds that arming clears. A reset's hold ends only with the answer to its prompt. */
export const stopsOf = (cell: Cell) => cell.holds.filter(({ kind }) => kind !== "reset");

export function describeKind({ simulated, kind, profileName }: Cell): string {
  const arm = simulated === null ? null : simulated ? "Simulated" : "Physical";
  const words = { arm, house: "Simulated house robot", benchmark: "Benchmark" };
  return [words[kind ?? "arm"], profileName].filter(Boolean).join(" · ");
}

/** Only scored episodes count, as in a deployment's success rate. */
export function tallyOf(episodes: Pick<Episode, "outcome">[]): string {
  const had = (wanted: Episode["outcome"]) => episodes.filter(({ outcome }) => outcome === wanted).length;
  const scored = had("succeeded") + had("failed");
  return scored > 0 ? `${had("succeeded")} of ${scored} succeeded` : "None scored";
}

/** Such as "2 running · 1 offline". */
export function summarise(cells: Cell[], stale: boolean): string {
  const counts = new Map<string, number>();
  for (const { label } of cells.map((cell) => cellStatus(cell, stale))) {
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return [...counts].map(([label, n]) => `${n} ${label.toLowerCase()}`).join(" · ");
}

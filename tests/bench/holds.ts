import { setTimeout } from "node:timers/promises";
import { median } from "@cellwright/protocol/median";

const gapMs = 100;

/** Holds a scripted cell through the API, ten times a second while `goesOn`, and times each until the cell has it. */
export async function timeHolds(api, cell, goesOn: (done: number) => boolean) {
  const taken: number[] = [];
  do {
    // From when it was due, since a process that holds the cloud too cannot send while that computes.
    const due = performance.now() + gapMs;
    await setTimeout(gapMs);
    const reason = `due at ${due}`;
    const held = api.cells.hold.mutate({ cell: cell.name, reason });
    await cell.next((message) => message.reason === reason);
    taken.push(performance.now() - due);
    cell.holds = [];
    await held;
  } while (goesOn(taken.length));
  return {
    holds: taken.length,
    medianMs: Math.round(median(taken)),
    worstMs: Math.round(Math.max(...taken)),
  };
}

import { setTimeout } from "node:timers/promises";
import { type Changes, type Subject, subjects } from "../changes.ts";

/** The ids of what changed since the last update. With `all`, take everything as changed. */
type Update = Record<Subject, string[]> & { all: boolean };

const gatherMs = 100;
/** An empty update this often lets a page show how old its data is. */
const quietMs = 2000;
/** Bounds what is kept for a client that reads slowly. */
const maxIds = 500;

function bySubject<Value>(make: (subject: Subject) => Value): Record<Subject, Value> {
  return Object.fromEntries(subjects.map((subject) => [subject, make(subject)])) as Record<Subject, Value>;
}

/** The first update has `all`, so a client that reconnects misses nothing. */
export async function* updates(changes: Changes, signal?: AbortSignal): AsyncGenerator<Update> {
  const changed = bySubject(() => new Set<string>());
  let all = true;
  const listeners = subjects.map((subject) => {
    const note = (id: string) => {
      if (changed[subject].size < maxIds) changed[subject].add(id);
      else all = true;
    };
    changes.on(subject, note);
    return () => changes.off(subject, note);
  });

  try {
    for (let quiet = 0; !signal?.aborted; quiet += gatherMs) {
      if (all || quiet >= quietMs || subjects.some((subject) => changed[subject].size > 0)) {
        const update = { all, ...bySubject((subject) => [...changed[subject]]) };
        for (const subject of subjects) changed[subject].clear();
        all = false;
        quiet = 0;
        yield update;
      }
      await setTimeout(gatherMs);
    }
  } finally {
    for (const remove of listeners) remove();
  }
}

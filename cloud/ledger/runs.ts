import type { Entry } from "./entry.ts";
import type { runs } from "./tables.ts";

type Run = typeof runs.$inferSelect;

/** Nine records in ten are of these kinds, so reading the ledger backwards finds them as fast as an index. */
const commonKinds = new Set(["call.started", "call.ended", "step.started", "step.ended", "check", "log"]);

export const runKind = (kind: string) => (commonKinds.has(kind) ? null : kind);

/** Folds consecutive entries into rows of the search index. */
export function* runsOf(entries: Iterable<Entry>): Generator<Run> {
  let run: Run | undefined;
  for (const { position, record } of entries) {
    const { cell = null, actor, trace } = record;
    const kind = runKind(record.kind);
    if (run?.kind === kind && run.cell === cell && run.actor === actor && run.trace === trace) {
      run.last = position;
    } else {
      if (run) yield run;
      run = { first: position, last: position, cell, actor, trace, kind };
    }
  }
  if (run) yield run;
}

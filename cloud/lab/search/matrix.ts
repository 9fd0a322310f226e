import { groupBy } from "@cellwright/protocol/group-by";
import { eq, sql } from "drizzle-orm";
import { type Db, prepared } from "../../store/connect.ts";
import type { Result } from "../comparison/spec.ts";
import { comparisons } from "../comparison/tables.ts";
import { readHistory } from "./history.ts";
import { searches } from "./tables.ts";
import { resultOf } from "./views.ts";

const finished = prepared((db) =>
  db
    .select({
      id: searches.id,
      optimizer: sql<string>`${searches.spec} ->> '$.optimizer'`,
      program: sql<string>`${searches.spec} ->> '$.baseline.name'`,
      task: sql<string>`${searches.spec} ->> '$.setting.task.name'`,
      metric: sql<string>`${searches.spec} ->> '$.metric'`,
      tested: comparisons.result,
    })
    .from(searches)
    .leftJoin(comparisons, eq(comparisons.id, searches.comparison))
    .where(eq(searches.state, "finished"))
    .orderBy(searches.position),
);

/** The best confirmed search, or else the latest. Its surviving change leaves out edits that were shown to do nothing. */
function cellOf(db: Db, tried: { id: string; tested: Result | null }[]) {
  const [best] = tried
    .flatMap(({ id, tested }) => (tested?.verdict === "confirmed" ? { id, tested } : []))
    .sort((a, b) => b.tested.gain - a.tested.gain);
  const shown = best ?? tried.at(-1);
  const result = shown && resultOf(readHistory(db, shown.id), shown.tested);
  if (!shown || !result) return null;
  const { verdict, gain, interval, peak, chain } = result;
  const carrying = chain.filter(({ finding }) => finding !== "not shown");
  const surviving = !best ? [] : carrying.length > 0 ? carrying : chain;
  return {
    ...{ search: shown.id, searches: tried.length, confirmed: best !== undefined },
    ...{ verdict, gain, interval, peak },
    change: surviving.flatMap(({ summary }) => summary),
    axes: [...new Set(surviving.flatMap(({ axes }) => axes))],
  };
}

/** Finished searches, with a row for each program, task and metric. `cells` are in the order of `optimizers`. */
export function matrixOf(db: Db) {
  const all = finished(db).all();
  const optimizers = [...new Set(all.map(({ optimizer }) => optimizer))].sort();
  const byRow = groupBy(all, ({ program, task, metric }) => JSON.stringify([program, task, metric]));
  const rows = [...byRow.values()].map((row) => {
    const { program, task, metric } = row[0] as (typeof all)[number];
    const byOptimizer = groupBy(row, ({ optimizer }) => optimizer);
    return {
      program,
      task,
      metric,
      cells: optimizers.map((name) => cellOf(db, byOptimizer.get(name) ?? [])),
    };
  });
  return { optimizers, rows };
}

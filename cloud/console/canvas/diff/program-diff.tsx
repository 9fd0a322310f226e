import { lazy, Suspense } from "react";
import { Loaded, Loading } from "../../parts/states.tsx";
import { useStoredProgram } from "../../programs/queries.ts";
import { SourceDiff } from "../../source/source-diff.tsx";

const GraphDiff = lazy(() => import("./graph-diff.tsx"));

/** What changed between two programs, given by hash. The canvas is loaded only if both are graphs. */
export function ProgramDiff({ from, to }: { from: string; to: string }) {
  const [older, newer] = [useStoredProgram(from), useStoredProgram(to)];
  const [before, after] = [older.data, newer.data];
  if (!before || !after) return <Loaded query={before ? newer : older}>{() => null}</Loaded>;
  const key = `${from} ${to}`;
  if (before.kind !== "graph" || after.kind !== "graph")
    return <SourceDiff key={key} before={before.files} after={after.files} />;
  return (
    <Suspense fallback={<Loading />}>
      <GraphDiff key={key} before={before} after={after} />
    </Suspense>
  );
}

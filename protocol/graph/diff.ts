import { declarationSchema } from "../programs/declaration.ts";
import { parseYaml } from "../yaml.ts";
import { diffGraphs, type GraphChanges } from "./diff-graph.ts";
import { type Graph, graphFile, isGraphFile, layoutFile, parseGraph } from "./format.ts";
import { spell } from "./renames.ts";

type Files = Record<string, string>;

interface FileChange {
  path: string;
  change: "added" | "removed" | "changed";
  /** A graph is listed here only if one side of it cannot be read. */
  role: "code" | "text" | "data" | "declaration" | "graph";
}

export type GraphDiff = GraphChanges & Pick<FileChange, "change">;

export interface ProgramDiff {
  /** Nothing differs but layout, the formatting of a graph or of program.yaml, or an order that has no effect. */
  same: boolean;
  /** Each graph that differs, by file. One that was added or removed is compared with an empty graph. */
  graphs: Record<string, GraphDiff>;
  files: FileChange[];
}

const roles: [RegExp, FileChange["role"]][] = [
  [/^program\.yaml$/, "declaration"],
  [/\.(ts|js|mjs|py)$/, "code"],
  [/\.(txt|md)$/, "text"],
];
const roleOf = (path: string) =>
  isGraphFile(path) ? "graph" : (roles.find(([pattern]) => pattern.test(path))?.[1] ?? "data");

/** What changed from one program's files to another's. It never throws, so drafts can be compared too. */
export function diffPrograms(before: Files, after: Files): ProgramDiff {
  const graphs: ProgramDiff["graphs"] = {};
  const files: FileChange[] = [];
  const isGraphProgram = [before, after].some((side) => Object.hasOwn(side, graphFile));
  for (const path of [...new Set([...Object.keys(before), ...Object.keys(after)])].sort()) {
    const [was, is] = [before, after].map((side) =>
      Object.hasOwn(side, path) ? side[path]?.replaceAll("\r\n", "\n") : undefined,
    );
    if (was === is || (isGraphProgram && path === layoutFile)) continue;
    if (was && is && saysTheSame(path, was, is)) continue;
    const change = was === undefined ? "added" : is === undefined ? "removed" : "changed";
    const [old, current] = isGraphFile(path) ? [was, is].map((text) => graphIn(text, path)) : [];
    if (old && current) {
      const changes = diffGraphs(old, current);
      const differs = Object.values(changes).some((list) => list.length > 0);
      if (differs || change !== "changed") graphs[path] = { change, ...changes };
    } else files.push({ path, change, role: roleOf(path) });
  }
  return { same: files.length + Object.keys(graphs).length === 0, graphs, files };
}

function saysTheSame(path: string, was: string, is: string): boolean {
  if (roleOf(path) !== "declaration") return false;
  try {
    const [old, current] = [was, is].map((text) => spell(parseYaml(declarationSchema, text, path)));
    return old === current;
  } catch {
    return false;
  }
}

function graphIn(text: string | undefined, path: string): Graph | undefined {
  try {
    return parseGraph(text ?? '{ "version": 1, "nodes": {} }', path);
  } catch {
    // The checker says why. Here it is only a file that changed.
    return undefined;
  }
}

import { type GraphNode, graphFile, parseGraph } from "@cellwright/protocol/graph/format";
import { resolvePath, sourceOf } from "@cellwright/protocol/graph/paths";
import type { Files } from "../view/scene.ts";

/** A subgraph that has been opened, and the node that it was opened from. */
export interface Step {
  id: string;
  file: string;
}

export function nodesIn(files: Files, file: string) {
  try {
    return Object.entries(parseGraph(files[file] ?? "", file).nodes);
  } catch {
    return [];
  }
}

/** The subgraph or code that a node uses, and the files that its parameters and constants name. */
export function filesNamedBy({ use, params, values }: GraphNode): string[] {
  const source = sourceOf(use);
  const written = [params, values].flatMap((each) => Object.values(each ?? {}));
  const texts = written.map((value) => Object(value).$file).filter((path) => typeof path === "string");
  return [...(source.kind === "shipped" ? [] : [source.file]), ...texts.map((path) => resolvePath("", path))];
}

/** The shortest way from graph.json to a subgraph, or no way if nothing uses it. */
export function trailTo(files: Files, target: string): Step[] {
  const trails = new Map<string, Step[]>([[graphFile, []]]);
  for (const [file, trail] of trails) {
    for (const [id, { use }] of nodesIn(files, file)) {
      const used = sourceOf(use);
      if (used.kind === "subgraph" && !trails.has(used.file))
        trails.set(used.file, [...trail, { id, file: used.file }]);
    }
  }
  return trails.get(target) ?? [];
}

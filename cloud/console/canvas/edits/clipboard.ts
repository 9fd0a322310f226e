import {
  endpointOf,
  type Graph,
  graphSchema,
  isGraphFile,
  layoutSchema,
  parseGraph,
} from "@cellwright/protocol/graph/format";
import { resolvePath } from "@cellwright/protocol/graph/paths";
import { parseJson } from "@cellwright/protocol/parse";
import { z } from "zod";
import { filesNamedBy } from "../editor/trail.ts";
import type { Files } from "../view/scene.ts";
import { type Draft, freeName, graphIn, type Point, place, refusal, withGraph } from "./draft.ts";
import { rewire } from "./nodes.ts";
import { writeFile } from "./sources.ts";

/** Copied nodes travel as text, with the wires between them and the files that they need. */
const clipSchema = z.object({
  nodes: graphSchema.shape.nodes,
  wires: graphSchema.shape.wires,
  positions: layoutSchema.valueType,
  files: z.record(z.string(), z.string()),
});

const pathsNamedBy = (nodes: Graph["nodes"]) => Object.values(nodes).flatMap(filesNamedBy);

function filesNeededBy(nodes: Graph["nodes"], files: Files): Files {
  const needed: Files = {};
  const paths = new Set(pathsNamedBy(nodes));
  for (const path of paths) {
    if (!Object.hasOwn(files, path)) continue;
    const text = files[path] as string;
    needed[path] = text;
    const imports = [...text.matchAll(/\bfrom\s*["'](\.[^"']*)["']/g)].map(([, name = ""]) =>
      resolvePath(path, name),
    );
    const more = isGraphFile(path)
      ? pathsNamedBy(parseGraph(text, path).nodes)
      : imports.flatMap((name) => [name, name.replace(/(\.[jt]s)?$/, ".ts")]);
    for (const other of more) paths.add(other);
  }
  return needed;
}

export function copy(draft: Draft, file: string, ids: string[]): string {
  const graph = graphIn(draft, file);
  const nodes = Object.fromEntries(Object.entries(graph.nodes).filter(([id]) => ids.includes(id)));
  const wires = graph.wires.filter(({ from, to }) =>
    [from, to].every((end) => Object.hasOwn(nodes, endpointOf(end).node)),
  );
  const positions = Object.fromEntries(
    Object.keys(nodes).map((id) => [id, draft.layout[file]?.[id] ?? [0, 0]]),
  );
  return JSON.stringify({ nodes, wires, positions, files: filesNeededBy(nodes, draft.files) });
}

function readClip(text: string) {
  try {
    return parseJson(clipSchema, text, "the clipboard");
  } catch {
    throw refusal("The clipboard holds no nodes.");
  }
}

/** The files that came with copied nodes and differ from the program's own, which `paste` keeps. */
export function clashesOf({ files }: Draft, text: string): string[] {
  const copied = Object.entries(readClip(text).files);
  return copied
    .filter(([path, source]) => Object.hasOwn(files, path) && files[path] !== source)
    .map(([path]) => path);
}

/** Adds copied nodes under free names, with their top left corner at `at`. */
export function paste(draft: Draft, file: string, text: string, at: Point): Draft {
  const clip = readClip(text);
  const graph = graphIn(draft, file);
  const nodes = { ...graph.nodes };
  const names = new Map<string, string>();
  for (const [id, node] of Object.entries(clip.nodes)) {
    const name = freeName(id, Object.keys(nodes));
    names.set(id, name);
    nodes[name] = node;
  }
  const wires = [...graph.wires, ...clip.wires.map((wire) => rewire(wire, names))];
  let pasted = withGraph(draft, file, { ...graph, nodes, wires });
  for (const [path, source] of Object.entries(clip.files)) {
    if (!Object.hasOwn(draft.files, path)) pasted = writeFile(pasted, path, source);
  }
  const corners = Object.values(clip.positions);
  const [left, top] = [Math.min(...corners.map(([x]) => x)), Math.min(...corners.map(([, y]) => y))];
  const moved = Object.entries(clip.positions).map(([id, [x, y]]) => [
    names.get(id),
    [x - left + at[0], y - top + at[1]],
  ]);
  return place(pasted, file, Object.fromEntries(moved));
}

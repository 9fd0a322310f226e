import type { ProgramDiff } from "@cellwright/protocol/graph/diff";
import { endpointOf, type GraphNode, isGraphFile } from "@cellwright/protocol/graph/format";
import { filesNamedBy, nodesIn } from "../editor/trail.ts";
import { type Positions, sizeOf } from "../view/arrange.ts";
import type { Overlay } from "../view/overlays.ts";
import { type DrawnNode, type DrawnWire, type Files, type Scene, wireId } from "../view/scene.ts";

const tones = {
  added: "good",
  removed: "absent",
  renamed: "quiet",
  swapped: "quiet",
  changed: "quiet",
} as const;
export const changeLabels = {
  added: "Added",
  removed: "Removed",
  renamed: "Renamed",
  swapped: "Swapped",
  changed: "Changed",
};
const markOf = (change: keyof typeof tones): Overlay => ({
  tone: tones[change],
  label: changeLabels[change],
});

/** The files that a node names, with those of the nodes in its subgraphs, however deep. */
function reachedBy(node: GraphNode, files: Files): Set<string> {
  const reached = new Set(filesNamedBy(node));
  for (const file of reached) {
    const inner = isGraphFile(file) ? nodesIn(files, file).flatMap(([, each]) => filesNamedBy(each)) : [];
    for (const path of inner) reached.add(path);
  }
  return reached;
}

/** The newer graph, whose program is `files`, with what was removed drawn back in, and a mark on all that differs. */
export function mergeScenes(before: Scene, after: Scene, diff: ProgramDiff, files: Files) {
  const changes = diff.graphs[after.file];
  const marks = { nodes: {} as Record<string, Overlay>, wires: {} as Record<string, Overlay> };
  const touched = new Set([...diff.files.map(({ path }) => path), ...Object.keys(diff.graphs)]);
  for (const [id, node] of Object.entries(after.graph.nodes)) {
    const file = [...reachedBy(node, files)].find((path) => touched.has(path));
    if (file) marks.nodes[id] = { tone: "quiet", label: `${file} changed` };
  }

  const old = new Map(before.nodes.map((node) => [node.id, node]));
  const nodes = new Map(after.nodes.map((node) => [node.id, node]));
  const restore = (id: string) => {
    const node = nodes.get(id) ?? old.get(id);
    if (node) nodes.set(id, node);
    return node;
  };
  for (const { id, change } of changes?.nodes ?? []) {
    marks.nodes[id] = markOf(change);
    restore(id);
  }

  const wires: DrawnWire[] = [...after.wires];
  for (const { change, from, to, before: initial } of changes?.wires ?? []) {
    const id = wireId({ from, to });
    marks.wires[id] = markOf(change);
    if (change !== "removed") continue;
    wires.push({ id, from, to, initial: initial as DrawnWire["initial"] });
    for (const [end, side] of [[from, "outputs"] as const, [to, "inputs"] as const]) {
      const { node: owner, port: name } = endpointOf(end);
      const node = restore(owner);
      if (!node || node[side].some((port) => port.name === name)) continue;
      const port = old.get(owner)?.[side].find((each) => each.name === name);
      nodes.set(owner, { ...node, [side]: [...node[side], port ?? { name, type: "?", optional: false }] });
    }
  }
  return { scene: { nodes: [...nodes.values()], wires }, overlays: marks };
}

/** The newer layout. A node that it lacks keeps its older place, unless another has taken that. */
export function mergeLayouts(nodes: DrawnNode[], before: Positions = {}, after: Positions = {}): Positions {
  const boxOf = (node: DrawnNode, at?: [number, number]) =>
    at ? [{ id: node.id, at, ...sizeOf(node) }] : [];
  const boxes = nodes.flatMap((node) => boxOf(node, after[node.id]));
  if (boxes.length === 0) return {};
  for (const box of nodes.flatMap((node) => (after[node.id] ? [] : boxOf(node, before[node.id])))) {
    const [x, y] = box.at;
    const isTaken = boxes.some(
      ({ at: [left, top], width, height }) =>
        Math.abs(x - left) < width && y < top + height && top < y + box.height,
    );
    if (!isTaken) boxes.push(box);
  }
  return Object.fromEntries(boxes.map(({ id, at }) => [id, at]));
}

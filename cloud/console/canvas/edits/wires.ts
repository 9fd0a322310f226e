import { endpointOf, type Graph, type Wire } from "@cellwright/protocol/graph/format";
import { inferTypes } from "@cellwright/protocol/graph/infer";
import { linksOf, type Report } from "@cellwright/protocol/graph/links";
import { stagesOf } from "@cellwright/protocol/graph/stages";
import type { PortType } from "@cellwright/protocol/graph/types";
import { type Scene, wireId } from "../view/scene.ts";
import { type Draft, graphIn, withField, withGraph } from "./draft.ts";

/** A wire takes the place of its input's constant. One that is there already takes the new initial value. */
function wired(graph: Graph, wire: Wire): Graph {
  const { node: id, port } = endpointOf(wire.to);
  const node = graph.nodes[id];
  const at = graph.wires.findIndex((each) => wireId(each) === wireId(wire));
  return {
    ...graph,
    nodes: node
      ? { ...graph.nodes, [id]: { ...node, values: withField(node.values, port, undefined) } }
      : graph.nodes,
    wires: at < 0 ? [...graph.wires, wire] : graph.wires.with(at, wire),
  };
}

export function connect(draft: Draft, file: string, wire: Wire): Draft {
  return withGraph(draft, file, wired(graphIn(draft, file), wire));
}

/** What the checker says of a graph's wires alone: an unfinished graph has other problems, which refuse no wire. */
function examine(graph: Graph, { vertices }: Scene) {
  const faults: string[] = [];
  const report: Report = (at, message) => {
    const { node, port } = "to" in at ? at.to : at;
    faults.push(`${node}.${port}: ${message}`);
  };
  const links = linksOf(graph, vertices, report);
  const { typed } = inferTypes(vertices, links, [], report);
  let isCyclic = false;
  const nodes = new Map([...vertices].filter(([id]) => Object.hasOwn(graph.nodes, id)));
  const forward = links.filter(({ back }) => !back);
  stagesOf(nodes, forward, () => {
    isCyclic = true;
  });
  return { faults, typed, isCyclic };
}

type Verdict =
  | { kind: "plain" }
  | { kind: "refused"; reason: string }
  /** It closes a cycle, so it needs an initial value of this type. */
  | { kind: "back"; type: PortType };

export function judgeWire(scene: Scene, wire: Wire): Verdict {
  if (scene.wires.some(({ id }) => id === wireId(wire)))
    return { kind: "refused", reason: "That wire is there already." };
  const { node, port } = endpointOf(wire.to);
  if (![node, endpointOf(wire.from).node].every((id) => scene.vertices.has(id))) {
    return { kind: "refused", reason: "A node that cannot be read takes no wires." };
  }
  const before = examine(scene.graph, scene);
  const after = examine(wired(scene.graph, wire), scene);
  const reason = after.faults.find((fault) => !before.faults.includes(fault));
  if (reason) return { kind: "refused", reason };
  if (before.isCyclic || !after.isCyclic) return { kind: "plain" };
  return { kind: "back", type: after.typed.get(node)?.inputs[port]?.type ?? "T" };
}

import { toFailure } from "../errors.ts";
import { groupBy } from "../group-by.ts";
import type { NodeDeclaration } from "./declaration.ts";
import { checkExits } from "./exits.ts";
import type { Graph, GraphNode } from "./format.ts";
import { inferTypes, type Literal } from "./infer.ts";
import { edgesOf, type Link, linksOf, type Report, type Vertex, withOrderPorts } from "./links.ts";
import { sourceOf } from "./paths.ts";
import type { Feed, GraphPlan, PlannedNode, Problem, WireFeed } from "./plan.ts";
import { readPorts } from "./ports.ts";
import { follow, paramsOf, type Surroundings } from "./settings.ts";
import { stagesOf } from "./stages.ts";
import { describeType, hasVariables, testOf } from "./types.ts";

interface CheckOptions extends Surroundings {
  file: string;
  /** Throws, with the cause, for a node that does not exist or cannot be read. */
  declarationOf(use: string): NodeDeclaration;
}

const feedOf = ({ from, back, initial }: Link): WireFeed => (back ? { from, initial } : { from });

/** Checks one graph file. Its plan is sound only if there is no problem; otherwise it holds what an editor can show. */
export function checkGraph(graph: Graph, options: CheckOptions): { plan: GraphPlan; problems: Problem[] } {
  const problems: Problem[] = [];
  const report: Report = (at, message) =>
    void problems.push({ file: options.file, ...("to" in at ? { ...at.to, wire: at.wire } : at), message });

  const declarations = new Map<string, NodeDeclaration>();
  const nodes = new Map<string, Vertex>();
  for (const [id, node] of Object.entries(graph.nodes)) {
    try {
      const declaration = options.declarationOf(node.use);
      declarations.set(id, declaration);
      nodes.set(id, withOrderPorts(portsOf(id, node, declaration, report)));
    } catch (error) {
      report({ node: id }, toFailure(error).message);
    }
  }
  const edges = edgesOf(graph);
  for (const [port, { type }] of Object.entries(edges.in.outputs)) {
    if (hasVariables(type))
      report({ node: "in", port }, "it needs a type of its own, not one that wires decide.");
  }
  const vertices = new Map<string, Vertex>([...nodes, ...Object.entries(edges)]);
  const links = linksOf(graph, vertices, report);
  const { feeds, literals } = feedsOf(graph, { nodes, links, around: options }, report);
  const { typed, untyped } = inferTypes(vertices, links, literals, report);
  // With a node or wire missing, a loop would seem broken too.
  const isWhole = links.length === graph.wires.length;
  const stages = stagesOf(nodes, links, isWhole ? report : () => {});

  const wired = new Set(graph.wires.map(({ to }) => to));
  function fed(node: string): PlannedNode["inputs"] {
    const { after: _, ...inputs } = typed.get(node)?.inputs ?? {};
    const withFeeds = Object.entries(inputs).map(([port, input]) => {
      const feed = feeds.get(`${node}.${port}`);
      const isWritten = wired.has(`${node}.${port}`) || graph.nodes[node]?.values?.[port] !== undefined;
      if (!input.optional && !isWritten)
        report({ node, port }, "nothing feeds it. Wire it, or give it a value.");
      return [port, { ...input, ...(feed && { feed }) }];
    });
    return Object.fromEntries(withFeeds);
  }

  const waits = groupBy(
    links.filter(({ to }) => to.port === "after"),
    ({ to }) => to.node,
  );
  const planned = [...stages].map(([id, stage]): PlannedNode => {
    const node = { id, ...(graph.nodes[id] as GraphNode) };
    const { params, uses } = declarations.get(id) as NodeDeclaration;
    const { done: _, ...outputs } = typed.get(id)?.outputs ?? {};
    return {
      ...{ id, use: node.use, source: sourceOf(node.use), stage, uses, inputs: fed(id), outputs },
      params: paramsOf(node, params, options, report),
      after: (waits.get(id) ?? []).map(feedOf),
    };
  });
  const outputs = fed("out");
  const state = stateOf(graph, links, report);
  // With any other problem, an unknown type is most likely its echo.
  if (problems.length === 0 && untyped[0]) {
    report(
      { ...untyped[0].from, wire: untyped[0].wire },
      "nothing that feeds this node shows what type it gives.",
    );
  }
  if (problems.length === 0) checkExits({ nodes: planned, state }, report);
  return {
    plan: { budget: graph.budget, nodes: planned, inputs: edges.in.outputs, outputs, state },
    problems,
  };
}

/** A node's declared ports, with those that the graph adds. */
function portsOf(id: string, node: GraphNode, declaration: NodeDeclaration, report: Report): Vertex {
  const side = (name: keyof Vertex) => {
    const added = readPorts(node[name] ?? {});
    for (const port of Object.keys(added)) {
      if (!declaration.open.includes(name)) report({ node: id, port }, `${node.use} takes no more ${name}.`);
      else if (declaration[name][port]) report({ node: id, port }, `${node.use} has this port already.`);
    }
    return { ...declaration[name], ...added };
  };
  return { inputs: side("inputs"), outputs: side("outputs") };
}

function feedsOf(
  graph: Graph,
  { nodes, links, around }: { nodes: Map<string, Vertex>; links: Link[]; around: Surroundings },
  report: Report,
) {
  const feeds = new Map<string, Feed>(links.map((link) => [`${link.to.node}.${link.to.port}`, feedOf(link)]));
  const literals = links.flatMap(({ back, to, wire, initial }): Literal[] =>
    back ? [{ at: { ...to, wire }, value: initial }] : [],
  );
  for (const [node, { inputs }] of nodes) {
    for (const [port, written] of Object.entries(graph.nodes[node]?.values ?? {})) {
      const found = follow(written, around);
      if (!inputs[port] || port === "after")
        report({ node, port }, "there is no such input to give a value.");
      else if ("missing" in found) report({ node, port }, found.missing);
      else {
        feeds.set(`${node}.${port}`, found.param ? { param: found.param } : { value: found.value });
        literals.push({ at: { node, port }, value: found.value });
      }
    }
  }
  return { feeds, literals };
}

function stateOf(graph: Graph, links: Link[], report: Report): GraphPlan["state"] {
  const read = edgesOf(graph).state.outputs;
  const writes = groupBy(
    links.filter(({ to }) => to.node === "state"),
    ({ to }) => to.port,
  );
  const planned = Object.entries(graph.state ?? {}).map(([port, state]) => {
    const at = { node: "state", port };
    const type = read[port]?.type ?? state.type;
    if (hasVariables(type)) report(at, "state needs a type of its own, not one that wires decide.");
    if (state.reducer === "sum" && state.type !== "number") report(at, "only numbers can be summed.");
    if (state.initial !== undefined && !testOf(type)(state.initial)) {
      report(at, `its initial value is not ${describeType(type)}.`);
    }
    const writers = (writes.get(port) ?? []).map(({ from }) => from);
    if (writers.some(({ node }) => node === "state")) report(at, "state is written by nodes, not by state.");
    return [port, { ...state, writers }];
  });
  return Object.fromEntries(planned);
}

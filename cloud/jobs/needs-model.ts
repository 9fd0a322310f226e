import { graphFile } from "@cellwright/protocol/graph/format";
import type { Feed, GraphPlan, Plan, PlannedNode } from "@cellwright/protocol/graph/plan";
import type { Params } from "@cellwright/protocol/programs/declaration";

/**
 * The path of a node that calls a model in every run of a graph that does not fail sooner, if there is one. Only a
 * shipped node counts, since a program's own may catch the refusal and fall back on something else.
 */
export function certainModelCall(plan: Plan, params: Params): string | undefined {
  const known = new Map<string, string | undefined>();
  function callIn(file: string): string | undefined {
    if (known.has(file)) return known.get(file);
    const [first] = certainNodes(plan[file] as GraphPlan, params).flatMap(({ id, source, uses }) => {
      if (!uses.includes("model") || source.kind === "own") return [];
      if (source.kind === "shipped") return id;
      const inner = callIn(source.file);
      return inner ? `${id}/${inner}` : [];
    });
    known.set(file, first);
    return first;
  }
  return callIn(graphFile);
}

/** The nodes that are never skipped. Of a loop it follows the first round, and the exit if there is only one. */
function certainNodes(graph: GraphPlan, params: Params): PlannedNode[] {
  const filled = new Set<string>();
  for (const [name, { optional }] of Object.entries(graph.inputs)) if (!optional) filled.add(`in.${name}`);
  for (const [name, { reducer, initial }] of Object.entries(graph.state))
    if (reducer !== "last" || initial !== undefined) filled.add(`state.${name}`);
  const exits = graph.nodes.flatMap(({ id, stage, outputs }) =>
    Object.keys(outputs).flatMap((port) => (stage === "loop" && outputs[port]?.exit ? `${id}.${port}` : [])),
  );
  if (exits.length === 1) filled.add(exits[0] as string);
  const isFilled = (feed: Feed | undefined) =>
    !feed ||
    !("from" in feed) ||
    feed.initial !== undefined ||
    filled.has(`${feed.from.node}.${feed.from.port}`);

  return graph.nodes.filter((node) => {
    const { id, inputs, outputs, after } = node;
    const required = Object.values(inputs).flatMap(({ optional, feed }) => (optional ? [] : [feed]));
    if (![...required, ...after].every(isFilled)) return false;
    const counts = beginsCounting(node, graph, params);
    for (const [port, { optional, exit }] of Object.entries(outputs))
      if (!exit && (!optional || counts)) filled.add(`${id}.${port}`);
    filled.add(`${id}.done`);
    return true;
  });
}

/** Whether it is a `flow/count` that runs its loop's body at least once. */
function beginsCounting({ use, inputs }: PlannedNode, { nodes }: GraphPlan, params: Params): boolean {
  if (use !== "flow/count") return false;
  /** In the first round. Of a number of steps, the least. */
  function first(feed: Feed | undefined): unknown {
    if (!feed) return false;
    if (!("from" in feed)) return "param" in feed ? params[feed.param] : feed.value;
    const givesSteps = nodes.some(({ id, use }) => id === feed.from.node && use === "explore/steps");
    return feed.initial ?? (givesSteps ? 1 : undefined);
  }
  const [index, times, stop] = ["index", "times", "stop"].map((port) => first(inputs[port]?.feed));
  return stop === false && typeof index === "number" && typeof times === "number" && index + 1 <= times;
}

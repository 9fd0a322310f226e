import type { Stage } from "@cellwright/protocol/graph/plan";
import type { Params } from "@cellwright/protocol/programs/declaration";
import { type GraphFailure, spentBudget, starvedLoop, starvedOutput, threw, wrongOutput } from "./failure.ts";
import {
  GraphInstance,
  type Input,
  type Linking,
  type NodeInstance,
  type Output,
  type Slot,
  type Values,
} from "./instance.ts";
import type { Firing } from "./node.ts";

interface Watcher {
  started(node: NodeInstance, inputs: Values): void;
  /** Its outputs are in their `now` slots, unless it failed. */
  ended(node: NodeInstance, failure?: GraphFailure): void;
}

interface Running extends Linking {
  /** The outermost graph's file. */
  file: string;
  watcher?: Watcher;
  /** Awaited before each firing. */
  gate?(node: NodeInstance): Promise<unknown>;
}

/** Undefined for work that is already done, so that nodes which await nothing cost no promise. */
type Pending = Promise<void> | undefined;

/** Ends a subgraph that is behind a failure elsewhere. */
const abandoned = Symbol("abandoned");
const hasValue = ({ value }: Slot) => value !== undefined;

/**
 * Runs a checked plan, and resolves with its outputs or rejects with a `GraphFailure`. The outcome is that of firing
 * the nodes one at a time in the plan's order: after a failure no later node starts, and the earlier ones finish.
 * A move cannot be taken back, so a node that uses the cell starts only once every earlier node has ended well.
 */
export async function runGraph(running: Running): Promise<Values> {
  const graph = new GraphInstance(running.file, running);
  return new Scheduler(running).run(graph, {});
}

class Scheduler {
  readonly #watcher: Running["watcher"];
  readonly #gate: Running["gate"];
  #failing = false;

  constructor({ watcher, gate }: Running) {
    this.#watcher = watcher;
    this.#gate = gate;
  }

  run(graph: GraphInstance, inputs: Values): Values | Promise<Values> {
    for (const slot of graph.inputs) slot.value = inputs[slot.port];
    for (const store of graph.stores) store.begin();
    for (const edge of graph.backEdges) edge.carried.value = edge.initial;
    for (const { outputs, done } of graph.nodes) {
      done.last.value = undefined;
      for (const { last } of outputs) last.value = undefined;
    }
    graph.stage = "before";
    graph.round = 0;
    const pending = this.#advance(graph);
    return pending ? this.#finish(graph, pending) : outputsOf(graph);
  }

  async #finish(graph: GraphInstance, first: Pending): Promise<Values> {
    for (let pending = first; pending; pending = this.#advance(graph)) {
      await pending;
      this.#close(graph);
    }
    return outputsOf(graph);
  }

  /** Runs rounds and stages until the graph ends, or one has to wait. */
  #advance(graph: GraphInstance): Pending {
    while (graph.stage) {
      const nodes = graph.stages[graph.stage];
      let waits = false;
      for (const node of nodes) {
        node.pending = waits ? this.#afterSources(node) : this.#ready(node);
        if (node.pending) waits = true;
      }
      if (waits) return settle(graph, nodes);
      this.#close(graph);
    }
    return undefined;
  }

  #close(graph: GraphInstance): void {
    if (this.#failing) {
      if (graph.failure) throw graph.failure;
      if (graph.owner && isBehindFailure(graph.owner)) throw abandoned;
    }
    const ended = graph.stage as Stage;
    for (const store of graph.stores) store.reduce(ended);
    graph.stage = stageAfter(graph, ended);
    if (graph.stage === "loop") graph.round++;
  }

  #afterSources(node: NodeInstance): Pending {
    const sources = node.sources.flatMap(({ pending }) => pending ?? []);
    if (sources.length === 0) return this.#ready(node);
    return Promise.all(sources).then(() => this.#ready(node));
  }

  /** Each of its sources has fired or been skipped. */
  #ready(node: NodeInstance): Pending {
    if (this.#failing && isBehindFailure(node)) return undefined;
    if (!node.needs.every(hasValue)) {
      node.done.now.value = undefined;
      for (const { now } of node.outputs) now.value = undefined;
      return undefined;
    }
    // A subgraph starts at once, so that its nodes which leave the cell alone need not wait.
    const turn = node.usesCell && !(node.body instanceof GraphInstance) ? turnOf(node) : undefined;
    return turn || this.#gate ? this.#whenAllowed(node, turn) : this.#fire(node);
  }

  async #whenAllowed(node: NodeInstance, turn: Promise<unknown> | undefined): Promise<void> {
    if (turn) await turn;
    try {
      if (this.#gate && !isBehindFailure(node)) await this.#gate(node);
    } catch (error) {
      return this.#blame(node, threw(node, error));
    }
    if (!isBehindFailure(node)) await this.#fire(node);
  }

  #fire(node: NodeInstance): Pending {
    const inputs = read(node.inputs);
    const { body } = node;
    node.isRunning = true;
    this.#watcher?.started(node, inputs);
    try {
      const result =
        body instanceof GraphInstance
          ? this.run(body, inputs)
          : body.run(inputs, node.firing as Firing<Params>);
      if (result instanceof Promise) return this.#await(node, result);
      give(node, result);
    } catch (error) {
      return void this.#fail(node, error);
    }
    return void this.#end(node);
  }

  async #await(node: NodeInstance, result: Promise<unknown>): Promise<void> {
    try {
      give(node, await result);
    } catch (error) {
      return this.#fail(node, error);
    }
    this.#end(node);
  }

  #end(node: NodeInstance, failure?: GraphFailure): void {
    node.isRunning = false;
    this.#watcher?.ended(node, failure);
  }

  #fail(node: NodeInstance, error: unknown): void {
    if (error === abandoned) return;
    const failure = threw(node, error);
    this.#blame(node, failure);
    this.#end(node, failure);
  }

  #blame(node: NodeInstance, failure: GraphFailure): void {
    this.#failing = true;
    if (node.index <= node.graph.failedAt) node.graph.failure = failure;
    for (let at: NodeInstance | undefined = node; at; at = at.graph.owner) {
      at.graph.failedAt = Math.min(at.graph.failedAt, at.index);
    }
  }
}

/** Resolves once each node before this one, in its graph and those around it, has ended. Undefined if none had to wait. */
export function turnOf(node: NodeInstance): Promise<unknown> | undefined {
  const earlier: Pending[] = [];
  for (let at: NodeInstance | undefined = node; at; at = at.graph.owner) {
    for (const other of at.graph.stages[at.planned.stage]) {
      if (other === at) break;
      if (other.pending) earlier.push(other.pending);
    }
  }
  return earlier.length > 0 ? Promise.all(earlier) : undefined;
}

export function isBehindFailure({ graph, index }: NodeInstance): boolean {
  return index > graph.failedAt || (graph.owner !== undefined && isBehindFailure(graph.owner));
}

async function settle(graph: GraphInstance, nodes: NodeInstance[]): Promise<void> {
  for (const { pending, index } of nodes) if (pending && index <= graph.failedAt) await pending;
}

/** Also moves a round's values over the back-edges. */
function stageAfter(graph: GraphInstance, ended: Stage): Stage | undefined {
  if (ended === "after") return undefined;
  if (ended === "before") return graph.stages.loop.length > 0 ? "loop" : "after";
  if (graph.exits.some(hasValue)) return "after";
  let isFed = false;
  for (const { from, carried } of graph.backEdges) {
    if (from.value === undefined) continue;
    carried.value = from.value;
    isFed = true;
  }
  if (!isFed) throw starvedLoop(graph);
  if (graph.round >= graph.budget) throw spentBudget(graph);
  return "loop";
}

function read(inputs: Input[]): Values {
  const values: Values = {};
  // Indexed, since the sandbox makes an array's iterator several times slower.
  for (let at = 0; at < inputs.length; at++) {
    const { name, slot, isSignal } = inputs[at] as Input;
    if (slot.value !== undefined) values[name] = isSignal || slot.value;
  }
  return values;
}

function give(node: NodeInstance, result: unknown): void {
  for (let at = 0; at < node.outputs.length; at++) {
    const output = node.outputs[at] as Output;
    const value = (result as Values | undefined)?.[output.name];
    if (value === undefined ? !output.optional : !output.test(value)) throw wrongOutput(node, output, value);
    output.now.value = value;
    if (value !== undefined) output.last.value = value;
  }
  node.done.now.value = true;
  node.done.last.value = true;
}

function outputsOf(graph: GraphInstance): Values {
  const empty = graph.outputs.find(({ optional, slot }) => !optional && !hasValue(slot));
  if (empty) throw starvedOutput(graph, empty);
  return read(graph.outputs);
}

import type { Failure } from "@cellwright/protocol/errors";
import { describePlace } from "@cellwright/protocol/graph/firings";
import { GraphFailure, threw } from "../../kit/graph/failure.ts";
import type { NodeCode, NodeInstance } from "../../kit/graph/instance.ts";
import { runGraph } from "../../kit/graph/run.ts";
import { deepFreeze } from "../../kit/graph/state.ts";
import type { HostChannel } from "../guest-context.ts";
import {
  type Answer,
  type FiringBatch,
  type GraphOrder,
  graphFrame,
  type ProgramInput,
} from "../messages.ts";
import { FiringWriter } from "./firing-writer.ts";
import { NodeContexts } from "./node-contexts.ts";

export interface Crash {
  failure: Failure;
  stack?: string;
}

interface GraphHost extends HostChannel {
  send(batch: FiringBatch): void;
  /** What the guest makes of anything that a program throws. */
  explain(thrown: unknown): Crash;
}

/** A graph program's `main`: the runtime, joined to the host and the firing log. */
export class GraphMain {
  readonly #order: GraphOrder;
  readonly #input: ProgramInput;
  readonly #host: GraphHost;
  readonly #writer: FiringWriter | undefined;
  readonly #contexts: NodeContexts;

  constructor(order: GraphOrder, input: ProgramInput, host: GraphHost) {
    this.#order = order;
    this.#input = deepFreeze(input);
    this.#host = host;
    this.#writer = order.logged ? new FiringWriter(host.send) : undefined;
    const ask: HostChannel["ask"] = (request) => {
      // The host reads nothing more until it has served this.
      this.flush();
      return host.ask(request);
    };
    this.#contexts = new NodeContexts(input, { tell: host.tell, ask });
  }

  run(code: Record<string, NodeCode>): Promise<unknown> {
    const { plan, file, gated } = this.#order;
    const gate = ({ path, graph }: NodeInstance) => {
      this.flush();
      return this.#host.ask({ type: "gate", place: { node: path, rounds: graph.rounds } });
    };
    return runGraph({
      ...{ plan, file, code, params: this.#input.params, gate: gated ? gate : undefined },
      contextOf: (node) => this.#contexts.contextOf(node),
      watcher: {
        started: (node, inputs) => this.#writer?.started(node, inputs),
        ended: (node, failure) => this.#ended(node, failure),
      },
    });
  }

  #ended(node: NodeInstance, failure: GraphFailure | undefined): void {
    const more = this.#contexts.end(node, !failure);
    if (!failure) this.#writer?.ended(node, more);
    else this.#writer?.ended(node, { ...more, status: "failed", error: this.explain(failure).failure });
  }

  /** Call it before the program sees the answer. */
  noteAnswer({ t = 0, result, isFromTool }: Answer): void {
    if (!this.#writer) return;
    this.#writer.t = t;
    if (isFromTool) this.#writer.noteToolResult(result);
  }

  flush(): void {
    this.#writer?.flush();
  }

  /** Logs the firings that will never end. */
  stop(): void {
    for (const node of this.#writer?.running ?? []) {
      this.#writer?.ended(node, { ...this.#contexts.end(node, false), status: "stopped" });
    }
    this.flush();
  }

  /** For a graph that waits with nothing to wake it. */
  stalled(why: string): unknown {
    const [node] = this.#writer?.running ?? [];
    return node ? threw(node, "it awaits a promise that nothing can settle") : why;
  }

  /** A failure keeps the host's own code and details, and gains its place. */
  explain(thrown: unknown): Crash {
    if (!(thrown instanceof GraphFailure)) return this.#host.explain(thrown);
    const { cause, place, file, id } = thrown;
    const { failure, stack = "" }: Crash =
      "thrown" in cause ? this.#host.explain(cause.thrown) : { failure: cause };
    const text = failure.message.replace(/^The program stopped: /, "");
    return {
      failure: {
        code: failure.code,
        message: `${describePlace(place, place.port)}: ${text}`,
        details: { ...failure.details, ...place },
      },
      stack: `${stack}\n${graphFrame} ${id} ${file}`,
    };
  }
}

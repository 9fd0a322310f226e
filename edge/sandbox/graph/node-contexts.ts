import type { Failure } from "@cellwright/protocol/errors";
import type { MoreOfFiring } from "@cellwright/protocol/graph/firing-parts";
import type { ModelReply } from "@cellwright/protocol/models/calls";
import type { Context } from "../../kit/context.ts";
import type { NodeInstance } from "../../kit/graph/instance.ts";
import { isBehindFailure, turnOf } from "../../kit/graph/run.ts";
import { createContext, type HostChannel } from "../guest-context.ts";
import type { ProgramInput, ProgramRequest } from "../messages.ts";

const needed: Partial<Record<ProgramRequest["type"], "cell" | "model">> = { call: "cell", gateway: "model" };

/** Gives each node a `ctx` of its own, so that what it asks for belongs to it whatever else is running. */
export class NodeContexts {
  readonly #input: ProgramInput;
  readonly #host: HostChannel;
  /** The firings that have asked for something. The others have no step, and cost no request. */
  readonly #open = new Map<NodeInstance, MoreOfFiring & { step: number }>();
  #steps = 0;

  constructor(input: ProgramInput, host: HostChannel) {
    this.#input = input;
    this.#host = host;
  }

  contextOf(node: NodeInstance): Context {
    const channel = { tell: this.#host.tell, ask: (request: ProgramRequest) => this.#ask(node, request) };
    const steps = { next: () => ++this.#steps, outermost: () => this.#stepOf(node) };
    return Object.freeze(createContext(this.#input, channel, steps));
  }

  /** Ends a firing's step, if it has one. */
  end(node: NodeInstance, ok: boolean): MoreOfFiring | undefined {
    const more = this.#open.size > 0 ? this.#open.get(node) : undefined;
    if (!more) return undefined;
    this.#open.delete(node);
    this.#host.tell({ type: "step.ended", step: more.step, ok, ofNode: true });
    return more;
  }

  #stepOf(node: NodeInstance): number {
    const known = this.#open.get(node);
    if (known) return known.step;
    if (!node.isRunning) {
      throw new TypeError(`The node ${node.path} used ctx after it had returned. Is an await missing?`);
    }
    const step = ++this.#steps;
    const ofNode = { node: node.path, rounds: node.graph.rounds };
    this.#host.tell({ type: "step.started", step, name: node.path, parent: null, ofNode });
    this.#open.set(node, { step });
    return step;
  }

  #ask(node: NodeInstance, request: ProgramRequest): Promise<unknown> {
    const use = needed[request.type];
    if (use && !node.planned.uses.includes(use)) {
      const what = use === "cell" ? "the cell" : "a model";
      throw new TypeError(`A node that uses ${what} must declare it, with uses: ["${use}"].`);
    }
    this.#stepOf(node);
    // A failed check ends the episode at once, so it must not overtake an earlier node's move or failure.
    const turn = request.type === "check" && !node.usesCell ? turnOf(node) : undefined;
    if (turn)
      return turn.then(() => (isBehindFailure(node) ? new Promise(() => {}) : this.#host.ask(request)));
    const answer = this.#host.ask(request);
    const more = this.#open.get(node);
    if (request.type !== "gateway" || !more) return answer;
    more.modelCalls = (more.modelCalls ?? 0) + 1;
    const charge = (cost: unknown) => {
      if (request.ask.type === "model" && typeof cost === "number") more.cost = (more.cost ?? 0) + cost;
    };
    return answer.then(
      (reply) => {
        charge((reply as ModelReply).cost);
        return reply;
      },
      (error: Partial<Failure>) => {
        charge(error.details?.cost);
        throw error;
      },
    );
  }
}

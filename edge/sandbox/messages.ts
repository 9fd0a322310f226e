import type { Failure } from "@cellwright/protocol/errors";
import type { FiringTables } from "@cellwright/protocol/graph/firing-parts";
import type { Place } from "@cellwright/protocol/graph/firings";
import type { Plan } from "@cellwright/protocol/graph/plan";
import type { Ask } from "@cellwright/protocol/models/calls";
import type { Params } from "@cellwright/protocol/programs/declaration";
import type { CellFacts, Context, SimulatedFacts } from "../kit/context.ts";
import type { Pixels } from "./graph/fingerprint.ts";

export const sandboxLimits = {
  /** Resident memory of the whole sandbox process, so typed arrays count too. */
  memoryMegabytes: 512,
  /** CPU seconds between one answer and the next request. CPU time keeps the limit the same under any load. */
  thinkSeconds: 5,
  /** Calls, steps, checks and log lines in one episode. */
  requests: 10_000,
  requestBytes: 32 * 1024,
  /** All of them together. The daemon keeps an episode's records in memory until it ends. */
  episodeMegabytes: 8,
  /** Levels of arrays and objects, far short of what would overflow the stack of whoever reads the record. */
  nesting: 64,
};

/** Why a guest that overran a limit was killed. */
export const overruns = {
  cpu:
    `The program computed for too long: the limits are ${sandboxLimits.thinkSeconds} s of CPU time between ` +
    "calls, and the task's time limit in all. Does it loop for ever?",
  memory: `The program used more than its ${sandboxLimits.memoryMegabytes} MB of memory.`,
};

/** The CPU time that a program has in all. */
export const cpuSecondsOf = ({ task }: ProgramInput) => Math.max(task.timeLimit, sandboxLimits.thinkSeconds);

export type ProgramInput = Pick<Context<Params, CellFacts | SimulatedFacts>, "params" | "task" | "cell">;

/** What a program asks of its host. `step` numbers the innermost open step. */
export type ProgramRequest =
  | { type: "call"; tool: string; args: unknown; step: number | null }
  | { type: "sleep"; seconds: number }
  /** The one kind that is served beside the others, and may be large. */
  | { type: "gateway"; ask: Ask; step: number | null }
  | { type: "check"; name: string; measured: number; min?: number; max?: number; step: number | null }
  | { type: "step.started"; step: number; name: string; parent: number | null; ofNode?: Place }
  | { type: "step.ended"; step: number; ok: boolean; ofNode?: true }
  /** Asks whether a node may fire. */
  | { type: "gate"; place: Place }
  | { type: "log"; message: string };

/** The graph runtime's own requests count against no limit. A node has a step only once it makes a request that does. */
export const isRuntimes = (request: ProgramRequest) => request.type === "gate" || "ofNode" in request;

export interface GraphOrder {
  plan: Plan;
  /** The outermost graph. */
  file: string;
  logged: boolean;
  /** Each firing waits for the answer to a `gate` request. */
  gated: boolean;
}

/** Some of a firing log. */
export interface FiringBatch {
  /** JSON, with commas between them. */
  rows: string;
  count: number;
  dropped: number;
  nodes: FiringTables["nodes"];
  /** The program's steps that the rows name. */
  steps: number[];
  /** Those that nodes made. */
  images: Pixels[];
  /** The firing that comes next, or null if others may start unannounced. */
  starting?: Place | null;
}

export type FromGuest =
  | { type: "firings"; batch: FiringBatch }
  /** A request with an `id` waits for its answer. */
  | { type: "request"; request: ProgramRequest; id?: number }
  | { type: "returned"; json: string | undefined }
  | { type: "failed"; failure: Failure; stack?: string }
  | { type: "idle"; megabytes: number };

export interface Answer {
  id: number;
  result?: unknown;
  error?: Failure;
  /** For the firing log, and never for the program: the episode's time, and whether a tool gave `result`. */
  t?: number;
  isFromTool?: boolean;
}

export type ToGuest =
  /** Without `code`, runs the same program as last time, from a fresh state. */
  | { type: "run"; code?: string; input: ProgramInput; graph?: GraphOrder }
  | ({ type: "answer" } & Answer)
  /** Forgets the running program. Answered with `idle`. */
  | { type: "end" };

/** The file name that a program's bundle has in stack traces. */
export const bundleName = "program.js";
/** Starts the last line of a graph failure's stack, before the node's id and its graph's file. */
export const graphFrame = "    at the node";

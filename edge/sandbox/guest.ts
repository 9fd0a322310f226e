// The sandbox process. It runs one program at a time in a hardened compartment that can reach only `ctx`.
import "./quick-freeze.ts";
import "ses";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Worker } from "node:worker_threads";
import type { Failure } from "@cellwright/protocol/errors";
import { modelLimits } from "@cellwright/protocol/models/calls";
import type { Context } from "../kit/context.ts";
import type { NodeCode } from "../kit/graph/instance.ts";
import { type Crash, GraphMain } from "./graph/graph-main.ts";
import { createContext, type HostChannel } from "./guest-context.ts";
import {
  bundleName,
  cpuSecondsOf,
  type FiringBatch,
  type FromGuest,
  type GraphOrder,
  isRuntimes,
  type ProgramInput,
  type ProgramRequest,
  sandboxLimits,
  type ToGuest,
} from "./messages.ts";
import { restoreFreeze } from "./quick-freeze.ts";
import { fitsInRecord, tooLargeForRecord } from "./record-size.ts";

const deadline = new Int32Array(new SharedArrayBuffer(8));
new Worker(join(__dirname, "meter.cjs"), { workerData: deadline });

restoreFreeze();
// "unsafe" error taming keeps stack traces, so that a crash can name its line.
lockdown({ errorTaming: "unsafe", errorTrapping: "none", unhandledRejectionTrapping: "none" });

interface Run {
  context: Context;
  graph: GraphMain | undefined;
  waiting: Map<number, { resolve(result: unknown): void; reject(failure: Failure): void }>;
  requests: number;
  /** The bytes of each model call that awaits its reply. */
  asking: Map<number | undefined, number>;
  lastCpuMilliseconds: number;
}

/** Each call evaluates the bundle afresh, so episodes share compiled code but no state. */
let instantiate: (() => Record<string, unknown>) | undefined;
let source = "";
let current: Run | undefined;
/** The errors that the host gave, so that a program cannot pass off its own as one of them. */
const hostFailures = new WeakMap<object, Failure>();

const send = (message: FromGuest) => process.send?.(message);

function compile(code: string): NonNullable<typeof instantiate> {
  const text = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : String(value));
  const log = (...values: unknown[]) => current?.context.log(values.map(text).join(" "));
  const globals = { Float32Array, Float64Array, console: { log, info: log, warn: log, error: log } };
  const compartment = new Compartment({ globals, __options__: true });
  harden(compartment.globalThis);
  // A compartment's globals are slow to look up, by a hundred times in a pixel loop, so bind them locally.
  const names = Object.getOwnPropertyNames(compartment.globalThis).filter(
    (name) => !/^(eval|globalThis)$/.test(name),
  );
  const wrapped = `(() => { const { ${names} } = globalThis; return () => {\n${code}\nreturn program; }; })()`;
  return compartment.evaluate(`${wrapped}\n//# sourceURL=${bundleName}`);
}

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return Math.ceil((user + system) / 1000);
}

/** Starts the meter on a stretch of the program's own computing, and notices if that ends in a dead wait. */
function resume(run: Run): void {
  const thinkUntil = cpuMilliseconds() + sandboxLimits.thinkSeconds * 1000;
  Atomics.store(deadline, 0, Math.min(thinkUntil, run.lastCpuMilliseconds));
  Atomics.notify(deadline, 0);
  setImmediate(() => {
    // Only an answer can wake the program now, and the meter's own polling would use up a long wait's allowance.
    Atomics.store(deadline, 0, 0);
    if (run !== current) return;
    const stalled = "main awaits a promise that nothing can settle";
    if (run.waiting.size === 0) crash(run, run.graph?.stalled(stalled) ?? stalled);
    else run.graph?.flush();
  });
}

function conclude(run: Run | undefined, message: FromGuest): void {
  if (!run || run !== current) return;
  run.graph?.stop();
  current = undefined;
  send(message);
}

function crash(run: Run | undefined, thrown: unknown): void {
  conclude(run, { type: "failed", ...(run?.graph?.explain(thrown) ?? explain(thrown)) });
}

function explain(thrown: unknown): Crash {
  const isError = thrown instanceof Error;
  const text =
    thrown !== null && typeof thrown === "object" && !isError ? JSON.stringify(thrown) : String(thrown);
  const own: Failure = { code: "program_crashed", message: `The program stopped: ${text.slice(0, 2000)}` };
  const failure = (isError && hostFailures.get(thrown)) || own;
  return { failure, stack: isError ? String(thrown.stack).slice(-4000) : undefined };
}

function post(run: Run, request: ProgramRequest, id?: number): void {
  const message = { type: "request", request, ...(id && { id }) } as const;
  const sent = isRuntimes(request) ? message : checkedCopy(run, message);
  if (run === current) send(sent);
}

/** Throws for a request past a limit. A copy is what goes, since a getter could answer differently the second time. */
function checkedCopy(run: Run, message: FromGuest & { type: "request" }): FromGuest {
  // The host ends the episode at the first request past the limit; this only cuts a flood short.
  if (run.requests++ > sandboxLimits.requests) throw new RangeError("Too many requests.");
  let bytes: Buffer;
  try {
    bytes = serialize(message);
  } catch {
    throw new TypeError("Tool arguments must be plain data.");
  }
  if (message.request.type === "gateway") {
    const { waitingMegabytes } = modelLimits;
    const waitingBytes = [...run.asking.values()].reduce((sum, each) => sum + each, bytes.length);
    if (waitingBytes > waitingMegabytes * 2 ** 20) {
      throw new RangeError(`At most ${waitingMegabytes} MB of model calls may await their replies.`);
    }
    run.asking.set(message.id, bytes.length);
    return deserialize(bytes);
  }
  if (bytes.length > sandboxLimits.requestBytes) {
    throw new RangeError(`A request has ${bytes.length} bytes; the limit is ${sandboxLimits.requestBytes}.`);
  }
  const copy: FromGuest = deserialize(bytes);
  if (!fitsInRecord(copy)) throw new RangeError(tooLargeForRecord);
  return copy;
}

async function start(code: string | undefined, input: ProgramInput, order?: GraphOrder): Promise<void> {
  let requests = 0;
  const host: HostChannel = {
    tell: (request) => post(run, request),
    ask(request) {
      // Made here, so that its stack names the line that called.
      const error = new Error();
      return new Promise((resolve, reject) => {
        const id = ++requests;
        post(run, request, id);
        run.waiting.set(id, { resolve, reject: (failure) => reject(adopt(error, failure)) });
      });
    },
  };
  const sendBatch = (batch: FiringBatch) => void (run === current && send({ type: "firings", batch }));
  const budget = cpuSecondsOf(input) * 1000;
  const run: Run = {
    context: harden(createContext(input, host)),
    graph: order && new GraphMain(order, input, { ...host, send: sendBatch, explain }),
    waiting: new Map(),
    asking: new Map(),
    requests: 0,
    lastCpuMilliseconds: cpuMilliseconds() + budget,
  };
  current = run;
  resume(run);
  try {
    if (code !== undefined) [source, instantiate] = [code, undefined];
    instantiate ??= compile(source);
    const json = JSON.stringify(await runMain(run, instantiate()));
    const isKept = json && json.length <= sandboxLimits.requestBytes && fitsInRecord(JSON.parse(json));
    conclude(run, { type: "returned", json: isKept ? json : undefined });
  } catch (error) {
    crash(run, error);
  }
}

function runMain({ graph, context }: Run, exported: Record<string, unknown>): unknown {
  if (graph) return graph.run(exported as Record<string, NodeCode>);
  const { main } = exported;
  if (typeof main !== "function") throw new TypeError("main.ts must export a function main(ctx)");
  return main(context);
}

function receive(message: ToGuest): void {
  if (message.type === "run") return void start(message.code, message.input, message.graph);
  if (message.type === "end") {
    current?.graph?.stop();
    current = undefined;
    Atomics.store(deadline, 0, 0);
    // Frees the episode's frames. A full collection would also discard its compiled code, and treble the next one's cost.
    gc?.({ type: "minor" });
    return void send({ type: "idle", megabytes: process.memoryUsage.rss() / 2 ** 20 });
  }
  const waiter = current?.waiting.get(message.id);
  if (!current || !waiter) return;
  current.waiting.delete(message.id);
  current.asking.delete(message.id);
  current.graph?.noteAnswer(message);
  resume(current);
  if (message.error) waiter.reject(message.error);
  else waiter.resolve(message.result);
}

// A turn for each, so that the program does all it can with one answer before the next, however they were bunched.
process.on("message", (message: ToGuest) => setImmediate(receive, message));
process.on("unhandledRejection", (error) => crash(current, error));
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole process group. The daemon ends the episode, and this process with it.
process.on("SIGINT", () => {});

function adopt(error: Error, failure: Failure): Error {
  hostFailures.set(error, structuredClone(failure));
  return Object.assign(error, failure);
}

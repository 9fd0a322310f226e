import { serialize } from "node:v8";
import { keepLatest } from "@cellwright/host/keep-latest";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Program, ProgramKind } from "@cellwright/protocol/programs/program";
import { isRuntimes, type ProgramInput, sandboxLimits } from "./messages.ts";
import { PythonRuntime } from "./python/python-runtime.ts";
import type { Bundle, Guest, Runtime, Serve, Watching } from "./runtime.ts";
import { ScriptRuntime } from "./script-runtime.ts";

const keptBundles = 16;

export interface ProgramRun extends Watching {
  bundle: Bundle;
  input: ProgramInput;
  serve: Serve;
  /** The episode's time in seconds, for a program that has a clock. */
  elapsed?(): number;
  /** Ends the run with the signal's reason, whatever the program does. */
  signal: AbortSignal;
}

/** Builds programs of every kind and runs them, one at a time, under the same limits. */
export class Sandbox {
  readonly #bundles = new Map<string, Bundle>();
  readonly #runtimes: Record<ProgramKind, Runtime>;

  constructor(dataFolder?: string) {
    const scripts = new ScriptRuntime();
    this.#runtimes = { typescript: scripts, graph: scripts, python: new PythonRuntime(dataFolder) };
  }

  async build(program: Program): Promise<Bundle> {
    const { kind, hash } = program;
    const bundle = this.#bundles.get(hash) ?? (await this.#runtimes[kind].build(program));
    this.#bundles.set(hash, bundle);
    keepLatest(this.#bundles, keptBundles);
    return bundle;
  }

  /** Resolves with what `main` returned. */
  async run(run: ProgramRun): Promise<unknown> {
    // A reply that comes later must not reach the next program in the same process.
    const over = new AbortController();
    const onCrash = () => over.signal.aborted || run.onCrash?.();
    const guest = run.bundle.start(run.input, run.elapsed ?? (() => 0), { ...run, onCrash });
    try {
      return await converse(guest, { ...run, signal: AbortSignal.any([run.signal, over.signal]) });
    } finally {
      over.abort();
      await guest.end();
    }
  }

  close(): void {
    for (const runtime of Object.values(this.#runtimes)) runtime.close();
  }
}

async function converse(guest: Guest, { serve, signal, elapsed, onFirings }: ProgramRun): Promise<unknown> {
  let bytesLeft = sandboxLimits.episodeMegabytes * 2 ** 20;
  for (let requests = 0; requests <= sandboxLimits.requests && bytesLeft >= 0; ) {
    const message = await guest.next(signal);
    if (message.type === "returned") return message.json && JSON.parse(message.json);
    if (message.type === "failed") {
      const { code, message: text, details } = message.failure;
      const place = guest.locate(message.stack ?? "");
      throw new CellwrightError(code, place ? `${text} (${place})` : text, details);
    }
    if (message.type === "firings") onFirings?.(message.batch, false);
    if (message.type !== "request") continue;
    const { request, id } = message;
    if (!isRuntimes(request)) requests++;
    const answered = (guest.translate?.(request, serve) ?? serve(request))
      .then(
        (result) => ({ result, isFromTool: request.type === "call" }),
        (error) => ({ error: toFailure(error) }),
      )
      .then(
        (answer) => id === undefined || signal.aborted || guest.answer({ id, ...answer, t: elapsed?.() }),
      );
    // A model call goes on beside whatever follows it, and has limits of its own.
    if (request.type === "gateway") continue;
    if (!isRuntimes(request)) bytesLeft -= serialize(request).length;
    await answered;
  }
  const limit = `${sandboxLimits.requests} calls, steps, checks and log lines, or ${sandboxLimits.episodeMegabytes} MB of them`;
  throw new CellwrightError("program_limit", `The program made more than ${limit}. Does it loop for ever?`);
}

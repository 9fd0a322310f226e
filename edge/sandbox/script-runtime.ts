import type { Program } from "@cellwright/protocol/programs/program";
import { buildProgram, type Script } from "./build.ts";
import type { ProgramInput } from "./messages.ts";
import type { Bundle, Guest, Runtime, Watching } from "./runtime.ts";
import { SandboxProcess } from "./sandbox-process.ts";

/** A program that is still computing this long after its episode ended is killed with its process. */
const endMilliseconds = 500;
/** Twice what `pick-brick` leaves. More garbage than this is not passed on, to count against the next program. */
const leftoverMegabytes = 192;

/** Runs TypeScript controllers and graphs, one at a time, in a process that is kept until a program wrecks it. */
export class ScriptRuntime implements Runtime {
  #process = new SandboxProcess();
  #loaded: Script | undefined;

  async build(program: Program): Promise<Bundle> {
    const script = await (program.kind === "graph"
      ? import("./graph/link.ts").then(({ buildGraph }) => buildGraph(program))
      : buildProgram(program.files));
    return { start: (input, _, watching) => this.#start(script, input, watching) };
  }

  #start(script: Script, input: ProgramInput, { onCrash, onFirings, gated = false }: Watching): Guest {
    if (!this.#process.alive) {
      this.#process = new SandboxProcess();
      this.#loaded = undefined;
    }
    this.#process.onFailed = onCrash;
    const graph = script.graph && { ...script.graph, logged: onFirings !== undefined, gated };
    this.#process.send({
      type: "run",
      code: script === this.#loaded ? undefined : script.code,
      input,
      graph,
    });
    this.#loaded = script;
    return {
      next: (signal) => this.#process.next(signal),
      answer: (answer) => this.#process.send({ type: "answer", ...answer }),
      locate: script.locate,
      end: () => this.#end(onFirings),
    };
  }

  async #end(onFirings: Watching["onFirings"]): Promise<void> {
    if (this.#process.alive) this.#process.send({ type: "end" });
    const patience = AbortSignal.timeout(endMilliseconds);
    try {
      while (this.#process.alive || this.#process.hasUnread) {
        const message = await this.#process.next(patience);
        if (message.type === "firings") onFirings?.(message.batch, true);
        if (message.type !== "idle") continue;
        if (message.megabytes > leftoverMegabytes) this.#process.kill();
        return;
      }
    } catch {
      this.#process.kill();
    }
  }

  close(): void {
    this.#process.kill();
  }
}

import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Program, ProgramFiles } from "@cellwright/protocol/programs/program";
import { cpuSecondsOf, type FromGuest, type ProgramInput, sandboxLimits } from "../messages.ts";
import type { Bundle, Guest, Runtime } from "../runtime.ts";
import { findInterpreter, type Interpreter, pythonRemedy } from "./interpreter.ts";
import { PythonProcess } from "./python-process.ts";
import { RaxTools } from "./rax-tools.ts";
import type { Form } from "./wire.ts";

const { requestBytes, thinkSeconds } = sandboxLimits;

/** Runs each Python episode in a process and scratch folder of its own. The next is started ahead, to be warm. */
export class PythonRuntime implements Runtime {
  readonly #dataFolder: string | undefined;
  #spare: PythonProcess | undefined;
  #closed = false;

  constructor(dataFolder?: string) {
    this.#dataFolder = dataFolder;
  }

  async build({ files }: Program): Promise<Bundle> {
    try {
      const interpreter = await findInterpreter(this.#dataFolder);
      const preload = await inspect(interpreter, files);
      this.#warm(interpreter, preload);
      return {
        start: (input, elapsed, { onCrash }) => {
          const process = this.#spare?.alive ? this.#spare : new PythonProcess(interpreter, preload);
          this.#spare = undefined;
          this.#warm(interpreter, preload);
          process.onGone = onCrash;
          return guestIn(process, files, input, elapsed);
        },
      };
    } catch (error) {
      throw new CellwrightError("program_refused", toFailure(error).message);
    }
  }

  #warm(interpreter: Interpreter, preload: string[]): void {
    if (!this.#closed && !this.#spare?.alive) this.#spare = new PythonProcess(interpreter, preload);
  }

  close(): void {
    this.#closed = true;
    this.#spare?.kill();
  }
}

/** Compiles every file and runs none. Resolves with the slow libraries that the program imports. */
async function inspect(interpreter: Interpreter, files: ProgramFiles): Promise<string[]> {
  const process = new PythonProcess(interpreter, []);
  try {
    process.begin({ type: "inspect", files, requestBytes }, thinkSeconds);
    const reply = await process.next(new AbortController().signal);
    if (reply.type === "raised")
      throw new Error(`The program does not build. ${reply.place}: ${reply.message}`);
    const { present, missing } = (reply as { claim: Record<"present" | "missing", string[]> }).claim;
    if (missing.length === 0) return present;
    throw new Error(
      `The program needs ${missing.join(" and ")}, which ${interpreter.command[0]} lacks. ${pythonRemedy}`,
    );
  } finally {
    process.kill();
  }
}

function guestIn(
  process: PythonProcess,
  files: ProgramFiles,
  input: ProgramInput,
  elapsed: () => number,
): Guest {
  const began = elapsed();
  // RAX's names and shapes are an arm's.
  const tools = "kind" in input.cell ? undefined : new RaxTools(input.cell, elapsed);
  const openSteps = new Set<number>();
  /** The errors that the host gave, so that a program cannot pass off its own as one of them. */
  const refusals = new Map<number | null, Failure>();
  let form: Form = "value";
  process.begin({ type: "run", files, input, requestBytes }, cpuSecondsOf(input));

  async function next(signal: AbortSignal): Promise<FromGuest> {
    const message = await process.next(signal);
    if (message.type === "returned")
      return { type: "returned", json: JSON.stringify(message.claim ?? undefined) };
    if (message.type === "raised") {
      const own: Failure = { code: "program_crashed", message: `The program stopped: ${message.message}` };
      return { type: "failed", failure: refusals.get(message.request) ?? own, stack: message.place ?? "" };
    }
    const { request } = message;
    if (request.type === "call") form = request.form;
    if (request.type === "step.started") openSteps.add(request.step);
    if (request.type === "step.ended" && !openSteps.delete(request.step)) {
      throw new CellwrightError("program_crashed", "The program ended a step that was not open.");
    }
    return message;
  }

  return {
    next,
    async translate(request, serve) {
      if (request.type !== "call" || form === "arrays") return serve(request);
      if (tools) return tools.call(request, form, (tool, args) => serve({ ...request, tool, args }));
      if (form === "value") return { value: await serve(request) };
      throw new CellwrightError(
        "invalid_input",
        "ctx.call gives an arm's results. On this cell, use ctx.value.",
      );
    },
    answer(answer) {
      if (answer.error) refusals.set(answer.id, answer.error);
      // Rounded, so that a run's times do not depend on when in the episode it began.
      process.send({ ...answer, elapsed: Number((elapsed() - began).toFixed(6)) });
    },
    locate: (place) => place || undefined,
    end: async () => process.kill(),
  };
}

import type { Program } from "@cellwright/protocol/programs/program";
import type { Answer, FiringBatch, FromGuest, ProgramInput, ProgramRequest } from "./messages.ts";

/** Serves requests one at a time, but for model calls. A rejection goes to the program, which may catch it. */
export type Serve = (request: ProgramRequest) => Promise<unknown>;

/** One run of a program, as the host's loop sees it. */
export interface Guest {
  /** The next message in order. Rejects with the signal's reason once it aborts. */
  next(signal: AbortSignal): Promise<FromGuest>;
  /** Stands between the program and `serve`, where the program's tools differ in form from the cell's. */
  translate?(request: ProgramRequest, serve: Serve): Promise<unknown>;
  answer(answer: Answer): void;
  /** The place in the program's own source that a failure's stack names, as `FILE:LINE`. */
  locate(stack: string): string | undefined;
  /** Resolves once the program can do no more. */
  end(): Promise<void>;
}

/** How the host follows a program. Only a graph has firings. */
export interface Watching {
  /** Told as soon as the program has crashed or its process has ended, ahead of the messages that still wait. */
  onCrash?(): void;
  /** Without it, no firing is logged. `isLate` is for those that come once the program has been told to end. */
  onFirings?(batch: FiringBatch, isLate: boolean): void;
  /** Each firing first makes a `gate` request, and waits for its answer. */
  gated?: boolean;
}

/** A program that is known to build. */
export interface Bundle {
  /** Runs it from a fresh state. `elapsed` reads the episode's time, in seconds. */
  start(input: ProgramInput, elapsed: () => number, watching: Watching): Guest;
}

/** Runs one kind of program. */
export interface Runtime {
  /** Rejects with `program_refused` if the program could never run here. */
  build(program: Program): Promise<Bundle>;
  close(): void;
}

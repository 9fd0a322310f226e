import { readFileSync } from "node:fs";
import { overruns, sandboxLimits } from "../messages.ts";

export const pollSeconds = 0.05;
const maxThreads = 64;
/** Linux reports CPU time in hundredths of a second on every machine that this runs on. */
const ticksPerSecond = 100;

interface Usage {
  cpuSeconds: number;
  /** Without the libraries, which it shares. */
  megabytes: number;
  threads: number;
  asleep: boolean;
}

/** What the sandbox's one process uses, given the id of its init. Undefined once it has ended. */
export function readUsage(init: number): Usage | undefined {
  try {
    const read = (file: string) => readFileSync(`/proc/${init}/root/proc/2/${file}`, "utf8");
    const [stat, status] = [read("stat"), read("status")];
    // The name, in brackets, is the program's to choose.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const figure = (name: string) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(status)?.[1]);
    const megabytes = (figure("RssAnon") + figure("RssShmem")) / 1024;
    if (Number.isNaN(megabytes)) return undefined;
    const cpuSeconds = (Number(fields[11]) + Number(fields[12])) / ticksPerSecond;
    return { cpuSeconds, megabytes, threads: figure("Threads"), asleep: !/[RD]/.test(fields[0] ?? "") };
  } catch {
    return undefined;
  }
}

/** Judges one run's use of the machine, from a reading every `pollSeconds`. */
export class Meter {
  readonly #cpuSeconds: number;
  #last = 0;
  #thinkingSince = 0;
  #blockedSeconds = 0;
  #unreadSeconds = 0;

  constructor(cpuSeconds: number) {
    this.#cpuSeconds = cpuSeconds;
  }

  /** The program has had an answer, so a new stretch of computing starts. */
  resume(): void {
    this.#thinkingSince = this.#last;
  }

  /** The limit that the program has overrun, if any. `isItsTurn` unless the host is busy with a request. */
  overrun(usage: Usage | undefined, isItsTurn: boolean): string | undefined {
    const { thinkSeconds, memoryMegabytes } = sandboxLimits;
    if (!usage) {
      // A process that is starting or ending cannot be read for a moment, but none may run unmetered.
      this.#unreadSeconds += isItsTurn ? pollSeconds : 0;
      return this.#unreadSeconds > thinkSeconds
        ? "The Python process cannot be metered through /proc."
        : undefined;
    }
    if (isItsTurn && usage.asleep && usage.cpuSeconds === this.#last) this.#blockedSeconds += pollSeconds;
    this.#last = usage.cpuSeconds;
    if (usage.cpuSeconds > Math.min(this.#thinkingSince + thinkSeconds, this.#cpuSeconds))
      return overruns.cpu;
    if (usage.megabytes > memoryMegabytes) return overruns.memory;
    if (usage.threads > maxThreads) return `The program started more than ${maxThreads} threads.`;
    if (this.#blockedSeconds <= thinkSeconds) return undefined;
    return `The program was blocked for more than ${thinkSeconds} s. Wait with time.sleep, in the main thread.`;
  }
}

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { spawnConfined } from "@cellwright/host/confine";
import { CellwrightError } from "@cellwright/protocol/errors";
import { sandboxLimits } from "../messages.ts";
import type { Interpreter } from "./interpreter.ts";
import { Meter, pollSeconds, readUsage } from "./meter.ts";
import { syscallFilter } from "./syscall-filter.ts";
import { decode, encode, type FromPython, tooLarge } from "./wire.ts";

/** One confined Python process, which serves one run. It imports `preload` at once, and then waits for an order. */
export class PythonProcess {
  readonly #child: ChildProcess;
  readonly #channel: Duplex;
  /** Aborts, with the cause, when the process has ended or been killed. */
  readonly #gone = new AbortController();
  #meter: Meter | undefined;
  #polling: NodeJS.Timeout | undefined;
  #unread = "";
  #info = "";
  #isItsTurn = false;
  /** Told when the process has ended or been killed. */
  onGone: (() => void) | undefined;

  constructor({ bubblewrap, confinement, command }: Interpreter, preload: string[]) {
    const filter = syscallFilter();
    this.#child = spawnConfined(
      bubblewrap,
      confinement,
      [...command, ...preload],
      ["ignore", "ignore", "pipe", "pipe", "pipe", "pipe"],
      ["--seccomp", "4", "--info-fd", "5"],
    );
    const pipes = this.#child.stdio.slice(2, 6) as [Duplex, Duplex, Duplex, Duplex];
    const [stderr, channel, seccomp, info] = pipes;
    // A write to a dead process fails here; `close` then reports the death.
    for (const source of [this.#child, ...pipes]) source.on("error", () => {});
    this.#channel = channel.setEncoding("latin1");
    seccomp.end(filter).resume();
    info.on("data", (text) => {
      this.#info += text;
    });
    let lastWords = "";
    stderr.on("data", (text) => {
      lastWords = (lastWords + text).slice(-1000);
    });
    // `close` waits until the channel has been read, so no message is lost to it.
    this.#child.on("close", (code, signal) => {
      const message = `The Python process ended (${signal ?? code}). ${lastWords}`.trim();
      this.kill(new CellwrightError("program_crashed", message));
    });
  }

  get alive(): boolean {
    return !this.#gone.signal.aborted;
  }

  /** Gives the process its one order, and meters it from then on. */
  begin(order: object, cpuSeconds: number): void {
    const meter = new Meter(cpuSeconds);
    this.#meter = meter;
    this.#polling = setInterval(() => {
      // Bubblewrap has yet to start.
      if (!this.#info) return;
      const init = Number(/"child-pid": *(\d+)/.exec(this.#info)?.[1]);
      const overrun = meter.overrun(readUsage(init), this.#isItsTurn);
      if (overrun) this.kill(new CellwrightError("program_limit", overrun));
    }, pollSeconds * 1000);
    this.send(order);
  }

  send(message: object): void {
    this.#meter?.resume();
    for (const part of encode(message)) this.#channel.write(part);
  }

  /** Reads only when asked and when the last answer has been taken, so neither direction can pile up here. */
  async next(stop: AbortSignal): Promise<FromPython> {
    const signal = AbortSignal.any([stop, this.#gone.signal]);
    const until = (event: string) => once(this.#channel, event, { signal }).catch(() => {});
    this.#isItsTurn = true;
    try {
      while (!signal.aborted) {
        const end = this.#unread.indexOf("\n");
        if ((end < 0 ? this.#unread.length : end) > sandboxLimits.requestBytes) throw tooLarge();
        if (this.#channel.writableNeedDrain) await until("drain");
        else if (end >= 0) {
          const line = this.#unread.slice(0, end);
          this.#unread = this.#unread.slice(end + 1);
          return decode(line);
        } else this.#unread += this.#channel.read() ?? (await until("readable").then(() => ""));
      }
      throw signal.reason;
    } finally {
      this.#isItsTurn = false;
    }
  }

  kill(reason = new CellwrightError("halted", "The Python process was stopped.")): void {
    if (this.alive) this.onGone?.();
    this.#gone.abort(reason);
    clearInterval(this.#polling);
    this.#child.kill("SIGKILL");
    this.#channel.destroy();
  }
}

import type { ChildProcess } from "node:child_process";
import { lean } from "@cellwright/host/lean";
import { packagePath } from "@cellwright/host/package-path";
import { findEnclosure } from "./enclosure.ts";
import { type FromGuest, sandboxLimits, type ToGuest } from "./messages.ts";

function guestArguments(): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has("--permission") ? "" : "experimental-";
  return [
    `--${permission}permission`,
    `--allow-fs-read=${packagePath("dist/sandbox/")}*`,
    "--allow-worker",
    "--expose-gc",
    lean.nodeOption,
    // Above the meter's limit, so that the meter, which says why, comes first.
    `--max-old-space-size=${2 * sandboxLimits.memoryMegabytes}`,
    packagePath("dist/sandbox/guest.cjs"),
  ];
}

/** One sandbox process, with none of the daemon's environment and no right to read or write the user's files. */
export class SandboxProcess {
  #child: ChildProcess | undefined;
  /** What was sent before the process was there. */
  #unsent: ToGuest[] = [];
  #inbox: FromGuest[] = [];
  #wake = () => {};
  alive = true;
  /** Told of a failure as it arrives, before it is read. */
  onFailed: (() => void) | undefined;

  constructor() {
    findEnclosure()
      .then(({ startNode }) => {
        if (this.alive) this.#adopt(startNode(guestArguments(), ["ignore", "pipe", "ignore", "ipc"]));
      })
      .catch((error) => this.#ended(error.message));
  }

  #adopt(child: ChildProcess): void {
    this.#child = child;
    let meterReport = "";
    child.stdout?.on("data", (text) => {
      meterReport += text;
    });
    child.on("message", (message: FromGuest) => this.#receive(message));
    // A write to a dead process fails here; `close` then reports the death.
    child.on("error", () => {});
    child.on("close", (code, signal) => this.#ended(signal ?? code, meterReport));
    for (const message of this.#unsent.splice(0)) child.send(message);
  }

  #ended(how: unknown, meterReport = ""): void {
    if (!this.alive) return;
    this.alive = false;
    const failure = meterReport
      ? ({ code: "program_limit", message: meterReport } as const)
      : ({ code: "program_crashed", message: `The sandbox process ended (${how}).` } as const);
    this.#receive({ type: "failed", failure });
  }

  #receive(message: FromGuest): void {
    this.#inbox.push(message);
    if (message.type === "failed") this.onFailed?.();
    this.#wake();
  }

  get hasUnread(): boolean {
    return this.#inbox.length > 0;
  }

  send(message: ToGuest): void {
    if (this.#child) this.#child.send(message);
    else this.#unsent.push(message);
  }

  /** The next message in order. Rejects with the signal's reason once it aborts. */
  async next(signal: AbortSignal): Promise<FromGuest> {
    const wake = () => this.#wake();
    signal.addEventListener("abort", wake);
    while (this.#inbox.length === 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    signal.removeEventListener("abort", wake);
    signal.throwIfAborted();
    return this.#inbox.shift() as FromGuest;
  }

  kill(): void {
    this.#ended("SIGKILL");
    this.#child?.kill("SIGKILL");
    // Bubblewrap, killed as it starts, may leave the guest behind, which ends when its channel closes.
    if (this.#child?.connected) this.#child.disconnect();
  }
}

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { lean } from "@cellwright/host/lean";
import { CellwrightError, failureSchema } from "@cellwright/protocol/errors";
import { newId } from "@cellwright/protocol/record/ids";
import { z } from "zod";
import type { Cloud } from "../cloud.ts";
import { readCell } from "../fleet/views.ts";

const backOffMs = { first: 200, longest: 30_000 };
/** A daemon that lasted this long was healthy, so its successor starts promptly. */
const healthyMs = 10_000;
const stopMs = 5000;

interface CellOptions {
  name: string;
  /** The `cellwright-edge` script. */
  daemon: string;
  folder: string;
  profile: string;
  pace?: number;
  operator?: boolean;
}

/** One simulated cell's daemon, kept running. It exits by itself if this process dies. */
export class SimulatedCell {
  readonly name: string;
  /** Resolves after `stop`. Rejects with the daemon's own error if it exits before it has ever been online. */
  readonly running: Promise<void>;
  readonly #cloud: Cloud;
  readonly #options: CellOptions;
  readonly #stopping = new AbortController();
  #child: ChildProcess | undefined;
  #wasOnline = false;

  constructor(cloud: Cloud, options: CellOptions) {
    this.name = options.name;
    this.#cloud = cloud;
    this.#options = options;
    cloud.core.changes.on("cells", (cell) => {
      if (cell === this.name && cloud.fleet.presences.get(cell)) this.#wasOnline = true;
    });
    this.running = this.#keepRunning();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#child?.kill("SIGTERM");
    const force = setTimeout(() => this.#child?.kill("SIGKILL"), stopMs);
    await Promise.allSettled([this.running]);
    clearTimeout(force);
  }

  async #keepRunning(): Promise<void> {
    const { signal } = this.#stopping;
    for (let delay = backOffMs.first; !signal.aborted; delay = Math.min(2 * delay, backOffMs.longest)) {
      const startedAt = performance.now();
      const error = await this.#runOnce();
      // A revoked cell stays away, and the others carry on.
      if (!signal.aborted && this.#cloud.fleet.cells.isRevoked(this.name)) await once(signal, "abort");
      if (signal.aborted) return;
      if (!this.#wasOnline) throw error;
      if (performance.now() - startedAt > healthyMs) delay = backOffMs.first;
      await Promise.allSettled([sleep(delay, undefined, { signal })]);
      if (!signal.aborted)
        this.#cloud.core.log("warn", `${error.message} Starting it again.`, { cell: this.name });
    }
  }

  /** Resolves with why the daemon ended. */
  async #runOnce(): Promise<CellwrightError> {
    const { name, daemon, folder, profile, pace, operator } = this.#options;
    const { host, port } = this.#cloud.link;
    const env = {
      ...lean.environment,
      ...process.env,
      CELLWRIGHT_TOKEN: undefined,
      CELLWRIGHT_ENROL_TOKEN: await this.#enrolToken(),
    };
    if (this.#stopping.signal.aborted) return new CellwrightError("halted", `${name} was stopped.`);

    const args = ["run", "--profile", profile, "--data", folder, "--cloud", `${host}:${port}`, "--json"];
    if (pace !== undefined) args.push("--pace", String(pace));
    if (operator) args.push("--operator");
    const child = fork(daemon, args, {
      env,
      execArgv: [lean.nodeOption],
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    this.#child = child;
    let lastLine = "";
    if (child.stdout) createInterface(child.stdout).on("line", (line) => (lastLine = line));
    const [code, signal] = await once(child, "close");

    const failure = reportedFailure(lastLine);
    if (failure) return CellwrightError.from({ ...failure, message: `${name}: ${failure.message}` });
    return new CellwrightError("internal", `${name} ended with ${signal ?? `exit code ${code}`}.`);
  }

  /** A cell has finished enrolling once it has journalled a start. One whose folder is gone has lost its key. */
  async #enrolToken(): Promise<string | undefined> {
    const { name: cell, folder } = this.#options;
    const { core, fleet } = this.#cloud;
    const enrolled = fleet.cells.keyOf(cell) && readCell(core.store.db, fleet, cell).profile;
    if (enrolled && existsSync(join(folder, "identity.json"))) return undefined;
    const cause = { actor: "cloud:up", trace: newId() };
    return (await this.#cloud.invite({ cell, seconds: 600, replace: true }, cause)).token;
  }
}

function reportedFailure(line: string) {
  try {
    return z.object({ error: failureSchema }).parse(JSON.parse(line)).error;
  } catch {
    return undefined;
  }
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Tally } from "./tally.ts";

export interface Run {
  from: number;
  seeds: number;
  realSignatures?: boolean;
  plant?: string[];
  /** For one seed, which usually takes a twentieth of a second. */
  patienceMs?: number;
  /** Gets each line of the trace. */
  trace?(line: string): void;
}

/** `fingerprint` is that of the last seed counted. */
type Report = Tally & { fingerprint: string; plantedBug?: string };

/** Runs seeds in a process of their own, and yields its reports as they come. */
export async function* launch(worker: string, run: Run) {
  const { from, seeds, realSignatures, plant = [], patienceMs = 120_000, trace } = run;
  const flags = [
    ...[`--from=${from}`, `--seeds=${seeds}`, ...plant.map((name) => `--plant=${name}`)],
    ...(realSignatures ? ["--real-signatures"] : []),
    ...(trace ? ["--trace"] : []),
  ];
  const child = spawn(process.execPath, [worker, ...flags], { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  createInterface(child.stderr).on("line", trace ?? console.error);
  let seed: number | undefined;
  let patience: NodeJS.Timeout | undefined;
  for await (const line of createInterface(child.stdout)) {
    const said: number | Report = JSON.parse(line);
    clearTimeout(patience);
    if (typeof said !== "number") yield said;
    else [seed, patience] = [said, setTimeout(() => child.kill("SIGKILL"), patienceMs).unref()];
  }
  const [code, signal] = await closed;
  clearTimeout(patience);
  if (child.killed)
    throw new Error(`Seed ${seed} never ends: something spins. Trace it with --seed ${seed}.`);
  if (code !== 0) throw new Error(`The simulation's worker ended with ${signal ?? `code ${code}`}.`);
}

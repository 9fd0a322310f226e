// The bundle's entry. It takes over its process's timers and clocks, so it never runs inside another.
import { parseArgs } from "node:util";
import { plantedBugs } from "./planted.ts";
import { simulate } from "./simulate.ts";
import { signatures } from "./stand-ins/crypto.ts";
import { addTo, emptyTally, type Tally } from "./tally.ts";
import { prepareDatabase } from "./world/database.ts";
import { takeOverGlobals } from "./world/globals.ts";

const seedsPerLine = 250;

const { values } = parseArgs({
  options: {
    from: { type: "string", default: "1" },
    seeds: { type: "string", default: "1" },
    trace: { type: "boolean", default: false },
    "real-signatures": { type: "boolean", default: false },
    /** Each of these in turn is switched on, and run until a seed catches it. */
    plant: { type: "string", multiple: true, default: [] },
  },
});
const [from, seeds] = [Number(values.from), Number(values.seeds)];

/** With `until`, it counts only a breach of that rule, and stops at the first. */
async function run(first: number, count: number, until?: string): Promise<Tally & { fingerprint: string }> {
  const tally = { ...emptyTally(), fingerprint: "" };
  for (let seed = first; seed < first + count && !(until && tally.failures[0]); seed++) {
    // So that whoever started this process can name a seed that never ends.
    console.log(seed);
    const before = process.cpuUsage();
    const { breach, counts, fingerprint } = await simulate(seed, values.trace ? console.error : undefined);
    const { user, system } = process.cpuUsage(before);
    const failures = breach && breach.rule === (until ?? breach.rule) ? [{ seed, ...breach }] : [];
    addTo(tally, { seeds: 1, next: seed + 1, cpuSeconds: (user + system) / 1e6, counts, failures });
    tally.fingerprint = fingerprint;
  }
  return tally;
}

signatures.real = values["real-signatures"];
// Refusals are errors, and most of the cost of one is its stack.
if (!values.trace) Error.stackTraceLimit = 0;
takeOverGlobals();
await prepareDatabase();
for (const plantedBug of values.plant) {
  Object.assign(globalThis, { plantedBug });
  console.log(JSON.stringify({ plantedBug, ...(await run(from, seeds, plantedBugs[plantedBug]?.breaks)) }));
}
for (let done = 0; done < seeds && values.plant.length === 0; done += seedsPerLine)
  console.log(JSON.stringify(await run(from + done, Math.min(seedsPerLine, seeds - done))));

// Runs episodes on `cellwright up --sim 1`, and follows each process's memory. Samples go to stderr as they are taken.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@cellwright/cloud/api/client";
import { readDeployment } from "@cellwright/cloud/cli/deploy";
import { packagePath } from "@cellwright/host/package-path";
import { Lab } from "../fixtures/lab.ts";
import { commandOf, cpuSecondsOf, familyOf, megabytesOf } from "./processes.ts";

/** Each hundred episodes. Most are short, since what leaks is mostly kept for each episode, call or record. */
const round = (nth: number) => [
  { program: "./nudge", task: "./cube.yaml", episodes: 95 },
  { program: "./look", task: "./cube.yaml", episodes: 4 },
  { program: nth % 2 ? "pick-brick-graph" : "pick-brick", task: "pick-brick", episodes: 1 },
];
const roundSize = 100;

const files = {
  "nudge/main.ts": `export async function main(ctx) {
    await ctx.step("nudge", () => ctx.call("move_pose", { position: [0, 0, -0.002], relative: true }));
  }`,
  "look/main.ts": `export async function main(ctx) {
    await ctx.call("observe", {});
  }`,
  "cube.yaml": `
version: 1
name: cube
goal: Put the cube in the tray.
reset: Put the cube beside the tray.
timeLimit: 10
scene:
  objects:
    - { name: tray, shape: tray, size: [0.15, 0.12, 0.02], color: white, position: { x: 0.4, y: 0.2 } }
    - { name: cube, shape: cube, size: { min: 0.025, max: 0.045 }, color: red, position: { x: 0.4, y: -0.1 }, yaw: any }
  success:
    - { object: cube, is: inside, target: tray }`,
};

const scripts = { cloud: "cellwright.js", daemon: "cellwright-edge.js", sandbox: "guest.cjs" };
type Role = keyof typeof scripts;
const roles = Object.keys(scripts) as Role[];

export async function run({ episodes = 500 }) {
  const lab = new Lab();
  lab.write(files);
  lab.env.NODE_OPTIONS = `--require ${JSON.stringify(packagePath("tests/bench/soak-probe.cjs"))}`;
  lab.env.SOAK_HEAPS = lab.folder;
  try {
    const up = await lab.up("--sim", 1);
    const { api } = connect(up);
    const local = (name: string) => (name.startsWith("./") ? join(lab.folder, name) : name);
    const idle = sample(up.child.pid, lab.folder);
    const samples: Sample[] = [];
    let [ran, succeeded] = [0, 0];
    for (let nth = 0; nth * roundSize < episodes; nth++) {
      const ids = [];
      for (const { program, task, episodes } of round(nth)) {
        const request = await readDeployment(local(program), { task: local(task), episodes, seed: nth });
        ids.push((await api.deployments.create.mutate(request)).id);
      }
      for (const id of ids) {
        while ((await api.deployments.get.query({ id })).state === "running") await sleep(1000);
        const ended = await api.deployments.get.query({ id });
        if (ended.state !== "finished")
          throw new Error(`A deployment ${ended.state}: ${ended.reason?.message}`);
        ran += ended.episodes;
        succeeded += ended.succeeded;
      }
      samples.push({ episodes: ran, ...sample(up.child.pid, lab.folder) });
      console.error(JSON.stringify({ succeeded, ...samples.at(-1) }));
    }
    const figures = roles.map((role) => [role, { idleMB: idle[role].resident, ...summarise(samples, role) }]);
    const cellMB = Math.max(...samples.map(({ daemon, sandbox }) => daemon.resident + sandbox.resident));
    return { episodes: ran, succeeded, cellMB, ...Object.fromEntries(figures) };
  } finally {
    await lab.close();
  }
}

const tenths = (value: number) => Number(value.toFixed(1));

/** The sandbox's environment is empty, so it has no probe and its heap is not known. */
function sample(root: number, heaps: string) {
  const family = familyOf(root).filter((pid) => commandOf(pid)[0] === process.execPath);
  const measure = (role: Role) => {
    const pid = family.find((pid) => commandOf(pid).some((word) => word.endsWith(scripts[role]))) ?? 0;
    const note = join(heaps, String(pid));
    const heap = existsSync(note) ? Number(readFileSync(note, "utf8")) / 2 ** 20 : 0;
    const { resident, own, peak } = megabytesOf(pid);
    const megabytes = {
      resident: tenths(resident),
      own: tenths(own),
      peak: tenths(peak),
      heap: tenths(heap),
    };
    return { pid, ...megabytes, cpu: cpuSecondsOf(pid) };
  };
  return { cloud: measure("cloud"), daemon: measure("daemon"), sandbox: measure("sandbox") };
}
type Sample = ReturnType<typeof sample> & { episodes: number };

/** Slopes are by least squares over the second half of the run, since caches and compiled code fill in the first. */
function summarise(samples: Sample[], role: Role) {
  const late = samples.slice(Math.floor((samples.length - 1) / 2));
  const mean = (of: (sample: Sample) => number) =>
    late.reduce((sum, each) => sum + of(each), 0) / late.length;
  const middle = mean(({ episodes }) => episodes);
  const slope = (kind: "own" | "heap") =>
    mean((each) => (each.episodes - middle) * each[role][kind]) /
    mean((each) => (each.episodes - middle) ** 2);
  const last = samples.at(-1) as Sample;
  return {
    residentMB: tenths(mean((each) => each[role].resident)),
    peakMB: Math.max(...samples.map((each) => each[role].peak)),
    ownMBPerThousand: tenths(1000 * slope("own")),
    ...(role !== "sandbox" && {
      heapMB: tenths(mean((each) => each[role].heap)),
      heapMBPerThousand: tenths(1000 * slope("heap")),
      cpuMsPerEpisode: tenths((1000 * last[role].cpu) / last.episodes),
    }),
    processes: new Set(samples.map((each) => each[role].pid)).size,
  };
}

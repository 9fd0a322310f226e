import { join, resolve } from "node:path";
import { report, untilStopped } from "@cellwright/host/command";
import { homeFolder } from "@cellwright/host/data-folder";
import { packagePath } from "@cellwright/host/package-path";
import { loadYaml } from "@cellwright/host/shipped";
import { profileSchema, simulationOf } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import { newId } from "@cellwright/protocol/record/ids";
import { type BindingOptions, planBinding } from "../api/binding.ts";
import { type Cloud, type ScaleOptions, startCloud } from "../cloud.ts";
import { runningJobs } from "../jobs/queries.ts";
import { deploymentRequestSchema } from "../jobs/request.ts";
import { readDeployment } from "./deploy.ts";
import { HouseCells } from "./house-cells.ts";
import { noteLocalCloud } from "./local-cloud.ts";
import { SimulatedCell } from "./simulated-cell.ts";
import { untilReady } from "./until-ready.ts";

const demo = { program: "pick-brick", task: "pick-brick", episodes: 20, attendedEpisodes: 3, pace: 2 };
const demoActor = "cloud:demo";

interface UpOptions extends BindingOptions, ScaleOptions {
  data?: string;
  sim: number;
  /** Given to the cells in turn. */
  simProfile: string[];
  /** How many of the cells, from the last, ask an operator. */
  simOperator?: number;
  /** By default there are as many as `sim`, from when work first needs one. */
  house?: number;
  pace?: number;
  port: number;
  mqttPort: number;
  mqttHost: string;
  demo?: boolean;
  rebuild?: boolean;
}

/** Runs the cloud and its simulated cells until the process is asked to end. */
export async function up(options: UpOptions): Promise<void> {
  const { sim, simProfile: profiles, pace = options.demo ? demo.pace : undefined } = options;
  const { simOperator = options.demo && sim > 1 ? 1 : 0 } = options;
  for (const profile of profiles.slice(0, sim)) {
    if (simulationOf(await loadYaml("profile", profile, profileSchema))) continue;
    throw new CellwrightError(
      "invalid_input",
      `${profile} is a physical cell's profile, not a simulated one's.`,
    );
  }
  // Refuses before a data folder is made.
  await planBinding(options);
  const data = resolve(options.data ?? join(homeFolder(), "data"));
  const stopped = untilStopped();
  const cloud = await startCloud({ ...options, data });
  const daemon = packagePath("dist/cellwright-edge.js");
  const planned = Array.from({ length: sim }, (_, index) => ({
    name: `sim-${index + 1}`,
    profile: profiles[index % profiles.length] as string,
    operator: index >= sim - simOperator,
  })).filter(({ name }) => !cloud.fleet.cells.isRevoked(name));
  const cells = planned.map(
    (cell) => new SimulatedCell(cloud, { ...cell, daemon, pace, folder: join(data, "cells", cell.name) }),
  );
  const houses = new HouseCells(cloud, {
    count: options.house ?? sim,
    folder: join(data, "cells"),
    daemon,
    pace,
  });
  cloud.fleet.provide = async (kind) => (kind === "house" ? houses.provide() : undefined);
  const ended = Promise.race([stopped, ...cells.map(({ running }) => running)]);

  let forget = () => {};
  try {
    const housed = options.house || houses.wereNeeded ? houses.start() : undefined;
    const started = Promise.all([untilReady(cloud, cells, ended), housed]);
    if (!(await Promise.race([started, ended]))?.[0]) return;
    const names = [...cells.map(({ name }) => name), ...houses.names];
    const attended = planned.filter(({ operator }) => operator).map(({ name }) => name);
    if (options.demo) await deployDemo(cloud, attended);
    forget = await noteLocalCloud(cloud, data);
    const { url, token, link } = cloud;
    const console = `${url}/#token=${token}`;
    report(
      { url, token, console, mqttPort: link.port, healthPort: cloud.healthPort, cells: names },
      `Cellwright is up with ${names.length} simulated ${names.length === 1 ? "cell" : "cells"}. Console: ${console}`,
    );
    await ended;
  } finally {
    // Cells go first, so that their last records reach the ledger.
    await Promise.all([...cells, houses].map((each) => each.stop()));
    await cloud.close();
    forget();
  }
}

/** Cells that ask an operator get a deployment of their own, so that the other never waits for a person. */
async function deployDemo({ core, deployments }: Cloud, attended: string[]): Promise<void> {
  const unfinished = runningJobs(core.store.db).filter(({ actor }) => actor === demoActor);
  const runs = [{ episodes: demo.episodes, cell: [] as string[] }];
  if (attended.length > 0) runs.unshift({ episodes: demo.attendedEpisodes, cell: attended });
  for (const run of runs) {
    if (unfinished.some(({ spec }) => spec.episodes === run.episodes)) continue;
    const request = await readDeployment(demo.program, { task: demo.task, ...run });
    await deployments.create(deploymentRequestSchema.parse(request), { actor: demoActor, trace: newId() });
  }
}

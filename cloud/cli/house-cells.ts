import { existsSync } from "node:fs";
import { join } from "node:path";
import { simulatedProfiles } from "@cellwright/protocol/cells/profile";
import type { Cloud } from "../cloud.ts";
import { traitsOf } from "../jobs/fit.ts";
import { SimulatedCell } from "./simulated-cell.ts";
import { untilReady } from "./until-ready.ts";

interface HouseCellOptions {
  count: number;
  /** Holds each cell's data folder. */
  folder: string;
  daemon: string;
  pace: number | undefined;
}

/** The house cells of `up`, which may start long after it. One that cannot start fails the work that asked for it. */
export class HouseCells {
  readonly #cloud: Cloud;
  readonly #options: HouseCellOptions;
  #cells: SimulatedCell[] = [];
  #starting: Promise<void> | undefined;
  #stopped = false;

  constructor(cloud: Cloud, options: HouseCellOptions) {
    this.#cloud = cloud;
    this.#options = options;
  }

  /** Of those that have been started. */
  get names(): string[] {
    return this.#cells.map(({ name }) => name);
  }

  /** An earlier `up` on this data folder started them, and its jobs and schedules may still need them. */
  get wereNeeded(): boolean {
    return this.#planned().some((name) => this.#cloud.fleet.cells.keyOf(name));
  }

  /** Resolves once they are ready, or have been stopped. */
  start(): Promise<void> {
    this.#starting ??= this.#launch().catch(async (error) => {
      await Promise.all(this.#cells.splice(0).map((cell) => cell.stop()));
      this.#starting = undefined;
      throw error;
    });
    return this.#starting;
  }

  /** Starts them, unless some other house cell is there to do the work. */
  async provide(): Promise<void> {
    const { fleet } = this.#cloud;
    const serves = (cell: string) =>
      traitsOf(fleet, cell).kind === "house" && fleet.presences.get(cell) && !fleet.unavailable(cell);
    if (this.#starting || !fleet.cells.names().some(serves)) await this.start();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#cells.map((cell) => cell.stop()));
  }

  async #launch(): Promise<void> {
    const { folder, daemon, pace } = this.#options;
    const profile = simulatedProfiles.house;
    this.#cells = (this.#stopped ? [] : this.#planned()).map(
      (name) => new SimulatedCell(this.#cloud, { name, daemon, pace, profile, folder: join(folder, name) }),
    );
    await untilReady(this.#cloud, this.#cells, Promise.race(this.#cells.map(({ running }) => running)));
  }

  /** A name that someone has enrolled or revoked is theirs, and stays so. */
  #planned(): string[] {
    const { cells } = this.#cloud.fleet;
    const isFree = (name: string) => !cells.keyOf(name) || existsSync(join(this.#options.folder, name));
    return Array.from({ length: this.#options.count }, (_, index) => `house-${index + 1}`).filter(
      (name) => !cells.isRevoked(name) && isFree(name),
    );
  }
}

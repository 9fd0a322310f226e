import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { type CamerasWithHistory, lookBack, type PastFrame } from "../cameras/cameras.ts";
import { SimulatedCameras } from "./cameras.ts";
import type { Stage } from "./stage.ts";

const { keptSeconds, everySeconds } = lookBack;

/** Simulated cameras that can look back. They keep past poses, which are cheap, and draw only on demand. */
export class LookBackCameras extends SimulatedCameras implements CamerasWithHistory {
  readonly #source: { stage(): Stage; timestep: number };
  #kept: Stage[] = [];

  constructor(setup: ArmSetup, source: { stage(): Stage; timestep: number }) {
    super({ setup, stage: () => source.stage() });
    this.#source = source;
  }

  /** To be called after each physics step, with the steps since the reset. */
  stepped(tick: number): void {
    if (tick % Math.round(everySeconds / this.#source.timestep) !== 1) return;
    this.#kept = [...this.#kept.slice(1 - keptSeconds / everySeconds), this.#source.stage()];
  }

  history(camera: string): PastFrame[] {
    const now = this.#source.stage();
    const earlier = this.#kept.filter(({ scenery, tick }) => scenery === now.scenery && tick < now.tick);
    return [...earlier, now].map((stage) => ({
      secondsAgo: Number(((now.tick - stage.tick) * this.#source.timestep).toFixed(3)),
      picture: () => this.glance(camera, stage),
    }));
  }
}

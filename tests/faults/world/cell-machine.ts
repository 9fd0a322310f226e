import type { KeyObject } from "node:crypto";
import { startDaemon } from "@cellwright/edge/daemon/daemon";
import type { PanelAnswer, PanelRequest } from "@cellwright/edge/daemon/panel";
import type { Hardware } from "@cellwright/edge/hardware";
import { ArmBackend } from "@cellwright/edge/robot/arm-backend";
import { systemClock } from "@cellwright/host/clock";
import { CellChecker, type Intent } from "../checker/cell.ts";
import { Arm } from "./arm.ts";
import type { CloudMachine } from "./cloud-machine.ts";
import { randomHex } from "./globals.ts";
import { Line } from "./line.ts";
import { type Crash, firstWallTime, Machine } from "./machine.ts";
import { certificate, keys, pemOf, setups } from "./setting.ts";

const cloudKey = pemOf("cloud");

/** A robot PC, which runs the real daemon on a stand-in arm and camera. */
export class CellMachine extends Machine {
  readonly kind: keyof typeof setups;
  readonly setup: (typeof setups)["simulated"];
  readonly line: Line;
  readonly arm: Arm;
  readonly checker: CellChecker;
  /** The daemon's way in for someone at the robot PC. */
  panel: ((request: PanelRequest) => Promise<PanelAnswer>) | undefined;
  /** As a pool's worker does. */
  readonly #sendsFramesFirst = this.loop.chance(0.15);
  #daemon: { close(): Promise<void> } | undefined;

  constructor(name: string, kind: keyof typeof setups, cloud: CloudMachine) {
    super(name, cloud.loop);
    this.kind = kind;
    this.setup = setups[kind];
    this.line = new Line(this, cloud);
    this.arm = new Arm(this);
    this.checker = new CellChecker(this, cloud.checker);
    cloud.lines.set(name, this.line);
  }

  /** A turn of the base to an angle that no other move has, by which the checker knows it. */
  intend(by: Pick<Intent, "episode">, seconds = this.loop.random.between(0.1, 0.5)) {
    const { loop, setup, arm } = this;
    const angle = loop.chance(0.12)
      ? loop.pick([-1, 1]) * loop.random.between(0.5, 0.7)
      : loop.random.between(-0.1, 0.1);
    const speed = Math.min(Math.max(Math.abs(angle - (arm.joints[0] as number)) / seconds, 0.005), 0.6);
    const args = { positions: setup.profile.presets.home.with(0, angle), speed };
    return { args, intent: this.checker.intended(angle, by) };
  }

  /** As on SIGTERM. The process ends whether or not it closes cleanly. */
  stop(): void {
    const exit = () => this.alive && this.die("kill", 0.2);
    this.after(0, () => {
      this.#daemon?.close().then(exit, exit);
      this.#daemon = undefined;
    });
  }

  protected async boot(): Promise<void> {
    const { name: cell, folder, setup, log } = this;
    const identity = {
      ...{ version: 1 as const, cell, host: "cloud.invalid", port: 1, authority: "", token: "" },
      ...{ certificate, certifiedAt: firstWallTime, cloudKey, key: keys.get(cell) as KeyObject },
    };
    const daemon = await startDaemon({
      folder,
      identity,
      setup,
      hardware: this.#hardware(),
      log,
      disposable: this.#sendsFramesFirst,
    });
    if (this.alive) this.#daemon = daemon;
  }

  protected died(crash: Crash): void {
    this.panel = undefined;
    this.#daemon = undefined;
    this.checker.crashed();
    this.arm.halt();
    if (crash === "kill") this.line.hangUp();
    else this.line.vanish();
  }

  #hardware(): Hardware {
    const picture = async () => ({ width: 1, height: 1, data: Buffer.from(randomHex(8)) });
    const cameras = {
      capture: () => Promise.reject(new Error("This camera takes only small pictures.")),
      glance: picture,
      history: () => [{ secondsAgo: 0, picture }],
    };
    const simulator = {
      reset: async () => {
        await this.sleep(0.03);
        this.arm.putAtHome();
      },
      judge: async () => ({ success: this.loop.chance(0.7), conditions: [] }),
      layBoard: async () => {},
    };
    const backend = new ArmBackend(this.arm, this.setup);
    const close = () => backend.close();
    return { backend, cameras, clock: systemClock, close, ...(this.kind === "simulated" && { simulator }) };
  }
}

import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, type ErrorCode, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Hold } from "@cellwright/protocol/record/events";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { needsRecovery } from "../drivers/arm-driver.ts";
import type { Recorder } from "../journal/recorder.ts";
import type { Backend } from "./backend.ts";
import { Interlock, type Latch } from "./interlock.ts";

const faultCodes: readonly ErrorCode[] = ["collision", "emergency_stop", "arm_fault"];

interface SafetyParts {
  backend: Backend;
  recorder: Recorder;
  realClock: Clock;
  /** The cell itself, as the cause of what nobody asked for. */
  self: Cause;
  latch?: Latch;
}

interface Arming {
  seconds: number;
  clears: readonly string[];
  /** Arming a physical cell never clears a fault of its controller: only `recover` does. */
  physical?: boolean;
}

/** Halts, holds and arming. Stopping acts first and is journalled after. */
export class Safety {
  readonly interlock: Interlock;
  /** Told of each hold, and of the end of arming, once the stop is on its way. */
  onStop: (reason: CellwrightError) => void = () => {};
  /** Rises with every halt, so that a move which was being prepared can tell that it was overtaken. */
  halts = 0;
  readonly #parts: SafetyParts;
  #recovering = false;

  constructor(parts: SafetyParts) {
    this.#parts = parts;
    this.interlock = new Interlock(parts.realClock, parts.latch);
    this.interlock.on("expired", () => this.#endArming("expired"));
  }

  /** Ends any motion, and resolves once the controller confirms. */
  async halt(): Promise<void> {
    this.halts++;
    await this.#parts.backend.call({ kind: "stop" });
  }

  /** Halts without waiting. A stop that the controller does not confirm latches as a fault. */
  haltNow(): void {
    this.halt().catch((error: Error) => this.notice({ code: "arm_fault", message: error.message }));
  }

  /** A person's stop. A repeat stops the arm again, unless the hold has since been cleared. */
  async hold(hold: Pick<Hold, "id" | "reason">, cause: Cause): Promise<void> {
    if (this.interlock.latch.cleared.includes(hold.id)) return;
    const stopped = this.halt();
    if (!this.interlock.knows(hold.id)) {
      this.#latch({ id: hold.id, kind: "person", by: cause.actor, reason: hold.reason }, cause);
      this.onStop(new CellwrightError("held", `${cause.actor} held the cell (${hold.reason}).`));
    }
    await stopped;
  }

  /** Latches a failure if it is a fault of the robot. */
  notice(failure: Failure, cause = this.#parts.self): void {
    if (!faultCodes.includes(failure.code)) return;
    if (!this.interlock.latch.holds.some(({ kind }) => kind === "fault")) {
      const by = this.#parts.self.actor;
      this.#latch({ id: newId(), kind: "fault", by, reason: failure.message }, { ...cause, actor: by });
    }
    this.onStop(CellwrightError.from(failure));
  }

  /** Sets the controller up if it needs it, and arms. A hold that arrives meanwhile wins. */
  async arm({ seconds, clears, physical }: Arming, cause: Cause): Promise<void> {
    const { backend, recorder } = this.#parts;
    this.interlock.requireNamed(clears);
    // Setting up resets the controller, which would cut short the move of a cell that is only being extended.
    if (!this.interlock.armed) {
      if (physical) await this.#refuseFault();
      this.#refuseDuringRecovery();
      await backend.call({ kind: "recover" });
      this.#refuseDuringRecovery();
    }
    const cleared = this.interlock.arm(seconds, clears);
    const data = { seconds: Number.isFinite(seconds) ? seconds : null, cleared };
    recorder.record({ kind: "cell.armed", data }, cause);
    await recorder.sync().catch((error) => {
      // Whoever is told that arming failed may walk up to the cell, and the disk may recover meanwhile.
      this.#endArming("could not be recorded");
      this.interlock.disarm();
      throw error;
    });
  }

  /** Disarms, then clears the robot's faults and checks it. Moves nothing. Holds stand until arming names them. */
  async recover(cause: Cause): Promise<void> {
    const { backend, recorder } = this.#parts;
    this.#refuseDuringRecovery();
    this.#recovering = true;
    try {
      const stopped = this.halt();
      this.interlock.disarm();
      recorder.record({ kind: "cell.disarmed", data: { reason: "A recovery began." } }, cause);
      this.onStop(new CellwrightError("disarmed", `${cause.actor} began a recovery.`));
      // The sequence begins with a stop of its own, and names that step if it fails again.
      await Promise.allSettled([stopped]);
      await backend.call({ kind: "recover" });
      recorder.record({ kind: "cell.recovery", data: {} }, cause);
    } catch (error) {
      recorder.record({ kind: "cell.recovery", data: { error: toFailure(error) } }, cause);
      throw error;
    } finally {
      this.#recovering = false;
      await recorder.sync();
    }
  }

  /** After a simulated reset, which leaves no fault standing. Returns the holds that it cleared. */
  async clearFaults(): Promise<string[]> {
    await this.#parts.backend.call({ kind: "recover" });
    return this.interlock.clearFaults();
  }

  async #refuseFault(): Promise<void> {
    const { fault } = await this.#parts.backend.status();
    if (!fault || !needsRecovery(fault)) return;
    const message = `Not armed: the robot has a fault. ${fault.message} To recover, run \`cellwright-edge recover\` at the cell.`;
    throw CellwrightError.from({ ...fault, message });
  }

  #refuseDuringRecovery(): void {
    if (this.#recovering)
      throw new CellwrightError("busy", "The cell is being recovered. Wait for that to end.");
  }

  #endArming(why: string): void {
    const { recorder, self } = this.#parts;
    this.haltNow();
    recorder.record({ kind: "cell.disarmed", data: { reason: `The arming ${why}.` } }, self);
    this.onStop(new CellwrightError("disarmed", `The cell's arming ${why}.`));
  }

  #latch(hold: Hold, cause: Cause): void {
    this.#parts.recorder.record({ kind: "cell.held", data: hold }, cause);
    this.interlock.hold(hold);
  }
}

import type { Clock } from "@cellwright/protocol/clock";
import { newId } from "@cellwright/protocol/record/ids";
import type { Task } from "@cellwright/protocol/tasks/task";
import type { Lease } from "../robot/lease.ts";
import type { Operator } from "./operator.ts";
import type { Simulator, Staging, World } from "./world.ts";

/** A scene that was reset for an episode which is gone serves the next one, if that starts this soon. */
const freshSeconds = 30;

interface OperatorWorldParts {
  operator: Operator;
  /** Resolves with why the arm could not be parked, or undefined. */
  park(lease: Lease): Promise<string | undefined>;
  /** On a simulated cell, does what the operator's hands would have. */
  simulator?: Simulator;
  realClock: Clock;
}

/** The world of a cell that people attend: they reset it, helped by the task's reset program, and judge it. */
export class OperatorWorld implements World {
  readonly #parts: OperatorWorldParts;
  #lastAsked: { id: string; task: string; epoch: number; doneAt?: number } | undefined;

  constructor(parts: OperatorWorldParts) {
    this.#parts = parts;
    parts.operator.onLateReset = (id) => {
      if (this.#lastAsked?.id === id) this.#lastAsked.doneAt = parts.realClock.now();
    };
  }

  async reset(task: Task, seed: number, { lease, resetProgram, message = "" }: Staging): Promise<void> {
    const isFresh = this.#isFresh(task, lease);
    this.#lastAsked = undefined;
    if (!isFresh) {
      const trouble = resetProgram ? ((await resetProgram()) ?? (await this.#confirm(task, lease))) : message;
      if (trouble === undefined) return;
      this.#lastAsked = { id: newId(), task: task.name, epoch: lease.epoch };
      await this.byHand(lease, trouble, this.#lastAsked.id);
    }
    lease.signal.throwIfAborted();
    if (task.scene) await this.#parts.simulator?.reset(task, seed);
  }

  async judge(): Promise<null> {
    return null;
  }

  /** Parks the arm, and holds the cell until someone on site is done. */
  async byHand(lease: Lease, why: string, id?: string): Promise<void> {
    const unparked = await this.#parts.park(lease);
    const message = [
      why,
      unparked && `The arm is held where it is, since it could not be parked. ${unparked}`,
    ];
    await this.#parts.operator.ask(
      lease,
      { kind: "reset", handsOn: true, message: message.join(" ").trim() },
      id,
    );
  }

  /** Resolves with what is wrong, if the reset program's work is spot-checked and found wanting. */
  async #confirm(task: Task, lease: Lease): Promise<string | undefined> {
    if (!isSpotChecked(task)) return undefined;
    const { ok, note } = await this.#parts.operator.ask(lease, {
      kind: "reset",
      handsOn: false,
      message: "",
    });
    return ok ? undefined : `The reset program's work was turned down. ${note}`;
  }

  /** An epoch two on from that episode's means that no other has had the cell since. */
  #isFresh(task: Task, lease: Lease): boolean {
    const { task: name, epoch, doneAt = -Infinity } = this.#lastAsked ?? {};
    return (
      name === task.name && lease.epoch - 2 === epoch && this.#parts.realClock.now() - doneAt < freshSeconds
    );
  }
}

/** Drawn afresh rather than from the seed, so that no program can know which of its runs are looked at. */
export function isSpotChecked({ spotCheck }: Task): boolean {
  return Math.random() < spotCheck;
}

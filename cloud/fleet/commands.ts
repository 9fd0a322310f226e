import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Command, Request } from "@cellwright/protocol/messages/down";
import type { Presence, Reply } from "@cellwright/protocol/messages/up";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import type { Link } from "../link/link.ts";
import type { Presences } from "./presences.ts";

/** Seconds. A command is good for long enough to cross a slow link, and no longer than a person would expect. */
const validFor = 3;
const resendEvery = 1;
/** A command this old may be waiting for an operator. A cell remembers its reply for a minute past each copy. */
const longWait = { after: 30, resendEvery: 10 };
/** A cell reports a new epoch before its reply to the command that caused it, so the reply may still come. */
const replyGrace = 15;

type Lease = Pick<Presence, "boot" | "epoch">;

interface Pending {
  cell: string;
  command: Omit<Command, "deadline">;
  firstSentAt: number;
  sentAt: number;
  /** When the cell was last seen in a state in which it would answer. */
  standingAt: number;
  /** A stop has been sent since, or it was retracted, so it is repeated only to learn its outcome. */
  isOvertaken?: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Whether the cell may still be working on a command, or would still take it. */
function stands({ epoch, request }: Pending["command"], presence: Presence): boolean {
  if (presence.epoch === epoch || request.type === "answer") return true;
  // One that calls off a reset may be sent before the cloud has seen that episode begin.
  if (request.type === "finish") return presence.episode?.id === request.episode;
  // A start by hand is answered after its reset, which on an attended cell takes as long as the operator does.
  return request.type === "start" && presence.episode?.id === request.order.episode;
}

const isStop = (request: Request) =>
  request.type === "finish" || (request.type === "call" && request.tool === "hold");

/** Whether it is hand control's, and could move the robot. A reset does, by parking it. */
function drives(request: Request): boolean {
  if (request.type === "start") return request.order.program === null;
  return request.type === "call" && request.tool !== "status" && !isStop(request);
}

/** Commands that await their replies. Nothing here touches the disk: the cell journals what it does. */
export class Commands {
  readonly #link: Link;
  readonly #presences: Presences;
  readonly #clock: Clock;
  readonly #barred: (cell: string, request?: Request) => CellwrightError | undefined;
  readonly #pending = new Map<string, Pending>();

  /** `barred` says why a cell may be sent nothing that could move it. */
  constructor(
    link: Link,
    presences: Presences,
    clock: Clock,
    barred: (cell: string, request?: Request) => CellwrightError | undefined,
  ) {
    this.#barred = barred;
    this.#link = link;
    this.#presences = presences;
    this.#clock = clock;
  }

  /** Throws `offline` unless the cell is online. */
  presenceOf(cell: string): Presence {
    const presence = this.#presences.get(cell);
    if (presence) return presence;
    throw (
      this.#barred(cell) ?? new CellwrightError("offline", `${cell} is offline, so nothing was sent to it.`)
    );
  }

  /**
   * Resolves with the cell's result or rejects with its error. If the cell restarts or vanishes first, it
   * rejects with `unknown_outcome`. The lease is the cell's present one unless given.
   */
  send(
    cell: string,
    request: Request,
    options: { cause: Cause; id?: string; lease?: Lease },
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const presence = this.presenceOf(cell);
      const barred = request.type !== "finish" && this.#barred(cell, request);
      if (barred) throw barred;
      const { cause, id = newId(), lease = presence } = options;
      const { actor, trace } = cause;
      const command = {
        type: "command",
        id,
        boot: lease.boot,
        epoch: lease.epoch,
        actor,
        trace,
        request,
      } as const;
      if (isStop(request)) this.overtake(cell);
      const now = this.#clock.now();
      const pending = { cell, command, firstSentAt: now, sentAt: now, standingAt: now, resolve, reject };
      this.#transmit(pending);
      this.#pending.set(id, pending);
    });
  }

  answer(cell: string, { id, result, error }: Reply): void {
    const pending = this.#pending.get(id);
    if (pending?.cell !== cell) return;
    this.#pending.delete(id);
    if (error) pending.reject(CellwrightError.from(error));
    else pending.resolve(result);
  }

  /** For a stop: hand control's commands that were lost on the way must not run after it. */
  overtake(cell: string): void {
    for (const pending of this.#pending.values())
      if (pending.cell === cell && drives(pending.command.request)) pending.isOvertaken = true;
  }

  /** A command that was lost on the way will not run. One that has arrived is answered as usual. */
  retract(id: string): void {
    const pending = this.#pending.get(id);
    if (pending) pending.isOvertaken = true;
  }

  /** Sends a command no more. It may have run already. */
  withdraw(id: string): void {
    const pending = this.#pending.get(id);
    if (pending) this.#abandon(pending, "lost its caller");
  }

  /** Repeats what is unanswered while its lease stands, and gives up on what can get no answer. */
  chase(): void {
    const now = this.#clock.now();
    for (const pending of this.#pending.values()) {
      const presence = this.#presences.get(pending.cell);
      if (!presence) this.#abandon(pending, "went offline");
      else if (presence.boot !== pending.command.boot) this.#abandon(pending, "restarted");
      else if (stands(pending.command, presence)) {
        pending.standingAt = now;
        const every = now - pending.firstSentAt < longWait.after ? resendEvery : longWait.resendEvery;
        if (now - pending.sentAt >= every) this.#transmit(pending);
      } else if (now - pending.standingAt >= replyGrace) this.#abandon(pending, "moved on to another lease");
    }
  }

  close(): void {
    for (const pending of this.#pending.values()) this.#abandon(pending, "lost the stopping cloud");
  }

  #transmit(pending: Pending): void {
    pending.sentAt = this.#clock.now();
    // Past its deadline, a command that the cell has had is answered again, and any other is refused.
    const deadline = this.#presences.timeAt(pending.cell) + (pending.isOvertaken ? -validFor : validFor);
    this.#link.send(pending.cell, { ...pending.command, deadline });
  }

  #abandon({ cell, command, reject }: Pending, what: string): void {
    this.#pending.delete(command.id);
    const doubt = "The command may or may not have run, and will not be sent again";
    reject(new CellwrightError("unknown_outcome", `${cell} ${what} before it answered. ${doubt}.`));
  }
}

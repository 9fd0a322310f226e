import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Command, Request } from "@cellwright/protocol/messages/down";
import type { Reply } from "@cellwright/protocol/messages/up";
import { personOf } from "@cellwright/protocol/rules/roles";
import { storedImages } from "@cellwright/protocol/tools/images";
import type { Cell } from "../cell.ts";
import type { Recorder } from "../journal/recorder.ts";
import { sandboxLimits } from "../sandbox/messages.ts";

/** The cloud repeats a command for seconds, not minutes, and any later copy is past its deadline. */
const rememberSeconds = 60;

interface CommandParts {
  cell: Cell;
  boot: string;
  /** The clock that deadlines are on. */
  clock: Clock;
  recorder: Recorder;
  /** Resolves once the cloud has that blob. */
  delivered(hash: string): Promise<void>;
}

/** Runs each signed command at most once, never late, and never under an old boot or lease. */
export class Commands {
  readonly #parts: CommandParts;
  readonly #seen = new Map<string, { reply: Promise<Reply>; forgetAt: number }>();

  constructor(parts: CommandParts) {
    this.#parts = parts;
  }

  /** Never rejects. A repeat gets the first copy's reply. */
  answer(command: Command): Promise<Reply> {
    const { clock } = this.#parts;
    const { id, deadline } = command;
    const known = this.#seen.get(id);
    if (known) {
      known.forgetAt = Math.max(known.forgetAt, deadline + rememberSeconds);
      return known.reply;
    }
    for (const [old, { forgetAt }] of this.#seen) {
      if (forgetAt > clock.now()) break;
      this.#seen.delete(old);
    }
    const reply = this.#run(command).then(
      (result): Reply => ({ type: "reply", id, result }),
      (error): Reply => ({ type: "reply", id, error: toFailure(error) }),
    );
    const entry = { reply, forgetAt: Infinity };
    this.#seen.set(id, entry);
    void reply.then(() => {
      entry.forgetAt = clock.now() + rememberSeconds;
    });
    return reply;
  }

  async #run(command: Command): Promise<unknown> {
    const { recorder } = this.#parts;
    const { request, actor, trace } = command;
    let work: Promise<unknown>;
    try {
      if (command.boot !== this.#parts.boot) {
        throw new CellwrightError(
          "unknown_outcome",
          "The cell has restarted. The command may or may not have run before that, and will not run now.",
        );
      }
      this.#requireTimely(command);
      work = this.#begin(command, request);
    } catch (error) {
      const data = { command: command.id, error: toFailure(error) };
      recorder.record({ kind: "command.refused", data }, { actor, trace });
      throw error;
    }
    return work;
  }

  /** Throws at once if the command may not run. */
  #begin(command: Command, request: Request): Promise<unknown> {
    const { cell } = this.#parts;
    const cause = { actor: command.actor, trace: command.trace };
    switch (request.type) {
      case "start": {
        this.#requireEpoch(command);
        const { lease, ready } = cell.start(request.order, cause);
        if (request.order.program) return Promise.resolve({ epoch: lease.epoch });
        return ready.then((ending) => {
          if (ending?.reason) throw CellwrightError.from(ending.reason);
          return { epoch: lease.epoch };
        });
      }
      case "finish":
        if (cell.episode?.order.episode === request.episode) return cell.episode.finish(command.actor);
        throw new CellwrightError("stale_lease", "That episode has already ended.");
      case "stepping": {
        cell.requireSteppable(true);
        const { order, stepper } = cell.episode ?? {};
        if (order?.episode !== request.episode)
          throw new CellwrightError("stale_lease", "That episode has already ended.");
        if (!stepper) throw new CellwrightError("invalid_input", "That episode is not a debugging run.");
        return Promise.resolve(stepper.command(request.action));
      }
      case "call":
        return this.#call(command, request);
      case "answer":
        return Promise.resolve(cell.operator.answer(request, cause));
      case "arm":
        if (cell.simulated || cell.rig?.setup.profile.limits.remoteArming) return cell.arm(request, cause);
        throw new CellwrightError(
          "forbidden",
          "This cell is armed only at the cell: run `cellwright-edge arm` there.",
        );
    }
  }

  #call(command: Command, { tool, args }: Extract<Request, { type: "call" }>): Promise<unknown> {
    const { cell, delivered } = this.#parts;
    // Arguments are journalled, and a record must fit in one message.
    if (Buffer.byteLength(JSON.stringify(args ?? {})) > sandboxLimits.requestBytes) {
      throw new CellwrightError(
        "too_large",
        `Nothing moved: a call's arguments may take ${sandboxLimits.requestBytes} bytes.`,
      );
    }
    const { episode } = cell;
    const isDriver =
      episode?.lease.terms.remote && personOf(episode.lease.terms.cause.actor) === personOf(command.actor);
    const isUnderWay = isDriver && command.epoch === episode.lease.epoch && !episode.lease.signal.aborted;
    if (tool === "status" && !(isUnderWay && episode.hasBegun)) return cell.robot.status();
    this.#requireEpoch(command);
    if (!episode || !isDriver)
      throw new CellwrightError("busy", "Nothing moved: the caller does not control this cell.");

    const confirm = () => {
      if (episode.finishing)
        throw new CellwrightError("stale_lease", "Nothing moved: the episode is ending.");
      this.#requireTimely(command);
    };
    return episode.ready.then(async () => {
      const { stored } = await cell.robot.call(episode.lease, { tool, args, actor: command.actor, confirm });
      await Promise.all(storedImages(stored).map(({ image }) => delivered(image.blob)));
      return stored;
    });
  }

  #requireTimely({ deadline }: Command): void {
    const late = this.#parts.clock.now() - deadline;
    if (late > 0)
      throw new CellwrightError("expired", `Nothing moved: the command was ${late.toFixed(2)} s late.`);
  }

  #requireEpoch({ epoch }: Command): void {
    const current = this.#parts.cell.robot.epoch;
    if (epoch === current) return;
    throw new CellwrightError(
      "stale_lease",
      `Nothing moved: the command was for lease ${epoch}, and the cell is at ${current}.`,
    );
  }
}

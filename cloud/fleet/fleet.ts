import { type CellKind, simulationOf } from "@cellwright/protocol/cells/profile";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Request } from "@cellwright/protocol/messages/down";
import type { Presence, Up } from "@cellwright/protocol/messages/up";
import { protocolRevision } from "@cellwright/protocol/messages/versions";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import type { Batch } from "@cellwright/protocol/record/journal";
import { latestRestore } from "../backup/latest.ts";
import type { Core } from "../core.ts";
import { ingest } from "../ledger/ingest.ts";
import type { Link } from "../link/link.ts";
import type { Cells } from "./cells.ts";
import { reviewClone } from "./clones.ts";
import { Commands } from "./commands.ts";
import type { Enrolments } from "./enrolments.ts";
import { type Facts, readFacts } from "./facts.ts";
import { Hands } from "./hands.ts";
import { identityProblems, protocolProblems } from "./health.ts";
import { Holds } from "./holds.ts";
import type { Labels } from "./labels.ts";
import { LastSeen } from "./last-seen.ts";
import { LiveViews } from "./live-views.ts";
import { Presences } from "./presences.ts";
import { isFirstProtocol, Protocols } from "./protocols.ts";

/** Seconds for which a refused message shows on its cell. */
const problemShownFor = 60;

/** The cloud's side of the conversation with every cell. */
export class Fleet {
  readonly cells: Cells;
  readonly presences: Presences;
  readonly commands: Commands;
  readonly holds: Holds;
  readonly hands: Hands;
  readonly enrolments: Enrolments;
  readonly live: LiveViews;
  readonly lastSeen: LastSeen;
  readonly protocols: Protocols;
  /** Awaited before work is taken on, so that `up` can start the kind of cell that it needs. */
  provide: (kind: CellKind) => Promise<void> = async () => {};
  readonly #core: Core;
  readonly #link: Link;
  readonly #boot = newId();
  readonly #restore: string | undefined;
  readonly #problems = new Map<string, { failure: Failure; at: number }>();
  readonly #facts = new Map<string, Facts | undefined>();

  constructor(core: Core, { cells, enrolments, link }: { cells: Cells; enrolments: Enrolments; link: Link }) {
    this.#core = core;
    this.#link = link;
    this.cells = cells;
    this.enrolments = enrolments;
    this.live = new LiveViews(link, core.clock);
    this.lastSeen = new LastSeen(core);
    this.presences = new Presences(core.clock, (cell) => core.changes.emit("cells", cell));
    this.protocols = new Protocols(core, this.presences);
    this.#restore = latestRestore(core.store.db)?.id;
    this.commands = new Commands(link, this.presences, core.clock, (cell, request) =>
      this.#barred(cell, request),
    );
    this.holds = new Holds(core, link, this.presences, this.commands);
    this.hands = new Hands(core, this.commands, this.presences);
    cells.onWithdrawal((cell, reason, { actor, trace }) => {
      // No later hold could reach the daemon, so it is stopped on the way out. Its answer is not heard.
      link.send(cell, { type: "hold", id: newId(), reason: reason.slice(0, 500), actor, trace });
      this.presences.depart(cell);
      this.live.forget(cell);
    });
    link.listen({
      message: (cell, message) => this.#hear(cell, message),
      batch: (cell, batch) => void this.#ingest(cell, batch).catch((error) => this.#complain(cell, error)),
      refused: (cell, error) => this.#complain(cell, error),
    });
  }

  /** Call a few times a second. */
  tick(): void {
    this.presences.dropSilent();
    this.holds.repeat();
    this.commands.chase();
    this.hands.tick();
    this.live.tick();
    this.lastSeen.tick();
    for (const cell of this.#problems.keys()) {
      if (this.problemOf(cell)) continue;
      this.#problems.delete(cell);
      this.#core.changes.emit("cells", cell);
    }
  }

  close(): void {
    this.commands.close();
    this.lastSeen.save();
  }

  /** What jobs choose cells by. `simulated` is `unknown` until the cell has first been heard. */
  labelsOf(cell: string): Labels {
    return {
      ...this.cells.require(cell).labels,
      cell,
      simulated: String(this.isSimulated(cell) ?? "unknown"),
    };
  }

  isSimulated(cell: string): boolean | undefined {
    const presence = this.presences.get(cell);
    if (presence) return presence.simulated;
    const facts = this.factsOf(cell);
    return facts && simulationOf(facts.profile) !== undefined;
  }

  /** Why the cell takes no new work, whatever its presence says, in words that can follow a count. */
  unavailable(cell: string): string | undefined {
    const { revoked, clone, drained, certificateExpiresAt } = this.cells.require(cell);
    if (revoked) return "revoked";
    if (clone) return "cloned";
    if (this.cells.isUnconfirmed(cell)) return "unconfirmed since a restore";
    if (drained) return "drained";
    if (Date.now() > certificateExpiresAt) return "unhealthy (certificate)";
    const fault = this.presences.sightingOf(cell)?.problems.find(({ severity }) => severity === "fault");
    return fault && `unhealthy (${fault.id})`;
  }

  /** Undefined until the cell's first start is in the ledger. The same object comes back until it starts again. */
  factsOf(cell: string): Facts | undefined {
    if (!this.#facts.has(cell)) this.#facts.set(cell, readFacts(this.#core.store.db, cell));
    return this.#facts.get(cell);
  }

  /** One tool call by hand. Where the caller cannot halt the arm as its driver, `hold` is a person's hold. */
  async call(
    cell: string,
    call: { tool: string; args: unknown },
    cause: Cause,
    caller?: AbortSignal,
  ): Promise<unknown> {
    const hold = () => this.holds.hold(cell, "The hold tool was called.", cause);
    if (call.tool !== "hold") return this.hands.call(cell, call, cause, caller);
    return this.hands.isChanging(cell) ? hold() : this.hands.call(cell, call, cause).catch(hold);
  }

  /** Asks the cell to arm. It refuses unless `clears` names every hold but a reset's, which only its answer clears. */
  async arm(cell: string, { clears: named, seconds }: { clears: string[]; seconds?: number }, cause: Cause) {
    const resets = this.commands.presenceOf(cell).holds.filter(({ kind }) => kind === "reset");
    const clears = named.filter((id) => !resets.some((hold) => hold.id === id));
    await this.#core.ledger.record(
      { kind: "arm.requested", cell, data: { clears, seconds: seconds ?? null } },
      cause,
    );
    if (this.holds.unconfirmed(cell).length > 0) {
      throw new CellwrightError("held", `${cell} has yet to confirm a hold. Arm it once it has.`);
    }
    await this.commands.send(cell, { type: "arm", clears, seconds }, { cause });
  }

  /** Why a message of this cell's was lately refused. */
  problemOf(cell: string): Failure | null {
    const problem = this.#problems.get(cell);
    return problem && this.#core.clock.now() - problem.at < problemShownFor ? problem.failure : null;
  }

  #barred(cell: string, request?: Request): CellwrightError | undefined {
    const outdated = request?.type === "start" && this.protocols.outdated(cell, request.order);
    if (outdated) return new CellwrightError("unsupported_version", `${cell} is ${outdated}.`);
    const { cells } = this;
    if (!cells.isRevoked(cell) && !cells.isCloned(cell) && !cells.isUnconfirmed(cell)) return undefined;
    const [problem] = identityProblems(cell, this.cells.require(cell), Date.now());
    return new CellwrightError(
      "conflict",
      `Nothing was sent to ${cell}. ${problem?.message} ${problem?.remedy}`,
    );
  }

  #hear(cell: string, message: Up): void {
    if (message.type === "reply") {
      this.commands.answer(cell, message);
      this.holds.answer(cell, message, this.cells.isCloned(cell));
    } else if (message.type === "goodbye") {
      this.presences.depart(cell, message.boot);
    } else this.#hearPresence(cell, message);
  }

  #hearPresence(cell: string, presence: Presence): void {
    if (!presence.simulated) this.#barPhysicalWorker(cell);
    const isNew = this.presences.get(cell)?.boot !== presence.boot;
    const sighting = this.presences.accept(cell, presence, this.#link.addressOf(cell));
    if (sighting) {
      this.lastSeen.note(cell, sighting.seen);
      reviewClone(this.#core, this, cell, sighting.boots);
      this.holds.repeat(cell);
      this.#link.send(cell, {
        type: "heartbeat",
        boot: presence.boot,
        echo: presence.time,
        cloudBoot: this.#boot,
        revision: protocolRevision,
        restore: this.cells.isUnconfirmed(cell) ? undefined : this.#restore,
      });
      if (isNew) this.#compareProtocols(cell, presence);
    } else this.#ignore(cell, presence);
  }

  #compareProtocols(cell: string, presence: Presence): void {
    for (const { message, remedy } of protocolProblems(presence.revision))
      this.#core.log("warn", `${message} ${remedy}`, { cell });
    if (isFirstProtocol(presence)) this.#link.announceProtocol(cell);
  }

  /** A pool's token makes only simulated cells. Throws if this one is a pool's, having revoked it. */
  #barPhysicalWorker(cell: string): void {
    if (!this.cells.require(cell).pool) return;
    const reason = "A pool's worker must be simulated, and this one said that it is physical.";
    const cause = { actor: "cloud:pools", trace: newId() };
    this.#core.background("Revoking a worker", this.cells.revoke(cell, reason, cause));
    throw new CellwrightError("forbidden", reason);
  }

  /** Names a replay. A presence that is merely late, or sent in the same instant as the last, is no one's fault. */
  #ignore(cell: string, { boot, time }: Presence): void {
    const latest = this.presences.sightingOf(cell)?.boots.timeOf(boot) ?? time;
    if (time >= latest) return;
    const message = `A presence of ${cell} was replayed: it is older than one already heard. It was ignored.`;
    this.#complain(cell, new CellwrightError("expired", message));
  }

  async #ingest(cell: string, batch: Batch): Promise<void> {
    const { store, ledger } = this.#core;
    const { boot } = batch;
    // Nothing could take back what a revoked key wrote. The cell offers it again until it is answered.
    if (this.cells.isUnconfirmed(cell)) return;
    if (
      batch.lines.some(({ record }) => record.kind === "cell.started" && !simulationOf(record.data.profile))
    )
      this.#barPhysicalWorker(cell);
    const { head, fork } = await store.write(() => {
      // The key may have been withdrawn while the batch waited for its turn.
      if (!this.cells.keyOf(cell))
        throw new CellwrightError("unauthorized", `The key of ${cell} has been withdrawn.`);
      const ingested = ingest(ledger, cell, batch);
      if (batch.lines.some(({ record }) => record.kind === "cell.started")) this.#facts.delete(cell);
      if (ingested.fork && !this.cells.hasForked(cell, boot)) {
        const cause = { actor: "cloud:ledger", trace: newId() };
        ledger.addAct({ kind: "journal.forked", cell, data: { boot, ...ingested.fork } }, cause);
      }
      return ingested;
    });
    this.#link.send(cell, { type: "ack", boot, ...head });
    if (!fork) return;
    const cause = "Its data folder was copied, restored or edited";
    const message = `The journal of ${cell} forks from the ledger at record ${fork.seq} of boot ${boot}. ${cause}.`;
    throw new CellwrightError("conflict", message);
  }

  #complain(cell: string, error: unknown): void {
    const failure = toFailure(error);
    // One line a minute for each cell, however fast it sends.
    if (this.problemOf(cell)) return;
    this.#problems.set(cell, { failure, at: this.#core.clock.now() });
    this.#core.log("warn", failure.message, { cell, code: failure.code });
    // It gets no heartbeat, and would otherwise never learn why.
    if (failure.code === "unsupported_version") this.#link.announceProtocol(cell);
    this.#core.changes.emit("cells", cell);
  }
}

import { type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Request } from "@cellwright/protocol/messages/down";
import { newId } from "@cellwright/protocol/record/ids";
import type { Core } from "../core.ts";
import { findEpisode, type LiveAttempt, liveAttempts, wasMissed } from "../episodes/queries.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { endingOf } from "../ledger/ending.ts";
import { planDeployment, type Run, type Steps } from "./deployment.ts";
import { historyOf, poolOf, wantedBy } from "./history.ts";
import { programOfSlot } from "./pairs.ts";
import { asksAllowed } from "./prompt-cap.ts";
import { findJob, runningProgress } from "./queries.ts";
import type { Turn } from "./rollout.ts";
import { type Crew, Roster } from "./roster.ts";
import { Schedules } from "./schedules.ts";
import { supervise } from "./supervision.ts";
import type { Job } from "./tables.ts";

const actor = "cloud:scheduler";

/** Something to send once the pass that decided on it is on disk. */
type Effect = () => void;
type Staffed = Job & { crew: Crew };

const runsOf = (steps: Steps) => ("runs" in steps ? steps.runs : []);

/**
 * Spreads jobs over idle cells. Each pass decides inside one transaction, from the ledger's tables and the
 * cells' presences alone, so after a restart it simply carries on.
 */
export class Scheduler {
  readonly #core: Core;
  readonly #fleet: Fleet;
  readonly #roster: Roster;
  readonly #schedules: Schedules;
  /** Commands that await their reply, by type and episode. */
  readonly #asked = new Set<string>();
  /** What the coming pass looks at. */
  readonly #changedCells = new Set<string>();
  #sweeping = false;
  #queued = false;

  constructor(core: Core, fleet: Fleet) {
    this.#core = core;
    this.#fleet = fleet;
    this.#roster = new Roster(fleet);
    this.#schedules = new Schedules(core, fleet);
    core.changes.on("cells", (cell) => {
      this.#changedCells.add(cell);
      this.#wake();
    });
    core.changes.on("deployments", () => this.#wake());
  }

  /** Looks at every cell and attempt. Events drive the rest; this is for time passing, and for jobs that stop. */
  sweep(): void {
    this.#sweeping = true;
    this.#wake();
  }

  /** Disarmed cells that a job would use now, each with the first such job. */
  awaitingArming(): { cell: string; job: string }[] {
    const wanted = new Map<string, string>();
    for (const job of this.#runningJobs()) {
      // Any of them would do, so each is asked about alone.
      for (const cell of job.crew.disarmed) {
        if (!wanted.has(cell) && runsOf(this.#stepsOf(job, new Set([cell]))).length > 0)
          wanted.set(cell, job.id);
      }
    }
    return [...wanted].map(([cell, job]) => ({ cell, job }));
  }

  #wake(): void {
    if (this.#queued) return;
    this.#queued = true;
    this.#core.background("Scheduling", this.#pass());
  }

  async #pass(): Promise<void> {
    let began = false;
    try {
      const effects = await this.#core.store.write(() => {
        this.#queued = false;
        began = true;
        return this.#decide(Date.now());
      });
      for (const effect of effects) effect();
    } finally {
      if (!began) this.#queued = false;
    }
  }

  #decide(now: number): Effect[] {
    const { db } = this.#core.store;
    const [sweeping, cells] = [this.#sweeping, [...this.#changedCells]];
    this.#sweeping = false;
    this.#changedCells.clear();
    for (const cell of cells) this.#roster.refresh(cell);
    if (sweeping) {
      this.#roster.refreshAvailability();
      this.#schedules.fireDue(now);
    }
    const jobs = this.#runningJobs();
    const attempts = sweeping ? liveAttempts(db) : cells.flatMap((cell) => liveAttempts(db, cell));
    if (sweeping) attempts.push(...this.#strays(attempts));
    const effects = attempts.flatMap((attempt) => this.#supervise(attempt, jobs, now));
    // An attempt that was just given up has changed its job, and has queued a pass that will read it afresh.
    if (this.#queued) {
      this.#sweeping ||= sweeping;
      return effects;
    }
    return [...effects, ...jobs.flatMap((job) => this.#advance(job)), ...(sweeping ? this.#reclaim() : [])];
  }

  /** Attempts that were given up as lost, and that their cells turn out to be running still. */
  #strays(live: LiveAttempt[]): LiveAttempt[] {
    const known = new Set(live.map(({ id }) => id));
    return this.#fleet.presences.online().flatMap(([cell, { episode }]) => {
      if (!episode || episode.hand || known.has(episode.id)) return [];
      const attempt = findEpisode(this.#core.store.db, episode.id);
      return attempt?.state === "lost" && attempt.cell === cell ? [attempt] : [];
    });
  }

  /** Highest priority first, then oldest first. */
  #runningJobs(): Staffed[] {
    const { db } = this.#core.store;
    const rows = runningProgress(db);
    this.#roster.keepOnly(rows);
    const jobs = rows.map((row) => {
      const crew = this.#roster.crewOf(row.id, () => findJob(db, row.id).spec);
      return { ...row, spec: crew.spec, crew };
    });
    return jobs.sort((a, b) => b.spec.priority - a.spec.priority);
  }

  #supervise(attempt: LiveAttempt, jobs: Staffed[], now: number): Effect[] {
    const { presences, cells } = this.#fleet;
    const { id, cell } = attempt;
    const job = jobs.find((each) => each.id === attempt.job);
    const presence = presences.get(cell);
    const remedy = supervise(attempt, {
      presence,
      offlineSeconds: presences.offlineSeconds(cell),
      forked: cells.hasForked(cell, attempt.boot),
      wanted: wantedBy(job, attempt.stage, now),
      asked: this.#asked.has(`start/${id}`),
      missed: presence?.boot !== attempt.boot && wasMissed(this.#core.store.db, attempt),
    });
    if (remedy === "start") return job ? this.#start(id, job) : [];
    if (remedy === "retract") return [() => this.#fleet.commands.retract(id)];
    if (remedy === "finish") {
      const ender =
        !job && attempt.job ? endingOf(this.#core.store.db, "job.ended", attempt.job)?.actor : undefined;
      const actor = ender?.startsWith("person:") ? ender : attempt.actor;
      return [this.#ask({ ...attempt, actor }, { type: "finish", episode: id })];
    }
    if (remedy === "wait") return [];
    if ("lost" in remedy) this.#close(attempt, "attempt.lost", remedy.lost);
    else this.#close(attempt, "attempt.declined", remedy.withdrawn);
    return [];
  }

  #stepsOf(job: Staffed, free: ReadonlySet<string> = job.crew.free): Steps {
    const { db } = this.#core.store;
    const pool = { ...poolOf(db, this.#fleet, job, job.crew), free };
    return planDeployment(job.spec, historyOf(db, job, job.crew, Date.now()), pool);
  }

  #advance(job: Staffed): Effect[] {
    const { store, ledger } = this.#core;
    const steps = this.#stepsOf(job);
    if ("end" in steps) {
      ledger.addAct({ kind: "job.ended", data: { id: job.id, ...steps.end } }, { actor, trace: job.trace });
      return [() => this.sweep()];
    }
    if ("turn" in steps) {
      this.#turn(job, steps.turn);
      // It keeps its claim on free cells, ahead of the jobs below it.
      return [
        () => this.#turned(job, steps.turn),
        ...this.#advance({ ...findJob(store.db, job.id), crew: job.crew }),
      ];
    }
    // A cell may look free before its last attempt has closed in the ledger. Only those that are picked cost a query.
    const busy = steps.runs.filter(
      ({ cell }) => !this.#roster.readyPresence(cell) || liveAttempts(store.db, cell).length > 0,
    );
    if (busy.length === 0) return steps.runs.flatMap((run) => this.#order(job, run));
    for (const { cell } of busy) {
      job.crew.free.delete(cell);
      this.#changedCells.add(cell);
    }
    return this.#advance(job);
  }

  #turn({ id, trace, spec, rollout }: Job, turn: Turn): void {
    const { ledger } = this.#core;
    const stage = rollout?.stage ?? 0;
    if ("pass" in turn) {
      const data = { id, stage, evidence: rollout?.tallies[stage] ?? null };
      ledger.addAct({ kind: "rollout.advanced", data }, { actor, trace });
    } else {
      const data = { id, stage, reason: turn.rollBack, to: spec.rollout?.from ?? null };
      ledger.addAct({ kind: "rollout.rolled_back", data }, { actor, trace });
    }
  }

  #turned({ id, trace }: Job, turn: Turn): void {
    if ("rollBack" in turn)
      this.#core.log("warn", `Deployment ${id} rolled back. ${turn.rollBack.message}`, { trace });
    this.sweep();
  }

  /** Asks for the idle hand-controlled cells that jobs still have work for. */
  #reclaim(): Effect[] {
    const { hands } = this.#fleet;
    const idle = new Set(hands.reclaimable().filter((cell) => !this.#fleet.unavailable(cell)));
    if (idle.size === 0) return [];
    return this.#runningJobs().flatMap((job) => {
      const suitable = new Set([...idle].filter((cell) => job.crew.suitable.has(cell)));
      return runsOf(this.#stepsOf(job, suitable)).map(({ cell }) => {
        idle.delete(cell);
        return () => hands.reclaim(cell, actor);
      });
    });
  }

  /** The one primitive: records an attempt at a slot. Its effect, which may be repeated, starts it. */
  #order(job: Staffed, { cell, index, attempt, ...run }: Run): Effect[] {
    const presence = this.#fleet.commands.presenceOf(cell);
    const { boot, epoch } = presence;
    const { task, resetProgram, judgeProgram } = job.spec;
    const episode = newId();
    const slot = { job: job.id, index, attempt };
    const data = { slot, ...run, resetProgram, judgeProgram, task: task.name, boot, epoch };
    const cause = { actor: `job:${job.id}`, trace: newId() };
    this.#core.ledger.addAct({ kind: "attempt.ordered", cell, episode, data }, cause);
    this.#roster.spend(cell, presence);
    return this.#start(episode, job);
  }

  #start(episode: string, job: Staffed): Effect[] {
    const attempt = findEpisode(this.#core.store.db, episode);
    if (!attempt) return [];
    const { seed } = attempt;
    const program = job.spec.pairs ? programOfSlot(job.spec, attempt.slot ?? 0) : attempt.program;
    const { task, resetProgram, judgeProgram, lift, debug, unassisted } = job.spec;
    const slot = { job: job.id, index: attempt.slot ?? 0, attempt: attempt.attempt ?? 1 };
    const bulk = job.spec.parent && job.spec.purpose !== "replay" ? true : undefined;
    const order = {
      episode,
      program,
      resetProgram,
      judgeProgram,
      task,
      seed,
      slot,
      lift,
      debug,
      bulk,
      unassisted,
      mayAsk: asksAllowed(this.#core.store.db, job, job.crew),
    };
    return [this.#ask(attempt, { type: "start", order })];
  }

  #ask(attempt: LiveAttempt, request: Request): Effect {
    const { id, cell, boot, epoch } = attempt;
    const key = `${request.type}/${id}`;
    // A start is named after its episode and tied to the recorded lease, so it runs once however often it is sent.
    const once = request.type === "start" ? { id, lease: { boot, epoch: epoch ?? 0 } } : {};
    const ask = async () => {
      try {
        await this.#fleet.commands.send(cell, request, { cause: attempt, ...once });
      } catch (error) {
        if (request.type === "start") await this.#declined(id, toFailure(error));
      } finally {
        this.#asked.delete(key);
      }
    };
    return () => {
      if (this.#asked.has(key)) return;
      this.#asked.add(key);
      this.#core.background("Ordering an episode", ask());
    };
  }

  async #declined(id: string, reason: Failure): Promise<void> {
    // The cell gave no answer, so the episode may have begun. Supervision finds out.
    if (reason.code === "unknown_outcome" || reason.code === "offline") return;
    const { store } = this.#core;
    await store.write(() => {
      const attempt = findEpisode(store.db, id);
      if (attempt?.state !== "ordered") return;
      if (this.#fleet.presences.get(attempt.cell)?.episode?.id === id) return;
      this.#close(attempt, "attempt.declined", reason);
    });
  }

  #close({ id, cell, trace }: LiveAttempt, kind: "attempt.lost" | "attempt.declined", reason: Failure): void {
    this.#core.ledger.addAct({ kind, cell, episode: id, data: { reason } }, { actor, trace });
  }
}

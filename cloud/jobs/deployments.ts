import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { and, eq, isNull } from "drizzle-orm";
import type { Core } from "../core.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Db } from "../store/connect.ts";
import { newestFirst, type PageRequest } from "../store/pages.ts";
import { findJob, jobExists } from "./queries.ts";
import type { DeploymentRequest } from "./request.ts";
import { Schedules } from "./schedules.ts";
import { storeSpec, withIncumbent } from "./store-spec.ts";
import { type Job, jobs } from "./tables.ts";
import { describeCells, describeJob, survey } from "./views.ts";

/** A start further in the past than clocks differ is a mistake, such as the wrong day or zone. */
const clockSlackMs = 60_000;

type DeploymentFilter = PageRequest & { state?: Job["state"]; schedule?: string; parent?: string };

export type Deployment = ReturnType<Deployments["get"]>;
export type DeploymentCell = ReturnType<Deployments["cells"]>[number];

/** A run is its parent's to pause, resume and cancel. */
function findOwnJob(db: Db, id: string): Job {
  const job = findJob(db, id);
  if (!job.parent) return job;
  const message = `Deployment ${id} is a run of ${job.parent}. Pause, resume or cancel that instead.`;
  throw new CellwrightError("conflict", message, { parent: job.parent });
}

export class Deployments {
  readonly schedules: Schedules;
  readonly #core: Core;
  readonly #fleet: Fleet;

  constructor(core: Core, fleet: Fleet) {
    this.#core = core;
    this.#fleet = fleet;
    this.schedules = new Schedules(core, fleet);
  }

  /** Resolves once the programs and the job are on disk. */
  async create(request: DeploymentRequest, cause: Cause): Promise<void> {
    const { store, ledger } = this.#core;
    const { id, at } = request;
    if (jobExists(store.db, id)) return;
    if (at !== undefined && at < Date.now() - clockSlackMs) {
      throw new CellwrightError("invalid_input", `The start, ${new Date(at).toISOString()}, has passed.`);
    }
    const asked = await storeSpec(this.#core, this.#fleet, request);
    await store.write(() => {
      if (jobExists(store.db, id)) return;
      const spec = withIncumbent(store.db, this.#fleet, asked);
      ledger.addAct({ kind: "job.created", data: { id, kind: "deployment", spec, startAt: at } }, cause);
    });
  }

  setPaused(id: string, paused: boolean, cause: Cause): Promise<void> {
    const { store, ledger } = this.#core;
    return store.write(() => {
      const job = findOwnJob(store.db, id);
      if (job.state !== "running") throw new CellwrightError("conflict", `Deployment ${id} has ended.`);
      // Pausing a job that awaits a model keeps it from resuming by itself.
      if (job.paused !== paused || job.outage)
        ledger.addAct({ kind: paused ? "job.paused" : "job.resumed", data: { id } }, cause);
    });
  }

  /** Does nothing to a deployment that has ended. */
  cancel(id: string, cause: Cause): Promise<void> {
    const { store, ledger } = this.#core;
    return store.write(() => {
      if (findOwnJob(store.db, id).state !== "running") return;
      ledger.addAct({ kind: "job.ended", data: { id, state: "cancelled", reason: null } }, cause);
    });
  }

  get(id: string) {
    const { db } = this.#core.store;
    return describeJob(db, findJob(db, id), survey(this.#fleet));
  }

  /** The cells that have worked for a deployment and, while it runs, the others that it selects. */
  cells(id: string) {
    const { db } = this.#core.store;
    return describeCells(db, findJob(db, id), survey(this.#fleet));
  }

  /** Newest first. Runs are listed only under their `parent`. */
  list({ state, schedule, parent, ...page }: DeploymentFilter) {
    const { db } = this.#core.store;
    const matches = and(
      parent ? eq(jobs.parent, parent) : isNull(jobs.parent),
      state && eq(jobs.state, state),
      schedule ? eq(jobs.schedule, schedule) : undefined,
    );
    const { items, nextCursor } = newestFirst(db.select().from(jobs), jobs.position, page, matches);
    const cells = survey(this.#fleet);
    return { items: items.map((job) => describeJob(db, job, cells)), nextCursor };
  }
}

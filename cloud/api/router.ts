import { auditRouter } from "../audit/router.ts";
import { calibrationsRouter } from "../calibrations/router.ts";
import { debuggingRouter } from "../debugging/router.ts";
import { episodesRouter } from "../episodes/router.ts";
import { exportsRouter } from "../exports/router.ts";
import { cellsRouter } from "../fleet/router.ts";
import { deploymentsRouter } from "../jobs/router.ts";
import { assignmentsRouter } from "../lab/assignments/router.ts";
import { comparisonsRouter } from "../lab/comparison/router.ts";
import { explorationsRouter } from "../lab/exploration/router.ts";
import { reportsRouter } from "../lab/reports/router.ts";
import { searchesRouter } from "../lab/search/router.ts";
import { brokerRouter } from "../link/router.ts";
import { modelsRouter } from "../models/router.ts";
import { peopleRouter, tokensRouter } from "../people/router.ts";
import { poolsRouter } from "../pools/router.ts";
import { programsRouter } from "../programs/router.ts";
import { promptsRouter } from "../prompts/router.ts";
import { retentionRouter } from "../retention/router.ts";
import { tracesRouter } from "../traces/router.ts";
import { usageRouter } from "../usage/router.ts";
import { wholeId } from "./ids.ts";
import { updates } from "./live.ts";
import { readShipped } from "./shipped.ts";
import { procedure, router } from "./trpc.ts";

/**
 * Served under `/trpc`. A browser signs in at `/session`, and reads frames from `/blobs/HASH`.
 * An error's `data.failure` holds its Cellwright code and message.
 */
export const appRouter = router({
  cells: cellsRouter,
  pools: poolsRouter,
  broker: brokerRouter,
  calibrations: calibrationsRouter,
  deployments: deploymentsRouter,
  debugging: debuggingRouter,
  episodes: episodesRouter,
  assignments: assignmentsRouter,
  comparisons: comparisonsRouter,
  searches: searchesRouter,
  explorations: explorationsRouter,
  reports: reportsRouter,
  models: modelsRouter,
  prompts: promptsRouter,
  people: peopleRouter,
  tokens: tokensRouter,
  audit: auditRouter,
  retention: retentionRouter,
  traces: tracesRouter,
  usage: usageRouter,
  exports: exportsRouter,
  programs: programsRouter,
  wholeId,
  shipped: procedure.query(readShipped),
  me: procedure.query(({ ctx: { name, actor, role, onSite, token } }) => ({
    name,
    actor,
    role,
    onSite,
    token,
  })),
  live: procedure.subscription(({ ctx, signal }) => updates(ctx.core.changes, signal)),
});

export type AppRouter = typeof appRouter;
/** What `searches.knowledge` holds for a KDLoop search. */
export type { Knowledge as KdloopKnowledge } from "../lab/optimizers/kdloop-memory.ts";

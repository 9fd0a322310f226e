import { z } from "zod";
import { type Context, procedure, procedureFor, router } from "../../api/trpc.ts";
import { byId, steeringOf } from "../../jobs/steering.ts";
import { newestFirst, pageSchema } from "../../store/pages.ts";
import { optimizers } from "../optimizers/index.ts";
import { candidateOf, knowledgeOf } from "./details.ts";
import { requireCandidate } from "./history.ts";
import { matrixOf } from "./matrix.ts";
import { estimate, estimateSchema, startPilot } from "./pilot.ts";
import { promote, promotionSchema } from "./promotion.ts";
import { searchRequestSchema } from "./request.ts";
import { searches } from "./tables.ts";
import { describeSearch, treeOf } from "./views.ts";

const byCandidate = byId.extend({ candidate: z.int().min(0) });

const view = (ctx: Context, id: string) =>
  describeSearch(ctx, ctx.searches.history(id), ctx.searches.whyStalled(id));

const steering = steeringOf(view);

export const searchesRouter = router({
  /** Newest first. */
  list: procedure.input(pageSchema.prefault({})).query(({ ctx, input }) => {
    const all = ctx.core.store.db.select({ id: searches.id, position: searches.position }).from(searches);
    const { items, nextCursor } = newestFirst(all, searches.position, input);
    return { items: items.map(({ id }) => view(ctx, id)), nextCursor };
  }),
  get: procedure.input(byId).query(({ ctx, input }) => view(ctx, input.id)),
  tree: procedure.input(byId).query(({ ctx, input }) => treeOf(ctx, ctx.searches.history(input.id))),
  /** Its node of the tree, with the hashes to compare, its credit and its episodes. */
  candidate: procedure
    .input(byCandidate)
    .query(({ ctx, input }) => candidateOf(ctx.searches, input.id, input.candidate)),
  source: procedure
    .input(byCandidate)
    .query(({ ctx: { searches }, input }) =>
      searches.sources.variant(requireCandidate(searches.history(input.id), input.candidate).program),
    ),
  /** What its optimizer has learnt, if it keeps such a thing, and what its edits have touched. */
  knowledge: procedure.input(byId).query(({ ctx, input }) => knowledgeOf(ctx.searches, input.id)),
  optimizers: procedure.query(() =>
    Object.entries(optimizers).map(([name, { description, replies }]) => ({
      ...{ name, description },
      needsAgent: replies !== undefined,
    })),
  ),
  matrix: procedure.query(({ ctx }) => matrixOf(ctx.core.store.db)),

  create: procedureFor("engineer")
    .input(searchRequestSchema)
    .mutation(async ({ ctx, input }) => {
      ctx.models.requireAll(input.models);
      await ctx.searches.create(input, ctx.cause);
      return view(ctx, input.id);
    }),
  /** Starts a pilot of the baseline, and resolves with that deployment's id. */
  pilot: procedureFor("engineer")
    .input(searchRequestSchema)
    .mutation(({ ctx, input }) => {
      ctx.models.requireAll(input.models);
      return startPilot(ctx, input, ctx.cause);
    }),
  /** What a search would take and could show, by the pilot that has that id. */
  estimate: procedure.input(estimateSchema).query(({ ctx, input }) => estimate(ctx, input)),
  pause: steering("operator", ({ searches, cause }, id) => searches.setPaused(id, true, cause)),
  resume: steering("operator", ({ searches, cause }, id) => searches.setPaused(id, false, cause)),
  cancel: steering("engineer", ({ searches, cause }, id) => searches.cancel(id, cause)),
  /** Resolves with the rollout, which is a deployment. */
  promote: procedureFor("engineer")
    .input(promotionSchema)
    .mutation(async ({ ctx, input }) => ctx.deployments.get(await promote(ctx, input, ctx.cause))),
});

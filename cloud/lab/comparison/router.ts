import { idSchema } from "@cellwright/protocol/record/ids";
import { procedure, procedureFor, router } from "../../api/trpc.ts";
import { byId, steeringOf } from "../../jobs/steering.ts";
import { pageSchema } from "../../store/pages.ts";
import { requireComparison } from "./history.ts";
import { comparisonRequestSchema } from "./request.ts";
import { pairsOf } from "./views.ts";

const steering = steeringOf(({ comparisons }, id) => comparisons.get(id));

export const comparisonsRouter = router({
  list: procedure
    .input(pageSchema.extend({ parent: idSchema.optional() }).prefault({}))
    .query(({ ctx, input }) => ctx.comparisons.list(input)),
  get: procedure.input(byId).query(({ ctx, input }) => ctx.comparisons.get(input.id)),
  pairs: procedure.input(byId).query(({ ctx, input }) => {
    const { db } = ctx.core.store;
    return pairsOf(db, requireComparison(db, input.id));
  }),

  create: procedureFor("engineer")
    .input(comparisonRequestSchema)
    .mutation(async ({ ctx, input }) => {
      ctx.models.requireAll(input.models?.names);
      await ctx.comparisons.create(input, ctx.cause);
      ctx.scheduler.sweep();
      return ctx.comparisons.get(input.id);
    }),

  pause: steering("operator", ({ comparisons, cause }, id) => comparisons.steer(id, "pause", cause)),
  resume: steering("operator", ({ comparisons, cause }, id) => comparisons.steer(id, "resume", cause)),
  cancel: steering("engineer", ({ comparisons, cause }, id) => comparisons.steer(id, "cancel", cause)),
});

import { procedure, router } from "../api/trpc.ts";
import { armQuerySchema, armUse } from "./arm-use.ts";
import { successOverTime, successQuerySchema } from "./success.ts";

export const usageRouter = router({
  success: procedure
    .input(successQuerySchema.prefault({}))
    .query(({ ctx, input }) => successOverTime(ctx.core.store.db, input, Date.now())),

  arms: procedure.input(armQuerySchema.prefault({})).query(({ ctx: { core, fleet }, input }) => {
    if (input.cell !== undefined) fleet.cells.require(input.cell);
    return armUse(core.store.db, input, fleet, Date.now());
  }),
});

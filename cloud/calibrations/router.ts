import { nameSchema } from "@cellwright/protocol/parse";
import { and, eq } from "drizzle-orm";
import { procedure, router } from "../api/trpc.ts";
import { newestFirst, pageSchema } from "../store/pages.ts";
import { calibrations } from "./tables.ts";

export const calibrationsRouter = router({
  /** Newest first, with the one in use whichever page it is on. */
  list: procedure.input(pageSchema.extend({ cell: nameSchema })).query(({ ctx: { core, fleet }, input }) => {
    fleet.cells.require(input.cell);
    const all = () => core.store.db.select().from(calibrations);
    const own = eq(calibrations.cell, input.cell);
    const [inUse] = all()
      .where(and(own, eq(calibrations.inUse, true)))
      .all();
    return { ...newestFirst(all(), calibrations.position, input, own), inUse: inUse ?? null };
  }),
});

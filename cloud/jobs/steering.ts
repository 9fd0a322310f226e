import { type Cause, idSchema } from "@cellwright/protocol/record/ids";
import type { Role } from "@cellwright/protocol/rules/roles";
import { z } from "zod";
import { type Context, procedureFor } from "../api/trpc.ts";

export const byId = z.object({ id: idSchema });

type Act = (ctx: Context & { cause: Cause }, id: string) => Promise<void>;

/** Makes procedures that act on one job, let the scheduler follow, and answer with its `view`. */
export function steeringOf<View>(view: (ctx: Context, id: string) => View) {
  return (role: Role, act: Act) =>
    procedureFor(role)
      .input(byId)
      .mutation(async ({ ctx, input: { id } }) => {
        const recorded = act(ctx, id);
        // In the same commit, so that attempts awaiting a reset are withdrawn before the caller hears of it.
        ctx.scheduler.sweep();
        await recorded;
        ctx.scheduler.sweep();
        return view(ctx, id);
      });
}

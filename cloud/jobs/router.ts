import { idSchema } from "@cellwright/protocol/record/ids";
import type { Role } from "@cellwright/protocol/rules/roles";
import { z } from "zod";
import { procedure, procedureFor, router } from "../api/trpc.ts";
import { pageSchema } from "../store/pages.ts";
import { deploymentRequestSchema, scheduleRequestSchema, timingSchema } from "./request.ts";
import { nextFirings } from "./schedules.ts";
import { byId, steeringOf } from "./steering.ts";
import { jobs, type ScheduleRow } from "./tables.ts";

const setSchedule = (role: Role, state: ScheduleRow["state"]) =>
  procedureFor(role)
    .input(byId)
    .mutation(async ({ ctx, input: { id } }) => {
      await ctx.deployments.schedules.setState(id, state, ctx.cause);
      return ctx.deployments.schedules.get(id);
    });

const schedulesRouter = router({
  list: procedure
    .input(pageSchema.prefault({}))
    .query(({ ctx, input }) => ctx.deployments.schedules.list(input)),
  get: procedure.input(byId).query(({ ctx, input }) => ctx.deployments.schedules.get(input.id)),
  /** The next firings of a cron line, or why it is refused. */
  preview: procedure.input(timingSchema).query(({ input }) => nextFirings(input, Date.now())),
  create: procedureFor("engineer")
    .input(scheduleRequestSchema)
    .mutation(async ({ ctx, input }) => {
      ctx.models.requireAll(input.models?.names);
      await ctx.deployments.schedules.create(input, ctx.cause);
      return ctx.deployments.schedules.get(input.id);
    }),
  pause: setSchedule("operator", "paused"),
  resume: setSchedule("operator", "active"),
  cancel: setSchedule("engineer", "cancelled"),
});

const steering = steeringOf(({ deployments }, id) => deployments.get(id));

const filterSchema = pageSchema.extend({
  state: z.enum(jobs.state.enumValues).optional(),
  schedule: idSchema.optional(),
  parent: idSchema.optional(),
});

export const deploymentsRouter = router({
  list: procedure.input(filterSchema.prefault({})).query(({ ctx, input }) => ctx.deployments.list(input)),
  get: procedure.input(byId).query(({ ctx, input }) => ctx.deployments.get(input.id)),
  cells: procedure.input(byId).query(({ ctx, input }) => ctx.deployments.cells(input.id)),

  create: procedureFor("engineer")
    .input(deploymentRequestSchema)
    .mutation(async ({ ctx, input }) => {
      ctx.models.requireAll(input.models?.names);
      await ctx.deployments.create(input, ctx.cause);
      ctx.scheduler.sweep();
      return ctx.deployments.get(input.id);
    }),

  pause: steering("operator", ({ deployments, cause }, id) => deployments.setPaused(id, true, cause)),
  resume: steering("operator", ({ deployments, cause }, id) => deployments.setPaused(id, false, cause)),
  cancel: steering("engineer", ({ deployments, cause }, id) => deployments.cancel(id, cause)),

  schedules: schedulesRouter,
});

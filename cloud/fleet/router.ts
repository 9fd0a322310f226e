import { randomInt } from "node:crypto";
import { nameSchema } from "@cellwright/protocol/parse";
import { idSchema } from "@cellwright/protocol/record/ids";
import type { Role } from "@cellwright/protocol/rules/roles";
import { seedSchema, taskSchema } from "@cellwright/protocol/tasks/task";
import { z } from "zod";
import { procedureFor, router, type Services } from "../api/trpc.ts";
import { hostSchema } from "./invitation.ts";
import { labelNameSchema, labelsSchema } from "./labels.ts";
import { listCells, readCell } from "./views.ts";

/** A procedure about one enrolled cell, for people with at least this role. */
const onCell = (role: Role) =>
  procedureFor(role)
    .input(z.object({ cell: nameSchema }))
    .use(({ ctx, input, next }) => {
      ctx.fleet.cells.require(input.cell);
      return next();
    });

const view = ({ core, fleet }: Services, cell: string) => readCell(core.store.db, fleet, cell);

const week = 7 * 24 * 3600;
/** A long reason is cut rather than refused: nothing may stand in the way of a stop. */
const withReason = z.object({
  reason: z
    .string()
    .default("")
    .transform((reason) => reason.slice(0, 500)),
});

export const cellsRouter = router({
  list: procedureFor("viewer").query(({ ctx }) => listCells(ctx.fleet)),

  get: onCell("viewer").query(({ ctx, input }) => view(ctx, input.cell)),

  /** Ask a few times a second while looking. Pictures are JPEG in base64. */
  live: onCell("viewer").query(({ ctx, input: { cell } }) => ({
    ...ctx.fleet.live.look(cell),
    online: ctx.fleet.presences.get(cell) !== undefined,
  })),

  hold: onCell("viewer")
    .input(withReason)
    .mutation(({ ctx, input }) => ctx.fleet.holds.hold(input.cell, input.reason, ctx.cause)),

  arm: onCell("operator")
    .input(z.object({ clears: z.array(idSchema).max(1000), seconds: z.number().positive().optional() }))
    .mutation(({ ctx, input }) =>
      ctx.fleet.arm(input.cell, input, ctx.cause).then(() => view(ctx, input.cell)),
    ),

  drain: onCell("operator")
    .input(withReason)
    .mutation(({ ctx, input: { cell, reason } }) =>
      ctx.fleet.cells.drain(cell, reason, ctx.cause).then(() => view(ctx, cell)),
    ),

  undrain: onCell("operator").mutation(({ ctx, input: { cell } }) =>
    ctx.fleet.cells.undrain(cell, ctx.cause).then(() => view(ctx, cell)),
  ),

  /** After a restore: the cell was not revoked in the time that was lost. */
  confirm: onCell("admin").mutation(({ ctx, input: { cell } }) =>
    ctx.fleet.cells.confirm(cell, ctx.cause).then(() => view(ctx, cell)),
  ),

  label: onCell("engineer")
    .input(z.object({ set: labelsSchema.default({}), remove: z.array(labelNameSchema).max(100).default([]) }))
    .mutation(({ ctx, input }) =>
      ctx.fleet.cells.label(input.cell, input, ctx.cause).then(() => view(ctx, input.cell)),
    ),

  callTool: onCell("engineer")
    .input(z.object({ tool: z.string().min(1).max(100), args: z.unknown().default({}) }))
    .mutation(({ ctx, input, signal }) => ctx.fleet.call(input.cell, input, ctx.cause, signal)),

  reset: onCell("engineer")
    .input(z.object({ task: taskSchema, seed: seedSchema.default(() => randomInt(2 ** 32)) }))
    .mutation(({ ctx, input: { cell, task, seed }, signal }) =>
      ctx.fleet.hands.reset(cell, { task, seed }, ctx.cause, signal),
    ),

  heartbeat: onCell("engineer")
    .input(z.object({ alive: z.boolean() }))
    .mutation(({ ctx, input: { cell, alive } }) => ctx.fleet.hands.heartbeat(cell, alive, ctx.cause)),

  /** An admin may end anybody's hand episode. */
  release: onCell("engineer").mutation(({ ctx, input: { cell } }) => {
    const { hands } = ctx.fleet;
    return hands.release(cell, ctx.cause, ctx.role === "admin" ? hands.holderOf(cell) : undefined);
  }),

  add: procedureFor("admin")
    .input(
      z.object({
        cell: nameSchema,
        seconds: z.number().positive().max(week).default(3600),
        replace: z.boolean().default(false),
        labels: labelsSchema.optional(),
        host: hostSchema.optional(),
      }),
    )
    .mutation(({ ctx, input }) => ctx.fleet.enrolments.invite(input, ctx.cause)),

  revoke: onCell("admin")
    .input(withReason)
    .mutation(({ ctx, input: { cell, reason } }) =>
      ctx.fleet.cells.revoke(cell, reason, ctx.cause).then(() => view(ctx, cell)),
    ),
});

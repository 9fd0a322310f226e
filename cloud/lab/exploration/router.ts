import { z } from "zod";
import { type Context, procedure, procedureFor, router } from "../../api/trpc.ts";
import { byId, steeringOf } from "../../jobs/steering.ts";
import { pageSchema } from "../../store/pages.ts";
import { noteSchema } from "../assignments/assignments.ts";
import { marginsOf } from "../reports/queries.ts";
import { requireVersion } from "./history.ts";
import { explorationRequestSchema } from "./request.ts";
import { checkedEpisodes } from "./results.ts";
import { describe } from "./views.ts";
import { sourceOf } from "./workspace.ts";

const byVersion = byId.extend({ version: z.int().min(1).optional() });

const view = ({ core, explorations }: Context, id: string) =>
  describe(core.store.db, explorations.history(id));

const steering = steeringOf(view);

export const explorationsRouter = router({
  list: procedure.input(pageSchema.prefault({})).query(({ ctx, input }) => ctx.explorations.list(input)),
  get: procedure.input(byId).query(({ ctx, input }) => view(ctx, input.id)),

  /** The files of a version, by default the latest. */
  source: procedure.input(byVersion).query(async ({ ctx, input }) => {
    const found = requireVersion(ctx.explorations.history(input.id), input.version);
    return { version: found.version, message: found.message, files: await sourceOf(ctx.core, found) };
  }),

  /** Over one version's episodes, or over all. */
  margins: procedure.input(byVersion).query(({ ctx, input: { id, version } }) => {
    const episodes = checkedEpisodes(ctx.explorations.history(id), ["practice", "deploy"], version);
    return marginsOf(ctx.core.store.db, episodes);
  }),

  create: procedureFor("engineer")
    .input(explorationRequestSchema)
    .mutation(async ({ ctx, input }) => {
      await ctx.explorations.create(input, ctx.cause);
      return view(ctx, input.id);
    }),

  note: procedureFor("engineer")
    .input(byId.extend({ text: noteSchema }))
    .mutation(async ({ ctx, input: { id, text } }) => {
      await ctx.assignments.note(ctx.explorations.history(id).assignment, text, ctx.cause);
      return view(ctx, id);
    }),

  pause: steering("operator", ({ explorations, cause }, id) => explorations.setPaused(id, true, cause)),
  resume: steering("operator", ({ explorations, cause }, id) => explorations.setPaused(id, false, cause)),
  takeOver: steering("engineer", ({ explorations, cause }, id) => explorations.takeOver(id, cause)),
  handBack: steering("engineer", ({ explorations, cause }, id) => explorations.handBack(id, cause)),
  cancel: steering("engineer", ({ explorations, cause }, id) => explorations.cancel(id, cause)),
});

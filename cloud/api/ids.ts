import { CellwrightError } from "@cellwright/protocol/errors";
import { between } from "drizzle-orm";
import { z } from "zod";
import { episodes } from "../episodes/tables.ts";
import { jobs, schedules } from "../jobs/tables.ts";
import { comparisons } from "../lab/comparison/tables.ts";
import { explorations } from "../lab/exploration/tables.ts";
import { searches } from "../lab/search/tables.ts";
import { prompts } from "../prompts/tables.ts";
import { procedure } from "./trpc.ts";

const named = [episodes, jobs, schedules, comparisons, explorations, searches, prompts];

/** The one id of an episode, job, schedule or prompt that has this start. */
export const wholeId = procedure
  .input(z.object({ start: z.string().regex(/^[0-9a-f]{8,32}$/, "expected 8 to 32 hex digits") }))
  .query(({ ctx, input: { start } }) => {
    const rows = named.flatMap((table) =>
      ctx.core.store.db
        .select({ id: table.id })
        .from(table)
        .where(between(table.id, start, `${start}g`))
        .limit(2)
        .all(),
    );
    const [id, other] = new Set(rows.map((row) => row.id));
    if (!id)
      throw new CellwrightError("not_found", `No episode, job, schedule or prompt starts with ${start}.`);
    if (other)
      throw new CellwrightError("invalid_input", `${start} starts ${id} and ${other}. Give more of it.`);
    return id;
  });

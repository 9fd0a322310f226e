import { toFailure } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import type { Ending } from "@cellwright/protocol/record/events";
import { scoresSchema } from "@cellwright/protocol/tasks/scores";
import type { Task, Verdict } from "@cellwright/protocol/tasks/task";
import { z } from "zod";
import type { Lease } from "../robot/lease.ts";
import { isSpotChecked } from "./operator-world.ts";
import type { ProgramRunner } from "./program-runner.ts";
import type { World } from "./world.ts";

const opinionSchema = z.object({
  success: z.boolean(),
  why: z.string().catch(""),
  scores: z.unknown().optional(),
});

interface Judges {
  world: World;
  program?: ProgramRunner;
  lease: Lease;
  /** The cell itself. */
  actor: string;
}

/** The outcome of an episode whose program came to its own end. What that program claims plays no part. */
export async function judge(task: Task, judges: Judges): Promise<Pick<Ending, "outcome" | "verdict">> {
  if (task.judge === "operator") return { outcome: "pending", verdict: null };
  const { world, program } = judges;
  const verdict = program ? await opinionOf(program, judges) : await world.judge(task);
  if (!verdict || (program && isSpotChecked(task))) return { outcome: "pending", verdict };
  return { outcome: verdict.success ? "succeeded" : "failed", verdict };
}

/** Null, so that a person judges, if the judge program fails or does not say. */
async function opinionOf(program: ProgramRunner, { lease, actor }: Judges): Promise<Verdict | null> {
  let trouble = "it did not return { success: true } or { success: false }";
  try {
    const { data } = opinionSchema.safeParse(
      await lease.step("judge", actor, (step) => program(lease, step)),
    );
    const description = data?.why.slice(0, 500) || "the judge program sees the goal met";
    if (data) {
      const scores = data.scores === undefined ? undefined : parse(scoresSchema, data.scores, "its scores");
      return {
        success: data.success,
        conditions: [{ description, met: data.success }],
        ...(scores && { scores }),
      };
    }
  } catch (error) {
    lease.signal.throwIfAborted();
    trouble = toFailure(error).message;
  }
  lease.record({ kind: "log", data: { message: `The judge program gave no verdict: ${trouble}` } }, actor);
  return null;
}

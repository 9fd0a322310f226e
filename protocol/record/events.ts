import { z } from "zod";
import { armDescriptionSchema } from "../cells/arm.ts";
import { calibrationRefSchema, calibrationReportSchema } from "../cells/calibration.ts";
import { gripperDescriptionSchema } from "../cells/gripper.ts";
import { profileSchema } from "../cells/profile.ts";
import { failureSchema } from "../errors.ts";
import { firingsEventSchema } from "../graph/firing-parts.ts";
import { modelEndedSchema, modelStartedSchema } from "../models/record.ts";
import { nameSchema } from "../parse.ts";
import { paramsSchema } from "../programs/declaration.ts";
import { seedSchema, taskSchema, verdictSchema } from "../tasks/task.ts";
import { actorSchema, hashSchema, idSchema } from "./ids.ts";

const programRefSchema = z.object({ hash: hashSchema, name: z.string().max(100), params: paramsSchema });
export type ProgramRef = z.infer<typeof programRefSchema>;

export const maxLifted = 16;

/** What a cell is asked to run. */
export const orderSchema = z.object({
  episode: idSchema,
  /** Null under hand control, where the program is remote. */
  program: programRefSchema.nullable(),
  /** The programs that the task names. */
  resetProgram: programRefSchema.optional(),
  judgeProgram: programRefSchema.optional(),
  /** Null under hand control with no task: the scene is then neither reset nor judged. */
  task: taskSchema.nullable(),
  seed: seedSchema,
  slot: z.object({ job: idSchema, index: z.int().min(0), attempt: z.int().min(1) }).nullable(),
  /** The program's own checks, by name, that are recorded but stop nothing. Only a simulated cell takes any. */
  lift: z.array(z.string().max(200)).max(maxLifted).optional(),
  /** A debugging run, whose graph can be paused. Only a simulated cell takes one. */
  debug: z.object({ paused: z.boolean() }).optional(),
  /** The program has to succeed alone, so its `request_operator` is refused. */
  unassisted: z.literal(true).optional(),
  /** How often the program may call on an operator, under a cap on prompts. Without it, any number of times. */
  mayAsk: z.int().min(0).optional(),
  /** One of a lab job's many, which a simulated cell that nobody attends may film more sparsely. */
  bulk: z.boolean().optional(),
});
export type Order = z.infer<typeof orderSchema>;

export const outcomes = [
  "succeeded",
  /** Judged a failure, or the program crashed, overran, failed a check or made the arm collide. */
  "failed",
  /** Ended by something other than the program: a person, a restart, a hardware fault. Never scored. */
  "interrupted",
  /** The program does not build or the scene cannot be set, so running it again is pointless. */
  "refused",
  /** Hand control with no task. */
  "unjudged",
  /** The program came to its own end, and an operator has to judge. `verdict` is a judge program's proposal. */
  "pending",
] as const;

export const endingSchema = z.object({
  outcome: z.enum(outcomes),
  /** What stopped the episode, if its program did not simply return. */
  reason: failureSchema.nullable(),
  verdict: verdictSchema.nullable(),
  /** What `main` returned. It is kept for people and never scored. */
  claim: z.unknown().optional(),
  /** From the end of the reset, on the cell's clock. */
  seconds: z.number(),
});
export type Ending = z.infer<typeof endingSchema>;

export const holdSchema = z.object({
  id: idSchema,
  /**
   * Re-arming clears a `person`'s hold and a `fault`, and a simulated reset clears a `fault`. A `reset` hold has
   * the id of a hands-on prompt, and only its answer from someone on site clears it.
   */
  kind: z.enum(["person", "fault", "reset"]),
  by: actorSchema,
  reason: z.string(),
});
export type Hold = z.infer<typeof holdSchema>;

export const answerSchema = z.object({ ok: z.boolean(), note: z.string().max(2000) });
export type Answer = z.infer<typeof answerSchema>;

const count = z.int().min(1);

function event<Kind extends string, Data extends z.ZodType>(kind: Kind, data: Data) {
  return z.object({ kind: z.literal(kind), data });
}

/** Everything that a cell journals. Calls and steps are numbered from 1 within their episode. */
export const eventSchema = z.discriminatedUnion("kind", [
  event(
    "cell.started",
    z.object({
      software: z.string(),
      profile: profileSchema,
      profileHash: hashSchema,
      /** Only an arm's cell has these two. */
      arm: armDescriptionSchema.optional(),
      gripper: gripperDescriptionSchema.optional(),
      /** What a benchmark offers, each tool with the JSON Schema of its arguments. */
      tools: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
    }),
  ),
  event("cell.stopped", z.object({})),
  event("cell.armed", z.object({ seconds: z.number().nullable(), cleared: z.array(idSchema) })),
  event("cell.disarmed", z.object({ reason: z.string() })),
  /** `error` names the step that failed, if one did. */
  event("cell.recovery", z.object({ error: failureSchema.optional() })),
  event("cell.held", holdSchema),
  event("command.refused", z.object({ command: idSchema, error: failureSchema })),
  /** At each start that has one, and at each change. Null is a return to the profile's own poses. */
  event(
    "calibration.applied",
    z.object({ calibration: calibrationRefSchema.extend({ report: calibrationReportSchema }).nullable() }),
  ),
  event("calibration.refused", z.object({ error: failureSchema })),
  event(
    "episode.started",
    orderSchema.extend({
      profile: nameSchema,
      profileHash: hashSchema,
      /** Absent when the cameras' poses are the profile's own. */
      calibration: calibrationRefSchema.optional(),
    }),
  ),
  event("episode.reset", z.object({ cleared: z.array(idSchema) })),
  event("episode.ended", endingSchema),
  event("step.started", z.object({ step: count, name: z.string(), parent: count.nullable() })),
  event("step.ended", z.object({ step: count, ok: z.boolean() })),
  event(
    "call.started",
    z.object({ call: count, step: count.nullable(), tool: z.string(), args: z.unknown() }),
  ),
  event(
    "call.ended",
    z.object({ call: count, result: z.unknown().optional(), error: failureSchema.optional() }),
  ),
  event("model.started", modelStartedSchema),
  event("model.ended", modelEndedSchema),
  event(
    "check",
    z.object({
      name: z.string(),
      step: count.nullable(),
      /** Null when the program measured NaN or infinity, which fails. */
      measured: z.number().nullable(),
      min: z.number().optional(),
      max: z.number().optional(),
      /** Distance to the nearer limit; negative when outside. */
      margin: z.number().nullable(),
      passed: z.boolean(),
      /** It failed, and the order let the program go on. */
      lifted: z.literal(true).optional(),
    }),
  ),
  /** The episode waits for the answer. One that is not hands-on lapses when the episode ends. */
  event(
    "prompt.asked",
    z.object({
      id: idSchema,
      /** A `reset` that is not hands-on asks whether a reset program did its work; "no" leads to a hands-on one. */
      kind: z.enum(["reset", "help"]),
      /** Someone reaches into the cell. It stays held, past the episode and any restart, until they are done. */
      handsOn: z.boolean(),
      message: z.string(),
    }),
  ),
  /** Its actor is whoever answered, through the cloud or at the cell. A null answer means that it lapsed. */
  event("prompt.closed", z.object({ id: idSchema, answer: answerSchema.nullable() })),
  /**
   * One camera's small pictures of the episode, for people; no program sees them. The blob is JPEG files end
   * to end, and `frames` gives each one's time in the episode and its length. The last shows the scene to judge.
   */
  event(
    "footage",
    z.object({
      camera: nameSchema,
      blob: hashSchema,
      frames: z.array(z.object({ t: z.number(), bytes: count })),
    }),
  ),
  /** The judge's drawing of a house, as JSON, once the program has ended. It is truth, and only for people. */
  event("floor-plan", z.object({ blob: hashSchema })),
  event("firings", firingsEventSchema),
  event("log", z.object({ message: z.string() })),
]);
export type CellEvent = z.infer<typeof eventSchema>;
export type EventData<Kind extends CellEvent["kind"]> = Extract<CellEvent, { kind: Kind }>["data"];

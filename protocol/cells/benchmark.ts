import { z } from "zod";
import { serverUrlSchema } from "../models/settings.ts";
import { commonMetrics, metricSchema } from "../tasks/scores.ts";

/** A function, port or panel field of a node server. A function goes without its `ENVIRONMENT__` prefix. */
const wordSchema = z
  .string()
  .regex(/^[a-zA-Z](_?[a-zA-Z0-9]){0,40}$/, "use letters, digits and single _, with no ENVIRONMENT__ prefix");

/** An output, then the keys that lead into it. `*` is any one key. */
const pathSchema = z
  .string()
  .max(200)
  .regex(/^\w+(\.(\w+|\*))*$/, "name an output, or a field of one such as info.position");

const valuesSchema = z.record(wordSchema, z.union([z.string().max(1000), z.number(), z.boolean()]));
const callShape = { config: valuesSchema.default({}), outputs: z.array(pathSchema).max(64).default([]) };

const allowedSchema = z.strictObject({
  ...callShape,
  inputs: z.array(wordSchema).max(32).default([]),
  /** It changes nothing, so a held cell may run it. */
  query: z.boolean().default(false),
  /** What a call takes on the cell's clock. The server's own speed changes no result. */
  seconds: z.number().min(0.001).max(60).default(0.1),
});
export type Allowed = z.infer<typeof allowedSchema>;

function isPattern(source: string): boolean {
  try {
    return new RegExp(`${source}|`).exec("")?.length === 2;
  } catch {
    return false;
  }
}

const episodesSchema = z.strictObject({
  /** The panel's field that chooses an episode. */
  field: wordSchema.default("episode_index"),
  /** Finds the house in the label of each of that field's options. */
  label: z.string().max(200).refine(isPattern, "give a regular expression with one group").optional(),
  /** Where the panel's state names the chosen episode's house, for a panel that cuts its options short. */
  state: pathSchema.optional(),
  /** A field whose options each have episodes of their own. Each then counts as a house. */
  within: wordSchema.optional(),
});

/** Tools that every cell has. */
const reserved = ["status", "hold", "briefing", "request_operator", "observe", "stream", "pixel_to_position"];
const presentations = ["matterport", "habitat", "hm-eqa"] as const;

/** A cell whose robot and world are an AgentCanvas node server. Whatever it does not list stays from programs. */
export const benchmarkCellSchema = z
  .strictObject({
    url: serverUrlSchema,
    /** The server's name in its manifest. */
    environment: wordSchema,
    /** Seconds that one request may take. Loading a house is the slowest. */
    timeout: z.number().positive().max(300).default(120),
    /** Offers the house tools, made from the allowed functions, in place of those functions. */
    presents: z.enum(presentations).optional(),
    episodes: episodesSchema.refine(({ label, within }) => !label !== !within, "give label or within"),
    /** Called once, as an episode begins. Its listed outputs are the briefing. */
    reset: z.strictObject({
      function: wordSchema.default("reset"),
      ...callShape,
      /** Outputs that show that the chosen episode loaded. `{FIELD}` is that field's value. */
      expect: z.record(wordSchema, z.string().max(200)).default({}),
    }),
    allow: z.record(wordSchema, allowedSchema).default({}),
    judge: z.strictObject({
      function: wordSchema.default("evaluate"),
      /** Called first, where the benchmark needs to be told that the agent has stopped. */
      stop: z.strictObject({ function: wordSchema, inputs: valuesSchema.default({}) }).optional(),
      /** The input that takes the letter of the program's answer. */
      answer: wordSchema.optional(),
      success: pathSchema.default("success"),
      scores: z
        .record(
          metricSchema.refine(
            (name) => !commonMetrics.includes(name),
            "every episode has that score already",
          ),
          pathSchema,
        )
        .default({}),
    }),
  })
  .superRefine(({ allow, judge, reset }, context) => {
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    const judges = (name: string) => name === judge.function || /^evaluate/i.test(name);
    const forTheJudge = "that function is for the judge only, and no program may call it or see its outputs";
    if (judges(reset.function)) refuse(["reset", "function"], forTheJudge);
    for (const name of Object.keys(allow)) {
      if (judges(name)) refuse(["allow", name], forTheJudge);
      else if (name === reset.function) refuse(["allow", name], "only the cell begins an episode");
      else if (reserved.includes(name)) refuse(["allow", name], "a cell has a tool of its own by that name");
    }
  });
export type BenchmarkCell = z.infer<typeof benchmarkCellSchema>;

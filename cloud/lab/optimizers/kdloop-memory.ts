import { nameSchema } from "@cellwright/protocol/parse";
import { z } from "zod";
import { type Axis, axes } from "../edits/edit.ts";
import { designSchema, words } from "./design.ts";

const list = <Item extends z.ZodType>(item: Item, description: string, max = 20) =>
  z.array(item).max(max).default([]).describe(description);
const axis = z.enum(axes);

const profileSchema = z.strictObject({
  name: nameSchema,
  purpose: words("What these scenes have in common.", 500),
  scenes: z.array(z.int().min(0)).min(1).max(500).describe("Scene numbers, as in episodes.json."),
});
const scriptSchema = z.strictObject({
  name: z.string().regex(/^\w[\w.-]{0,62}$/, "use a plain file name, such as flips.py"),
  purpose: words("What it works out.", 500),
  text: z.string().max(20_000),
});

const notesSchema = z.strictObject({
  facts: list(words("", 1000), "New things that you have verified about the program, the task or the cell."),
  hypotheses: list(words("", 1000), "New conjectures that an experiment could settle."),
  profiles: list(profileSchema, "Named sets of scenes on which to measure experiments.", 5),
  scripts: list(scriptSchema, "Analysis scripts to keep. Later agents find them in scripts/.", 5),
});

const experimentSchema = designSchema.extend({
  axis: axis.describe("The one axis that it changes."),
  signal: words("What the episodes will show if you are right.", 1000),
  expectedGain: z.number().min(-1).max(1).describe("Over its parent: 0.1 is ten points."),
  parent: z.int().min(0).optional().describe("The candidate to change, if not the one in program/."),
  profile: nameSchema.optional().describe("A profile whose scenes should show the signal."),
  probe: z.boolean().default(false).describe("It is meant to teach, and is not built on."),
});
export type Experiment = z.infer<typeof experimentSchema>;

export const replies = {
  propose: notesSchema.extend({
    experiments: z.array(experimentSchema).max(3).describe("One to three. None if nothing is worth trying."),
  }),
  critique: z.strictObject({
    verdict: z.enum(["ok", "warn", "revise", "block"]),
    reason: words("Why, naming any lesson that it goes against."),
  }),
  revise: experimentSchema.extend({
    rebuttal: words("Why the lesson that blocked it does not apply, if you hold that.").optional(),
  }),
  distil: notesSchema.extend({
    verdict: z.enum(["confirmed", "refuted", "inconclusive"]),
    lesson: words("What a later proposer should know, and the evidence for it."),
    resolves: list(z.int().min(1), "The ids of the open hypotheses that this has settled."),
  }),
  reflect: z.strictObject({
    coverage: z
      .array(
        z.strictObject({
          axis,
          status: z.enum(["untouched", "partial", "exhausted", "closed"]),
          note: words("Why.", 1000),
        }),
      )
      .refine(
        (marks) =>
          marks.length === axes.length && new Set(marks.map((mark) => mark.axis)).size === axes.length,
        {
          error: `mark each axis once: ${axes.join(", ")}`,
        },
      ),
    frontier: list(
      z.strictObject({ axis, idea: words("What to try.", 1000) }),
      "What is left, the most promising first.",
    ),
  }),
};
export type Replies = { [Role in keyof typeof replies]: z.infer<(typeof replies)[Role]> };

interface Lesson {
  iteration: number;
  name: string;
  /** The proposer's word. `axes` are from the diff, and are empty for an experiment that never ran. */
  axis: Axis;
  axes: Axis[];
  verdict: Replies["distil"]["verdict"];
  lesson: string;
  /** Its runs are this candidate's. */
  candidate: number | null;
  critique: Replies["critique"] | null;
}

/** What KDLoop has learnt. Every field is JSON. */
export class Knowledge {
  iterations = 0;
  facts: { iteration: number; text: string }[] = [];
  /** The open ones. */
  hypotheses: { id: number; iteration: number; text: string }[] = [];
  lessons: Lesson[] = [];
  coverage: Replies["reflect"]["coverage"] = axes.map((axis) => ({ axis, status: "untouched", note: "" }));
  frontier: Replies["reflect"]["frontier"] = [];
  profiles: z.infer<typeof profileSchema>[] = [];
  scripts: z.infer<typeof scriptSchema>[] = [];
  readonly #conjectured = new Set<string>();

  /** Says whether a fact or a hypothesis was new, or a hypothesis was settled. Profiles and scripts replace by name. */
  note(notes: z.infer<typeof notesSchema> & { resolves?: number[] }): boolean {
    const iteration = this.iterations;
    const open = this.hypotheses.filter(({ id }) => !notes.resolves?.includes(id));
    const facts = [...new Set(notes.facts)].filter((text) => !this.facts.some((fact) => fact.text === text));
    const raised = [...new Set(notes.hypotheses)].filter((text) => !this.#conjectured.has(text));
    const taught = open.length < this.hypotheses.length || facts.length + raised.length > 0;
    this.facts.push(...facts.map((text) => ({ iteration, text })));
    this.hypotheses = [
      ...open,
      ...raised.map((text) => ({ id: this.#conjectured.add(text).size, iteration, text })),
    ];
    this.profiles = byName([...this.profiles, ...notes.profiles]);
    this.scripts = byName([...this.scripts, ...notes.scripts]);
    return taught;
  }

  learn(lesson: Lesson): void {
    this.lessons.push(lesson);
    this.coverage = this.coverage.map((mark) =>
      mark.status === "untouched" && lesson.axes.includes(mark.axis) ? { ...mark, status: "partial" } : mark,
    );
  }

  isExhausted(): boolean {
    return this.coverage.every(({ status }) => status === "exhausted" || status === "closed");
  }
}

const byName = <Named extends { name: string }>(all: Named[]) => [
  ...new Map(all.map((each) => [each.name, each])).values(),
];

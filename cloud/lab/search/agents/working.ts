import { keepLatest } from "@cellwright/host/keep-latest";
import { programFilesSchema } from "@cellwright/protocol/programs/program";
import { z } from "zod";
import { listEpisodes } from "../../../episodes/queries.ts";
import { agentTool, type ToolAnswer, type Toolbox } from "../../assignments/employer.ts";
import { stillWaiting, waitOut } from "../../assignments/waiter.ts";
import { programFolder } from "../../assignments/wire.ts";
import { resultOf } from "../../reports/result.ts";
import { checkEntry } from "../entry.ts";
import { requireCandidate, requireSearch } from "../history.ts";
import type { Searches } from "../searches.ts";
import { maxTries, type TurnFailure } from "../spec.ts";
import { isSmoking } from "../submissions.ts";
import type { TurnRow } from "../tables.ts";
import { replySchemaOf } from "./workspace.ts";

const over =
  "This assignment is over. Stop here, unless you were asked to do the whole search: then call the assignment tool over MCP, or run `cellwright work next`.";
const program = z.strictObject({ files: programFilesSchema.describe("The whole program's text, by path.") });
/** One assignment of each search is open at a time. */
const maxRemembered = 1000;

/** The tools that end an assignment, or lead to that. */
export class WorkingTools {
  readonly #searches: Searches;
  /** By assignment, the repeat that its last check found. An optimizer redraws on that, and not on an agent's word. */
  readonly #repeats = new Map<string, TurnFailure | undefined>();

  constructor(searches: Searches) {
    this.#searches = searches;
  }

  of(id: string, turn: TurnRow): Toolbox {
    const { submissions, parts } = this.#searches;
    const { move, search } = turn;
    const ending: Toolbox = {
      wait: agentTool({
        description: 'Goes on waiting for whatever answered "still waiting", or for a pause to end.',
        input: z.strictObject({}),
        afterClose: true,
        run: (_, { signal }) => this.#outcome(id, signal, Date.now()),
      }),
      give_up: agentTool({
        description: "Ends the assignment with nothing. The search goes on.",
        input: z.strictObject({ reason: z.string().trim().min(1).max(2000) }),
        run: async ({ reason }, { cause }) => {
          await submissions.giveUp(id, reason, cause, this.#repeats.get(id));
          return { result: { done: true, next: over } };
        },
      }),
    };
    if (move.kind !== "ask") return { ...this.#editing(id, turn), ...ending };
    const reply = agentTool({
      description:
        "Gives your answer, and ends the assignment. One of the wrong shape is refused, and costs nothing.",
      input: replySchemaOf(requireSearch(parts.core.store.db, search), move.role),
      async run(given, { cause }) {
        await submissions.reply(id, given, cause);
        return { result: { done: true, next: over } };
      },
    });
    return { reply, ...ending };
  }

  #editing(id: string, { search, move }: TurnRow): Toolbox {
    const { submissions, sources } = this.#searches;
    return {
      check: agentTool({
        description:
          "Says whether the program is sound and new, and what its edit is. It runs nothing, and uses no try.",
        input: program,
        folder: programFolder,
        run: async ({ files }) => {
          const history = this.#searches.history(search);
          const parent = await sources.variant(requireCandidate(history, move.parent).program);
          const checked = await checkEntry(history, { id: move.parent, ...parent }, { files, params: {} });
          this.#remember(id, "failure" in checked ? checked.failure : undefined);
          if ("failure" in checked)
            return { result: { ok: false, cause: checked.failure.cause, why: checked.failure.message } };
          const { axes, summary } = checked.entrant.edit;
          return {
            result: { ok: true, axes, change: summary, next: "If that is the edit you meant, submit." },
          };
        },
      }),
      submit: agentTool({
        description: `Checks the program and runs it on a few scenes. Unless it crashes, it joins the search. You have ${maxTries} tries.`,
        input: program,
        folder: programFolder,
        run: async ({ files }, { cause, signal }) => {
          const since = Date.now();
          await submissions.submit(id, { files, params: {} }, cause);
          this.#remember(id, submissions.turnOf(id).tries.at(-1)?.failure);
          return this.#outcome(id, signal, since);
        },
      }),
    };
  }

  /** A program that is still its parent repeats no edit. */
  #remember(id: string, failure: TurnFailure | undefined): void {
    const isRepeat = failure?.cause === "repeat" && failure.edit?.summary.length;
    keepLatest(this.#repeats.set(id, isRepeat ? failure : undefined), maxRemembered);
  }

  /** It needs nothing that a restart loses. */
  async #outcome(id: string, signal: AbortSignal, since: number): Promise<ToolAnswer> {
    const { submissions, parts } = this.#searches;
    const { db } = parts.core.store;
    const hindrance = () => {
      const turn = submissions.turnOf(id);
      if (!turn.open) return undefined;
      return submissions.whyWait(id) ?? (isSmoking(turn) ? "The smoke run is under way." : undefined);
    };
    const why = await waitOut(hindrance, signal, since);
    if (why) return stillWaiting(why);
    const outcome = await submissions.outcome(id, signal);
    if (!outcome)
      return { result: { next: submissions.turnOf(id).open ? "There is nothing to wait for." : over } };
    if ("candidate" in outcome) return { result: { done: true, candidate: outcome.candidate, next: over } };
    const { failure, triesLeft } = outcome;
    const deployment = submissions.turnOf(id).tries.at(-1)?.run;
    const smoke =
      deployment && listEpisodes(db, { deployment, limit: 20 }).items.map((each) => resultOf(db, each));
    const next = triesLeft > 0 ? "Mend it and submit again, or give up." : over;
    return {
      result: { done: triesLeft === 0, cause: failure.cause, why: failure.message, smoke, triesLeft, next },
    };
  }
}

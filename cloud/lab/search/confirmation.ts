import type { Cause } from "@cellwright/protocol/record/ids";
import { spendOf } from "../../models/spend.ts";
import { pairsLeft } from "../statistics/budget.ts";
import { usefulPrecision } from "../statistics/confirmation.ts";
import { splitOf, type Used } from "./budget.ts";
import { scenesOf } from "./heats.ts";
import { type History, requireCandidate } from "./history.ts";
import type { SearchParts } from "./parts.ts";
import type { CandidateRow } from "./tables.ts";

/** Orders the comparison, which draws its scenes in secret, and returns its id. Call inside `Store.write`. */
export function orderConfirmation(
  { core, comparisons }: SearchParts,
  history: History,
  { winner, used }: { winner: CandidateRow; used: Used },
  cause: Cause,
): string {
  const { id, spec, episodes } = history;
  const { setting, baseline, metric, selector, priority, caps, models: names } = spec;
  const split = splitOf(spec);
  // Requests of a race that was cut short may yet be charged.
  const spend = Math.max(0, caps.spend - used.spend - spendOf(core.store.db, id).reserved);
  return comparisons.order(
    {
      ...{ parent: id, setting, baseline, candidate: winner.program, metric, selector, priority },
      identity: requireCandidate(history, 0).identity,
      episodes: 2 * pairsLeft(split, { spent: episodes, isChain: winner.parent !== 0 }),
      precision: usefulPrecision,
      // Every scene that the search could have reached.
      exclude: scenesOf(spec, "search", 0, split.race + split.smoke),
      caps: caps.prompts === null ? {} : { prompts: caps.prompts },
      ...(names.length > 0 && { models: { names, spend } }),
    },
    cause,
  );
}

import { type ErrorCode, type Failure, isServerFault } from "@cellwright/protocol/errors";
import type { Episode } from "../episodes/tables.ts";
import type { OpenSlot } from "./tables.ts";

/** Enough to ride out a few restarts, and few enough that a scene which kills its cell cannot do so for ever. */
export const maxLosses = 5;

/** A person stopped the episode or bumped a camera, which says nothing about the program. */
const byPeople: ErrorCode[] = ["held", "emergency_stop", "disarmed", "uncalibrated"];
/** The cell was taken or stopped between its presence and the order. */
const badTiming: ErrorCode[] = [...byPeople, "busy", "stale_lease", "expired"];
/** The job is paused or over, so its slot cannot be tried for ever. */
const byGateway: ErrorCode[] = ["model_unavailable", "spend_cap"];
/** The order itself is at fault, so any cell would decline it. */
const badOrder: ErrorCode[] = ["program_refused", "invalid_input", "too_large"];

export type Score = "succeeded" | "failed";
type Settlement = { score: Score } | { retry: { losses: number } } | { refusal: Failure } | "pending";

/** What a closed attempt means for a slot that has no score yet. The first ending to arrive scores, even late. */
export function settle(
  slot: Pick<OpenSlot, "episode" | "losses" | "pending">,
  attempt: Pick<Episode, "id" | "state" | "outcome" | "reason" | "phase" | "trial">,
): Settlement | undefined {
  const { id, state, outcome, reason, phase, trial } = attempt;
  const because = (codes: ErrorCode[]) => reason !== null && codes.includes(reason.code);
  if (outcome === "succeeded" || outcome === "failed") return { score: outcome };
  if (outcome === "pending") return slot.pending ? undefined : "pending";
  if (outcome === "refused" || (state === "declined" && because(badOrder))) {
    return { refusal: reason ?? { code: "program_refused", message: "The cell refused the episode." } };
  }
  // An attempt that was given up before has been counted.
  if (slot.episode !== id) return undefined;
  if (reason && isServerFault(reason)) {
    // A cell whose server is down takes no work, so one that fails again and again will not mend.
    const losses = slot.losses + (state === "declined" ? 0 : 1);
    return losses < maxLosses ? { retry: { losses } } : { refusal: reason };
  }
  const blameless =
    phase === "awaiting_reset" || because(byGateway) || because(state === "declined" ? badTiming : byPeople);
  // A cell that vanished may have had the program running, whatever had reached the ledger by then.
  const mayHaveRun = state === "lost" || phase === "begun";
  // Someone stopped the episode or its daemon. A program can bring about any other halt by its own `hold`.
  const onPurpose = reason?.details?.onPurpose === true;
  // Only a program that uses models can meet a cloud that is away, so failing it would favour one that uses none.
  const cloudWasAway = reason?.code === "offline" && reason.details?.during === "model call";
  if (trial && mayHaveRun && !blameless && !onPurpose && !cloudWasAway) return { score: "failed" };
  const losses = slot.losses + (blameless ? 0 : 1);
  return losses < maxLosses ? { retry: { losses } } : { score: "failed" };
}

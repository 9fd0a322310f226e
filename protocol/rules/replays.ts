import type { Failure } from "../errors.ts";
import type { Ending } from "../record/events.ts";

/** The check that ended an episode, if one did. */
export function stoppingCheck(reason: Failure | null): { name: string; measured: number | null } | undefined {
  const { name, measured } = reason?.details ?? {};
  if (reason?.code !== "check_failed" || typeof name !== "string") return undefined;
  return { name, measured: typeof measured === "number" ? measured : null };
}

/** The same program on the same scene, with checks lifted. */
interface Replay extends Pick<Ending, "reason" | "verdict"> {
  outcome: Ending["outcome"] | null;
  /** The checks that failed and were let through, in order. */
  lifted: readonly { name: string; measured: number | null }[];
}

export interface StopVerdict {
  check: string;
  /** Null when the replay cannot say. */
  needed: boolean | null;
  /** The check failed again at the same value, so the replay shows what would have followed. */
  reproduced: boolean;
  /** A sentence or two for a person or an agent. */
  why: string;
}

/** On the virtual clock a replay is exact. This only allows for another machine's last digits. */
const isSame = (a: number | null, b: number | null) =>
  a === null || b === null ? a === b : Math.abs(a - b) <= 1e-6 * Math.max(Math.abs(a), Math.abs(b));

/** Whether a check was right to stop an episode, going by its replay. Undefined if no check stopped it. */
export function judgeStop(stopped: Pick<Ending, "reason">, replay: Replay): StopVerdict | undefined {
  const stop = stoppingCheck(stopped.reason);
  if (!stop) return undefined;
  const check = stop.name;
  const again = replay.lifted.find(({ name }) => name === check);
  if (!again) {
    const why = `The replay did not reproduce the stop: it let no failure of "${check}" through, so it shows nothing.`;
    return { check, needed: null, reproduced: false, why };
  }
  const reproduced = isSame(stop.measured, again.measured);
  const { needed, why } = sequel(replay);
  const caveat = " The replay measured another value, so it did not reproduce the stop exactly.";
  return { check, needed, reproduced, why: reproduced ? why : why + caveat };
}

function sequel({ outcome, reason, verdict, lifted }: Replay): Pick<StopVerdict, "needed" | "why"> {
  const names = [...new Set(lifted.map(({ name }) => `"${name}"`))].join(" and ");
  const replay = `with ${names} lifted, the replay`;
  if (outcome === "succeeded") return { needed: false, why: `The stop was not needed: ${replay} succeeded.` };
  if (outcome !== "failed") return { needed: null, why: `Undecided: ${replay} has no verdict.` };
  const next = stoppingCheck(reason);
  if (next) return { needed: null, why: `Undecided: ${replay} was stopped by the check "${next.name}".` };
  const unmet = verdict?.conditions.filter(({ met }) => !met).map(({ description }) => description) ?? [];
  const how = reason?.message ?? (unmet.length > 0 ? `Not met: ${unmet.join("; ")}.` : "");
  return { needed: true, why: `The stop was needed: ${replay} failed. ${how}`.trim() };
}

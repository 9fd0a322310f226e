/** How a turn ended. */
export interface TurnEnd {
  /** `interrupted` is by the runner, and `failed` an error or a crash. */
  how: "ended" | "interrupted" | "failed";
  /** The stop reason, or the error. */
  detail: string;
  /** How many of the assignment's tools it called. */
  calls: number;
  /** Whether a model host failed to take a connection, or the agent waited on it in vain. */
  unreachable: boolean;
  /** It should have told what it cost, and did not. */
  uncounted?: boolean;
}

/** Turns in a row: with no call, with no change in the job's progress, and lost to the provider. */
interface Tally {
  idle: number;
  stalled: number;
  outages: number;
}

export const freshTally: Tally = { idle: 0, stalled: 0, outages: 0 };
const limits = { idle: 3, stalled: 10 };

const outageWords =
  /\b(429|50[0234]|529)\b|overload|rate.?limit|too many requests|unavailable|resource.?exhausted|high demand|timed? ?out|ECONN|ENOTFOUND|EAI_AGAIN|fetch failed|(connection|network) error|(cannot|unable to) connect/i;

/** ACP has no code for a provider's outage, so this goes by the proxy and by the agent's words. */
export function isOutage({ how, detail, calls, unreachable }: TurnEnd): boolean {
  return how === "failed"
    ? unreachable || outageWords.test(detail)
    : how === "ended" && unreachable && calls === 0;
}

/** From 2 s, doubling to five minutes. */
export const backOffSeconds = (outages: number) => Math.min(300, 2 ** outages);

/** `advanced` is whether the job's progress changed during the turn. */
export function tallied(tally: Tally, end: TurnEnd, advanced: boolean): Tally {
  const worked = end.calls > 0;
  const { idle, stalled, outages } = advanced
    ? freshTally
    : worked
      ? { ...freshTally, stalled: tally.stalled }
      : tally;
  if (isOutage(end)) return { idle, stalled, outages: outages + 1 };
  if (end.how === "interrupted" || advanced) return { idle, stalled, outages };
  return { idle: worked ? 0 : idle + 1, stalled: stalled + 1, outages: 0 };
}

export function whyGiveUp({ idle, stalled }: Tally, last: TurnEnd): string | undefined {
  const ending = `The last ended with: ${last.detail}`;
  if (idle >= limits.idle)
    return `The agent called none of the assignment's tools in ${idle} turns. ${ending}`;
  if (stalled >= limits.stalled) return `The work has not advanced in ${stalled} turns. ${ending}`;
  return undefined;
}

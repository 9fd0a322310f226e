import type { Outputs } from "../api/trpc.ts";
import { JobRow } from "../deployments/job-list.tsx";
import { Meter } from "../deployments/progress.tsx";
import { routes } from "../shell/routes.ts";
import { GainGauge } from "./gain.tsx";

export type Comparison = Outputs["comparisons"]["get"];

export function titleOf({ baseline, candidate }: Comparison): string {
  return candidate.name === baseline.name
    ? `Two versions of ${baseline.name}`
    : `${candidate.name} against ${baseline.name}`;
}

export function Scored({ episodes, maxEpisodes, active, pending }: Comparison) {
  return (
    <span className="gauge">
      <span>
        <strong>{episodes.toLocaleString("en")}</strong> of at most {maxEpisodes.toLocaleString("en")}{" "}
        episodes
        {pending > 0 && `, ${pending} awaiting a verdict`}
      </span>
      <Meter parts={{ good: episodes, busy: active + pending }} of={maxEpisodes} />
    </span>
  );
}

export function ComparisonRow(comparison: Comparison) {
  const { id, task, metric, parent, state, result, reason, waiting } = comparison;

  return (
    <JobRow
      job={comparison}
      href={routes.comparison(id)}
      title={titleOf(comparison)}
      facts={[task, metric, parent && "A search's confirmation"]}
      remark={reason?.message ?? waiting}
    >
      <Scored {...comparison} />
      {result?.pairs ? (
        <GainGauge {...result} testing={state === "running"} />
      ) : (
        <span className="muted small">{result ? "No pair is scored" : "Blind until it ends"}</span>
      )}
    </JobRow>
  );
}

import type { Outputs } from "../api/trpc.ts";
import { GainGauge } from "../comparison/gain.tsx";
import { points } from "../comparison/gain-scale.ts";
import { JobRow } from "../deployments/job-list.tsx";
import { PhaseBar } from "../lab/standing.tsx";
import { count } from "../parts/format.ts";
import { routes } from "../shell/routes.ts";
import "./search.css";

export type Search = Outputs["searches"]["get"];

const phases = { search: "Search", confirm: "Confirm", ablate: "Ablate" };

export function SearchPhases({ phase, state, result }: Search) {
  const skipped = result?.winner === null ? "confirm" : undefined;
  return <PhaseBar {...{ phases, phase, state }} skipped={skipped} />;
}

/** Whether the winner has been measured since it was frozen. A blind confirmation shows nothing until it ends. */
export const isMeasured = (result: NonNullable<Search["result"]>) =>
  result.pairs > 0 || result.threePass !== null;

export const isTesting = ({ state, phase }: Search) => state === "running" && phase === "confirm";

export function Axes({ axes }: { axes: string[] }) {
  return (
    <span className="tags">
      {axes.map((axis) => (
        <span key={axis}>{axis}</span>
      ))}
    </span>
  );
}

export function SearchRow(search: Search) {
  const { id, program, task, optimizer, candidates, result, leader, waiting, reason } = search;

  return (
    <JobRow
      job={search}
      href={routes.search(id)}
      title={program.name}
      facts={[task, optimizer, count(candidates, "candidate")]}
      remark={reason?.message ?? waiting?.message}
    >
      <SearchPhases {...search} />
      {result && isMeasured(result) ? (
        <GainGauge {...result} testing={isTesting(search)} />
      ) : (
        <span className="muted small">
          {leader.id === 0
            ? "No candidate leads the baseline"
            : `Unconfirmed: ${points(leader.gain)} points on its own scenes`}
        </span>
      )}
    </JobRow>
  );
}

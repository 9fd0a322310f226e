import type { Outputs } from "../api/trpc.ts";
import { count } from "../parts/format.ts";
import { useFirst } from "../parts/pager.tsx";
import { along } from "../stats/scales.ts";
import { axisOver, boundsOf } from "./axis.ts";
import "./margins.css";

type CheckMargins = Outputs["reports"]["margins"][number];

/** How near each of a program's checks came to its limits, each on a scale of its own. */
export function Margins({ checks }: { checks: CheckMargins[] }) {
  const { shown, more } = useFirst(checks, 8);
  return (
    <>
      <div className="card">
        <ul className="margins">
          {shown.map((check) => (
            <li key={check.name}>
              <span>
                <strong>{check.name}</strong>
                <Tally {...check} />
              </span>
              <Spread {...check} />
              <Figures {...check} />
            </li>
          ))}
        </ul>
        <small className="margins-key">
          The bar spans each run's worst value, and the dot is their median. The hatched part fails
          {checks.some(({ limitVaries }) => limitVaries) && " by the latest run's limits"}.
        </small>
      </div>
      {more}
    </>
  );
}

function Tally({ runs, failures, replays }: CheckMargins) {
  const findings = [
    [replays?.notNeeded, "not needed"],
    [replays?.needed, "needed"],
    [replays?.undecided, "undecided"],
  ] as const;
  const found = findings.flatMap(([n, finding]) => (n ? `${count(n, "stop")} ${finding}` : []));
  return (
    <>
      <small className="margin-tally" data-tone={failures > 0 ? "stop" : "quiet"}>
        {failures > 0 ? `Failed in ${failures} of` : "Passed in"} {count(runs, "run")}
      </small>
      {found.length > 0 && <small>Replays: {found.join(", ")}</small>}
    </>
  );
}

function Spread({ min, median, max, limit }: CheckMargins) {
  const bounds = boundsOf(limit);
  // With one limit and steady values, only zero gives a scale by which a margin looks wide or narrow.
  const place = axisOver([min, max, bounds.min ?? 0, bounds.max ?? 0]);
  return (
    <span className="spread-plot" aria-hidden>
      {bounds.min !== undefined && (
        <span className="beyond" data-side="min" style={{ width: along(place(bounds.min)) }}>
          <span>{bounds.min}</span>
        </span>
      )}
      {bounds.max !== undefined && (
        <span className="beyond" data-side="max" style={{ width: along(1 - place(bounds.max)) }}>
          <span>{bounds.max}</span>
        </span>
      )}
      {min !== null && max !== null && (
        <i style={{ left: along(place(min)), width: along(place(max) - place(min)) }} />
      )}
      {median !== null && <b style={{ left: along(place(median)) }} />}
    </span>
  );
}

function Figures({ min, median, max, limit, limitVaries, worstSuccessMargin }: CheckMargins) {
  const measured = min === max ? min : `${min} to ${max}, median ${median}`;
  return (
    <span className="small">
      {measured ?? "No finite number"}
      <small>
        Needs {limitSigns(limit)}
        {limitVaries && " in the latest run"}
      </small>
      {worstSuccessMargin !== null && <small>Least margin in a success: {worstSuccessMargin}</small>}
    </span>
  );
}

export const limitSigns = (limit: string) => limit.replace(">=", "≥").replace("<=", "≤");

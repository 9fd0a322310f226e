import { wilsonInterval } from "@cellwright/protocol/proportion";
import { useLiveness } from "../api/live.tsx";
import type { Deployment } from "../api/trpc.ts";
import { Badge, type Status } from "../parts/badge.tsx";
import { moment, percent } from "../parts/format.ts";
import { along } from "../stats/scales.ts";

const statuses: Record<string, Status> = {
  scheduled: { tone: "quiet", label: "Scheduled" },
  waiting: { tone: "quiet", label: "Waiting" },
  running: { tone: "busy", label: "Running" },
  paused: { tone: "quiet", label: "Paused" },
  finished: { tone: "quiet", label: "Finished" },
  capped: { tone: "quiet", label: "Capped" },
  cancelled: { tone: "quiet", label: "Cancelled" },
  failed: { tone: "stop", label: "Failed" },
  rolled_back: { tone: "stop", label: "Rolled back" },
  taken_over: { tone: "quiet", label: "Taken over" },
} satisfies Record<Deployment["status"] | "taken_over", Status>;

export function JobBadge({ state, status }: Record<"state" | "status", string>) {
  if (useLiveness().stale && state === "running") return <Badge tone="absent" label="Unknown" />;
  return <Badge {...(statuses[status] ?? { tone: "quiet", label: status })} />;
}

/** Why it has no episode under way, with a start in the reader's own time. */
export function whyWaiting({ status, startAt, waiting }: Deployment): string | null {
  return status === "scheduled" ? `It starts on ${moment(startAt)}.` : waiting;
}

export function Meter({ parts, of }: { parts: Partial<Record<Status["tone"], number>>; of: number }) {
  return (
    <span className="meter">
      {Object.entries(parts).map(([tone, n]) => (
        <i key={tone} data-tone={tone} style={{ width: along(n / of) }} />
      ))}
    </span>
  );
}

export function Progress({ deployment }: { deployment: Deployment }) {
  const { episodes, done, succeeded, failed, active, pending } = deployment;
  const byIncumbent = done - succeeded - failed;
  const parts = { good: succeeded, stop: failed, quiet: byIncumbent, busy: active + pending };
  return (
    <span className="gauge">
      <span>
        <strong>{done.toLocaleString("en")}</strong> of {episodes.toLocaleString("en")} scored
        {failed > 0 && `, ${failed} failed`}
        {byIncumbent > 0 && `, ${byIncumbent} by the incumbent`}
        {pending > 0 && `, ${pending} awaiting a verdict`}
      </span>
      <Meter parts={parts} of={episodes} />
    </span>
  );
}

/** The rate among scored episodes, drawn inside its interval on a scale from 0 to 100%. */
export function SuccessRate({ succeeded, failed }: { succeeded: number; failed: number }) {
  const scored = succeeded + failed;
  const { low, high } = wilsonInterval(succeeded, scored);
  if (scored === 0) {
    return (
      <span className="gauge">
        <span>
          <strong>–</strong> no success rate yet
        </span>
        <span className="interval" />
      </span>
    );
  }
  return (
    <span className="gauge">
      <span>
        <strong>{percent(succeeded / scored)}</strong> success,{" "}
        <span className="unbroken">
          95% interval {percent(low)} to {percent(high)}
        </span>
      </span>
      <span className="interval">
        <i style={{ left: along(low), width: along(high - low) }} />
        <b style={{ left: along(succeeded / scored) }} />
      </span>
    </span>
  );
}

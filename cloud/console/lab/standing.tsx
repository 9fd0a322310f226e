import type { Outputs } from "../api/trpc.ts";
import { Meter } from "../deployments/progress.tsx";
import { age } from "../parts/format.ts";
import "./lab.css";

export type Summary = Outputs["explorations"]["list"]["items"][number];
export type Exploration = Outputs["explorations"]["get"];

interface PhaseBarProps<Phase extends string> extends Pick<Summary, "state"> {
  phases: Record<Phase, string>;
  phase: Phase;
  skipped?: Phase;
}

/** A job's three phases, with the one that it has reached. */
export function PhaseBar<Phase extends string>({ phases, phase, state, skipped }: PhaseBarProps<Phase>) {
  const names = Object.keys(phases);
  const reached = names.indexOf(phase);
  const stateOf = (index: number) => {
    if (names[index] === skipped) return "skipped";
    if (index > reached) return state === "finished" ? "skipped" : "ahead";
    if (index < reached || state === "finished") return "done";
    return state === "running" ? "now" : "ended here";
  };
  return (
    <ol className="phases" aria-label="Phases">
      {Object.values<string>(phases).map((label, index) => (
        <li
          key={label}
          data-state={stateOf(index)}
          aria-current={stateOf(index) === "now" ? "step" : undefined}
        >
          {label} <small>{stateOf(index)}</small>
        </li>
      ))}
    </ol>
  );
}

const phases = { hand: "By hand", repair: "Write and repair", deploy: "Deploy" };

/** A repair of a deployment skips the first. */
export function Phases({ phase, state, from }: Summary) {
  return <PhaseBar {...{ phases, phase, state }} skipped={from ? "hand" : undefined} />;
}

const whole = (n: number) => n.toLocaleString("en");
const dollars = (usd: number) => `$${usd.toFixed(2)}`;
const span = (hours: number) => (hours < 1 ? age(hours * 3_600_000) : `${Number(hours.toFixed(1))} h`);

const gauges = [
  { key: "hours", label: "Time", text: span },
  { key: "episodes", label: "Episodes", text: whole },
  { key: "prompts", label: "Operator prompts", text: whole },
  { key: "spend", label: "Reported spend", text: dollars },
] as const;
type Cap = (typeof gauges)[number]["key"];

interface BudgetProps {
  budget: {
    caps: Record<Cap, number | null>;
    used: Record<Cap, number>;
    reserved: Partial<Record<Cap, number>>;
  };
  /** The one that stopped the job. */
  cap: Cap | null;
  /** The phase for which a share is still set aside, as a verb. */
  keptTo: string | false;
}

/** What is used of each cap. The pale part is set aside. */
export function Budget({ budget: { caps, used, reserved }, cap, keptTo }: BudgetProps) {
  return (
    <ul className="card budget">
      {gauges.map(({ key, label, text }) => {
        const [most, aside] = [caps[key], keptTo ? (reserved[key] ?? 0) : 0];
        const parts = { [cap === key ? "stop" : "good"]: used[key], busy: aside };
        return (
          <li key={key} className="gauge">
            {label}
            <span>
              <strong>{text(used[key])}</strong> {most === null ? "with no cap" : `of ${text(most)}`}
              {aside > 0 && `, ${text(aside)} kept to ${keptTo}`}
            </span>
            <Meter parts={most === null ? {} : parts} of={most || 1} />
          </li>
        );
      })}
    </ul>
  );
}

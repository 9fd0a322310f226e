import type { ReactNode } from "react";
import { Badge, type Status } from "../parts/badge.tsx";
import { along } from "../stats/scales.ts";
import { type GainScale, gainScale, type Interval, points, pointsBetween } from "./gain-scale.ts";
import "./gain.css";

const verdicts = {
  confirmed: { tone: "good", label: "Confirmed" },
  directional: { tone: "quiet", label: "Directional" },
  "no gain": { tone: "absent", label: "No gain" },
} satisfies Record<string, Status>;

interface Gain {
  gain: number;
  interval: Interval | null;
  /** What the search itself saw. */
  peak?: number;
}

interface Finding extends Gain {
  verdict: keyof typeof verdicts;
}

export const extentOf = ({ gain, interval, peak = 0 }: Gain) => [
  gain,
  peak,
  ...(interval ? [interval.low, interval.high] : []),
];

/** A gain inside its interval, against zero. It has the accent colour only if `sure`. */
export function GainBar(props: Gain & { sure: boolean; scale?: GainScale; ticked?: boolean }) {
  const { gain, interval, peak, sure, ticked, scale: { at, ticks } = gainScale(extentOf(props)) } = props;
  const left = (value: number) => ({ left: along(at(value)) });
  return (
    <span className="gain-bar" data-tone={sure ? "good" : "quiet"} data-ticked={ticked} aria-hidden>
      {interval && (
        <i style={{ ...left(interval.low), width: along(at(interval.high) - at(interval.low)) }} />
      )}
      <span className="gain-zero" style={left(0)} />
      {peak !== undefined && <span className="gain-peak" style={left(peak)} />}
      <b style={left(gain)} />
      {ticked &&
        ticks.map((tick) => (
          <span key={tick} className="gain-tick" style={left(tick)}>
            {points(tick)}
          </span>
        ))}
    </span>
  );
}

/** Until a test ends, only a confirmation is a verdict. */
function VerdictBadge({ verdict, testing }: Pick<Finding, "verdict"> & { testing?: boolean }) {
  const status: Status =
    testing && verdict !== "confirmed" ? { tone: "quiet", label: "Undecided" } : verdicts[verdict];
  return <Badge {...status} />;
}

/** For a row of a list. */
export function GainGauge({
  testing,
  scale,
  ...finding
}: Finding & { testing?: boolean; scale?: GainScale }) {
  const { verdict, gain, interval } = finding;
  return (
    <span className="gauge">
      <span className="row">
        <VerdictBadge verdict={verdict} testing={testing} />
        <span>
          <strong>{points(gain)}</strong> points
          {interval && <span className="unbroken">, {pointsBetween(interval)}</span>}
        </span>
      </span>
      <GainBar {...finding} scale={scale} sure={verdict === "confirmed"} />
    </span>
  );
}

const meanings = {
  confirmed: "The gain holds on held-out scenes.",
  directional: "It looks better, but luck could explain that.",
  "no gain": "Nothing shows that it is better.",
};

interface VerdictProps extends Finding {
  testing: boolean;
  rough: boolean;
  /** What the gain was measured on. */
  basis: string;
  /** Further figures and notes. */
  beside?: ReactNode;
  children?: ReactNode;
}

export function Verdict({ testing, rough, basis, beside, children, ...finding }: VerdictProps) {
  const { verdict, gain, interval } = finding;
  return (
    <div className="card padded stack">
      <p className="row">
        <VerdictBadge verdict={verdict} testing={testing} />
        {testing && verdict !== "confirmed" ? "The test is under way." : meanings[verdict]}
      </p>
      <div className="figures">
        <Figure value={points(gain)} unit="points">
          {interval && `95% interval ${pointsBetween(interval)}, `}
          {basis}
        </Figure>
        {beside}
      </div>
      <GainBar {...finding} sure={verdict === "confirmed"} ticked />
      {rough && (
        <small>The figure is rough, and probably high: a test tends to end on a lucky stretch.</small>
      )}
      {children}
    </div>
  );
}

export function Figure(props: { value: string; unit: ReactNode; lesser?: boolean; children: ReactNode }) {
  return (
    <p className="figure" data-lesser={props.lesser}>
      <strong>{props.value}</strong> {props.unit} <small>{props.children}</small>
    </p>
  );
}

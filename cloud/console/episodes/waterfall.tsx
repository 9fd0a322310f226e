import { useQuery } from "@tanstack/react-query";
import type { CSSProperties } from "react";
import { client, type Outputs, trpc } from "../api/trpc.ts";
import { Expands } from "../parts/expands.tsx";
import { count, seconds } from "../parts/format.ts";
import { useFirst } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { maxIndent } from "./timeline.tsx";
import "./waterfall.css";

type Trace = Outputs["traces"]["get"];
type Span = Trace["spans"][number];

const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : seconds(ms / 1000));

/** An episode's spans on the cloud's wall clock, from its order to its verdict. */
export function Waterfall({ id }: { id: string }) {
  // Filed under episodes, so that it is fetched again as the episode grows.
  const queryKey = [...trpc.episodes.pathKey(), "trace", id];
  const query = useQuery({ queryKey, queryFn: () => client.traces.get.query({ id }) });
  return <Loaded query={query}>{(trace) => <Spans {...trace} />}</Loaded>;
}

function Spans({ spans }: Trace) {
  const { shown, more } = useFirst(spans, 300);
  const [root] = spans;
  if (!root) return <Empty title="Nothing recorded" />;
  // A verdict or a correction may come days later, and would squeeze all else into one pixel.
  const worked = spans
    .filter(({ kind }) => kind !== "episode" && kind !== "verdict")
    .reduce((latest, { end }) => Math.max(latest, end - root.start), 0);
  const cut = worked > 0 && root.end - root.start > 2 * worked + 1000;
  const whole = cut ? worked * 1.05 : root.end - root.start || 1;
  const share = (time: number) => Math.min(1, (time - root.start) / whole);
  return (
    <>
      <p className="muted small">
        {count(spans.length, "span")} over {duration(root.end - root.start)} of wall time. A simulated cell's
        own clock runs faster.
        {cut && ` The bars stop at ${duration(whole)}, since the last verdict came later.`}
      </p>
      <ol className="timeline waterfall card" aria-label="Spans">
        {shown.map((span) => {
          const style = {
            "--depth": Math.min(span.depth, maxIndent),
            "--from": share(span.start),
            "--length": share(span.end) - share(span.start),
          } as CSSProperties;
          return (
            <li key={span.id} data-span={span.kind} data-fault={span.status === "error"} style={style}>
              <SpanRow span={span} origin={root.start} />
            </li>
          );
        })}
      </ol>
      {more}
    </>
  );
}

function SpanRow({ span, origin }: { span: Span; origin: number }) {
  const { name, message, status, start, end, attributes, events } = span;
  return (
    <Expands
      summary={
        <span className="line">
          <span className="line-text clipped">
            <span className="line-name">{name}</span> <span className="line-detail">{message}</span>
          </span>
          <span className="line-track" />
          <span className="line-time">{status === "unfinished" ? "no end" : duration(end - start)}</span>
        </span>
      }
    >
      {() => (
        <dl className="span-facts">
          {[
            ["starts at", duration(start - origin)],
            ...(message ? [["error", message]] : []),
            ...Object.entries(attributes).map(([key, value]) => [
              key.replace("cellwright.", ""),
              String(value),
            ]),
            ...events.map((event) => [
              `${event.name} at ${duration(event.time - origin)}`,
              Object.entries(event.attributes)
                .map(([key, value]) => `${key.replace("cellwright.", "")} ${value}`)
                .join(" · "),
            ]),
          ].map(([label, value], index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
    </Expands>
  );
}

import { money } from "@cellwright/protocol/models/settings";
import { storedImages } from "@cellwright/protocol/tools/images";
import { type CSSProperties, type ReactNode, useState } from "react";
import { describeCall, ModelCall } from "../models/model-call.tsx";
import { Expands } from "../parts/expands.tsx";
import { brief, count, figure, json, seconds } from "../parts/format.ts";
import { Choices, Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Empty } from "../parts/states.tsx";
import { type CallRow, type CheckRow, isFault, type ModelRow, nameOf, type Row } from "./rows.ts";

const kinds = { all: "All", call: "Calls", check: "Checks", note: "Logs" };
const withModels = { ...kinds, model: "Models" };
/** Deeper steps would leave no room for their names on a phone. */
export const maxIndent = 4;

interface Jumps {
  onShowFrames(call: number): void;
  onSeek(t: number): void;
}

export function Timeline({ rows, ...jumps }: Jumps & { rows: Row[] }) {
  const [kind, setKind] = useState("all");
  const matching = rows.filter((row) => kind === "all" || row.kind === "step" || row.kind === kind);
  const { shown, more } = useFirst(matching, 300);
  const span = rows.reduce((latest, { start, end }) => Math.max(latest, end ?? start), 0) || 1;
  const asks = rows.filter((row) => row.kind === "model");
  const cost = asks.reduce((sum, { ending }) => sum + (ending?.cost ?? 0), 0);
  const options: Record<string, string> = asks.length > 0 ? withModels : kinds;
  return (
    <Section
      title="Timeline"
      aside={<Choices label="Show" options={options} value={kind} onChange={setKind} />}
    >
      {asks.length > 0 && (
        <small>
          {count(asks.length, "model call")} cost {money(cost)}.
        </small>
      )}
      {shown.length === 0 ? (
        <Empty title="Nothing recorded" />
      ) : (
        <ol className="timeline card">
          {shown.map((row) => {
            const style = {
              "--depth": Math.min(row.depth, maxIndent),
              "--from": row.start / span,
              "--length": ((row.end ?? span) - row.start) / span,
            } as CSSProperties;
            return (
              <li
                key={row.position}
                data-kind={row.kind}
                data-fault={isFault(row)}
                data-lifted={row.kind === "check" ? row.check.lifted : undefined}
                style={style}
              >
                {row.kind === "call" ? (
                  <Call row={row} {...jumps} />
                ) : row.kind === "model" ? (
                  <Ask row={row} />
                ) : (
                  <Line row={row} onSeek={jumps.onSeek}>
                    {detailOf(row)}
                  </Line>
                )}
              </li>
            );
          })}
        </ol>
      )}
      {more}
    </Section>
  );
}

function Line({ row, onSeek, children }: { row: Row; onSeek?: Jumps["onSeek"]; children?: ReactNode }) {
  const lasts = row.kind === "step" || row.kind === "call" || row.kind === "model";
  return (
    <span className="line">
      {onSeek ? (
        <button
          type="button"
          className="line-time"
          title="Show in the replay"
          onClick={() => onSeek(row.start)}
        >
          {row.start.toFixed(2)}
        </button>
      ) : (
        <span className="line-time">{row.start.toFixed(2)}</span>
      )}
      <span className="line-text">
        <span className="line-name">{nameOf(row)}</span> <span className="line-detail">{children}</span>
      </span>
      <span className="line-track" />
      <span className="line-time">
        {lasts && (row.end === undefined ? "no end" : seconds(row.end - row.start))}
      </span>
    </span>
  );
}

function detailOf(row: Exclude<Row, CallRow | ModelRow>): string {
  if (row.kind === "step") return row.ok === false ? "did not finish" : "";
  return row.kind === "note" ? row.text : describeCheck(row.check);
}

function describeCheck({ measured, min, max, margin, passed, lifted }: CheckRow["check"]): string {
  const limits = [min !== undefined && `≥ ${figure(min)}`, max !== undefined && `≤ ${figure(max)}`];
  return [
    ...(lifted ? ["lifted"] : []),
    `${passed ? "passed" : "failed"} at ${measured === null ? "no finite number" : figure(measured)}`,
    `needs ${limits.filter(Boolean).join(" and ")}`,
    ...(margin === null ? [] : [`margin ${figure(margin)}`]),
  ].join(" · ");
}

function Ask({ row }: { row: ModelRow }) {
  return (
    <Expands summary={<Line row={row}>{describeCall(row)}</Line>}>{() => <ModelCall row={row} />}</Expands>
  );
}

function Call({ row, onShowFrames, onSeek }: Jumps & { row: CallRow }) {
  const { call, args, result, error, end } = row;
  return (
    <Expands summary={<Line row={row}>{error ? error.message : brief(args)}</Line>}>
      {() => (
        <div className="call">
          <div>
            <h3>Arguments</h3>
            <pre>{json(args)}</pre>
            <div className="row">
              <button type="button" onClick={() => onSeek(row.start)}>
                Show in the replay
              </button>
              {storedImages(result).length > 0 && (
                <button type="button" onClick={() => onShowFrames(call)}>
                  Show its frames
                </button>
              )}
            </div>
          </div>
          <div>
            <h3>{error ? "Error" : "Result"}</h3>
            <pre>{end === undefined ? "None recorded." : json(error ?? result)}</pre>
          </div>
        </div>
      )}
    </Expands>
  );
}

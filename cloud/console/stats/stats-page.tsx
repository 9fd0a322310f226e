"use client";

import { bucketMs } from "@cellwright/protocol/rules/periods";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { client } from "../api/trpc.ts";
import { count, nameOf, percent } from "../parts/format.ts";
import { Choices, PageHead, Section } from "../parts/layout.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { ArmUse, Waits } from "./bars.tsx";
import { intervalText, SuccessChart } from "./success-chart.tsx";

const periods = { all: "All", month: "30 days", week: "7 days", day: "24 hours", hour: "1 hour" };
type Period = keyof typeof periods;

/** A month starts at a local midnight, so that its days are the reader's. */
function startOf(period: Period): number | undefined {
  if (period === "all") return undefined;
  if (period === "month") return new Date(Date.now() - 29 * bucketMs.day).setHours(0, 0, 0, 0);
  return Date.now() - (period === "week" ? 7 * bucketMs.day : bucketMs[period]);
}

/** Figures move with the clock as well as with events, so they are polled. */
function useFigures<Data>(key: unknown[], queryFn: () => Promise<Data>) {
  return useQuery({ queryKey: ["stats", ...key], queryFn, refetchInterval: 10_000 });
}

export function StatsPage() {
  const [period, setPeriod] = useState<Period>("all");
  return (
    <>
      <PageHead title="Stats">
        <Choices label="Period" options={periods} value={period} onChange={setPeriod} />
      </PageHead>
      <Success period={period} />
      <div className="stats-pair">
        <Arms period={period} />
        <OperatorWait period={period} />
      </div>
    </>
  );
}

const splits = { none: "Overall", program: "Program", task: "Task", cell: "Cell", deployment: "Deployment" };

function Success({ period }: { period: Period }) {
  const [split, setSplit] = useState<keyof typeof splits>("none");
  const by = split === "none" ? undefined : split;
  const query = useFigures(["success", period, by], () =>
    client.usage.success.query({ from: startOf(period), by }),
  );
  return (
    <Section
      title="Success"
      aside={<Choices label="Split by" options={splits} value={split} onChange={setSplit} />}
    >
      <Loaded query={query}>
        {({ overall, series, omitted, ...range }) =>
          overall.episodes === 0 ? (
            <Empty title="No episode was scored in this period" />
          ) : (
            <>
              <div className="stats-pair">
                {(by ? series : [{ ...overall, key: "", label: "all episodes" }]).map(
                  ({ key, label, ...one }) => (
                    <div key={key} className="card padded stack">
                      {by && <h3>{label}</h3>}
                      <p className="chart-figure">
                        <strong>{percent(one.rate ?? 0)}</strong> of {count(one.episodes, "episode")}, 95%
                        interval {intervalText(one)}
                      </p>
                      <SuccessChart name={label} series={one} range={range} />
                    </div>
                  ),
                )}
              </div>
              {omitted > 0 && <small>{omitted} more, with fewer episodes, are not shown.</small>}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

const armsPerPage = 20;

function Arms({ period }: { period: Period }) {
  const [offset, setOffset] = useState(0);
  const query = useFigures(["arms", period, offset], () =>
    client.usage.arms.query({ from: startOf(period), offset, limit: armsPerPage }),
  );
  return (
    <Section title="Cell use">
      <Loaded query={query}>
        {({ cells, omitted }) => (
          <>
            {cells.length === 0 ? <Empty title="No cell is enrolled" /> : <ArmUse cells={cells} />}
            {omitted > 0 && (
              <div className="row centred">
                <button type="button" disabled={offset === 0} onClick={() => setOffset(offset - armsPerPage)}>
                  Previous cells
                </button>
                <button
                  type="button"
                  disabled={omitted <= offset}
                  onClick={() => setOffset(offset + armsPerPage)}
                >
                  Next cells
                </button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

const groupings = { cell: "Cell", operator: "Operator" };

function OperatorWait({ period }: { period: Period }) {
  const [by, setBy] = useState<keyof typeof groupings>("cell");
  const query = useFigures(["waits", period], () =>
    client.prompts.operatorWait.query({ since: startOf(period) ?? 0 }),
  );
  return (
    <Section
      title="Operator wait"
      aside={<Choices label="Group by" options={groupings} value={by} onChange={setBy} />}
    >
      <Loaded query={query}>
        {({ byCell, byOperator, ...overall }) => {
          if (overall.count === 0) return <Empty title="No prompt was answered in this period" />;
          const groups =
            by === "cell"
              ? byCell.map((wait) => ({ ...wait, name: wait.cell }))
              : byOperator.map((wait) => ({ ...wait, name: nameOf(wait.operator) }));
          return <Waits overall={overall} of={groupings[by]} groups={groups} />;
        }}
      </Loaded>
    </Section>
  );
}

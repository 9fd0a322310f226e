import { report, table } from "@cellwright/host/command";
import { bucketMs, maxBuckets } from "@cellwright/protocol/rules/periods";
import type { operatorWait } from "../prompts/waits.ts";
import type { armUse } from "../usage/arm-use.ts";
import type { successOverTime } from "../usage/success.ts";
import { withCloud } from "./session.ts";
import { duration, iso, percent } from "./text.ts";

type Success = ReturnType<typeof successOverTime>;

interface StatsOptions {
  by?: "deployment" | "program" | "task" | "cell";
  every?: Success["bucket"];
  since?: number;
  until?: number;
  cell?: string;
  deployment?: string;
  program?: string;
  task?: string;
  limit?: number;
  offset?: number;
}

export async function stats({ since, until, every, offset, ...filter }: StatsOptions): Promise<void> {
  const range = { from: since, to: until, bucket: every };
  const { cell, limit } = filter;
  const [success, arms, operatorWait] = await withCloud(({ api }) =>
    Promise.all([
      api.usage.success.query({ ...range, ...filter }),
      api.usage.arms.query({ ...range, cell, limit, offset }),
      api.prompts.operatorWait.query({ since: range.from ?? 0, until: range.to }),
    ]),
  );
  const parts = [successText(success, every !== undefined), armText(arms), waitText(operatorWait, cell)];
  const cut = since === undefined && [success, arms].find(isAtLimit);
  if (cut) {
    const span = `${maxBuckets.toLocaleString("en")} ${cut.bucket}s, from ${minuteText(cut.from)}`;
    parts.unshift(`Success and cell use cover only ${span}. For more, give a longer --every, or --until.`);
  }
  report({ success, arms, operatorWait }, parts.join("\n\n"));
}

/** A range with no start reaches back as far as its buckets allow, which may not be to the first figure. */
const isAtLimit = ({ from, to, bucket }: Pick<Success, "from" | "to" | "bucket">) =>
  to - from >= (maxBuckets - 1) * bucketMs[bucket];

const minuteText = (time: number) => `${iso(time).slice(0, 16)}Z`;

const more = (omitted: number, remedy: string) => (omitted > 0 ? `\n${omitted} more: see ${remedy}` : "");

function successText({ overall, series, omitted }: Success, overTime: boolean): string {
  if (overall.episodes === 0) return "No episode has been scored.";
  const row = (
    label: string,
    { episodes, succeeded, rate, low, high }: Omit<Success["overall"], "points">,
  ) => [
    label,
    `${succeeded}/${episodes}`,
    rate === null ? "-" : percent(rate),
    `${percent(low)} to ${percent(high)}`,
  ];
  const rows = [{ label: "all", ...overall }, ...series].flatMap((one) => [
    row(one.label, one),
    ...(overTime ? one.points : []).map((point) => row(`  ${minuteText(point.start)}`, point)),
  ]);
  return table([["SUCCESS", "SCORED", "RATE", "95% INTERVAL"], ...rows]) + more(omitted, "--limit");
}

function armText({ cells, omitted }: ReturnType<typeof armUse>): string {
  if (cells.length === 0) return "There are no cells.";
  const rows = cells.map(({ cell, moving, inEpisodes, waiting, idle }) => {
    const whole = inEpisodes + waiting + idle || 1;
    return [
      cell,
      ...[inEpisodes, moving, waiting, idle].map((part) => `${duration(part)} (${percent(part / whole)})`),
    ];
  });
  const heading = ["CELL USE", "IN EPISODES", "OF WHICH MOVING", "WAITING FOR AN OPERATOR", "IDLE"];
  return table([heading, ...rows]) + more(omitted, "--limit and --offset");
}

function waitText(wait: ReturnType<typeof operatorWait>, only: string | undefined): string {
  const cells = wait.byCell.map(({ cell, ...summary }) => ({ label: cell, ...summary }));
  const people = wait.byOperator.map(({ operator, ...summary }) => ({ label: operator, ...summary }));
  const all =
    only === undefined
      ? [{ label: "all", ...wait }, ...cells, ...people]
      : cells.filter(({ label }) => label === only);
  if (!all[0]?.count) return "No prompt has been answered.";
  const rows = all.map(({ label, count, median, p90 }) => [
    label,
    `${count}`,
    duration(median),
    duration(p90),
  ]);
  return table([["OPERATOR WAIT", "PROMPTS", "MEDIAN", "90TH PERCENTILE"], ...rows]);
}

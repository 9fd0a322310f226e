import { report } from "@cellwright/host/command";
import type { CheckMargins } from "../lab/reports/margins.ts";
import type { Report } from "../lab/reports/report.ts";
import { withCloud } from "./session.ts";
import { listText } from "./text.ts";

export async function episodeReport(id: string, { against }: { against?: string }): Promise<void> {
  const found = await withCloud(({ api }) => api.reports.episode.query({ id, lastSuccess: against }));
  report(found, reportText(found));
}

const section = (heading: string, lines: string[] = []) =>
  lines.length > 0 ? ["", heading, ...lines.map((line) => `  ${line}`)] : [];

function reportText({
  result,
  images,
}: {
  result: Partial<Report["result"]>;
  images: Report["images"];
}): string {
  const { episode, outcome, seconds, reason, step, lifted, unmet, goalMet, operatorNote, replay } = result;
  const { episode: other, parts, moved = [] } = result.lastSuccess ?? {};
  const time = typeof seconds === "number" ? ` after ${seconds.toFixed(1)} s` : "";
  const place = result.node ? `the node ${result.node}` : step;
  const summary = [
    `Episode ${episode}: ${outcome}${time}${place ? `, in ${place}` : ""}.`,
    reason?.message,
    goalMet && "The goal was already met.",
    operatorNote && `The operator's note: ${operatorNote}`,
    lifted && `Failed, but lifted: ${lifted.join(", ")}.`,
    replay?.why,
    result.recording,
  ];
  const difference = [
    parts ? `After ${parts.after}` : "The same steps and calls.",
    ...(parts ? [`  this one: ${parts.here}`, `  that one: ${parts.there}`] : []),
    ...moved.map(({ name, here, there }) => `"${name}" measured ${here ?? "NaN"}, against ${there}`),
  ];
  const pictures = images.map(({ label, blob }) => `${label}: /blobs/${blob}`);
  return [
    ...summary.filter(Boolean),
    ...section("Not met:", unmet),
    ...section("The last moments:", result.last),
    ...section(`Against episode ${other}:`, other ? difference : []),
    ...section("Pictures:", pictures),
  ].join("\n");
}

const heading = [
  "CHECK",
  "RUNS",
  "FAILED",
  "MIN",
  "MEDIAN",
  "MAX",
  "LIMIT",
  "WORST MARGIN IN A SUCCESS",
  "REPLAYS",
];

function row(check: Omit<CheckMargins, "limitVaries" | "replays"> & Partial<CheckMargins>): string[] {
  const { name, runs, failures, min, median, max, limit, limitVaries, worstSuccessMargin, replays } = check;
  const shown =
    replays && `${replays.needed} needed, ${replays.notNeeded} not, ${replays.undecided} undecided`;
  const limits = limitVaries ? `${limit} (varies)` : limit;
  return [name, runs, failures, min, median, max, limits, worstSuccessMargin, shown].map((v) =>
    String(v ?? "-"),
  );
}

export async function margins(deployment: string, { program }: { program?: string }): Promise<void> {
  const checks = await withCloud(({ api }) =>
    api.reports.margins.query({ deployment, programHash: program }),
  );
  report(checks, listText([heading, ...checks.map(row)], "No episode has made a check."));
}

import { report, table } from "@cellwright/host/command";
import { calibrationName } from "@cellwright/protocol/cells/calibration";
import { removalNotice } from "@cellwright/protocol/rules/removal";
import type { Client } from "../api/client.ts";
import type { EpisodeFilter } from "../episodes/queries.ts";
import type { Episode } from "../episodes/tables.ts";
import { withCloud } from "./session.ts";
import { clip, iso, pageText, programText } from "./text.ts";

export function describeEnding({
  outcome,
  reason,
  verdict,
}: Pick<Episode, "outcome" | "reason" | "verdict">) {
  const conditions = verdict?.conditions.map(
    ({ met, description }) => `  ${met ? "yes" : "no "}  ${description}`,
  );
  return [[outcome, reason?.message].filter(Boolean).join(": "), ...(conditions ?? [])].join("\n");
}

function describeTrail({ judgements }: Episode): string {
  const lines = (judgements ?? []).map(({ by, at, from, to, note }) => {
    const what = from === "pending" ? `judged it ${to}` : `corrected it from ${from} to ${to}`;
    return `${iso(at)}  ${by} ${what}${note && `: ${note}`}`;
  });
  const byCell = judgements?.[0] && judgements[0].from !== "pending";
  return [...(byCell ? ["Its cell gave the first verdict."] : []), ...lines].join("\n");
}

export async function correct(id: string, verdict: string, { note }: { note: string }): Promise<void> {
  const success = verdict === "succeeded";
  const episode = await withCloud(({ api }) => api.episodes.correct.mutate({ id, success, note }));
  report(episode, describeTrail(episode));
}

const heading = ["EPISODE", "CELL", "PROGRAM", "TASK", "PROFILE", "CALIBRATION", "SLOT", "RESULT", "SECONDS"];
const row = ({
  id,
  cell,
  program,
  task,
  profile,
  calibration,
  slot,
  attempt,
  outcome,
  state,
  seconds,
  judgements,
}: Episode) => [
  id,
  cell,
  program ? programText(program) : "by hand",
  task ?? "-",
  profile ?? "-",
  calibration ? calibrationName(calibration) : "-",
  slot === null ? "-" : `${slot}${attempt === 1 ? "" : ` (attempt ${attempt})`}`,
  `${outcome ?? state}${judgements?.some(({ from }) => from !== "pending") ? " (corrected)" : ""}`,
  seconds?.toFixed(1) ?? "-",
];

export async function list(filter: Partial<EpisodeFilter>): Promise<void> {
  const page = await withCloud(({ api }) => api.episodes.list.query(filter));
  report(page, pageText([heading, ...page.items.map(row)], page.nextCursor));
}

export async function wholeEpisode(api: Client["api"], id: string) {
  const whole = await api.episodes.get.query({ id });
  for (let cursor = whole.nextCursor; cursor !== null; ) {
    const more = await api.episodes.get.query({ id, cursor });
    whole.entries.push(...more.entries);
    cursor = more.nextCursor;
  }
  return whole;
}

export async function show(id: string): Promise<void> {
  const { episode, entries } = await withCloud(({ api }) => wholeEpisode(api, id));
  const records = entries.map(({ record }) => record);
  const lines = records.map((record) => {
    const time = "t" in record && record.t !== undefined ? record.t.toFixed(2) : "";
    return [time, record.kind, clip(JSON.stringify(record.data), 100)];
  });
  const parts = [
    table([heading, row(episode)]),
    table([["T", "RECORD", "DATA"], ...lines]),
    describeEnding(episode),
    describeTrail(episode),
    episode.recordingRemovedAt ? removalNotice(episode.recordingRemovedAt) : "",
  ];
  report({ ...episode, records }, parts.filter(Boolean).join("\n\n").trimEnd());
}

import { report, table } from "@cellwright/host/command";
import { describePlace, isSummary } from "@cellwright/protocol/graph/firings";
import type { IndexedFiring } from "../debugging/firings.ts";
import { withCloud } from "./session.ts";
import { clip } from "./text.ts";

const width = 90;

function brief(values: object): string {
  const text = JSON.stringify(values, (_, value) => {
    if (isSummary(value)) return `<${value.$log}>`;
    return typeof value === "number" ? Number(value.toPrecision(5)) : value;
  });
  return clip(text, width);
}

export function firingTable(items: IndexedFiring[]): string {
  const rows = items.map((firing) => [
    String(firing.index),
    firing.t.toFixed(2),
    firing.seconds.toFixed(2),
    describePlace(firing),
    firing.status === "ok" ? brief(firing.outputs) : (firing.error?.message ?? firing.status),
  ]);
  return table([["FIRING", "T", "SECONDS", "NODE", "OUTPUTS"], ...rows]);
}

export async function firings(episode: string, options: { node?: string; cursor?: number; limit?: number }) {
  const { node, cursor, limit = 100 } = options;
  const page = await withCloud(({ api }) => api.debugging.firings.query({ episode, node, cursor, limit }));
  const none = page.total > 0 ? "None of its firings matches." : "It has no firings. Only a graph has any.";
  const lines = [
    page.items.length > 0 ? firingTable(page.items) : none,
    page.more && `Later ones: --cursor ${page.cursor}`,
    !page.complete && "More may yet come from its cell.",
    page.dropped > 0 && `${page.dropped} were left out, since the log was full.`,
    page.lost > 0 && `${page.lost} never reached the cloud.`,
  ];
  report(page, lines.filter(Boolean).join("\n"));
}

import { report, table } from "@cellwright/host/command";
import { money } from "@cellwright/protocol/models/settings";
import type { Span, SpanEvent } from "../traces/span-tree.ts";
import { withCloud } from "./session.ts";
import { clip } from "./text.ts";

const barWidth = 24;
/** Deeper steps would push the other columns off the screen. */
const maxIndent = 12;

function describeEvent({ name, attributes }: SpanEvent): string {
  const get = (key: string) => attributes[`cellwright.${key}`];
  if (name === "check")
    return `${get("name")}: ${get("measured") ?? "not a number"}, ${get("passed") ? "passed" : "FAILED"}${get("lifted") ? ", lifted" : ""}`;
  return String(get("message") ?? get("camera") ?? get("actor") ?? "");
}

/** Empty for any other span. */
function describeFiring({ attributes }: Span): string {
  const [inputs, outputs, cost] = ["inputs", "outputs", "cost"].map((key) => attributes[`cellwright.${key}`]);
  if (inputs === undefined) return "";
  const short = (json: unknown) => {
    const named = String(json).replace(/\{"\$log":"(image|cloud|array)"[^{}]*\}/g, "<$1>");
    // Without quotes, and cut to four decimals.
    return clip(named.replace(/"|(?<=\.\d{4})\d+(?![\de])/g, ""), 44);
  };
  return `${cost ? `${money(Number(cost))} ` : ""}${short(inputs)} -> ${short(outputs)}`;
}

function rowsOf(span: Span, root: Span): string[][] {
  const { name, depth, start, end, tStart, tEnd, status, message, events } = span;
  const column = (time: number) =>
    Math.min(barWidth - 1, Math.floor(((time - root.start) / (root.end - root.start || 1)) * barWidth));
  const indent = "  ".repeat(Math.min(depth, maxIndent));
  const seconds = (ms: number) => (ms / 1000).toFixed(3);
  return [
    [
      indent + clip(name, 40),
      " ".repeat(column(start)) + "█".repeat(column(end) - column(start) + 1),
      seconds(start - root.start),
      seconds(end - start),
      tStart === null ? "" : `${tStart.toFixed(2)}-${tEnd?.toFixed(2)}`,
      clip(status === "ok" ? describeFiring(span) : [status, message].filter(Boolean).join(": "), 100),
    ],
    ...events.map((event) => [
      `${indent}  · ${event.name}`,
      `${" ".repeat(column(event.time))}·`,
      seconds(event.time - root.start),
      "",
      event.t?.toFixed(2) ?? "",
      clip(describeEvent(event), 100),
    ]),
  ];
}

export async function trace(id: string): Promise<void> {
  const found = await withCloud(({ api }) => api.traces.get.query({ id }));
  const [root] = found.spans;
  const rows = root ? found.spans.flatMap((span) => rowsOf(span, root)) : [];
  const heading = ["SPAN", "", "START", "WALL", "EPISODE TIME", ""];
  report(found, `Trace ${found.trace} on ${found.cell}: ${found.result}\n\n${table([heading, ...rows])}`);
}

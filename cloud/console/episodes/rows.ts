import type { Failure } from "@cellwright/protocol/errors";
import type { EventData } from "@cellwright/protocol/record/events";
import type { Entry } from "../api/trpc.ts";

interface Place {
  /** Of its first ledger entry. */
  position: number;
  /** How many steps enclose it. */
  depth: number;
  /** Seconds into the episode. A step or call has no `end` until it ends. */
  start: number;
  end?: number;
}

type StepRow = Place & { kind: "step"; name: string; ok?: boolean };
export type CallRow = Place & {
  kind: "call";
  call: number;
  step: string | undefined;
  tool: string;
  args: unknown;
  result?: unknown;
  error?: Failure;
};
export type ModelRow = Place & {
  kind: "model";
  type: EventData<"model.started">["type"];
  name: string;
  /** The numbers of the steps around it. */
  steps: number[];
  ending?: EventData<"model.ended">;
};
export type CheckRow = Place & { kind: "check"; check: EventData<"check"> };
type NoteRow = Place & { kind: "note"; label: string; text: string; stop?: boolean };
export type Row = StepRow | CallRow | ModelRow | CheckRow | NoteRow;

/** An episode's entries as a timeline, in the order that things began, with each ending joined to its start. */
export function rowsOf(entries: Entry[]): Row[] {
  const rows: Row[] = [];
  const steps = new Map<number | null, StepRow>();
  const calls = new Map<number, CallRow>();
  const asks = new Map<number, ModelRow>();
  const lineages = new Map<number | null, number[]>();
  const depthIn = (step: number | null) => (steps.get(step)?.depth ?? -1) + 1;
  let openDepth = 0;
  let t = 0;

  for (const { position, record } of entries) {
    // The cloud's own records have no time on the cell's clock.
    if ("t" in record && record.t !== undefined) t = record.t;
    const instant = { position, start: t, end: t };
    const note = (label: string, text: string, stop?: boolean) =>
      rows.push({ ...instant, kind: "note", depth: openDepth, label, text, stop });

    switch (record.kind) {
      case "step.started": {
        const { step, name, parent } = record.data;
        const row: StepRow = { kind: "step", position, depth: depthIn(parent), start: t, name };
        steps.set(step, row);
        lineages.set(step, [...(lineages.get(parent) ?? []), step]);
        rows.push(row);
        openDepth = row.depth + 1;
        break;
      }
      case "step.ended": {
        const row = steps.get(record.data.step);
        if (row) openDepth = Object.assign(row, { end: t, ok: record.data.ok }).depth;
        break;
      }
      case "call.started": {
        const { call, step, tool, args } = record.data;
        const place = { position, depth: depthIn(step), start: t };
        const row: CallRow = { ...place, kind: "call", call, step: steps.get(step)?.name, tool, args };
        calls.set(call, row);
        rows.push(row);
        break;
      }
      case "call.ended": {
        const { call, result, error } = record.data;
        const row = calls.get(call);
        if (row) Object.assign(row, { end: t, result, error });
        break;
      }
      case "model.started": {
        const { call, step, type, model } = record.data;
        const place = { position, depth: depthIn(step), start: t, steps: lineages.get(step) ?? [] };
        const row: ModelRow = { ...place, kind: "model", type, name: model ?? "model" };
        asks.set(call, row);
        rows.push(row);
        break;
      }
      case "model.ended": {
        const row = asks.get(record.data.call);
        if (row) Object.assign(row, { end: t, name: record.data.model ?? row.name, ending: record.data });
        break;
      }
      case "check":
        rows.push({ ...instant, kind: "check", depth: depthIn(record.data.step), check: record.data });
        break;
      case "log":
        note("log", record.data.message);
        break;
      case "episode.reset":
        note("reset", "The scene was set.");
        break;
      case "prompt.asked":
        note("prompt", record.data.message);
        break;
      case "prompt.closed": {
        const { answer } = record.data;
        note(
          "answer",
          answer ? `${answer.ok ? "Yes" : "No"} (${record.actor}). ${answer.note}` : "It lapsed.",
        );
        break;
      }
      case "cell.held":
        note("hold", `${record.data.reason} (${record.data.by})`, true);
        break;
      case "attempt.lost":
      case "attempt.declined":
        note(record.kind === "attempt.lost" ? "lost" : "declined", record.data.reason.message, true);
        break;
    }
  }
  return rows;
}

export function isFault(row: Row): boolean {
  if (row.kind === "step") return row.ok === false;
  if (row.kind === "call") return row.error !== undefined;
  if (row.kind === "model") return row.ending?.error !== undefined;
  return row.kind === "check" ? !row.check.passed : row.stop === true;
}

export function nameOf(row: Row): string {
  if (row.kind === "step" || row.kind === "model") return row.name;
  if (row.kind === "call") return row.tool;
  return row.kind === "check" ? row.check.name : row.label;
}

/** The check or call that gave an episode its `reason`. A fault that the program got over is not it. */
export function stopperOf(rows: Row[], reason: Failure | null): Row | undefined {
  if (!reason) return undefined;
  return rows.findLast((row) =>
    row.kind === "check"
      ? !row.check.passed && reason.code === "check_failed" && row.check.name === reason.details?.name
      : row.kind === "call" && row.error?.code === reason.code && row.error.message === reason.message,
  );
}

import type { Outputs } from "../api/trpc.ts";

export type TranscriptEntry = Outputs["assignments"]["transcript"]["items"][number];
type Of<Kind> = Extract<TranscriptEntry, { kind: Kind }>;

export interface CallTurn {
  kind: "call";
  position: number;
  at: number;
  tool: string;
  /** Either is missing while it is on another page, and the answer also until it comes. */
  args?: Of<"agent.called">["data"]["args"];
  answer?: Of<"agent.answered">["data"];
}

export type Remark = Exclude<TranscriptEntry, Of<"agent.called" | "agent.answered">>;
type Turn = CallTurn | Remark;

/** Entries, oldest first, with each answer joined to its call. */
export function turnsOf(entries: TranscriptEntry[]): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string, CallTurn>();
  for (const entry of entries) {
    if (entry.kind !== "agent.called" && entry.kind !== "agent.answered") {
      turns.push(entry);
      continue;
    }
    const { position, at, data } = entry;
    const turn = calls.get(data.call) ?? { kind: "call", position, at, tool: data.tool };
    if (!calls.has(data.call)) turns.push(turn);
    calls.set(data.call, turn);
    if (entry.kind === "agent.called") turn.args = entry.data.args;
    else turn.answer = entry.data;
  }
  return turns;
}

/** JSON as its value. Text that was cut short is no longer JSON, and stays as it is. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

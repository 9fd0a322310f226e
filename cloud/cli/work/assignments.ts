import { report, table } from "@cellwright/host/command";
import type { TranscriptEntry } from "../../lab/assignments/queries.ts";
import { withCloud } from "../session.ts";
import type { Paging } from "../text.ts";

const more = (cursor: number | null) => (cursor === null ? "" : `\nThere are more. Add: --cursor ${cursor}`);

export async function list(options: Paging & { all?: boolean }): Promise<void> {
  const page = await withCloud(({ api }) => api.assignments.list.query(options));
  const rows = page.items.map(({ id, job, state, claimedBy, agent, usd, title }) => [
    id.slice(0, 8),
    job.slice(0, 8),
    state,
    state === "claimed" ? `${agent} (${claimedBy})` : "",
    `$${usd.toFixed(2)}`,
    title,
  ]);
  const text = table([["ID", "JOB", "STATE", "AGENT", "COST", "TITLE"], ...rows]) + more(page.nextCursor);
  report(page, rows.length > 0 ? text : "No assignment is open. Post one with: cellwright explore");
}

const leavings = { left: "left", silent: "went silent", replaced: "was replaced" };

function describeEntry({ kind, data, actor }: TranscriptEntry): string {
  switch (kind) {
    case "assignment.claimed":
      return `${actor} claimed it for ${data.agent}`;
    case "assignment.left":
      return `The agent ${leavings[data.why]}`;
    case "assignment.resumed":
      return "The agent is back";
    case "assignment.closed":
      return `Closed: ${data.reason}`;
    case "assignment.noted":
      return `Note from ${actor}: ${data.text}`;
    case "agent.called":
      return `> ${data.tool} ${data.args.text.slice(0, 200)}`;
    case "agent.answered":
      return `< ${data.tool} ${data.error ? `failed: ${data.error.message}` : data.result?.text.slice(0, 200)}`;
    case "agent.said":
      return `${data.voice}: ${data.text}`;
    case "memory.saved":
      return `Memory saved: ${Object.keys(data.files).join(", ")}`;
  }
}

export async function transcript(id: string, options: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.assignments.transcript.query({ id, ...options }));
  const lines = (page.items as TranscriptEntry[]).map(
    (entry) => `${new Date(entry.at).toTimeString().slice(0, 8)}  ${describeEntry(entry)}`,
  );
  report(page, (lines.join("\n") || "No agent has claimed it yet.") + more(page.nextCursor));
}

export async function note(id: string, text: string): Promise<void> {
  await withCloud(({ api }) => api.assignments.note.mutate({ id, text }));
  report({ noted: true }, "The agent gets the note with its next tool answer.");
}

import type { Presence } from "@cellwright/protocol/messages/up";
import { newId } from "@cellwright/protocol/record/ids";
import type { Presences } from "../fleet/presences.ts";
import type { PromptChange } from "./acts.ts";
import type { Prompt } from "./tables.ts";
import { type Ages, promptTiming } from "./timing.ts";

/** Seconds. Every cell is offline just after the cloud starts, and that must not close its prompt and ask anew. */
const absenceIgnoredFor = 20;

interface ArmingFacts {
  awaiting: { cell: string; job: string }[];
  unclosed: Prompt[];
  presences: Pick<Presences, "get" | "offlineSeconds">;
  ages: Pick<Ages, "noticed">;
}

/** The requests to arm that should be raised or withdrawn now, so that each waited-on cell has exactly one. */
export function armingChanges({ awaiting, unclosed, presences, ages }: ArmingFacts): PromptChange[] {
  const hasSettled = (key: string) => ages.noticed(key) >= promptTiming.settling;
  const asking = new Map(
    unclosed.filter(({ request }) => request?.kind === "arm").map(({ cell, id }) => [cell, id]),
  );
  const wanted = new Set<string>();
  const changes: PromptChange[] = [];

  for (const { cell, job } of awaiting) {
    const presence = presences.get(cell);
    if (!presence || wanted.has(cell) || awaitsOnlyReset(presence)) continue;
    wanted.add(cell);
    if (asking.has(cell) || !hasSettled(`arm ${cell}`)) continue;
    changes.push({
      kind: "prompt.raised",
      cell,
      data: { id: newId(), job, message: howToArm(cell, presence) },
    });
  }
  for (const [cell, id] of asking) {
    const presence = presences.get(cell);
    if (wanted.has(cell) || (!presence && presences.offlineSeconds(cell) < absenceIgnoredFor)) continue;
    // The pause lets the cell's journal arrive and say who armed it.
    if (!hasSettled(`armed ${id}`)) continue;
    const reason = presence?.armed ? `${cell} is armed.` : `No job waits for ${cell} to be armed.`;
    changes.push({ kind: "prompt.withdrawn", cell, data: { id, reason } });
  }
  return changes;
}

/** Arming would not clear that hold, and it has its own prompt. */
function awaitsOnlyReset({ holds }: Presence): boolean {
  return holds.length > 0 && holds.every(({ kind }) => kind === "reset");
}

function howToArm(cell: string, { holds, simulated }: Presence): string {
  const clearable = holds.filter(({ kind }) => kind !== "reset");
  const causes = clearable.map(({ by, reason }) => (reason ? `${by} (${reason})` : by));
  const state = causes.length > 0 ? `held by ${causes.join(" and ")}` : "disarmed";
  const clear = clearable.length > 0 ? ` --clear ${clearable.map(({ id }) => id).join(" ")}` : "";
  const remedy = simulated
    ? `Run: cellwright arm ${cell}`
    : `Check that the cell is clear, then run at its robot PC: cellwright-edge arm${clear}`;
  return `A job waits for ${cell}, which is ${state}. ${remedy}`;
}

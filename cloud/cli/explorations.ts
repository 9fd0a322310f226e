import { report, wantsJson } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { ExplorationSummary } from "../lab/exploration/views.ts";
import { follow } from "./follow.ts";
import { chooseCloud } from "./local-cloud.ts";
import { withCloud } from "./session.ts";
import { readTask } from "./task-files.ts";
import { type Paging, pageText } from "./text.ts";
import { rateText, versionTable } from "./versions.ts";

interface ExploreOptions extends Partial<ExplorationSummary["budget"]["caps"]> {
  task?: string;
  from?: string;
  cell?: string;
  deployEpisodes?: number;
  wait?: boolean;
}

const phaseNames = { hand: "by hand", repair: "repair", deploy: "deploy" };

function describeProgress({ phase, versions, result, reason, takenOverBy }: ExplorationSummary): string {
  const latest = versions.at(-1);
  const partial =
    result && result.episodes < result.of ? ` That is ${result.episodes} of its ${result.of} episodes.` : "";
  const standing = result
    ? `Version ${result.version} deployed: ${rateText(result)}.${partial}`
    : `Phase: ${phaseNames[phase]}.${latest ? ` Version ${latest.version}: ${rateText(latest)}.` : ""}`;
  return [standing, reason?.message, takenOverBy && `${takenOverBy} has the cell.`].filter(Boolean).join(" ");
}

function headline(exploration: ExplorationSummary): string {
  const { id, task, cell, status } = exploration;
  return `Exploration ${id} of ${task.name} on ${cell}, ${status.replace("_", " ")}. ${describeProgress(exploration)}`;
}

function budgetText({ budget: { caps, used, reserved } }: ExplorationSummary): string {
  return [
    `Used: ${used.hours.toFixed(2)} of ${caps.hours} hours`,
    `${used.episodes} of ${caps.episodes} episodes (${reserved.episodes} are for the deploy phase)`,
    `${used.prompts} of ${caps.prompts} prompts`,
    `$${used.spend.toFixed(2)} of $${caps.spend}.`,
  ].join(", ");
}

const attachText = (id: string) => `Attach an agent over MCP. It takes the oldest open assignment:
  claude mcp add cellwright -- cellwright mcp
  codex mcp add cellwright -- cellwright mcp
  gemini mcp add cellwright cellwright mcp
or give an agent with a shell its workspace:
  cellwright work claim ${id}
or run one unattended and confined:
  cellwright agent -- COMMAND`;

export async function explore({
  task,
  from,
  cell,
  deployEpisodes,
  wait,
  ...caps
}: ExploreOptions): Promise<void> {
  const { hours, episodes, prompts, spend } = caps;
  const request = { ...(task !== undefined && (await readTask(task))), from, cell, deployEpisodes };
  const cloud = chooseCloud();
  const created = await withCloud(
    ({ api }) => api.explorations.create.mutate({ ...request, caps: { hours, episodes, prompts, spend } }),
    cloud,
  );
  const text = `${headline(created)}\n${budgetText(created)}\n\n${attachText(created.id)}`;
  if (!wait) return report(created, text);

  const { id } = created;
  if (!wantsJson()) process.stderr.write(`${text}\n\n`);
  const ended = await follow({
    ...{ what: "Exploration", id, token: cloud.token, pollMs: 500 },
    read: ({ api }) => api.explorations.get.query({ id }),
    isOver: ({ state }) => state !== "running",
    describe: describeProgress,
  });
  if (ended.state === "finished") return report(ended, headline(ended));
  const { state, cap, result, reason } = ended;
  throw new CellwrightError(reason?.code ?? "halted", headline(ended), { id, state, cap, result });
}

export async function list(paging: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.explorations.list.query(paging));
  const rows = page.items.map((each) => [
    each.id,
    each.task.name,
    each.cell,
    each.status.replace("_", " "),
    describeProgress(each),
  ]);
  report(page, pageText([["EXPLORATION", "TASK", "CELL", "STATUS", "PROGRESS"], ...rows], page.nextCursor));
}

export async function show(id: string): Promise<void> {
  const exploration = await withCloud(({ api }) => api.explorations.get.query({ id }));
  const { assignment, versions, result } = exploration;
  const links = `Assignment ${assignment}.${result ? ` The deploy phase is deployment ${result.deployment}.` : ""}`;
  const lines = [headline(exploration), budgetText(exploration), links];
  report(exploration, [...lines, ...(versions.length > 0 ? ["", versionTable(versions)] : [])].join("\n"));
}

export async function note(id: string, text: string): Promise<void> {
  const exploration = await withCloud(({ api }) => api.explorations.note.mutate({ id, text }));
  report(exploration, "The agent gets the note with its next tool result.");
}

export async function change(
  verb: "pause" | "resume" | "takeOver" | "handBack" | "cancel",
  id: string,
): Promise<void> {
  const exploration = await withCloud(({ api }) => api.explorations[verb].mutate({ id }));
  const next = `\nUse cellwright call ${exploration.cell} TOOL, then cellwright explorations hand-back ${id}.`;
  report(exploration, headline(exploration) + (verb === "takeOver" ? next : ""));
}

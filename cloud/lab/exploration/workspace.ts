import type { Core } from "../../core.ts";
import { storedProgram } from "../../programs/stored.ts";
import type { WorkspaceFiles } from "../assignments/employer.ts";
import { json, settingFiles } from "../assignments/setting.ts";
import { reportOf } from "../reports/queries.ts";
import type { ExplorationParts } from "./explorations.ts";
import { guideFor } from "./guide.ts";
import type { History } from "./history.ts";
import { inheritedOptions } from "./results.ts";
import type { Version } from "./tables.ts";

export async function sourceOf({ blobs }: Core, { program: { hash } }: Version) {
  return (await storedProgram(blobs, hash)).files;
}

export async function workspaceOf(
  { core, fleet }: ExplorationParts,
  history: History,
): Promise<WorkspaceFiles> {
  const { spec } = history;
  const files = await settingFiles(core, {
    guide: guideFor(spec),
    setting: spec.setting,
    facts: fleet.factsOf(spec.cell),
  });
  for (const id of spec.from?.failures ?? [])
    files[`failures/${id}.json`] = json(reportOf(core.store.db, id, inheritedOptions(history)).result);
  const latest = history.versions.at(-1);
  for (const [path, text] of Object.entries(latest ? await sourceOf(core, latest) : {}))
    files[`controller/${path}`] = text;
  return files;
}

import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { report, table } from "@cellwright/host/command";
import { loadProgram } from "@cellwright/host/program-folder";
import { loadLayout } from "@cellwright/host/program-layout";
import { CellwrightError } from "@cellwright/protocol/errors";
import { describeProblem } from "@cellwright/protocol/graph/plan";
import { nameSchema } from "@cellwright/protocol/parse";
import { withCloud } from "../session.ts";
import { clip, iso } from "../text.ts";
import { readOrigin, writeOrigin } from "./origin.ts";

const firstLine = (text: string) => clip(text.split(/\n|(?<=\.) /)[0] ?? "", 90);
const versionOf = ({ version, problems }: { version: number | null; problems: number }) =>
  `${version ?? "shipped"}${problems > 0 ? " (draft)" : ""}`;

export async function listPrograms(): Promise<void> {
  const programs = await withCloud(({ api }) => api.programs.list.query());
  const rows = programs.map((each) => [each.name, versionOf(each), each.kind, firstLine(each.description)]);
  report(programs, table([["NAME", "VERSION", "KIND", "DESCRIPTION"], ...rows]));
}

export async function listVersions(name: string, { before }: { before?: number }): Promise<void> {
  const versions = await withCloud(({ api }) => api.programs.versions.query({ name, before }));
  if (versions.length === 0 && before === undefined) {
    throw new CellwrightError("not_found", `There is no saved program ${name}.`);
  }
  const rows = versions.map((each) => [
    versionOf(each),
    each.hash.slice(0, 12),
    iso(each.at),
    each.actor,
    firstLine(each.message),
  ]);
  report(versions, table([["VERSION", "HASH", "SAVED", "BY", "MESSAGE"], ...rows]));
}

interface SaveOptions {
  name?: string;
  message?: string;
  base?: number;
}

export async function saveFolder(folder: string, options: SaveOptions): Promise<void> {
  const root = resolve(folder);
  if (!(await stat(root).catch(() => undefined))?.isDirectory()) {
    throw new CellwrightError("not_found", `There is no folder ${folder}.`);
  }
  const { files, kind, name: folderName } = await loadProgram(root);
  const layout = kind === "graph" ? await loadLayout(root) : {};
  const origin = await readOrigin(root);
  const name = options.name ?? origin?.name ?? folderName;
  const fault = nameSchema.safeParse(name).error?.issues[0]?.message;
  if (fault)
    throw new CellwrightError("invalid_input", `"${name}" cannot name a program: ${fault}, with --name.`);

  const saved = await withCloud(async ({ api }) => {
    // The folder may have come from another cloud, whose version of that number is something else.
    const [known] = origin
      ? await api.programs.versions.query({ name, before: origin.version + 1, limit: 1 })
      : [];
    const isOrigin = known && known.hash === origin?.hash && known.version === origin.version;
    const base = options.base ?? (isOrigin ? known.version : null);
    return api.programs.save.mutate({ name, base, files, layout, message: options.message });
  }).catch((error) => {
    if (error.code !== "conflict") throw error;
    const { latest } = error.details;
    const remedy = `Compare with \`cellwright graph diff ${name}@${latest} ${folder}\`, then save with --base ${latest}, or under another --name.`;
    throw new CellwrightError("conflict", `${error.message} ${remedy}`, error.details);
  });
  await writeOrigin(root, saved);
  const lines = [
    saved.unchanged ? `${name}@${saved.version} holds this already.` : `Saved ${name}@${saved.version}.`,
    ...(saved.problems.length > 0 ? ["It is a draft, and cannot be deployed:"] : []),
    ...saved.problems.map(describeProblem),
  ];
  report(saved, lines.join("\n"));
}

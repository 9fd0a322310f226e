import { report, table } from "@cellwright/host/command";
import { parse } from "@cellwright/protocol/parse";
import { type ProgramFiles, programFilesSchema } from "@cellwright/protocol/programs/program";
import type { ExplorationSummary } from "../lab/exploration/views.ts";
import { patchOf } from "../programs/patch.ts";
import { writeNewFolder } from "./out-files.ts";
import { withCloud } from "./session.ts";
import { percent } from "./text.ts";

type Versions = ExplorationSummary["versions"];

export function rateText({
  succeeded,
  episodes,
  rate,
  low,
  high,
}: Pick<Versions[number], "succeeded" | "episodes" | "rate" | "low" | "high">) {
  if (rate === null) return "not run yet";
  return `${succeeded} of ${episodes} succeeded, ${percent(rate)} (95% interval ${percent(low)} to ${percent(high)})`;
}

export function versionTable(versions: Versions): string {
  const rows = versions.map(({ version, program, succeeded, episodes, message }) => [
    String(version),
    program.hash.slice(0, 8),
    `${succeeded} of ${episodes}`,
    message.replace(/\s+/g, " "),
  ]);
  return table([["VERSION", "PROGRAM", "SUCCEEDED", "MESSAGE"], ...rows]);
}

export async function list(id: string): Promise<void> {
  const { versions } = await withCloud(({ api }) => api.explorations.get.query({ id }));
  report({ versions }, versions.length > 0 ? versionTable(versions) : "No version has been submitted.");
}

const read = (id: string, version?: number) =>
  withCloud(({ api }) => api.explorations.source.query({ id, version }));

export async function diff(id: string, options: { from?: number; to?: number }): Promise<void> {
  const newer = await read(id, options.to);
  const from = options.from ?? newer.version - 1;
  const older: ProgramFiles = from > 0 ? (await read(id, from)).files : {};
  const patch = patchOf(
    { name: `v${from}`, files: older },
    { name: `v${newer.version}`, files: newer.files },
  );
  report({ from, to: newer.version, patch }, patch.trimEnd() || "They are the same.");
}

export async function source(id: string, folder: string, options: { of?: number }): Promise<void> {
  const { result } = await withCloud(({ api }) => api.explorations.get.query({ id }));
  const { version, files } = await read(id, options.of ?? result?.version ?? undefined);
  await writeNewFolder(folder, parse(programFilesSchema, files, "The program"));
  report({ version, folder, files: Object.keys(files) }, `Wrote version ${version} to ${folder}.`);
}

import { report, table } from "@cellwright/host/command";
import { parse } from "@cellwright/protocol/parse";
import { withDefaults } from "@cellwright/protocol/programs/defaults";
import { programFilesSchema } from "@cellwright/protocol/programs/program";
import { patchOf } from "../../programs/patch.ts";
import { writeNewFolder } from "../out-files.ts";
import { withCloud } from "../session.ts";
import { points } from "../text.ts";

const treeOf = (id: string) => withCloud(({ api }) => api.searches.tree.query({ id }));
const read = (id: string, candidate: number) =>
  withCloud(({ api }) => api.searches.source.query({ id, candidate }));

export async function list(id: string): Promise<void> {
  const tree = await treeOf(id);
  const rows = tree.candidates.map((each) => [
    String(each.id),
    String(each.parent ?? ""),
    String(each.episodes),
    each.episodes > 0 ? `${(100 * each.score).toFixed(0)}%` : "",
    each.id > 0 && each.episodes > 0 ? points(each.gain) : "",
    [each.best && "best", each.revert && "revert", each.probe && "probe", each.refusal && "refused"]
      .filter(Boolean)
      .join(", "),
    (each.edit?.summary.join(" ") ?? each.name).replace(/\s+/g, " "),
  ]);
  const note = `Gains are estimates from the search's own scenes, and prove nothing. Moves that gave no candidate: ${tree.dropped.length}.`;
  report(
    tree,
    `${table([["CANDIDATE", "PARENT", "SCENES", "SCORE", "GAIN", "NOTE", "CHANGE"], ...rows])}\n${note}`,
  );
}

export async function diff(id: string, options: { from?: number; to?: number }): Promise<void> {
  const { best, candidates } = await treeOf(id);
  const to = options.to ?? best;
  const from = options.from ?? (options.to === undefined ? 0 : (candidates[to]?.parent ?? 0));
  const [older, newer] = [await read(id, from), await read(id, to)];
  const params = Object.entries(newer.params)
    .filter(([name, value]) => older.params[name] !== value)
    .map(([name, value]) => ({ name, from: older.params[name] ?? null, to: value }));
  const patch = patchOf({ name: String(from), files: older.files }, { name: String(to), files: newer.files });
  const lines = params.map((each) => `Parameter ${each.name}: ${each.from ?? "none"} to ${each.to}`);
  report({ from, to, params, patch }, [...lines, patch].join("\n").trimEnd() || "They are the same.");
}

export async function source(id: string, folder: string, options: { of?: number }): Promise<void> {
  const candidate = options.of ?? (await treeOf(id)).best;
  const { files, params } = await read(id, candidate);
  await writeNewFolder(folder, parse(programFilesSchema, withDefaults(files, params), "The program"));
  report(
    { candidate, folder, files: Object.keys(files), params },
    `Wrote candidate ${candidate} to ${folder}.`,
  );
}

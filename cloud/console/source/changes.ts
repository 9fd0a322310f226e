import { structuredPatch } from "diff";

/** A program's source, by path. */
export type Files = Record<string, string>;

export type Line =
  | { kind: "same" | "added" | "removed"; before?: number; after?: number; text: string }
  /** Unchanged lines that are left out. */
  | { kind: "gap"; text: string };

interface FileChange {
  path: string;
  status: "added" | "removed" | "changed";
  added: number;
  removed: number;
  lines: Line[];
}

/** Comparing costs the square of the edits. Past this many, a file reads as replaced, and the page stays quick. */
const maxEditLength = 1500;

/** The files that differ, by path. */
export function changesBetween(before: Files, after: Files): FileChange[] {
  const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...next.keys()])]
    .sort()
    .filter((path) => old.get(path) !== next.get(path))
    .map((path) => {
      const lines = linesBetween(old.get(path) ?? "", next.get(path) ?? "");
      const tally = (wanted: Line["kind"]) => lines.filter(({ kind }) => kind === wanted).length;
      const status = old.has(path) ? (next.has(path) ? "changed" : "removed") : "added";
      return { path, status, added: tally("added"), removed: tally("removed"), lines };
    });
}

function linesBetween(before: string, after: string): Line[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength });
  if (!patch) return replaced(before, after);
  const lines: Line[] = [];
  let [old, next] = [1, 1];
  for (const hunk of patch.hunks) {
    if (hunk.oldStart > old)
      lines.push({ kind: "gap", text: `Lines ${next} to ${hunk.newStart - 1} are the same` });
    [old, next] = [hunk.oldStart, hunk.newStart];
    for (const line of hunk.lines) {
      const text = line.slice(1);
      if (line[0] === "+") lines.push({ kind: "added", after: next++, text });
      else if (line[0] === "-") lines.push({ kind: "removed", before: old++, text });
      else if (line[0] === " ") lines.push({ kind: "same", before: old++, after: next++, text });
    }
  }
  return lines;
}

export const linesOf = (source: string) => (source === "" ? [] : source.replace(/\n$/, "").split("\n"));

function replaced(before: string, after: string): Line[] {
  return [
    ...linesOf(before).map((text, index): Line => ({ kind: "removed", before: index + 1, text })),
    ...linesOf(after).map((text, index): Line => ({ kind: "added", after: index + 1, text })),
  ];
}

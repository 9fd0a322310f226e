import { diffArrays } from "diff";
import type { CodeLine } from "./link.ts";

/** Lines that went and came in one place. */
interface Hunk {
  /** The line before it, and which of the lines like that one it is. */
  after: string;
  removed: CodeLine[];
  added: CodeLine[];
}

/** Past this many changed lines it is a rewrite, and finding the shortest diff takes too long. */
const maxEditLength = 600;

const shapeOf = ({ words }: CodeLine) =>
  words.map((word) => (typeof word === "number" ? "_" : word)).join(" ");
export const textOf = ({ words }: CodeLine) => words.join(" ");

/** Each run of lines that are kept, removed or added, with where it starts on each side. */
function runsOf(before: string[], after: string[]) {
  const changes = diffArrays(before, after, { maxEditLength }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  let [old, current] = [0, 0];
  return changes.map(({ added, removed, count }) => {
    const run = { added, removed, count, old, current };
    if (!added) old += count;
    if (!removed) current += count;
    return run;
  });
}

function numbered(): (text: string) => string {
  const counts = new Map<string, number>();
  return (text) => `${text} ${counts.set(text, (counts.get(text) ?? 0) + 1).get(text)}`;
}

const withoutValues = (line: CodeLine) =>
  shapeOf({ ...line, words: line.words.filter((word) => !/^=./.test(`${word}`)) });

/** Each variable of `before` is named by the line that first has it, so that edits elsewhere leave its name alone. */
function namesOf(before: CodeLine[], after: CodeLine[]) {
  const [old, current] = [new Map<number, string>(), new Map<number, string>()];
  const nth = numbered();
  for (const line of before) {
    for (const word of line.words) {
      if (typeof word === "number" && !old.has(word)) old.set(word, `<${nth(withoutValues(line))}>`);
    }
  }
  const taken = new Set<string>();
  const variablesOf = (line?: CodeLine) => line?.words.filter((word) => typeof word === "number") ?? [];
  for (const run of runsOf(before.map(withoutValues), after.map(withoutValues))) {
    for (let line = 0; line < run.count && !run.added && !run.removed; line++) {
      const was = variablesOf(before[run.old + line]);
      variablesOf(after[run.current + line]).forEach((variable, at) => {
        const name = old.get(was[at] as number) as string;
        if (!current.has(variable) && !taken.has(name))
          taken.add(current.set(variable, name).get(variable) as string);
      });
    }
  }
  for (const variable of after.flatMap(variablesOf))
    if (!current.has(variable)) current.set(variable, `<${nth("new")}>`);
  return [old, current] as const;
}

/** What changed, with variables matched by how they are used. */
export function hunksOf(before: CodeLine[], after: CodeLine[]): Hunk[] {
  const [old = [], current = []] = namesOf(before, after).map((names, side) =>
    (side ? after : before).map(({ file, words }) => ({
      file,
      words: words.map((word) => (typeof word === "number" ? (names.get(word) as string) : word)),
    })),
  );
  const places = before.map(withoutValues).map(numbered());
  const hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const run of runsOf(old.map(textOf), current.map(textOf))) {
    if (!run.added && !run.removed) hunk = undefined;
    else if (!hunk) {
      hunk = { after: places[run.old - 1] ?? "", removed: [], added: [] };
      hunks.push(hunk);
    }
    if (run.removed) hunk?.removed.push(...old.slice(run.old, run.old + run.count));
    if (run.added) hunk?.added.push(...current.slice(run.current, run.current + run.count));
  }
  return hunks;
}

import { useMemo } from "react";
import { count } from "../parts/format.ts";
import { useFirst } from "../parts/pager.tsx";
import { Empty } from "../parts/states.tsx";
import { changesBetween, type Files, type Line, linesOf } from "./changes.ts";
import "./source.css";

/** What changed between two sets of source files. */
export function SourceDiff({ before, after }: { before: Files; after: Files }) {
  const changes = useMemo(() => changesBetween(before, after), [before, after]);
  if (changes.length === 0) return <Empty title="The source is the same" />;
  return changes.map(({ path, status, added, removed, lines }) => (
    <FileLines
      key={path}
      {...{ path, lines }}
      note={`${status === "changed" ? "" : `${status}, `}+${added} −${removed}`}
      step={status === "changed" ? 300 : 60}
    />
  ));
}

export function SourceListing({ files }: { files: Files }) {
  return Object.keys(files)
    .sort()
    .map((path) => {
      const lines = linesOf(files[path] ?? "").map(
        (text, nth): Line => ({ kind: "same", after: nth + 1, text }),
      );
      return <FileLines key={path} {...{ path, lines }} note={count(lines.length, "line")} step={300} />;
    });
}

function FileLines({ path, note, lines, step }: { path: string; note: string; lines: Line[]; step: number }) {
  const { shown, more } = useFirst(lines, step);
  return (
    <details className="card file-diff" open>
      <summary>
        <code>{path}</code> <span className="muted small unbroken">{note}</span>
      </summary>
      {shown.map((line, index) => (
        <DiffLine key={index} line={line} />
      ))}
      {more}
    </details>
  );
}

const tags = { same: "span", added: "ins", removed: "del" } as const;

function DiffLine({ line }: { line: Line }) {
  if (line.kind === "gap") return <small className="diff-gap">{line.text}</small>;
  const Text = tags[line.kind];
  return (
    <div className="diff-line" data-kind={line.kind} data-before={line.before} data-after={line.after}>
      <Text>{line.text}</Text>
    </div>
  );
}

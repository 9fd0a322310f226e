import type { Catalogue } from "@cellwright/protocol/graph/declaration";
import { type GraphDiff as Changes, diffPrograms } from "@cellwright/protocol/graph/diff";
import type { FieldChange } from "@cellwright/protocol/graph/diff-graph";
import { graphFile } from "@cellwright/protocol/graph/format";
import { sourceOf } from "@cellwright/protocol/graph/paths";
import { useMemo, useState } from "react";
import type { Outputs } from "../../api/trpc.ts";
import { Choices } from "../../parts/layout.tsx";
import { useFirst } from "../../parts/pager.tsx";
import { Loaded } from "../../parts/states.tsx";
import { useShippedNodes } from "../../programs/queries.ts";
import { SourceDiff } from "../../source/source-diff.tsx";
import { positionsOf } from "../view/arrange.ts";
import { GraphView } from "../view/graph-view.tsx";
import { sceneOf } from "../view/scene.ts";
import { changeLabels, mergeLayouts, mergeScenes } from "./merge.ts";
import "./diff.css";

type Pair = Record<"before" | "after", Pick<Outputs["programs"]["get"], "files" | "layout">>;

export default function GraphDiff(pair: Pair) {
  const nodes = useShippedNodes();
  return <Loaded query={nodes}>{(shipped) => <Comparison {...pair} shipped={shipped} />}</Loaded>;
}

function Comparison({ before, after, shipped }: Pair & { shipped: Catalogue }) {
  const diff = useMemo(() => diffPrograms(before.files, after.files), [before, after]);
  const changed = Object.keys(diff.graphs);
  const [file, open] = useState(changed.includes(graphFile) ? graphFile : (changed[0] ?? graphFile));
  const view = useMemo(() => {
    const merged = mergeScenes(
      sceneOf(before.files, shipped, file),
      sceneOf(after.files, shipped, file),
      diff,
      after.files,
    );
    const kept = mergeLayouts(merged.scene.nodes, before.layout[file], after.layout[file]);
    return { ...merged, positions: positionsOf(merged.scene, kept) };
  }, [before, after, shipped, file, diff]);
  const [oldSource, newSource] = useMemo(() => {
    const paths = new Set(diff.files.map(({ path }) => path));
    const changedIn = ({ files }: Pair["before"]) =>
      Object.fromEntries(Object.entries(files).filter(([path]) => paths.has(path)));
    return [changedIn(before), changedIn(after)] as const;
  }, [before, after, diff]);

  function enter(id: string) {
    const used = sourceOf(view.scene.nodes.find((node) => node.id === id)?.use ?? "");
    if (used.kind === "subgraph") open(used.file);
  }

  const graphs = Object.fromEntries([graphFile, ...changed, file].map((path) => [path, path]));
  return (
    <div className="graph-diff">
      <div className="card">
        <Choices label="Graph" options={graphs} value={file} onChange={open} />
        <section aria-label="Canvas">
          <GraphView key={file} {...view} onOpen={enter} />
        </section>
      </div>
      <div className="stack">
        <ChangeList key={file} file={file} changes={diff.graphs[file]} />
        {diff.files.length > 0 && <SourceDiff before={oldSource} after={newSource} />}
      </div>
    </div>
  );
}

const spell = (value: unknown) => JSON.stringify(value) ?? "none";
const fieldText = ({ section, name, before, after }: FieldChange<string>) =>
  `${name ? `${section}.${name}` : section}: ${spell(before)} → ${spell(after)}`;

function ChangeList({ file, changes }: { file: string; changes: Changes | undefined }) {
  const { nodes = [], wires = [], settings = [] } = changes ?? {};
  const lines = [
    ...nodes.map(({ change, id, use, was, fields }) => ({
      title: `${changeLabels[change]} ${id}`,
      details: [was ? `${was} → ${change === "renamed" ? id : use}` : use, ...fields.map(fieldText)],
    })),
    ...wires.map(({ change, from, to, before, after }) => ({
      title: `${changeLabels[change]} wire`,
      details: [
        `${from} to ${to}`,
        ...(before === after ? [] : [fieldText({ section: "initial", before, after })]),
      ],
    })),
    ...settings.map((setting) => ({ title: "Changed setting", details: [fieldText(setting)] })),
  ];
  const { shown, more } = useFirst(lines, 12);
  if (lines.length === 0)
    return <p className="card padded muted">The nodes and wires of {file} are the same.</p>;
  return (
    <>
      <ul className="card listing" aria-label="Changes">
        {shown.map(({ title, details }, index) => (
          <li key={index}>
            <div>
              <strong>{title}</strong>
              <small>{details.join("\n")}</small>
            </div>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

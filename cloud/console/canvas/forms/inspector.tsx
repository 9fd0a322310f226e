import { endpointOf } from "@cellwright/protocol/graph/format";
import { Tick } from "../../parts/form.tsx";
import { count } from "../../parts/format.ts";
import { FileList } from "../editor/files.tsx";
import type { Editor } from "../editor/use-editor.ts";
import { connect } from "../edits/wires.ts";
import { exampleOf } from "../edits/written.ts";
import type { DrawnWire } from "../view/scene.ts";
import { Fault } from "./fields.tsx";
import { GraphForm } from "./graph-form.tsx";
import { NodeForm } from "./node-form.tsx";
import { SettingName, ValueField } from "./setting.tsx";

/** The form of the one node or wire that is selected, or else the graph's own. */
export function Inspector({ editor }: { editor: Editor }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and read-only it may hold nothing else to focus
    <section className="inspector" aria-label="Details" tabIndex={0}>
      <Details editor={editor} />
    </section>
  );
}

function Details({ editor }: { editor: Editor }) {
  const { scene, selection, isReadOnly } = editor;
  const nodes = scene.nodes.filter(({ id }) => selection.nodes.includes(id));
  if (nodes.length > 1) return <h2>{count(nodes.length, "node")} selected</h2>;
  const [drawn] = nodes;
  const node = drawn && scene.graph.nodes[drawn.id];
  if (node) {
    const declaration = scene.declarations.get(drawn.id);
    return (
      <>
        <div>
          <h2>{node.use}</h2>
          <small>{declaration?.description}</small>
          {!declaration && <Fault message={drawn.problems[0]} />}
        </div>
        {drawn.kind !== "shipped" && (
          <button type="button" onClick={() => editor.open(drawn.id)}>
            {drawn.kind === "subgraph" ? "Open subgraph" : "Open source"}
          </button>
        )}
        <fieldset key={drawn.id} disabled={isReadOnly}>
          <NodeForm editor={editor} drawn={drawn} node={node} />
        </fieldset>
      </>
    );
  }
  const wire = scene.wires.find(({ id }) => id === selection.wires[0]);
  return (
    <>
      <h2>{wire ? `${wire.from} → ${wire.to}` : scene.file}</h2>
      <fieldset key={wire?.id ?? scene.file} disabled={isReadOnly}>
        {wire ? <WireForm editor={editor} wire={wire} /> : <GraphForm editor={editor} />}
      </fieldset>
      {!wire && <h3>Files</h3>}
      {!wire && <FileList editor={editor} />}
    </>
  );
}

function WireForm({ editor: { scene, file, apply }, wire }: { editor: Editor; wire: DrawnWire }) {
  const { from, to, initial, problem } = wire;
  const { node, port } = endpointOf(to);
  const type =
    scene.nodes.find(({ id }) => id === node)?.inputs.find(({ name }) => name === port)?.type ?? "T";
  const set = (value: DrawnWire["initial"]) =>
    apply((draft) => connect(draft, file, { from, to, initial: value }));
  return (
    <>
      <Tick
        label="Back-edge"
        checked={initial !== undefined}
        onChange={({ target }) => set(target.checked ? (exampleOf(type) as typeof initial) : undefined)}
      />
      {initial !== undefined && (
        <div className="setting">
          <SettingName name="Initial value" type={type} />
          <ValueField label="Initial value" type={type} value={initial} onChange={set} />
        </div>
      )}
      <Fault message={problem} />
    </>
  );
}

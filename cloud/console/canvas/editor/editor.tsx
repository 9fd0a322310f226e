import type { Catalogue } from "@cellwright/protocol/graph/declaration";
import type { Wire } from "@cellwright/protocol/graph/format";
import { describeType } from "@cellwright/protocol/graph/types";
import { ReactFlowProvider } from "@xyflow/react";
import { type DragEvent, useMemo, useRef, useState } from "react";
import { place, without } from "../edits/draft.ts";
import { connect, judgeWire } from "../edits/wires.ts";
import { exampleOf, readValue, writeValue } from "../edits/written.ts";
import { AskDialog } from "../forms/ask.tsx";
import { Inspector } from "../forms/inspector.tsx";
import { RunPanel } from "../run/run-panel.tsx";
import type { Positions } from "../view/arrange.ts";
import { GraphView, useSteady } from "../view/graph-view.tsx";
import type { Overlays } from "../view/overlays.ts";
import { type Files, wireId } from "../view/scene.ts";
import { SourcePane } from "./files.tsx";
import { offersOf } from "./offers.ts";
import { dragType, Palette } from "./palette.tsx";
import { Problems } from "./problems.tsx";
import { Toolbar } from "./toolbar.tsx";
import { useCommands } from "./use-commands.ts";
import type { Drafting } from "./use-draft.ts";
import { type Editor, useEditor } from "./use-editor.ts";
import "./editor.css";

interface GraphEditorProps {
  name: string;
  drafting: Drafting;
  shipped: Catalogue;
  isReadOnly: boolean;
}

export function GraphEditor(props: GraphEditorProps) {
  return (
    <ReactFlowProvider>
      <Workbench {...props} />
    </ReactFlowProvider>
  );
}

/** The palette's nodes, read again only when a file other than the open graph changes. */
function useOffers(files: Files, open: string, shipped: Catalogue) {
  const others = useMemo(() => JSON.stringify(without(files, [open])), [files, open]);
  return useMemo(() => offersOf(JSON.parse(others), shipped), [others, shipped]);
}

function useEditing({ scene, file, edit, wire, isReadOnly }: Editor) {
  // React Flow asks on every move of the pointer over a port.
  const verdicts = useMemo(() => ({ scene, known: new Map<string, boolean>() }), [scene]);
  const allows = useSteady((asked: Wire) => {
    const isAllowed = verdicts.known.get(wireId(asked)) ?? judgeWire(scene, asked).kind !== "refused";
    verdicts.known.set(wireId(asked), isAllowed);
    return isAllowed;
  });
  const onMove = useSteady((moved: Positions) => void edit((draft) => place(draft, file, moved)));
  const onWire = useSteady(wire);
  return useMemo(
    () => (isReadOnly ? undefined : { allows, onMove, onWire }),
    [isReadOnly, allows, onMove, onWire],
  );
}

function Workbench({ name, drafting, shipped, isReadOnly }: GraphEditorProps) {
  const stage = useRef<HTMLElement>(null);
  const editor = useEditor(drafting, shipped, isReadOnly);
  const commands = useCommands(editor, drafting, stage);
  const [overlays, setOverlays] = useState<Overlays>();
  const { draft, file, scene, positions, selection, source, notice, trail } = editor;
  const offers = useOffers(draft.files, file, shipped);
  const path = useMemo(() => trail.map(({ id }) => id), [trail]);
  const view = {
    scene,
    positions,
    overlays,
    selection,
    editing: useEditing(editor),
    onOpen: useSteady(editor.open),
  };

  function onDrop(event: DragEvent) {
    event.preventDefault();
    const use = event.dataTransfer.getData(dragType);
    if (use) commands.add(use, { x: event.clientX, y: event.clientY });
  }

  return (
    <>
      <div className="card workbench">
        <Toolbar name={name} editor={editor} commands={commands} history={drafting.history} />
        {!isReadOnly && !source && <Palette offers={offers} onAdd={commands.add} />}
        <section
          ref={stage}
          className="stage"
          aria-label="Canvas"
          onDragOver={(event) => event.preventDefault()}
          onDrop={onDrop}
        >
          <GraphView key={file} {...view} onSelect={editor.select} />
          {scene.nodes.length === 0 && !isReadOnly && (
            <p className="stage-hint">Drag a node here from the palette, or press one.</p>
          )}
          {notice && (
            <p className="problem stage-notice row" role="alert">
              <span>{notice}</span>
              <button type="button" className="plain" onClick={() => editor.setNotice(undefined)}>
                Dismiss
              </button>
            </p>
          )}
        </section>
        {source ? <SourcePane editor={editor} path={source} /> : <Inspector editor={editor} />}
      </div>
      <Problems editor={editor} commands={commands} />
      <RunPanel {...{ name, files: draft.files, scene, path, selection }} onOverlays={setOverlays} />
      <InitialValue editor={editor} />
    </>
  );
}

function InitialValue({ editor: { closing, setClosing, apply, file } }: { editor: Editor }) {
  if (!closing) return null;
  const { wire, type } = closing;
  return (
    <AskDialog
      title="This wire closes a loop"
      label="Initial value"
      hint={`${wire.to} takes ${describeType(type)}. It gets this in the first round, and then what ${wire.from} last gave.`}
      start={writeValue(exampleOf(type), type)}
      action="Add back-edge"
      onAnswer={(text) => apply((draft) => connect(draft, file, { ...wire, initial: readValue(text, type) }))}
      onClose={() => setClosing(undefined)}
    />
  );
}

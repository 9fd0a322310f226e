import type { Wire } from "@cellwright/protocol/graph/format";
import {
  type Connection,
  Controls,
  type EdgeChange,
  type NodeChange,
  type NodeChangeset,
  type OnConnectEnd,
  ReactFlow,
  useViewportStore,
} from "@xyflow/react";
import {
  type Dispatch,
  memo,
  type SetStateAction,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Positions } from "./arrange.ts";
import { cardsOf, linesOf, type Picture, reselect } from "./elements.ts";
import { type CardNode, NodeCard } from "./node-card.tsx";
import { nothingSelected, type Selection } from "./overlays.ts";
import { type WireEdge, WireLine } from "./wire-line.tsx";
import "@xyflow/react/dist/base.css";
import "./view.css";

interface Editing {
  onMove(moved: Positions): void;
  /** Whether a wire that is being drawn may land here. */
  allows(wire: Wire): boolean;
  /** A wire was let go on a port, allowed or not. */
  onWire(wire: Wire): void;
}

interface GraphViewProps extends Omit<Picture, "selection"> {
  selection?: Selection;
  onSelect?: Dispatch<SetStateAction<Selection>>;
  /** A node was double-clicked. */
  onOpen?(id: string): void;
  /** Without it the view is read-only. */
  editing?: Editing;
}

const nodeTypes = { card: NodeCard };
const edgeTypes = { wire: WireLine };
export const fitting = { maxZoom: 1, padding: "32px" } as const;
/** A phone opens on part of a large graph, at a size that can be read. */
const opening = () => (innerWidth < 600 ? { ...fitting, minZoom: 0.6 } : fitting);
/** Up to here every node stays in the page, where Tab and the browser's search can reach it. */
const fewNodes = 60;
const multiSelectionKeys = ["Meta", "Control"];

const wireOf = ({ source, sourceHandle, target, targetHandle }: Connection | WireEdge): Wire => ({
  from: `${source}.${sourceHandle}`,
  to: `${target}.${targetHandle}`,
});

/** A function that keeps its identity. React Flow hands its callbacks to every node and wire. */
export function useSteady<Args extends unknown[], Result>(callback: (...args: Args) => Result) {
  const latest = useRef(callback);
  latest.current = callback;
  return useCallback((...args: Args) => latest.current(...args), []);
}

/** Says when ports become too small to use. Only a child of React Flow can ask it for the zoom. */
function Distance({ onFar }: { onFar(isFar: boolean): void }) {
  const isFar = useViewportStore(({ transform }) => transform[2] < 0.3);
  useEffect(() => onFar(isFar), [isFar, onFar]);
  return null;
}

/** One graph, drawn to fill its parent. It fits the graph when it mounts, so give it the file as its key. */
export const GraphView = memo(function GraphView(props: GraphViewProps) {
  const { scene, positions, overlays, selection = nothingSelected, onSelect, onOpen, editing } = props;
  const picture = useMemo(
    () => ({ scene, positions, overlays, selection }),
    [scene, positions, overlays, selection],
  );
  const [drawn, setDrawn] = useState(() => ({
    picture,
    cards: cardsOf(picture, []),
    lines: linesOf(picture, []),
  }));
  if (drawn.picture !== picture) {
    setDrawn({ picture, cards: cardsOf(picture, drawn.cards), lines: linesOf(picture, drawn.lines) });
  }
  // Otherwise the first node that is dropped on an empty canvas would jump to its middle.
  const [fits] = useState(scene.nodes.length > 0);
  const [firstFit] = useState(opening);
  const [isFar, setFar] = useState(false);

  const select = (kind: keyof Selection, changes: (NodeChange<CardNode> | EdgeChange)[]) => {
    if (changes.some(({ type }) => type === "select"))
      onSelect?.((before) => ({ ...before, [kind]: reselect(before[kind], changes) }));
  };
  const onNodesChange = useSteady((changeset: NodeChangeset<CardNode>) => {
    const changes = changeset.toArray();
    const own = changes.filter(({ type }) => type === "position" || type === "dimensions");
    if (own.length > 0) setDrawn((before) => ({ ...before, cards: changeset.applyTo(before.cards) }));
    select("nodes", changes);
    const moved: Positions = {};
    for (const change of own) {
      if (change.type === "position" && change.position && !change.dragging)
        moved[change.id] = [Math.round(change.position.x), Math.round(change.position.y)];
    }
    if (Object.keys(moved).length > 0) editing?.onMove(moved);
  });
  const onConnectEnd: OnConnectEnd = useSteady((_, { fromHandle, toHandle, isValid }) => {
    if (isValid || !fromHandle || !toHandle || fromHandle.type === toHandle.type) return;
    const [from, to] = fromHandle.type === "source" ? [fromHandle, toHandle] : [toHandle, fromHandle];
    editing?.onWire({ from: `${from.nodeId}.${from.id}`, to: `${to.nodeId}.${to.id}` });
  });

  return (
    <ReactFlow
      className={isFar ? "graph-view far" : "graph-view"}
      nodes={drawn.cards}
      edges={drawn.lines}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onEdgesChange={useSteady((changes: Iterable<EdgeChange>) => select("wires", [...changes]))}
      onNodeDoubleClick={useSteady((_: unknown, { id }: CardNode) => onOpen?.(id))}
      isValidConnection={useSteady((link: Connection | WireEdge) => editing?.allows(wireOf(link)) ?? false)}
      onConnect={useSteady((link: Connection) => editing?.onWire(wireOf(link)))}
      onConnectEnd={onConnectEnd}
      nodesDraggable={editing !== undefined}
      nodesConnectable={editing !== undefined}
      multiSelectionKeyCode={multiSelectionKeys}
      deleteKeyCode={null}
      zoomOnDoubleClick={false}
      minZoom={0.04}
      // From afar, each node that crossed the edge of the view would have hundreds of others painted again.
      onlyRenderVisibleElements={scene.nodes.length > fewNodes && !isFar}
      fitView={fits}
      fitViewOptions={firstFit}
    >
      <Controls showInteractive={false} fitViewOptions={fitting} />
      <Distance onFar={setFar} />
    </ReactFlow>
  );
});

import type { Failure } from "@cellwright/protocol/errors";
import type { Firing, Place } from "@cellwright/protocol/graph/firings";
import { endpointOf } from "@cellwright/protocol/graph/format";
import type { Overlay } from "../view/overlays.ts";
import type { Scene } from "../view/scene.ts";
import { type FramesByCall, glance, imagesIn, type LoggedImage, lastSeen } from "./values.ts";

/** How a run stands at one moment. */
export interface Moment {
  /** Each node's last firing, in the log's order. */
  firings: Firing[];
  /** The firing that a paused run waits before, or the one that a scrubber is on. */
  pointer?: Place & { label: string };
  /** The path of the node that ended the episode. One that starved has no firing, and a failed check's only stops. */
  culprit?: string;
  frames?: FramesByCall;
}

export function culpritOf(ending?: { outcome: string | null; reason: Failure | null }): string | undefined {
  const node = ending?.reason?.details?.node;
  return ending?.outcome === "failed" && typeof node === "string" ? node : undefined;
}

type NodeMark = Pick<Overlay, "tone" | "label"> & { images: LoggedImage[] };

const prefixOf = (path: string[]) => path.map((id) => `${id}/`).join("");

/** The firings of the graph at `path`, by node id, the newest last. */
export function firingsAt(firings: Firing[], path: string[]): Map<string, Firing> {
  const prefix = prefixOf(path);
  const own = firings.filter(({ node }) => node.startsWith(prefix) && !node.includes("/", prefix.length));
  return new Map(own.map((firing) => [firing.node.slice(prefix.length), firing]));
}

/** What to draw on the graph at `path`. Values of an earlier round leave the wires, so none is taken for this round's. */
export function marksOf(
  scene: Pick<Scene, "nodes" | "wires">,
  path: string[],
  { firings, pointer, culprit, frames }: Moment,
) {
  const prefix = prefixOf(path);
  const fired = firingsAt(firings, path);
  const inside = pointer?.node.startsWith(prefix) ? pointer : undefined;
  const [pointed, ...deeper] = inside?.node.slice(prefix.length).split("/") ?? [];
  const { rounds = [] } = inside ?? firings.findLast(({ node }) => node.startsWith(prefix)) ?? {};

  const nodes: Record<string, NodeMark> = {};
  const thisUse = new Map<string, Firing>();
  const thisRound = new Map<string, Firing>();
  for (const { id, kind, stage } of scene.nodes) {
    const firing = fired.get(id);
    const agrees = (levels: number) =>
      firing?.rounds.slice(0, levels).every((round, level) => round === rounds[level]);
    if (firing && agrees(path.length)) thisUse.set(id, firing);
    if (firing && agrees(path.length + (stage === "loop" ? 1 : 0))) thisRound.set(id, firing);
    const images = firing ? [...imagesIn(firing.outputs), ...lastSeen(firing, frames)] : [];
    const isToBlame = `${culprit}/`.startsWith(`${prefix}${id}/`) && culprit !== undefined;
    if (isToBlame || firing?.status === "failed") nodes[id] = { tone: "stop", label: "Failed", images };
    else if (id === pointed)
      nodes[id] = { tone: "busy", label: `${inside?.label}${deeper.length > 0 ? ", inside" : ""}`, images };
    else if (firing) nodes[id] = { label: labelOf(firing, thisRound.has(id)), images };
    else if (kind !== "edge") nodes[id] = { tone: "absent", images };
  }

  const wires: Record<string, Overlay> = {};
  for (const wire of scene.wires) {
    const [from, to] = [endpointOf(wire.from), endpointOf(wire.to)];
    const source = (wire.initial === undefined ? thisRound : thisUse).get(from.node);
    const isFromEdge = from.node === "in" || from.node === "state";
    const value = isFromEdge ? thisRound.get(to.node)?.inputs[to.port] : source?.outputs[from.port];
    const isOrder = from.port === "done";
    if (isOrder ? source?.status === "ok" : value !== undefined)
      wires[wire.id] = { tone: "good", ...(value !== undefined && !isOrder && { label: glance(value) }) };
  }
  return { nodes, wires };
}

function labelOf({ status, rounds }: Firing, isCurrent: boolean): string | undefined {
  if (status === "stopped") return "Stopped";
  return isCurrent ? undefined : `Last in round ${rounds.filter((round) => round > 0).join(".")}`;
}

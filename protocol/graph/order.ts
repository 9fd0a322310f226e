import { groupBy } from "../group-by.ts";
import type { Link } from "./links.ts";

/** For each node, those that its wires lead to. */
type Next = Map<string, string[]>;

export function successors(links: Pick<Link, "from" | "to">[]): Next {
  const groups = [...groupBy(links, ({ from }) => from.node)];
  return new Map(groups.map(([id, wires]) => [id, wires.map(({ to }) => to.node)]));
}

export function reach(starts: Iterable<string>, next: Next): Set<string> {
  const reached = new Set(starts);
  for (const id of reached) for (const other of next.get(id) ?? []) reached.add(other);
  return reached;
}

/** Each node after its sources, and otherwise in the order given. Nodes on or behind a cycle are left out. */
export function sort(ids: string[], links: Link[]): string[] {
  const next = successors(links);
  const nodes = new Map(ids.map((id, rank) => [id, { id, rank, waits: 0 }]));
  for (const { to } of links) (nodes.get(to.node) as { waits: number }).waits++;
  // The earliest is kept last, where it is cheap to take.
  const ready = [...nodes.values()].filter(({ waits }) => waits === 0).reverse();
  const order: string[] = [];
  for (let node = ready.pop(); node; node = ready.pop()) {
    order.push(node.id);
    for (const id of next.get(node.id) ?? []) {
      const other = nodes.get(id);
      if (!other || --other.waits > 0) continue;
      ready.splice(ready.findLastIndex(({ rank }) => rank > other.rank) + 1, 0, other);
    }
  }
  return order;
}

/** The wires that lie on a cycle: those whose ends share a strongly connected component, by Kosaraju's method. */
export function onCycles(links: Link[]): Link[] {
  const next = successors(links);
  const [seen, finished] = [new Set<string>(), [] as string[]];
  function visit(id: string): void {
    if (seen.has(id)) return;
    seen.add(id);
    for (const other of next.get(id) ?? []) visit(other);
    finished.push(id);
  }
  for (const id of next.keys()) visit(id);

  const previous = successors(links.map(({ from, to }) => ({ from: to, to: from })));
  const roots = new Map<string, string>();
  function claim(id: string, root: string): void {
    if (roots.has(id)) return;
    roots.set(id, root);
    for (const other of previous.get(id) ?? []) claim(other, root);
  }
  for (const id of finished.reverse()) claim(id, id);
  return links.filter(({ from, to }) => roots.get(from.node) === roots.get(to.node));
}

import type { Variant } from "../search/optimizer.ts";
import { axisOfSetting } from "./axes.ts";
import { targetOf } from "./classify.ts";
import { type Axis, axes, type Edit } from "./edit.ts";
import { structureOf } from "./structure.ts";

interface Coverage {
  /** Every axis, with how many edits touched it. */
  axes: { axis: Axis; edits: number }[];
  /** The baseline's nodes, states, parameters and files, then those that edits added. `axis` is a parameter's. */
  targets: { target: string; axis?: Axis; edits: number }[];
  untouched: { axes: Axis[]; targets: string[] };
}

/** Where a search has looked, and where it has not. */
export function coverageOf(baseline: Variant, edits: readonly Edit[]): Coverage {
  const known = new Map<string, Axis | undefined>();
  for (const part of structureOf(baseline).parts) {
    if (part.kind !== "program" && part.kind !== "graph") known.set(targetOf(part), undefined);
    for (const [name, target] of Object.entries(part.targets)) known.set(target, axisOfSetting(part, name));
    for (const { file } of part.code?.lines ?? []) known.set(`file ${file}`, undefined);
  }
  const targets = [...new Set([...known.keys(), ...edits.flatMap((edit) => edit.targets)])].map((target) => ({
    ...{ target, ...(known.get(target) && { axis: known.get(target) }) },
    edits: edits.filter((edit) => edit.targets.includes(target)).length,
  }));
  const byAxis = axes.map((axis) => ({
    axis,
    edits: edits.filter((edit) => edit.axes.includes(axis)).length,
  }));
  const untouched = {
    axes: byAxis.filter(({ edits }) => edits === 0).map(({ axis }) => axis),
    targets: targets.filter(({ edits }) => edits === 0).map(({ target }) => target),
  };
  return { axes: byAxis, targets, untouched };
}

import { isSelected, misfit, type Traits } from "@cellwright/protocol/rules/fit";
import { useState } from "react";
import type { Cell, Deployment } from "../api/trpc.ts";
import { useCells } from "../fleet/use-cells.ts";
import { Fold } from "../parts/form.tsx";
import { count } from "../parts/format.ts";
import { useFirst } from "../parts/pager.tsx";

type Selector = Deployment["selector"];

export const selectorText = ({ labels, cells }: Selector) =>
  [...Object.entries(labels).map((pair) => pair.join("=")), ...cells].join(", ");

const traitsOf = ({ id, labels, simulated, attended, kind }: Cell): Traits => ({
  cell: id,
  labels: { ...labels, cell: id, simulated: String(simulated ?? "unknown") },
  attended: attended ?? undefined,
  kind: kind ?? undefined,
  has: undefined,
});

interface CellFieldsProps {
  task: Deployment["task"];
  selector: Selector;
  onChange(selector: Selector): void;
}

/** The cells that the selector matches now. Only the cloud knows whether they have the task's hardware. */
export function CellFields({ task, selector, onChange }: CellFieldsProps) {
  const { cells, query } = useCells();
  const fleet = cells.filter(({ state }) => state !== "revoked").map(traitsOf);
  const anyHardware = { task: { ...task, needs: { cameras: [], places: [] } }, selector };
  const selected = fleet.filter((traits) => isSelected(selector, traits));
  const matching = selected.filter((traits) => !misfit(anyHardware, traits));
  const reasons = new Set(selected.flatMap((traits) => misfit(anyHardware, traits) ?? []));
  const leftOut = [...reasons].map(
    (why) => [why, selected.filter((traits) => misfit(anyHardware, traits) === why)] as const,
  );
  const startsOne = task.house
    ? " A cloud that runs simulated cells starts house cells as they are needed."
    : "";
  const [chosenBefore] = useState(selectorText(selector) !== "");
  return (
    <div className="form-part">
      <h2>Cells</h2>
      {query.data && (
        <div role="status">
          <p>
            Matches {matching.length} of {count(fleet.length, "cell")}
            {matching.length > 0 ? `: ${names(matching)}.` : `, so it would wait for one.${startsOne}`}
          </p>
          {leftOut.map(([why, group]) => (
            <small key={why}>
              {names(group)} {group.length === 1 ? "is" : "are"} {why}.
            </small>
          ))}
        </div>
      )}
      <Fold title="Choose by label or name" open={chosenBefore}>
        <Chips fleet={fleet} selector={selector} onChange={onChange} />
      </Fold>
    </div>
  );
}

const shownNames = 12;

function names(cells: Traits[]): string {
  const first = cells.slice(0, shownNames).map(({ cell }) => cell);
  return first.join(", ") + (cells.length > shownNames ? ` and ${cells.length - shownNames} more` : "");
}

function Chips({ fleet, selector, onChange }: Omit<CellFieldsProps, "task"> & { fleet: Traits[] }) {
  const { labels, cells } = selector;
  // What an earlier deployment chose stays on offer, so that it can be unticked after its cells have gone.
  const pairs = [...fleet.flatMap((traits) => Object.entries(traits.labels)), ...Object.entries(labels)];
  const offered = pairs.filter(([key]) => key !== "cell" || key in labels);
  const byText = new Map(offered.map((pair) => [pair.join("="), pair]));
  const someLabels = useFirst([...byText].sort(), 40);
  const someCells = useFirst([...new Set([...fleet.map(({ cell }) => cell), ...cells])], 40);

  function setLabel([key, value]: [string, string], on: boolean) {
    const { [key]: _, ...others } = labels;
    onChange({ cells, labels: on ? { ...others, [key]: value } : others });
  }
  const setCell = (cell: string, on: boolean) =>
    onChange({ labels, cells: on ? [...cells, cell] : cells.filter((each) => each !== cell) });

  return (
    <div className="stack">
      <fieldset className="chips">
        <legend>With all of these labels</legend>
        {someLabels.shown.map(([text, pair]) => (
          <Chip key={text} text={text} on={labels[pair[0]] === pair[1]} set={(on) => setLabel(pair, on)} />
        ))}
        {someLabels.more}
      </fieldset>
      <fieldset className="chips">
        <legend>Only these cells</legend>
        {someCells.shown.map((cell) => (
          <Chip key={cell} text={cell} on={cells.includes(cell)} set={(on) => setCell(cell, on)} />
        ))}
        {someCells.more}
      </fieldset>
    </div>
  );
}

function Chip({ text, on, set }: { text: string; on: boolean; set(on: boolean): void }) {
  return (
    <label>
      <input type="checkbox" checked={on} onChange={(event) => set(event.target.checked)} />
      {text}
    </label>
  );
}

import { useState } from "react";
import type { Deployment } from "../api/trpc.ts";
import { Select, Tick } from "../parts/form.tsx";

type Stage = Pick<Rollout["stages"][number], "cells"> & Partial<Rollout["stages"][number]>;
type Rollout = NonNullable<Deployment["rollout"]>;

const usualStages: Stage[] = [{ cells: 1 }, { cells: "50%" }, { cells: "all" }];
const maxStages = 10;

export function RolloutFields(props: {
  earlier: Rollout | null | undefined;
  incumbents: { label: string }[];
}) {
  const { earlier, incumbents } = props;
  const [staged, setStaged] = useState(Boolean(earlier));
  return (
    <div className="form-part">
      <Tick
        label="Roll out in stages"
        checked={staged}
        onChange={(event) => setStaged(event.target.checked)}
      />
      {staged && (
        <>
          <p className="muted small">
            A stage must pass before the program reaches more cells. A safety stop, or too many failures,
            rolls it back. Cells are a number, a share such as 50%, or all. Min. % is the share of a stage's
            episodes that must succeed.
          </p>
          <Stages initial={earlier?.stages} />
          <div className="fields">
            <Select
              label="Incumbent"
              name="incumbent"
              hint="Runs on cells not yet reached, and after a rollback."
            >
              <option value="">The last program to finish this task</option>
              {incumbents.map(({ label }) => (
                <option key={label}>{label}</option>
              ))}
            </Select>
          </div>
        </>
      )}
    </div>
  );
}

/** The fields from which `optionsOf` reads `stages`. */
export function Stages({ initial = usualStages }: { initial?: Stage[] }) {
  const [stages, setStages] = useState(initial.map((stage, key) => ({ ...stage, key })));
  const add = () => setStages([...stages, { cells: "all", key: (stages.at(-1)?.key ?? 0) + 1 }]);
  return (
    <div className="stage-fields">
      <div className="muted small" aria-hidden>
        <span>Stage</span>
        <span>Cells</span>
        <span>Episodes</span>
        <span>Min. %</span>
      </div>
      {stages.map(({ key, cells, episodes, minSuccess }, index) => (
        <div key={key}>
          <strong>{index + 1}</strong>
          <input type="hidden" name="stage" value={key} />
          <input
            aria-label={`Stage ${index + 1} cells`}
            name={`stage.${key}.cells`}
            defaultValue={cells}
            required
            pattern="all|[1-9]\d*|([1-9]\d?|100)%"
            title="A number, a share such as 50%, or all"
          />
          <input
            aria-label={`Stage ${index + 1} episodes`}
            name={`stage.${key}.episodes`}
            type="number"
            min={1}
            placeholder="≤ 10"
            defaultValue={episodes}
          />
          <input
            aria-label={`Stage ${index + 1} minimum success, %`}
            name={`stage.${key}.success`}
            type="number"
            min={0}
            max={100}
            step="any"
            placeholder="80"
            defaultValue={minSuccess && Number((minSuccess * 100).toPrecision(12))}
          />
          <button
            type="button"
            aria-label={`Remove stage ${index + 1}`}
            disabled={stages.length === 1}
            onClick={() => setStages(stages.filter((stage) => stage.key !== key))}
          >
            ×
          </button>
        </div>
      ))}
      <button type="button" disabled={stages.length === maxStages} onClick={add}>
        Add a stage
      </button>
    </div>
  );
}

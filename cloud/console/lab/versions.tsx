import { useState } from "react";
import { SuccessRate } from "../deployments/progress.tsx";
import { Badge } from "../parts/badge.tsx";
import { Select } from "../parts/form.tsx";
import { count } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Loaded } from "../parts/states.tsx";
import { useStoredProgram } from "../programs/queries.ts";
import type { Files } from "../source/changes.ts";
import { SourceDiff } from "../source/source-diff.tsx";
import type { Summary } from "./standing.tsx";

type Version = Summary["versions"][number];

/** Newest first, with every interval on the same scale. */
export function SuccessByVersion({ versions, result }: Summary) {
  const { shown, more } = useFirst(versions.toReversed(), 6);
  return (
    <Section
      title="Success by version"
      aside={<span className="muted">In practice, where scenes may repeat</span>}
    >
      <ul className="card versions">
        {shown.map(({ version, message, succeeded, episodes }) => (
          <li key={version}>
            <div>
              <span className="row">
                <strong>Version {version}</strong>
                {result?.version === version && <Badge tone="good" label="Deployed" />}
                <span className="muted small">
                  {episodes > 0 ? `${succeeded} of ${count(episodes, "episode")}` : "No scored episode"}
                </span>
              </span>
              <p className="small">{message}</p>
            </div>
            <SuccessRate succeeded={succeeded} failed={episodes - succeeded} />
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

const nothing = { files: {} };

/** Until someone chooses, it follows the newest version and compares it with the one before. */
export function ControllerDiff({ versions }: { versions: Version[] }) {
  const [chosen, choose] = useState<{ from?: number; to?: number }>({});
  const to = chosen.to ?? versions.length;
  const from = chosen.from ?? to - 1;
  const [before, after] = [
    useStoredProgram(versions[from - 1]?.program.hash),
    useStoredProgram(versions[to - 1]?.program.hash),
  ];
  const options = versions.map(({ version }) => (
    <option key={version} value={version}>
      Version {version}
    </option>
  ));
  const pickers = (
    <div className="row compare">
      <Select label="From" value={from} onChange={({ target }) => choose({ to, from: Number(target.value) })}>
        <option value={0}>Nothing</option>
        {options}
      </Select>
      <Select
        label="To"
        value={to}
        onChange={({ target }) => choose({ ...chosen, to: Number(target.value) })}
      >
        {options}
      </Select>
    </div>
  );
  return (
    <Section title="Controller" aside={pickers}>
      <Loaded<{ files: Files }> query={from === 0 ? { ...before, data: nothing } : before}>
        {(old) => (
          <Loaded query={after}>
            {(next) => <SourceDiff key={`${from} ${to}`} before={old.files} after={next.files} />}
          </Loaded>
        )}
      </Loaded>
    </Section>
  );
}

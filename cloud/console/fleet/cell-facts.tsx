import type { Cell } from "../api/trpc.ts";
import { Ago } from "../parts/ago.tsx";
import { nameOf } from "../parts/format.ts";
import { withCode } from "../parts/states.tsx";

/** What is wrong with a cell, in words, and whether it is drained. */
export function Troubles({ cell, remedies = false }: { cell: Cell; remedies?: boolean }) {
  const { problems, drained, lastSeenAt } = cell;
  if (problems.length === 0 && !drained) return null;
  return (
    <ul className="holds">
      {problems.map(({ id, topic, severity, message, remedy }) => (
        <li key={id} data-tone={severity === "fault" && !cell.revoked ? "stop" : "quiet"}>
          {/* The cloud's own wording of an age would stand still between fetches. */}
          {topic === "link" && lastSeenAt !== null ? (
            <>
              Last heard <Ago at={lastSeenAt} />.
            </>
          ) : (
            message
          )}
          {remedies && <small>{withCode(remedy)}</small>}
        </li>
      ))}
      {drained && (
        <li data-tone="quiet">
          Drained by {nameOf(drained.by)}
          {drained.reason ? `: ${drained.reason}` : "."}
          {remedies && <small>No deployment gets this cell until it is returned to work.</small>}
        </li>
      )}
    </ul>
  );
}

export function Labels({ labels, onRemove }: { labels: Cell["labels"]; onRemove?(name: string): void }) {
  if (Object.keys(labels).length === 0) return null;
  return (
    <ul className="labels" aria-label="Labels">
      {Object.entries(labels).map(([name, value]) => (
        <li key={name}>
          {name}={value}
          {onRemove && (
            <button type="button" aria-label={`Remove the label ${name}`} onClick={() => onRemove(name)}>
              ×
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

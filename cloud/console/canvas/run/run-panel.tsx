import { diffPrograms } from "@cellwright/protocol/graph/diff";
import { describePlace } from "@cellwright/protocol/graph/firings";
import { useEffect, useMemo } from "react";
import { useLiveness } from "../../api/live.tsx";
import { shortfall, statuses } from "../../episodes/episode-status.ts";
import { Badge, type Status } from "../../parts/badge.tsx";
import { count } from "../../parts/format.ts";
import { Needs } from "../../parts/needs.tsx";
import { Problem } from "../../parts/states.tsx";
import { useStoredProgram } from "../../programs/queries.ts";
import { Link } from "../../shell/link.tsx";
import { routes } from "../../shell/routes.ts";
import type { Overlays, Selection } from "../view/overlays.ts";
import type { Files, Scene } from "../view/scene.ts";
import { FiringInspector } from "./firing.tsx";
import { culpritOf } from "./marks.ts";
import { useOverlays } from "./overlays.tsx";
import { StartForm } from "./start-form.tsx";
import { useFrames } from "./use-frames.ts";
import { type Action, type Run, useRun } from "./use-run.ts";

interface RunPanelProps {
  name: string;
  /** As they stand in the editor, saved or not. */
  files: Files;
  /** The graph that is open. `scene.problems` is empty when the whole program can run. */
  scene: Scene;
  /** The ids of the subgraph nodes that lead from graph.json to it. */
  path: string[];
  selection: Selection;
  /** Its identity never changes. */
  onOverlays(overlays: Overlays | undefined): void;
}

/** Runs the editor's graph on a simulated cell, and draws its firings on the canvas. */
export function RunPanel(props: RunPanelProps) {
  return (
    <Needs least="engineer" to="run a graph">
      <Panel {...props} />
    </Needs>
  );
}

function Panel({ name, files, scene, path, selection, onOverlays }: RunPanelProps) {
  const { run, log, send, error, clear } = useRun(name);
  const [before, firings, hasRun] = [run?.before, log?.items, run !== undefined];
  const frames = useFrames(run?.episode, firings);
  const culprit = culpritOf(run);
  const moment = useMemo(() => {
    const pointer = before ? { ...before, label: "Next" } : undefined;
    return hasRun ? { firings: firings ?? [], pointer, culprit, frames } : undefined;
  }, [hasRun, firings, before, culprit, frames]);
  const overlays = useOverlays(scene, path, moment);
  useEffect(() => onOverlays(overlays), [onOverlays, overlays]);

  const ran = useStoredProgram(run?.program.hash).data?.files;
  const hasChanged = useMemo(() => ran !== undefined && !diffPrograms(ran, files).same, [ran, files]);
  const isLive = run !== undefined && run.state !== "ended";
  const why = run && shortfall({ ...run, judgements: null });
  const isFaulty = scene.problems.length > 0;
  return (
    <section className="card run-panel" aria-label="Run">
      <div className="stack">
        {run && (
          <div className="row">
            {isLive && <Controls run={run} isBusy={send.isPending} onAction={send.mutate} />}
            <Standing run={run} total={log?.total ?? 0} />
            {run.episode && <Link href={routes.episode(run.episode)}>Episode</Link>}
            {run.episode && !isLive && <Link href={routes.episodeGraph(run.episode)}>Scrub</Link>}
            {!isLive && (
              <button type="button" className="plain" onClick={clear}>
                Clear
              </button>
            )}
          </div>
        )}
        {why && <p className={run?.outcome === "interrupted" ? "muted" : "problem"}>{why}</p>}
        {hasChanged && (
          <small>The graph has changed since this run began. Its values are the earlier graph's.</small>
        )}
        <StartForm
          {...{ name, files }}
          hidden={isLive}
          disabled={isFaulty || send.isPending}
          onStart={send.mutate}
        />
        {isFaulty && !isLive && <small>It can run once it has no problems.</small>}
        <Problem error={error} />
      </div>
      {run?.episode && firings && (
        <FiringInspector
          episode={run.episode}
          firings={firings}
          frames={frames}
          path={path}
          selected={selection.nodes[0]}
        />
      )}
    </section>
  );
}

function Controls({
  run: { state },
  isBusy,
  onAction,
}: {
  run: Run;
  isBusy: boolean;
  onAction(action: Action): void;
}) {
  // Not `disabled`, which would take the keyboard's focus off Step after each press.
  const button = (label: string, action: Action, isOffered: boolean) => (
    <button type="button" aria-disabled={!isOffered} onClick={() => isOffered && onAction(action)}>
      {label}
    </button>
  );
  const isHeld = state === "paused" || state === "pausing";
  return (
    <>
      {isHeld
        ? button("Resume", "resume", !isBusy)
        : button("Pause", "pause", !isBusy && state === "running")}
      {button("Step", "step", !isBusy && state === "paused")}
      {button("Stop", "stop", true)}
    </>
  );
}

const phases: Record<Run["state"], Status> = {
  starting: statuses.ordered,
  running: statuses.running,
  pausing: { tone: "busy", label: "Pausing" },
  paused: { tone: "quiet", label: "Paused" },
  ended: statuses.ended,
};

function Standing({
  run: { state, outcome, cell, before, secondsLeft },
  total,
}: {
  run: Run;
  total: number;
}) {
  const isUnknown = useLiveness().stale && state !== "ended";
  const status = state === "ended" && outcome ? statuses[outcome] : phases[state];
  const facts = [
    before && `Before ${describePlace(before)}`,
    `${count(total, "firing")} on ${cell}`,
    secondsLeft !== null && `ends in ${Math.ceil(secondsLeft / 60)} min if left`,
  ];
  return (
    <>
      <span role="status">{isUnknown ? <Badge tone="absent" label="Unknown" /> : <Badge {...status} />}</span>
      <span className="muted small">{facts.filter(Boolean).join(" · ")}</span>
    </>
  );
}

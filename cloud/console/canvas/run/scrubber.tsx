import type { Catalogue } from "@cellwright/protocol/graph/declaration";
import { describePlace } from "@cellwright/protocol/graph/firings";
import { graphFile } from "@cellwright/protocol/graph/format";
import { sourceOf } from "@cellwright/protocol/graph/paths";
import { type KeyboardEvent, useMemo, useState } from "react";
import type { Outputs } from "../../api/trpc.ts";
import { count } from "../../parts/format.ts";
import { Empty, Loaded, Problem } from "../../parts/states.tsx";
import { useShippedNodes, useStoredProgram } from "../../programs/queries.ts";
import type { Step } from "../editor/trail.ts";
import { positionsOf } from "../view/arrange.ts";
import { GraphView } from "../view/graph-view.tsx";
import { nothingSelected } from "../view/overlays.ts";
import { sceneOf } from "../view/scene.ts";
import { FiringInspector } from "./firing.tsx";
import { useOverlays } from "./overlays.tsx";
import { useFrames } from "./use-frames.ts";
import { type Log, useScrub } from "./use-scrub.ts";

type Scrub = ReturnType<typeof useScrub>;

interface ScrubberProps {
  episode: string;
  /** Of the program that it ran. */
  hash: string;
  culprit: string | undefined;
}

/** An episode's firings on its graph. */
export default function Scrubber({ episode, hash, culprit }: ScrubberProps) {
  const stored = useStoredProgram(hash);
  const nodes = useShippedNodes();
  const scrub = useScrub(episode);
  if (stored.data && stored.data.kind !== "graph") return <Empty title="This episode ran no graph" />;
  return (
    <Loaded query={stored}>
      {(program) => (
        <Loaded query={nodes}>
          {(shipped) => (
            <Loaded query={scrub.whole}>
              {(log) => <Deck {...{ episode, culprit, program, shipped, scrub, log }} />}
            </Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

interface DeckProps extends Omit<ScrubberProps, "hash"> {
  program: Outputs["programs"]["get"];
  shipped: Catalogue;
  scrub: Scrub;
  log: Log;
}

function Deck({ episode, culprit, program: { files, layout }, shipped, scrub, log }: DeckProps) {
  const [trail, setTrail] = useState<Step[]>([]);
  const [selection, select] = useState(nothingSelected);
  const file = trail.at(-1)?.file ?? graphFile;
  const path = useMemo(() => trail.map(({ id }) => id), [trail]);
  const scene = useMemo(() => sceneOf(files, shipped, file), [files, shipped, file]);
  const positions = useMemo(() => positionsOf(scene, layout[file]), [scene, layout, file]);
  const firings = (scrub.shown ?? log).items;
  const frames = useFrames(episode, firings);
  const moment = useMemo(() => {
    const last = firings.at(-1);
    const isAtEnd = !last || last.index === log.total - 1;
    return {
      firings,
      pointer: last && { ...last, label: "Just fired" },
      frames,
      culprit: isAtEnd ? culprit : undefined,
    };
  }, [firings, log.total, culprit, frames]);
  const overlays = useOverlays(scene, path, moment);

  function go(to: Step[]) {
    setTrail(to);
    select(nothingSelected);
  }
  function subgraph(id = ""): Step | undefined {
    const used = sourceOf(scene.graph.nodes[id]?.use ?? "");
    return used.kind === "subgraph" ? { id, file: used.file } : undefined;
  }
  const enter = (step: Step | undefined) => step && go([...trail, step]);
  const [selected] = selection.nodes;
  const { dropped, lost } = log;

  return (
    <div className="card scrubber">
      <Sliders scrub={scrub} log={log} />
      <div>
        <nav className="row" aria-label="Subgraphs">
          {[graphFile, ...path].map((id, depth) => (
            <button
              key={depth}
              type="button"
              className="plain"
              aria-current={depth === path.length}
              onClick={() => go(trail.slice(0, depth))}
            >
              {id}
            </button>
          ))}
          {subgraph(selected) && (
            <button type="button" onClick={() => enter(subgraph(selected))}>
              Open {selected}
            </button>
          )}
        </nav>
        <section className="read-only-stage" aria-label="Canvas">
          <GraphView
            key={path.join("/")}
            {...{ scene, positions, overlays, selection }}
            onSelect={select}
            onOpen={(id) => enter(subgraph(id))}
          />
        </section>
      </div>
      <div>
        <Problem error={scrub.error} />
        {dropped > 0 && (
          <p className="aside-note">The log was full, and left out {count(dropped, "firing")}.</p>
        )}
        {lost > 0 && <p className="aside-note">{count(lost, "firing")} never reached the cloud.</p>}
        <FiringInspector {...{ episode, firings, frames, path, selected }} />
      </div>
    </div>
  );
}

function Sliders({ scrub: { shown, wanted, seek }, log: { total, items } }: { scrub: Scrub; log: Log }) {
  const current = shown?.items.at(-1);
  const index = wanted && "index" in wanted ? wanted.index : (current?.index ?? 0);
  const round = wanted && "round" in wanted ? wanted.round : (current?.rounds[0] ?? 0);
  const rounds = Math.max(0, ...items.map((firing) => firing.rounds[0] ?? 0));
  const place = `${(index + 1).toLocaleString("en")} of ${total.toLocaleString("en")}`;

  function onKeyDown(event: KeyboardEvent) {
    const by = { PageUp: 1, PageDown: -1 }[event.key];
    if (!by || rounds === 0) return;
    event.preventDefault();
    seek({ round: Math.min(rounds, Math.max(0, round + by)) });
  }

  if (total === 0) return <p className="sliders muted">No firing is recorded.</p>;
  return (
    <div className="sliders">
      <label>
        Firing
        <input
          type="range"
          aria-label="Firing"
          aria-valuetext={current ? `${place}, ${describePlace(current)}` : place}
          min={0}
          max={total - 1}
          value={index}
          onChange={({ target }) => seek({ index: target.valueAsNumber })}
          onKeyDown={onKeyDown}
        />
        <span>{place}</span>
      </label>
      {rounds > 0 && (
        <label>
          Round
          <input
            type="range"
            aria-label="Round"
            min={0}
            max={rounds}
            value={round}
            onChange={({ target }) => seek({ round: target.valueAsNumber })}
            onKeyDown={onKeyDown}
          />
          <span>
            {round === 0
              ? "Before the loop"
              : `${round.toLocaleString("en")} of ${rounds.toLocaleString("en")}`}
          </span>
        </label>
      )}
    </div>
  );
}

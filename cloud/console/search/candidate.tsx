import { useQuery } from "@tanstack/react-query";
import { type ComponentType, useEffect, useState } from "react";
import { type Outputs, trpc } from "../api/trpc.ts";
import { Changes } from "../comparison/changes.tsx";
import { Figure } from "../comparison/gain.tsx";
import { points } from "../comparison/gain-scale.ts";
import { episodeStatus } from "../episodes/episode-status.ts";
import { Tile } from "../episodes/tile.tsx";
import { Badge } from "../parts/badge.tsx";
import { count, figure, percent } from "../parts/format.ts";
import { Choices, Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Empty, Loaded, Loading } from "../parts/states.tsx";
import { Transcript } from "../transcript/transcript.tsx";
import { Credit } from "./credit.tsx";
import { Axes, type Search } from "./standing.tsx";
import { estimateOf, flagsOf, type TreeNode, titleOf } from "./tree.tsx";

/** Longer than a held key's repeat, so that walking the tree asks the cloud nothing. */
const lingerMs = 150;

function useLingered(id: number): boolean {
  const [rested, setRested] = useState(id);
  useEffect(() => {
    const timer = setTimeout(setRested, lingerMs, id);
    return () => clearTimeout(timer);
  }, [id]);
  return rested === id;
}

type View = "parent" | "baseline" | "credit" | "episodes" | "agent";

interface CandidateProps {
  search: Search;
  node: TreeNode;
  nodes: TreeNode[];
  onChoose(id: number): void;
}

export function Candidate({ search, node, nodes, onChoose }: CandidateProps) {
  const { id, thought, edit, refusal, assignment, program } = node;
  const parent = nodes[node.parent ?? -1];
  const views = {
    ...(parent && { parent: "Diff" }),
    ...(parent?.id && { baseline: "From the baseline" }),
    ...{ credit: "Credit", episodes: "Episodes" },
    ...(assignment && { agent: "Agent" }),
  } as Record<View, string>;
  const [wanted, setView] = useState<View>("parent");
  const view = wanted in views ? wanted : parent ? "parent" : "credit";
  const lingered = useLingered(id);
  const asked = { id: search.id, candidate: id };
  return (
    <Section title="Candidate">
      <div className="card padded side-by-side">
        <div className="lines">
          <div className="row">
            <h3>{titleOf(node)}</h3>
            {flagsOf(node).map((flag) => (
              <Badge key={flag} tone={flag === "best" ? "good" : "quiet"} label={flag} />
            ))}
          </div>
          {thought && <p className="words">{thought}</p>}
          {refusal && <p className="problem">{refusal.message}</p>}
          {parent && (
            <button type="button" className="plain wrapping" onClick={() => onChoose(parent.id)}>
              Parent: {titleOf(parent)}
            </button>
          )}
        </div>
        <div className="stack">
          <div className="figures">
            {parent && (
              <Figure value={estimateOf(node)} unit="points">
                Allowing for luck. As seen, {points(node.observed)}.
              </Figure>
            )}
            <Figure value={node.episodes > 0 ? percent(node.score) : "–"} unit={search.metric} lesser>
              On {count(node.episodes, "scene")}
            </Figure>
          </div>
          {edit && <code className="words">{edit.summary.join("\n")}</code>}
          {edit && <Axes axes={edit.axes} />}
        </div>
      </div>
      <div className="candidate-views">
        <Choices label="Show" options={views} value={view} onChange={setView} />
      </div>
      {lingered ? (
        <div className="stack" key={id}>
          {view === "parent" && parent && <Changes from={parent.program} to={program} />}
          {view === "baseline" && <Changes from={search.program} to={program} />}
          {view === "credit" && <Evidence {...asked} view={Credit} />}
          {view === "episodes" && <Evidence {...asked} view={Episodes} />}
          {view === "agent" && assignment && <Transcript assignment={assignment} />}
        </div>
      ) : (
        <Loading />
      )}
    </Section>
  );
}

type Details = Outputs["searches"]["candidate"];

/** The cloud reads episodes to answer, so it is asked only for the views that need them. */
function Evidence({ view: View, ...asked }: { id: string; candidate: number; view: ComponentType<Details> }) {
  const query = useQuery(trpc.searches.candidate.queryOptions(asked));
  return <Loaded query={query}>{(details) => <View {...details} />}</Loaded>;
}

function Episodes({ results }: Details) {
  const { shown, more } = useFirst(results, 12);
  if (results.length === 0) return <Empty title="No episode is scored" />;
  return (
    <>
      <ul className="gallery">
        {shown.map(({ episode, scene, picture, outcome, reason, score, parentScore }) => (
          <Tile
            key={episode}
            {...{ episode, picture }}
            status={episodeStatus({ state: outcome ? "ended" : "lost", outcome })}
            title={`Scene ${scene}`}
            about={`Scored ${figure(score)}${parentScore === null ? "" : `, its parent ${figure(parentScore)}`}`}
            shortfall={reason?.message}
          />
        ))}
      </ul>
      {more}
    </>
  );
}

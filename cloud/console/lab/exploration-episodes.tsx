import { purposes } from "../deployments/parent.tsx";
import { Tile } from "../episodes/tile.tsx";
import { useEpisodeStatus } from "../episodes/use-episode.ts";
import { Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import type { Exploration } from "./standing.tsx";

/** By hand, in runs and in replays, newest first. */
export function ExplorationEpisodes({ episodes, cell }: Exploration) {
  const statusOf = useEpisodeStatus();
  const { shown, more } = useFirst(episodes.toReversed(), 12);
  return (
    <Section title="Episodes">
      <ul className="gallery">
        {shown.map(({ id, picture, outcome, state, purpose, version, reason, counts }) => (
          <Tile
            key={id}
            episode={id}
            picture={picture}
            status={statusOf({ cell, state, outcome })}
            title={`${purpose === "hand" ? "By hand" : purposes[purpose].label}${version === null ? "" : `, version ${version}`}`}
            shortfall={outcome === "succeeded" && !counts ? "Not counted as a success." : reason?.message}
          />
        ))}
      </ul>
      {more}
    </Section>
  );
}

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Episode, trpc } from "../api/trpc.ts";
import { Ago } from "../parts/ago.tsx";
import { Choices, Section } from "../parts/layout.tsx";
import { Pager, usePages } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { episodeTitle, shortfall } from "./episode-status.ts";
import { Tile } from "./tile.tsx";
import { useEpisodeStatus } from "./use-episode.ts";

interface Scope {
  cell?: string;
  deployment?: string;
}

export interface EpisodeFilter extends Scope {
  outcome?: NonNullable<Episode["outcome"]>;
  task?: string;
  program?: string;
}

interface GalleryProps extends EpisodeFilter {
  limit: number;
  paged: boolean;
}

/** Episodes as pictures, newest first. */
export function EpisodeGallery({ paged, ...filter }: GalleryProps) {
  const pages = usePages();
  const query = useQuery(trpc.episodes.list.queryOptions({ ...filter, cursor: pages.cursor }));
  const narrowed = filter.outcome ?? filter.task ?? filter.program ?? filter.cell;
  const statusOf = useEpisodeStatus();
  return (
    <Loaded query={query}>
      {({ items, nextCursor }) =>
        items.length === 0 ? (
          <Empty title={narrowed ? "No episode matches" : "No episodes yet"}>
            They appear here as cells run them.
          </Empty>
        ) : (
          <>
            <ul className="gallery">
              {items.map((episode) => (
                <Tile
                  key={episode.id}
                  episode={episode.id}
                  picture={episode.picture}
                  removed={Boolean(episode.recordingRemovedAt)}
                  status={statusOf(episode)}
                  title={episodeTitle(episode)}
                  about={
                    <>
                      {episode.cell} · <Ago at={episode.endedAt ?? episode.createdAt} />
                    </>
                  }
                  shortfall={shortfall(episode)}
                />
              ))}
            </ul>
            {paged && <Pager pages={pages} next={nextCursor} />}
          </>
        )
      }
    </Loaded>
  );
}

const outcomes = { all: "All", succeeded: "Succeeded", failed: "Failed", interrupted: "Interrupted" };

/** All the episodes of a cell, a deployment or the fleet, with a choice of outcome. */
export function EpisodeBrowser({ title, ...scope }: Scope & { title: string }) {
  const [choice, setChoice] = useState<keyof typeof outcomes>("all");
  return (
    <Section
      title={title}
      aside={<Choices label="Outcome" options={outcomes} value={choice} onChange={setChoice} />}
    >
      <EpisodeGallery
        key={choice}
        {...scope}
        outcome={choice === "all" ? undefined : choice}
        limit={24}
        paged
      />
    </Section>
  );
}

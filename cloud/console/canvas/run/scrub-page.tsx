"use client";

import { removalNotice } from "@cellwright/protocol/rules/removal";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { lazy, Suspense } from "react";
import { trpc } from "../../api/trpc.ts";
import { episodeStatus, episodeTitle } from "../../episodes/episode-status.ts";
import { Badge } from "../../parts/badge.tsx";
import { PageHead } from "../../parts/layout.tsx";
import { Empty, LoadedPage, Loading } from "../../parts/states.tsx";
import { Link } from "../../shell/link.tsx";
import { routes } from "../../shell/routes.ts";
import { culpritOf } from "./marks.ts";

const Scrubber = lazy(() => import("./scrubber.tsx"));

export function ScrubPage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useQuery(trpc.episodes.get.queryOptions({ id, limit: 1 }));
  return (
    <LoadedPage title="Episode" query={query}>
      {({ episode }) => (
        <>
          <PageHead
            title={
              <>
                {episodeTitle(episode)} <Badge {...episodeStatus(episode)} />
              </>
            }
            about={episode.reason?.message ?? `On ${episode.cell}, firing by firing`}
          >
            <Link className="button" href={routes.episode(id)}>
              Open the episode
            </Link>
          </PageHead>
          {episode.recordingRemovedAt ? (
            <Empty title={removalNotice(episode.recordingRemovedAt)} />
          ) : episode.program ? (
            <Suspense fallback={<Loading />}>
              <Scrubber key={id} episode={id} hash={episode.program.hash} culprit={culpritOf(episode)} />
            </Suspense>
          ) : (
            <Empty title="This episode ran no graph" />
          )}
        </>
      )}
    </LoadedPage>
  );
}

import { useQuery } from "@tanstack/react-query";
import { type Cell, trpc } from "../api/trpc.ts";
import { episodeStatus, episodeTitle } from "../episodes/episode-status.ts";
import { Picture } from "../frames/picture.tsx";
import { PromptLink } from "../inbox/inbox-count.tsx";
import { Badge } from "../parts/badge.tsx";
import { useInView } from "../parts/use-in-view.ts";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { Labels, Troubles } from "./cell-facts.tsx";
import { cellStatus, describeKind, stopsOf, tallyOf } from "./cell-status.ts";
import { HoldCell } from "./holding.tsx";
import { LivePicture } from "./live-picture.tsx";
import { HoldList, Rearm } from "./rearm.tsx";
import { useLiveView } from "./use-live-view.ts";

const recentEpisodes = 16;

export function CellCard({ cell, stale }: { cell: Cell; stale: boolean }) {
  const status = cellStatus(cell, stale);
  const recent =
    useQuery(trpc.episodes.list.queryOptions({ cell: cell.id, limit: recentEpisodes })).data?.items ?? [];
  const [latest] = recent;
  const ended = recent.filter(({ outcome }) => outcome && outcome !== "pending").toReversed();

  return (
    <li className="card cell" data-tone={status.tone} data-unheard={stale || !cell.online}>
      <Cameras cell={cell} recorded={recent.find(({ picture }) => picture)?.picture} />
      <div className="cell-body">
        <div>
          <div className="row spread">
            <h3>
              <Link href={routes.cell(cell.id)}>{cell.id}</Link>
            </h3>
            <Badge {...status} />
          </div>
          <div className="row">
            <p className="muted small">{describeKind(cell)}</p>
            <Labels labels={cell.labels} />
          </div>
        </div>
        {latest && (
          <div className="row spread small">
            <p>
              <span className="muted">{cell.episode?.id === latest.id && !stale ? "Now" : "Last"}: </span>
              <Link href={routes.episode(latest.id)}>{episodeTitle(latest)}</Link>
            </p>
            {ended.length > 0 && (
              <p className="tally muted">
                <span aria-hidden>
                  {ended.map((episode) => (
                    <i key={episode.id} data-tone={episodeStatus(episode).tone} />
                  ))}
                </span>
                {tallyOf(ended)}
              </p>
            )}
          </div>
        )}
        <HoldList holds={stopsOf(cell)} ready={cell.state === "ready"} />
        <Troubles cell={cell} />
        <div className="row cell-actions">
          {!cell.revoked && <HoldCell cell={cell.id} />}
          <Rearm cell={cell} stale={stale} />
          <PromptLink cell={cell.id} />
        </div>
      </div>
    </li>
  );
}

/** Up to three cameras, live while the card is in view. Without any, the last frame that a program took. */
function Cameras({ cell, recorded }: { cell: Cell; recorded: string | null | undefined }) {
  const { ref, inView } = useInView();
  const view = useLiveView(cell.id, inView && cell.online);
  return (
    <Link ref={ref} className="cell-view" href={routes.cell(cell.id)} tabIndex={-1} aria-hidden>
      {view.cameras.slice(0, 3).map(([camera, jpeg], index) => (
        <LivePicture key={camera} {...{ view, camera, jpeg }} cell={cell.id} captioned={index === 0} />
      ))}
      {view.cameras.length === 0 && (
        <span className="picture live-picture" data-fresh={false}>
          {recorded ? <Picture blob={recorded} alt="" /> : "No picture"}
          {recorded && <span className="caption">Not live · last recorded frame</span>}
        </span>
      )}
    </Link>
  );
}

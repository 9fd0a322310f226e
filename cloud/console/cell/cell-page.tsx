"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useLiveness } from "../api/live.tsx";
import { type CellDetail, trpc } from "../api/trpc.ts";
import { EpisodeGallery } from "../episodes/gallery.tsx";
import { Troubles } from "../fleet/cell-facts.tsx";
import { cellStatus, describeKind, stopsOf } from "../fleet/cell-status.ts";
import { HoldCell } from "../fleet/holding.tsx";
import { HoldList, Rearm } from "../fleet/rearm.tsx";
import { useLiveView } from "../fleet/use-live-view.ts";
import { PromptLink } from "../inbox/inbox-count.tsx";
import { Badge } from "../parts/badge.tsx";
import { PageHead, Section } from "../parts/layout.tsx";
import { LoadedPage } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { ArmView } from "./arm-view.tsx";
import { Cameras } from "./cameras.tsx";
import { Health } from "./health.tsx";
import { RobotFacts } from "./robot-facts.tsx";
import { Standing } from "./standing.tsx";

/** Its disk and clock drift with no change announced. */
const recheckMs = 5000;

export function CellPage() {
  const cell = useSearchParams().get("id") ?? "";
  const query = useQuery({ ...trpc.cells.get.queryOptions({ cell }), refetchInterval: recheckMs });
  const stale = useLiveness().stale || query.isError;
  return (
    <LoadedPage title={cell || "Cell"} query={query}>
      {(data) => <Cell key={data.id} cell={data} stale={stale} />}
    </LoadedPage>
  );
}

function Cell({ cell, stale }: { cell: CellDetail; stale: boolean }) {
  const stops = stopsOf(cell);
  return (
    <>
      <PageHead
        title={
          <>
            {cell.id} <Badge {...cellStatus(cell, stale)} />
          </>
        }
        about={describeKind(cell)}
      >
        {(cell.kind ?? "arm") === "arm" && <Link href={routes.calibrations(cell.id)}>Calibrations</Link>}
        <PromptLink cell={cell.id} />
        <Rearm cell={cell} stale={stale} />
        {!cell.revoked && <HoldCell cell={cell.id} named />}
      </PageHead>
      {(stops.length > 0 || cell.problems.length > 0 || cell.drained) && (
        <div className="card padded stack">
          <HoldList holds={stops} ready={cell.state === "ready"} />
          <Troubles cell={cell} remedies />
        </div>
      )}
      <Now cell={cell} />
      <div className="halves">
        <Health cell={cell} stale={stale} />
        <Standing cell={cell} />
      </div>
      <Section title="Recent episodes" aside={<Link href={routes.episodes(cell.id)}>All its episodes</Link>}>
        <EpisodeGallery cell={cell.id} limit={12} paged={false} />
      </Section>
    </>
  );
}

function Now({ cell }: { cell: CellDetail }) {
  const view = useLiveView(cell.id, cell.online);
  const { arm, gripper, limits } = cell;
  return (
    <div className="halves">
      <Section title="Cameras">
        <Cameras cell={cell.id} online={cell.online} view={view} />
      </Section>
      <RobotFacts cell={cell} />
      {arm && gripper && limits && <ArmView {...{ arm, gripper, limits, view }} />}
    </div>
  );
}

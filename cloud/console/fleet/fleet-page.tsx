"use client";

import { useQuery } from "@tanstack/react-query";
import { trpc } from "../api/trpc.ts";
import { DeploymentRow } from "../deployments/deployment-row.tsx";
import { EpisodeGallery } from "../episodes/gallery.tsx";
import { PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { CellCard } from "./cell-card.tsx";
import { summarise } from "./cell-status.ts";
import { Enrol } from "./enrol.tsx";
import { AddPool, Pools } from "./pools.tsx";
import { useCells } from "./use-cells.ts";

export function FleetPage() {
  const { query, cells, stale } = useCells();
  const { shown, more } = useFirst(cells, 24);
  const running =
    useQuery(trpc.deployments.list.queryOptions({ state: "running", limit: 5 })).data?.items ?? [];
  return (
    <>
      <PageHead title="Fleet">
        <Needs least="admin">
          <Enrol />
          <AddPool />
        </Needs>
        <Needs least="engineer">
          <Link className="button" href={routes.newDeployment()}>
            New deployment
          </Link>
        </Needs>
      </PageHead>
      <Section title="Cells" aside={<p className="muted">{summarise(cells, stale)}</p>}>
        <Loaded query={query}>
          {() =>
            cells.length === 0 ? (
              <Empty title="No cell is enrolled">
                An admin can enrol one here, and <code>cellwright up --sim 2</code> starts two simulated ones.
              </Empty>
            ) : (
              <ul className="cells">
                {shown.map((cell) => (
                  <CellCard key={cell.id} cell={cell} stale={stale} />
                ))}
              </ul>
            )
          }
        </Loaded>
        {more}
      </Section>
      <Pools />
      {running.length > 0 && (
        <Section title="Under way" aside={<Link href={routes.deployments}>All deployments</Link>}>
          <ul className="stack">
            {running.map((deployment) => (
              <DeploymentRow key={deployment.id} {...deployment} />
            ))}
          </ul>
        </Section>
      )}
      <Section title="Latest episodes" aside={<Link href={routes.episodes()}>All episodes</Link>}>
        <EpisodeGallery limit={12} paged={false} />
      </Section>
    </>
  );
}

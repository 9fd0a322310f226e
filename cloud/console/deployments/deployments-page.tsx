"use client";

import { client } from "../api/trpc.ts";
import { PageHead } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { DeploymentRow } from "./deployment-row.tsx";
import { Jobs } from "./job-list.tsx";
import { Schedules } from "./schedules.tsx";

export function DeploymentsPage() {
  return (
    <>
      <PageHead title="Deployments">
        <Needs least="engineer">
          <Link className="button primary" href={routes.newDeployment()}>
            New deployment
          </Link>
        </Needs>
      </PageHead>
      <Schedules />
      <Jobs
        title="Newest first"
        router="deployments"
        read={client.deployments.list.query}
        row={DeploymentRow}
        limit={20}
      >
        A deployment runs one program on one task, on every free cell.
      </Jobs>
    </>
  );
}

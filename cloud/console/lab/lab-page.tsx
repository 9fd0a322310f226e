"use client";

import { client } from "../api/trpc.ts";
import { ComparisonRow } from "../comparison/standing.tsx";
import { JobRow, Jobs } from "../deployments/job-list.tsx";
import { SuccessRate } from "../deployments/progress.tsx";
import { PageHead } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Matrix } from "../search/matrix.tsx";
import { SearchRow } from "../search/standing.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { Phases, type Summary } from "./standing.tsx";

export function LabPage() {
  return (
    <>
      <PageHead title="Lab">
        <Needs least="engineer">
          <Link className="button" href={routes.newExploration()}>
            New exploration
          </Link>
          <Link className="button" href={routes.newComparison}>
            New comparison
          </Link>
          <Link className="button primary" href={routes.newSearch}>
            New search
          </Link>
        </Needs>
      </PageHead>
      <Matrix />
      <Jobs title="Searches" router="searches" read={client.searches.list.query} row={SearchRow}>
        One starts from a program, tries changes to it across the fleet, and tests the best on unseen scenes.
      </Jobs>
      <Jobs
        title="Explorations"
        router="explorations"
        read={client.explorations.list.query}
        row={ExplorationRow}
      >
        In one, a coding agent solves a task by hand, writes and repairs a controller, and deploys it.
      </Jobs>
      <Jobs title="Comparisons" router="comparisons" read={client.comparisons.list.query} row={ComparisonRow}>
        One runs two programs on the same scenes until it can say whether the second is better.
      </Jobs>
    </>
  );
}

function ExplorationRow(exploration: Summary) {
  const { id, task, cell, versions, result, reason } = exploration;
  const rated = result ?? versions.findLast(({ episodes }) => episodes > 0);
  const { succeeded = 0, episodes = 0 } = rated ?? {};
  return (
    <JobRow
      job={exploration}
      href={routes.exploration(id)}
      title={task.name}
      facts={[`On ${cell}`, rated && `Version ${rated.version} ${result ? "deployed" : "in practice"}`]}
      remark={reason?.message}
    >
      <Phases {...exploration} />
      <SuccessRate succeeded={succeeded} failed={episodes - succeeded} />
    </JobRow>
  );
}

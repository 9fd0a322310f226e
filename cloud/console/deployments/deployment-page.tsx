"use client";

import { money } from "@cellwright/protocol/models/settings";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { client, type Deployment, trpc } from "../api/trpc.ts";
import { EpisodeBrowser } from "../episodes/gallery.tsx";
import { Margins } from "../margins/margins.tsx";
import { count, moment } from "../parts/format.ts";
import { Facts, PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Loaded, LoadedPage, withCode } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { SuccessChart } from "../stats/success-chart.tsx";
import { Actions } from "./actions.tsx";
import { selectorText } from "./cell-fields.tsx";
import { ParamList } from "./param-list.tsx";
import { Parent } from "./parent.tsx";
import { JobBadge, Meter, Progress, SuccessRate, whyWaiting } from "./progress.tsx";
import { DeploymentCells, Stages } from "./rollout.tsx";

export function DeploymentPage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useQuery(trpc.deployments.get.queryOptions({ id }));
  return (
    <LoadedPage title="Deployment" query={query}>
      {(deployment) => <DeploymentView key={id} deployment={deployment} />}
    </LoadedPage>
  );
}

function DeploymentView({ deployment }: { deployment: Deployment }) {
  const { id, state, paused, program, task, reason, cap, rollout, outage, models, spent } = deployment;
  const waiting = whyWaiting(deployment);
  const rolledBack = rollout?.rolledBack;
  return (
    <>
      <PageHead
        title={
          <>
            {program.name} <JobBadge {...deployment} />
          </>
        }
        about={task.goal}
      >
        <Needs least="engineer">
          {deployment.failed > 0 && deployment.purpose !== "replay" && (
            <Link className="button" href={routes.newExploration(id)}>
              Repair with an agent
            </Link>
          )}
          <Link className="button" href={routes.newDeployment(id)}>
            Run again
          </Link>
        </Needs>
        {state === "running" && !deployment.parent && (
          <Actions id={id} noun="deployment" api={client.deployments} paused={paused}>
            Episodes under way are interrupted, and no more start. The scores so far stay.
          </Actions>
        )}
      </PageHead>
      <Parent {...deployment} />
      {rolledBack && (
        <p className="problem">
          <strong>Rolled back in stage {rollout.stage + 1}.</strong> {rolledBack.message}
        </p>
      )}
      {reason && !(rolledBack && reason.message.includes(rolledBack.message)) && (
        <p className="problem">{reason.message}</p>
      )}
      {outage && (
        <p className="problem">
          <strong>Paused until {outage.model} answers again.</strong> {outage.reason.message}
        </p>
      )}
      {waiting && !outage && <p className="card padded">{withCode(waiting)}</p>}
      {cap && <p className="card padded">It ended at its cap on {cap}.</p>}
      <div className="card gauges">
        <Progress deployment={deployment} />
        <SuccessRate {...deployment} />
        {models && spent && (
          <span className="gauge">
            <span>
              <strong>{money(spent.cost)}</strong> of {money(models.spend)} spent, in{" "}
              {count(spent.requests, "request")}
            </span>
            <Meter parts={{ good: spent.cost, busy: spent.reserved }} of={models.spend || 1} />
          </span>
        )}
      </div>
      {rollout && <Stages deployment={deployment} rollout={rollout} />}
      <DeploymentCells id={id} />
      {deployment.succeeded + deployment.failed > 0 && deployment.purpose !== "replay" && (
        <SuccessOverTime deployment={deployment} />
      )}
      <CheckMargins deployment={deployment} />
      <div className="with-aside">
        <EpisodeBrowser title="Episodes" deployment={id} />
        <Section title="Record">
          <DeploymentFacts deployment={deployment} />
        </Section>
      </div>
    </>
  );
}

function SuccessOverTime({ deployment: { id, program, rollout, endedAt } }: { deployment: Deployment }) {
  const input = { deployment: id, program: program.hash, to: endedAt ? Math.ceil(endedAt) + 1 : undefined };
  // Filed under deployments, so that it is fetched again as scores come in.
  const queryKey = [...trpc.deployments.pathKey(), "success", input];
  const query = useQuery({ queryKey, queryFn: () => client.usage.success.query(input) });
  return (
    <Section title="Success over time">
      <Loaded query={query}>
        {({ overall, ...range }) => (
          <div className="card padded stack">
            <SuccessChart name={program.name} series={overall} range={range} />
            {rollout?.from?.hash === program.hash && (
              <small>The incumbent differs only in its parameters, and is counted here too.</small>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function CheckMargins({ deployment: { id, program } }: { deployment: Deployment }) {
  const input = { deployment: id, programHash: program.hash };
  const query = useQuery(trpc.reports.margins.queryOptions(input));
  if (query.isPending || query.data?.length === 0) return null;
  return (
    <Section title="Check margins">
      <Loaded query={query}>{(checks) => <Margins checks={checks} />}</Loaded>
    </Section>
  );
}

function DeploymentFacts({ deployment }: { deployment: Deployment }) {
  const { id, program, task, selector, priority, caps, trace, createdAt, startAt, endedAt } = deployment;
  return (
    <Facts
      facts={{
        Task: task.name,
        Cells: selectorText(selector) || "Any that suit the task",
        Priority: priority || null,
        "Most time": caps.hours && count(caps.hours, "hour"),
        "Most prompts": caps.prompts,
        Models: deployment.models?.names.join(", "),
        Seed: deployment.seed,
        Attempts: deployment.attempts,
        Created: moment(createdAt),
        "Created by": deployment.actor,
        Start: startAt > createdAt ? moment(startAt) : null,
        Ended: endedAt && moment(endedAt),
        "Program hash": <code>{program.hash}</code>,
        Parameters: <ParamList params={program.params} />,
        "Trace id": (
          <Link href={`${routes.audit}?trace=${trace}`}>
            <code>{trace}</code>
          </Link>
        ),
        "Deployment id": <code>{id}</code>,
        Export: <Link href={`${routes.episodes()}?deployment=${id}`}>Its episodes, with CSV</Link>,
      }}
    />
  );
}

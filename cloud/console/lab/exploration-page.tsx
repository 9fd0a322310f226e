"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { trpc } from "../api/trpc.ts";
import { Cameras } from "../cell/cameras.tsx";
import { JobBadge, Meter, SuccessRate } from "../deployments/progress.tsx";
import { cellStatus } from "../fleet/cell-status.ts";
import { HoldCell } from "../fleet/holding.tsx";
import { useCells } from "../fleet/use-cells.ts";
import { useLiveView } from "../fleet/use-live-view.ts";
import { PromptLink } from "../inbox/inbox-count.tsx";
import { Margins } from "../margins/margins.tsx";
import { Ago } from "../parts/ago.tsx";
import { Badge } from "../parts/badge.tsx";
import { Select } from "../parts/form.tsx";
import { nameOf, shortId } from "../parts/format.ts";
import { PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Empty, Loaded, LoadedPage } from "../parts/states.tsx";
import { useInView } from "../parts/use-in-view.ts";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { NoteForm } from "../transcript/note-form.tsx";
import { Transcript } from "../transcript/transcript.tsx";
import { Attach } from "./attach.tsx";
import { ExplorationEpisodes } from "./exploration-episodes.tsx";
import { Budget, type Exploration, Phases } from "./standing.tsx";
import { Steering } from "./steering.tsx";
import { ControllerDiff, SuccessByVersion } from "./versions.tsx";

/** The time used grows with no change announced. */
const recheckMs = 15_000;

export function ExplorationPage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useQuery({ ...trpc.explorations.get.queryOptions({ id }), refetchInterval: recheckMs });
  return (
    <LoadedPage title="Exploration" query={query}>
      {(exploration) => <ExplorationView key={id} {...exploration} />}
    </LoadedPage>
  );
}

function ExplorationView(exploration: Exploration) {
  const { id, task, cell, state, phase, result, versions, episodes, from } = exploration;
  const assignment = useQuery(trpc.assignments.get.queryOptions({ id: exploration.assignment })).data;
  const running = state === "running";
  const needsAgent = running && phase !== "deploy";
  return (
    <>
      <PageHead
        title={
          <>
            {task.name} <JobBadge {...exploration} />
          </>
        }
        about={task.goal}
      >
        {running && <Steering {...exploration} />}
      </PageHead>
      <Notices {...exploration} />
      <div className="card padded stack">
        <Phases {...exploration} />
        <small>
          Exploration <code>{shortId(id)}</code> on <Link href={routes.cell(cell)}>{cell}</Link>, started by{" "}
          {nameOf(exploration.actor)} <Ago at={exploration.createdAt} />
          {from && (
            <>
              , to repair <Link href={routes.deployment(from)}>deployment {shortId(from)}</Link>
            </>
          )}
          .
        </small>
      </div>
      {result && <Result {...result} running={running} />}
      {needsAgent && assignment?.state === "open" && <Attach job={id} />}
      <div className={running ? "at-work" : undefined}>
        {running && <LiveCell {...exploration} />}
        <Section title="Agent" aside={<span className="muted clipped">{assignment?.agent}</span>}>
          <Transcript assignment={exploration.assignment} />
          {needsAgent && (
            <Needs least="engineer" to="send the agent a note">
              <NoteForm assignment={exploration.assignment} />
            </Needs>
          )}
        </Section>
      </div>
      <Section title="Budget">
        <Budget {...exploration} keptTo={needsAgent && "deploy"} />
      </Section>
      {versions.length > 0 && (
        <>
          <SuccessByVersion {...exploration} />
          <CheckMargins {...exploration} />
          <ControllerDiff versions={versions} />
        </>
      )}
      {episodes.length > 0 && <ExplorationEpisodes {...exploration} />}
    </>
  );
}

function Notices({ reason, state, paused, takenOverBy, cell }: Exploration) {
  return (
    <>
      {reason && <p className={state === "failed" ? "problem" : "card padded"}>{reason.message}</p>}
      {takenOverBy && (
        <p className="aside-note" data-tone="good">
          <strong>{nameOf(takenOverBy)} has taken over.</strong> The agent waits until the cell is handed
          back. Move the robot with <code>cellwright call {cell}</code>. Taking over is not a hold.
        </p>
      )}
      {paused && (
        <p className="aside-note">
          Paused: the agent waits, and no episode starts. One that has begun goes on.
        </p>
      )}
    </>
  );
}

function Result(result: NonNullable<Exploration["result"]> & { running: boolean }) {
  const { deployment, version, succeeded, episodes, of, running } = result;
  const failed = episodes - succeeded;
  const title = episodes >= of ? "Result" : running ? "Result so far" : "Result, cut short";
  return (
    <Section title={title} aside={<Link href={routes.deployment(deployment)}>The final run</Link>}>
      <div className="card gauges">
        <span className="gauge">
          <span>
            <strong>{episodes}</strong> of {of} fresh scenes scored, for version {version}
          </span>
          <Meter parts={{ good: succeeded, stop: failed }} of={of} />
        </span>
        <SuccessRate succeeded={succeeded} failed={failed} />
      </div>
    </Section>
  );
}

const users = {
  agent: "The agent has the robot.",
  program: "A controller has the robot.",
  person: "The robot is left to a person.",
  nobody: "This exploration is not using the robot.",
};

function LiveCell({ cell: id, control }: Exploration) {
  const { cells, stale } = useCells();
  const cell = cells.find((each) => each.id === id);
  const online = cell?.online ?? false;
  const { ref, inView } = useInView();
  const view = useLiveView(id, online && inView);
  return (
    <div ref={ref}>
      <Section title="Cameras" aside={cell && <Badge {...cellStatus(cell, stale)} />}>
        <Cameras cell={id} online={online} view={view} />
        <div className="row spread">
          <span className="muted small">{online && !stale && users[control]}</span>
          <span className="row">
            <PromptLink cell={id} />
            <HoldCell cell={id} named />
          </span>
        </div>
      </Section>
    </div>
  );
}

function CheckMargins({ id, versions }: Exploration) {
  const [version, setVersion] = useState(0);
  const query = useQuery(trpc.explorations.margins.queryOptions({ id, version: version || undefined }));
  const picker = (
    <div className="compare">
      <Select label="Runs of" value={version} onChange={({ target }) => setVersion(Number(target.value))}>
        <option value={0}>Every version</option>
        {versions.map(({ version }) => (
          <option key={version} value={version}>
            Version {version}
          </option>
        ))}
      </Select>
    </div>
  );
  return (
    <Section title="Check margins" aside={picker}>
      <Loaded query={query}>
        {(checks) => (checks.length > 0 ? <Margins checks={checks} /> : <Empty title="No check has run" />)}
      </Loaded>
    </Section>
  );
}

"use client";

import { removalNotice } from "@cellwright/protocol/rules/removal";
import { useSearchParams } from "next/navigation";
import { useMemo, useRef, useState } from "react";
import type { Entry, Episode } from "../api/trpc.ts";
import { ParamList } from "../deployments/param-list.tsx";
import { ParentOf } from "../deployments/parent.tsx";
import { HoldCell } from "../fleet/holding.tsx";
import { shotsOf } from "../frames/shots.ts";
import { Viewer } from "../frames/viewer.tsx";
import { Ago } from "../parts/ago.tsx";
import { json, moment, seconds, shortId } from "../parts/format.ts";
import { Facts, PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Empty, LoadedPage } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { DownloadMcap } from "./downloads.tsx";
import { episodeTitle, isUnderWay } from "./episode-status.ts";
import { FailureReport } from "./failure-report.tsx";
import { reelsOf } from "./footage.ts";
import { CorrectVerdict } from "./judgements.tsx";
import { Replay, type ReplayHandle } from "./replay.tsx";
import { RoutePlan } from "./route-plan.tsx";
import { rowsOf, stopperOf } from "./rows.ts";
import { Timeline } from "./timeline.tsx";
import { useEpisode } from "./use-episode.ts";
import { Verdict } from "./verdict.tsx";
import { Waterfall } from "./waterfall.tsx";

interface Whole {
  episode: Episode;
  entries: Entry[];
}

export function EpisodePage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useEpisode(id);
  return (
    <LoadedPage title="Episode" query={query}>
      {(whole) => <EpisodeView key={id} {...whole} />}
    </LoadedPage>
  );
}

function EpisodeView({ episode, entries }: Whole) {
  const rows = useMemo(() => rowsOf(entries), [entries]);
  const shots = useMemo(() => shotsOf(rows), [rows]);
  const reels = useMemo(() => reelsOf(entries), [entries]);
  const replay = useRef<ReplayHandle>(null);
  const [chosen, setChosen] = useState<number>();
  const viewer = useRef<HTMLDivElement>(null);
  const actor = `program:${episode.program?.hash}`;
  const isGraph = entries.some(({ record }) => record.kind === "firings" && record.actor === actor);
  const plan = entries.map(({ record }) => record).findLast((record) => record.kind === "floor-plan");
  // A house is not filmed: its moments are the views that the program took.
  const inHouse = plan !== undefined || shots.some(({ stance }) => stance);
  const shown = shots.find(({ call }) => call === chosen) ?? shots.at(-1);
  const seek = (t: number) =>
    inHouse ? showFrames((shots.findLast((shot) => shot.t <= t) ?? shots[0])?.call) : replay.current?.show(t);

  function showFrames(call: number | undefined) {
    setChosen(call);
    viewer.current?.scrollIntoView();
  }

  const removedAt = episode.recordingRemovedAt;
  const frames = !removedAt && (
    <div ref={viewer}>
      <Viewer shots={shots} chosen={chosen} onChoose={setChosen} />
    </div>
  );
  return (
    <>
      <PageHead
        title={episodeTitle(episode)}
        about={
          <>
            On {episode.cell}, started <Ago at={episode.createdAt} />
          </>
        }
      >
        {isUnderWay(episode) && <HoldCell cell={episode.cell} named />}
        {isGraph && !removedAt && (
          <Link className="button" href={routes.episodeGraph(episode.id)}>
            Scrub on its graph
          </Link>
        )}
        {!episode.blind && <DownloadMcap id={episode.id} />}
        <Needs least="operator">
          <CorrectVerdict episode={episode} />
        </Needs>
      </PageHead>
      {episode.job && <ParentOf deployment={episode.job} />}
      <Verdict episode={episode} stopper={stopperOf(rows, episode.reason)} onSeek={seek} />
      {removedAt && (
        <Empty title={removalNotice(removedAt)}>
          Its frames, film and firings are gone. Its result and records remain.
        </Empty>
      )}
      {plan && !removedAt && <RoutePlan blob={plan.data.blob} stance={shown?.stance} />}
      {inHouse && frames}
      {episode.outcome === "failed" && episode.program && !episode.blind && <FailureReport id={episode.id} />}
      {!inHouse && !removedAt && (
        <Replay ref={replay} reels={reels} rows={rows} underWay={isUnderWay(episode)} />
      )}
      {!inHouse && frames}
      <div className="with-aside">
        <div className="episode-logs">
          <Timeline rows={rows} onShowFrames={showFrames} onSeek={seek} />
          <Section title="Trace">
            {episode.blind ? (
              <p>Withheld, with its program and its calls, until its blind comparison ends.</p>
            ) : (
              <Waterfall id={episode.id} />
            )}
          </Section>
        </div>
        <Section title="Record">
          <EpisodeFacts episode={episode} entries={entries} />
        </Section>
      </div>
    </>
  );
}

function EpisodeFacts({ episode, entries }: Whole) {
  const { id, cell, job, program, task, seed, trace, profile, profileHash, calibration, stage } = episode;
  const records = entries.map(({ record }) => record);
  const claim = records.findLast((record) => record.kind === "episode.ended")?.data.claim;
  return (
    <Facts
      facts={{
        Cell: <Link href={routes.cell(cell)}>{cell}</Link>,
        Deployment: job && <Link href={routes.deployment(job)}>{shortId(job)}</Link>,
        Rollout: episode.incumbent ? "Incumbent" : stage === null ? null : `Candidate, stage ${stage + 1}`,
        Task: task,
        Seed: seed,
        Started: moment(episode.createdAt),
        "Time on the cell's clock": episode.seconds === null ? null : seconds(episode.seconds),
        "Started by": episode.actor,
        "Program hash": program && !episode.blind && <code>{program.hash}</code>,
        Parameters: program && !episode.blind && <ParamList params={program.params} />,
        "Program's claim (never scored)":
          claim === undefined || claim === null ? null : <pre>{json(claim)}</pre>,
        Calibration: calibration && (
          <Link href={routes.calibrations(cell, calibration.hash)}>Number {calibration.number}</Link>
        ),
        Profile: profile,
        "Profile hash": profileHash && <code>{profileHash}</code>,
        "Trace id": (
          <Link href={`${routes.audit}?trace=${trace}`}>
            <code>{trace}</code>
          </Link>
        ),
        "Episode id": <code>{id}</code>,
      }}
    />
  );
}

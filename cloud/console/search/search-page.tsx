"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useRef, useState } from "react";
import { client, trpc } from "../api/trpc.ts";
import { Actions } from "../deployments/actions.tsx";
import { JobBadge } from "../deployments/progress.tsx";
import { Attach } from "../lab/attach.tsx";
import { Budget } from "../lab/standing.tsx";
import { Ago } from "../parts/ago.tsx";
import { count, nameOf, shortId } from "../parts/format.ts";
import { PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Loaded, LoadedPage, withCode } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { Transcript } from "../transcript/transcript.tsx";
import { Candidate } from "./candidate.tsx";
import { Dropped } from "./dropped.tsx";
import { Knowledge } from "./knowledge.tsx";
import { Ablation, earlierText, Promote, SearchVerdict } from "./result.tsx";
import { type Search, SearchPhases } from "./standing.tsx";
import { SearchTree, type Tree } from "./tree.tsx";

/** The time used grows, and cells come and go, with no change to the search announced. */
const recheckMs = 5000;

export function SearchPage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useQuery({
    ...trpc.searches.get.queryOptions({ id }),
    refetchInterval: ({ state }) => state.data?.state === "running" && recheckMs,
  });
  return (
    <LoadedPage title="Search" query={query}>
      {(search) => <SearchView key={id} {...search} />}
    </LoadedPage>
  );
}

function SearchView(search: Search) {
  const { id, program, state, phase, waiting, result, closed, assignment } = search;
  const tree = useQuery(trpc.searches.tree.queryOptions({ id }));
  const running = state === "running";
  const budget = (
    <Section title="Budget">
      <Budget {...search} keptTo={running && phase === "search" && "confirm"} />
      {search.budget.caution && !search.confirmed && <small>{search.budget.caution}</small>}
    </Section>
  );
  return (
    <>
      <PageHead
        title={
          <>
            {program.name} <JobBadge {...search} />
          </>
        }
        about={`A search by ${search.optimizer} for more ${search.metric} on ${search.task}.`}
      >
        {running && (
          <Actions
            id={id}
            noun="search"
            api={client.searches}
            paused={search.paused || waiting?.for === "model"}
          >
            Episodes under way are interrupted, and nothing more is tested. Its candidates and scores stay.
          </Actions>
        )}
        {search.confirmed && (
          <Needs least="engineer">
            <Promote {...search} />
          </Needs>
        )}
      </PageHead>
      <Notices {...search} />
      {waiting?.for === "agent" && <Attach job={id} first="unattended" />}
      <div className="card padded stack">
        <SearchPhases {...search} />
        <small>
          Search <code>{shortId(id)}</code>, started by {nameOf(search.actor)} <Ago at={search.createdAt} />.{" "}
          {closed} {!result && earlierText(search.earlier)}
        </small>
      </div>
      {result && <SearchVerdict search={search} result={result} />}
      {running && budget}
      <Loaded query={tree}>{(loaded) => <Candidates search={search} tree={loaded} />}</Loaded>
      {running && assignment && waiting?.for !== "agent" && (
        <Section title="Agent at work">
          <Transcript key={assignment} assignment={assignment} />
        </Section>
      )}
      {!running && budget}
    </>
  );
}

function Notices({ state, reason, waiting, promoted }: Search) {
  return (
    <>
      {reason && <p className={state === "failed" ? "problem" : "card padded"}>{reason.message}</p>}
      {waiting && waiting.for !== "agent" && <p className="aside-note">{withCode(waiting.message)}</p>}
      {promoted && (
        <p className="aside-note" data-tone="good">
          Its winner was promoted to{" "}
          <Link href={routes.deployment(promoted)}>rollout {shortId(promoted)}</Link>.
        </p>
      )}
    </>
  );
}

/** The best is shown until the reader chooses another. */
function Candidates({ search, tree: { best, candidates, dropped } }: { search: Search; tree: Tree }) {
  const [chosen, choose] = useState<number>();
  const node = candidates[chosen ?? best];
  const details = useRef<HTMLDivElement>(null);
  const chain = search.confirmed ? (search.result?.chain ?? []) : [];
  const show = (id: number) => {
    choose(id);
    details.current?.scrollIntoView();
  };
  return (
    <>
      <Section title="Tree" aside={<span className="muted">{count(search.candidates, "candidate")}</span>}>
        <SearchTree nodes={candidates} chosen={chosen ?? best} onChoose={choose} />
      </Section>
      <div ref={details}>
        {node && <Candidate search={search} node={node} nodes={candidates} onChoose={choose} />}
      </div>
      {chain.length > 0 && <Ablation chain={chain} onChoose={show} />}
      <Knowledge id={search.id} onChoose={show} />
      {dropped.length > 0 && <Dropped dropped={dropped} />}
    </>
  );
}

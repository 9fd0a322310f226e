"use client";

import { reuseText } from "@cellwright/protocol/tasks/benchmark";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { CSSProperties } from "react";
import { client, trpc } from "../api/trpc.ts";
import { Actions } from "../deployments/actions.tsx";
import { JobBadge } from "../deployments/progress.tsx";
import { Ago } from "../parts/ago.tsx";
import { count, figure, nameOf, percent, shortId } from "../parts/format.ts";
import { PageHead, Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Empty, Loaded, LoadedPage, withCode } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { Changes } from "./changes.tsx";
import { Figure, Verdict } from "./gain.tsx";
import { type Comparison, Scored, titleOf } from "./standing.tsx";

export function ComparisonPage() {
  const id = useSearchParams().get("id") ?? "";
  const query = useQuery(trpc.comparisons.get.queryOptions({ id }));
  return (
    <LoadedPage title="Comparison" query={query}>
      {(comparison) => <ComparisonView key={id} {...comparison} />}
    </LoadedPage>
  );
}

function ComparisonView(comparison: Comparison) {
  const { id, run, parent, state, paused, reason, waiting, outage, result, baseline, candidate } = comparison;
  const running = state === "running";
  const why = running && (waiting ?? outage?.reason.message);
  return (
    <>
      <PageHead
        title={
          <>
            {titleOf(comparison)} <JobBadge {...comparison} />
          </>
        }
        about={`On ${comparison.task}, by ${comparison.metric}.`}
      >
        {running && !parent && (
          <Actions id={id} noun="comparison" api={client.comparisons} paused={paused}>
            Episodes under way are interrupted, and the pairs so far are reported. It still counts as a test
            against this baseline.
          </Actions>
        )}
      </PageHead>
      {reason && <p className={state === "failed" ? "problem" : "card padded"}>{reason.message}</p>}
      {why && <p className="aside-note">{withCode(why)}</p>}
      <div className="card padded stack">
        <Scored {...comparison} />
        <small>
          Comparison <code>{shortId(id)}</code>, started by {nameOf(comparison.actor)}{" "}
          <Ago at={comparison.createdAt} />
          {parent && (
            <>
              , to confirm the winner of <Link href={routes.search(parent)}>search {shortId(parent)}</Link>
            </>
          )}
          .
        </small>
      </div>
      {result ? (
        <>
          <Section title="Verdict" aside={<Link href={routes.deployment(run)}>The paired run</Link>}>
            {result.pairs > 0 ? (
              <Result {...comparison} result={result} />
            ) : (
              <Empty title="No pair is scored" />
            )}
          </Section>
          {result.pairs > 0 && <Pairs id={id} />}
          <Section title="From the baseline to the candidate">
            <Changes from={baseline} to={candidate} />
          </Section>
        </>
      ) : (
        <Empty title="Blind until it ends">
          An operator judges these episodes, so the standing, the pairs and the programs' differences are
          withheld.
        </Empty>
      )}
    </>
  );
}

const endings = {
  confirmed: "It stopped once the gain was confirmed.",
  futile: "It stopped early, since the remaining episodes were unlikely to confirm a gain.",
  budget: "It used all its episodes.",
};

function Result({ result, ...comparison }: Comparison & { result: NonNullable<Comparison["result"]> }) {
  const { state, metric, ending, attempt, reuse } = comparison;
  return (
    <Verdict
      {...result}
      testing={state === "running"}
      basis={`on ${count(result.pairs, "pair")}`}
      beside={(["baseline", "candidate"] as const).map((side) => (
        <Figure key={side} value={percent(result.means[side])} unit={metric} lesser>
          The {side}, {comparison[side].name}
        </Figure>
      ))}
    >
      <small>
        {ending && endings[ending]}{" "}
        {reuse
          ? reuseText(reuse)
          : `This is test ${attempt} against this baseline, task and metric${attempt > 1 ? ", so it needs more evidence than the first" : ""}.`}
      </small>
    </Verdict>
  );
}

function Pairs({ id }: { id: string }) {
  const query = useQuery(trpc.comparisons.pairs.queryOptions({ id }));
  const { shown, more } = useFirst(query.data ?? [], 120);
  return (
    <Section title="Pairs">
      <Loaded query={query}>
        {() => (
          <div className="card padded stack">
            <ol className="pairs">
              {shown.map((pair, nth) => (
                <li key={nth} data-tied={pair.baseline.score === pair.candidate.score}>
                  {(["candidate", "baseline"] as const).map((side) => {
                    const { episode, score } = pair[side];
                    const label = `Pair ${nth + 1}: the ${side} scored ${figure(score)}`;
                    const style = { "--score": `${score * 100}%` } as CSSProperties;
                    return (
                      <Link
                        key={side}
                        href={routes.episode(episode)}
                        aria-label={label}
                        title={label}
                        style={style}
                      />
                    );
                  })}
                </li>
              ))}
            </ol>
            <small>
              Each column is a scene, with the candidate's episode over the baseline's. Colour is score, and
              ties are faint.
            </small>
            {more}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

import { reuseText } from "@cellwright/protocol/tasks/benchmark";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { trpc } from "../api/trpc.ts";
import { extentOf, Figure, GainBar, Verdict } from "../comparison/gain.tsx";
import { gainScale, points, pointsBetween } from "../comparison/gain-scale.ts";
import { selectorText } from "../deployments/cell-fields.tsx";
import { optionsOf } from "../deployments/request.ts";
import { Stages } from "../deployments/rollout-fields.tsx";
import { Badge } from "../parts/badge.tsx";
import { Dialog, DialogFoot } from "../parts/dialog.tsx";
import { Field, submitting } from "../parts/form.tsx";
import { count } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { Empty } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { Axes, isMeasured, isTesting, type Search } from "./standing.tsx";
import { titleOf } from "./tree.tsx";
import "../deployments/form.css";

type Result = NonNullable<Search["result"]>;

export const earlierText = (earlier: number) =>
  `${earlier || "No"} earlier ${earlier > 1 ? "searches" : "search"} started from this baseline on this task.`;

export function SearchVerdict({ search, result }: { search: Search; result: Result }) {
  const { comparison, earlier } = search;
  const testing = isTesting(search);
  const aside = comparison && <Link href={routes.comparison(comparison)}>The confirmation</Link>;
  return (
    <Section title="Verdict" aside={aside}>
      {isMeasured(result) ? (
        <Verdict
          {...result}
          testing={testing}
          basis={result.threePass?.label ?? `on ${count(result.pairs, "held-out scene")}`}
          beside={
            <Figure value={points(result.peak)} unit="at the search's peak" lesser>
              <span className="gain-peak" /> On its own scenes, which flatter the winner
            </Figure>
          }
        >
          <small>
            {earlierText(earlier)} {search.reuse && reuseText(search.reuse)}
          </small>
        </Verdict>
      ) : result.winner === null ? (
        <Empty title="No gain">No candidate beat the baseline. {earlierText(earlier)}</Empty>
      ) : (
        <Empty title={testing ? "No verdict yet" : "No verdict"}>
          The winner gained {points(result.peak)} points on the search's own scenes, which flatter it.{" "}
          {testing ? "It now faces the baseline." : "The search ended before testing it."}
        </Empty>
      )}
    </Section>
  );
}

const findings = {
  carries: { tone: "good", label: "Carries the gain" },
  "probably carries": { tone: "quiet", label: "Probably carries it" },
  inseparable: { tone: "quiet", label: "Inseparable from the others" },
  "not shown": { tone: "absent", label: "Not shown to help" },
  untested: { tone: "absent", label: "Untested" },
} as const;

/** The winner's edits, each with what the winner loses without it. */
export function Ablation({ chain, onChoose }: Pick<Result, "chain"> & { onChoose(id: number): void }) {
  const scale = gainScale(chain.flatMap(({ loss }) => (loss ? extentOf(loss) : [])));
  return (
    <Section title="Which edits carry the gain">
      <ol className="card listing chain">
        {chain.map(({ candidate, name, axes, summary, finding, loss, why }) => (
          <li key={[candidate, name].join()}>
            <div className="lines">
              <button type="button" className="plain wrapping" onClick={() => onChoose(candidate)}>
                {titleOf({ id: candidate, name })}
              </button>
              <code className="words">{summary.join("\n")}</code>
              <Axes axes={axes} />
            </div>
            <div className="gauge">
              <Badge {...findings[finding]} />
              {why}
              {loss && (
                <>
                  <span>
                    Worth <strong>{points(loss.gain)}</strong> points to the winner,{" "}
                    {pointsBetween(loss.interval)}, on {count(loss.scenes, "scene")}
                  </span>
                  <GainBar {...loss} scale={scale} sure={finding === "carries"} />
                </>
              )}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}

/** It moves arms, so it shows the stages and asks first. */
export function Promote({ id, program, selector, result, promoted }: Search) {
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const promote = useMutation(
    trpc.searches.promote.mutationOptions({
      onSuccess: (rollout) => router.push(routes.deployment(rollout.id)),
    }),
  );
  const earlier = useQuery(trpc.deployments.get.queryOptions(promoted ? { id: promoted } : skipToken)).data;
  // While its rollout runs, the cloud would start no other.
  if (promoted && (earlier?.state ?? "running") === "running") return null;
  const submit = submitting((_, form) => {
    const { episodes, stages } = optionsOf(new FormData(form));
    promote.mutate({ id, episodes, stages });
  });
  return (
    <>
      <button type="button" className="primary" onClick={() => setAsking(true)}>
        {promoted ? "Promote again" : "Promote"}
      </button>
      {asking && (
        <Dialog title="Roll the winner out in stages?" onClose={() => setAsking(false)}>
          <form className="stack promotion" onSubmit={submit}>
            <p className="muted">
              Candidate {result?.winner} starts on {selectorText(selector) || "any cells that suit the task"}
              {selector.simulatedOnly && " (simulated ones only, as in the search)"}. A stage with a safety
              stop, or under its share of successes, rolls back to the baseline, {program.name}.
            </p>
            <Field label="Episodes" name="episodes" type="number" min={1} required defaultValue={100} />
            <Stages />
            <DialogFoot
              action="Start rollout"
              error={promote.error}
              busy={promote.isPending || promote.isSuccess}
            />
          </form>
        </Dialog>
      )}
    </>
  );
}

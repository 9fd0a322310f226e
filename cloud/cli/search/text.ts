import { table } from "@cellwright/host/command";
import { money } from "@cellwright/protocol/models/settings";
import { reuseText } from "@cellwright/protocol/tasks/benchmark";
import type { Search } from "../../lab/search/views.ts";
import { points, pointsBetween } from "../text.ts";

type Result = NonNullable<Search["result"]>;

const verdicts = { confirmed: "Confirmed", directional: "Directional, not confirmed", "no gain": "No gain" };

function verdictText({ winner, verdict, gain, interval, pairs, threePass, peak }: Result): string {
  if (winner === null) return "No gain: no candidate beat the baseline on the search's scenes.";
  const atPeak = `Its search-time peak was ${points(peak)}.`;
  if (threePass)
    return `${verdicts[verdict]}: candidate ${winner}, ${points(gain)} points (${threePass.label}). ${atPeak}`;
  if (!interval || pairs === 0) return `Candidate ${winner} won the search, and is untested. ${atPeak}`;
  const evidence = `95% interval ${pointsBetween(interval)}, on ${pairs} held-out scenes`;
  return `${verdicts[verdict]}: candidate ${winner}, ${points(gain)} points (${evidence}). ${atPeak}`;
}

/** One line. */
export function progressText(search: Search): string {
  const { state, phase, result, episodes, budget, candidates, leader, waiting, reason } = search;
  if (state !== "running") return [result && verdictText(result), reason?.message].filter(Boolean).join(" ");
  const best = leader.id > 0 ? `, and ${leader.id} leads by ${points(leader.gain)} points` : "";
  const doing = {
    search: `${candidates} candidates${best}.`,
    confirm: `Testing candidate ${leader.id}${result?.pairs ? `: ${points(result.gain)} points on ${result.pairs} held-out scenes` : ""}.`,
    ablate: `Candidate ${leader.id} is confirmed. Ablating its edits.`,
  }[phase];
  return `${episodes} of ${budget.caps.episodes} episodes. ${doing}${waiting ? ` ${waiting.message}` : ""}`;
}

function budgetText({ budget: { caps, used }, candidates }: Search): string {
  const parts = [
    `${used.episodes} of ${caps.episodes} episodes`,
    `${used.hours.toFixed(2)} of ${caps.hours} hours`,
    `${money(used.spend)} of ${money(caps.spend)}`,
    caps.prompts !== null && `${used.prompts} of ${caps.prompts} prompts`,
  ];
  return `Candidates: ${candidates}. Used: ${parts.filter(Boolean).join(", ")}.`;
}

function chainTable({ chain }: Result): string {
  const rows = chain.map(({ candidate, summary, finding, loss, why }) => [
    String(candidate),
    finding,
    loss ? `${points(loss.gain)} (${pointsBetween(loss.interval)})` : "",
    [...summary, ...(why ? [`(${why})`] : [])].join(" "),
  ]);
  return table([["EDIT", "THE GAIN", "WORTH", "CHANGE"], ...rows]);
}

export function searchText(search: Search): string {
  const {
    id,
    program,
    task,
    optimizer,
    metric,
    status,
    result,
    earlier,
    closed,
    confirmed,
    promoted,
    budget,
  } = search;
  const next = promoted
    ? `It was promoted as deployment ${promoted}.`
    : `Roll it out: cellwright searches promote ${id}`;
  const lines = [
    `Search ${id} of ${program.name} on ${task} by ${optimizer}, for ${metric}: ${status}.`,
    progressText(search),
    result?.rough && "It was confirmed on few scenes, so the true gain is probably lower.",
    `Earlier searches from this baseline: ${earlier}.`,
    search.reuse && reuseText(search.reuse),
    budgetText(search),
    closed && closed !== search.reason?.message && `Proposing has ended. ${closed}`,
    !confirmed && budget.caution,
    result && result.chain.length > 0 && `\n${chainTable(result)}`,
    confirmed && `\n${next}`,
  ];
  return lines.filter(Boolean).join("\n");
}

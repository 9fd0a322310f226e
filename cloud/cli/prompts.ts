import { report, table } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { PromptView } from "../prompts/views.ts";
import type { summarize } from "../prompts/waits.ts";
import { withCloud } from "./session.ts";
import { duration, listText, type Paging, pageText } from "./text.ts";

function standing({ state, online, claim, escalations }: PromptView): string {
  const remarks = [
    claim && `claimed by ${claim.holder}`,
    escalations > 0 && "escalated",
    !online && "cell offline",
  ];
  return [state, ...remarks].filter(Boolean).join(", ");
}

export async function list({
  closed,
  ...filter
}: Paging & { cell?: string; closed?: boolean }): Promise<void> {
  if (closed) {
    const page = await withCloud(({ api }) => api.prompts.history.query(filter));
    const rows = page.items.map(({ id, title, waited, answers }) => [
      id,
      title,
      duration(waited),
      answers.join("; "),
    ]);
    return report(page, pageText([["PROMPT", "ASKED", "WAITED", "ANSWER"], ...rows], page.nextCursor));
  }
  const inbox = await withCloud(({ api }) => api.prompts.list.query({ limit: 50, ...filter }));
  const rows = inbox.items.map((each) => [
    each.id,
    each.title,
    duration((Date.now() - each.openedAt) / 1000),
    standing(each),
  ]);
  const more = inbox.total > rows.length ? `\nAnd ${inbox.total - rows.length} newer ones.` : "";
  report(inbox, listText([["PROMPT", "ASKS", "WAITING", "STATE"], ...rows]) + more);
}

function verdictLines({ verdict }: PromptView) {
  if (!verdict || verdict.answer) return [];
  return [
    `Episode to judge: ${verdict.episode}`,
    verdict.task && `Goal: ${verdict.task.goal}`,
    verdict.proposal && `Its judge program proposes ${verdict.proposal.success ? "success" : "failure"}.`,
  ];
}

function requestLines({ request, held }: PromptView) {
  if (request?.state !== "open") return [];
  const { kind, task, message, handsOn, expired } = request;
  const safety = held
    ? "The arm is held until this is answered."
    : "The cell does not confirm its hold. Do not reach in.";
  return [
    message,
    kind === "reset" && task?.reset !== message && task && `Reset: ${task.reset}`,
    handsOn && safety,
    expired && `An answer from ${expired.by} did not reach the cell in time.`,
  ];
}

function reportPrompt(prompt: PromptView): void {
  const heading = `${prompt.title} (${standing(prompt)})`;
  const lines = [heading, ...verdictLines(prompt), ...requestLines(prompt), ...prompt.answers];
  report(prompt, lines.filter(Boolean).join("\n"));
}

export async function show(id: string): Promise<void> {
  reportPrompt(await withCloud(({ api }) => api.prompts.get.query({ id })));
}

export async function claim(id: string, options: { takeOver?: boolean }): Promise<void> {
  reportPrompt(await withCloud(({ api }) => api.prompts.claim.mutate({ id, ...options })));
}

export async function release(id: string): Promise<void> {
  reportPrompt(await withCloud(({ api }) => api.prompts.release.mutate({ id })));
}

export async function handOver(id: string, to: string, options: { takeOver?: boolean }): Promise<void> {
  reportPrompt(await withCloud(({ api }) => api.prompts.handOver.mutate({ id, to, ...options })));
}

interface AnswerOptions {
  verdict?: "success" | "failure";
  done?: true;
  notDone?: true;
  note?: string;
}

export async function answer(id: string, { verdict, done, notDone, note }: AnswerOptions): Promise<void> {
  if (!(verdict || done || notDone)) {
    throw new CellwrightError(
      "invalid_input",
      "Give --verdict, or --done or --not-done, or a verdict with either.",
    );
  }
  const reply = { id, success: verdict && verdict === "success", done: notDone ? false : done, note };
  reportPrompt(await withCloud(({ api }) => api.prompts.answer.mutate(reply)));
}

export async function waitTimes({ days }: { days: number }): Promise<void> {
  const since = Math.max(0, Date.now() - days * 86_400_000);
  const waits = await withCloud(({ api }) => api.prompts.operatorWait.query({ since }));
  const row = (name: string, { count, median, p90 }: ReturnType<typeof summarize>) => [
    name,
    String(count),
    duration(median),
    duration(p90),
  ];
  const rows = [
    ["", "PROMPTS", "MEDIAN", "90TH PERCENTILE"],
    row("all", waits),
    ...waits.byCell.map((each) => row(each.cell, each)),
    ...waits.byOperator.map((each) => row(each.operator, each)),
  ];
  report(waits, table(rows));
}

export async function settings({ escalateAfter }: { escalateAfter?: number }): Promise<void> {
  const current = await withCloud(({ api }) =>
    escalateAfter === undefined
      ? api.prompts.settings.query()
      : api.prompts.configure.mutate({ escalateAfter }),
  );
  report(current, `Prompts escalate after ${current.escalateAfter} s.`);
}

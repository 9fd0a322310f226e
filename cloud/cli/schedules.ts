import { report } from "@cellwright/host/command";
import type { Schedule } from "../jobs/schedules.ts";
import { localZone } from "./deploy-options.ts";
import { withCloud } from "./session.ts";
import { type Paging, pageText, programText } from "./text.ts";

/** Swedish writes dates as ISO 8601 does. */
const timeIn = (timeZone: string, time: number) =>
  new Date(time).toLocaleString("sv", { timeZone, timeZoneName: "longOffset" });
const firingLines = (tz: string, times: number[]) => times.map((time) => `  ${timeIn(tz, time)}`);

type Shown = Pick<
  Schedule,
  "id" | "state" | "cron" | "tz" | "next" | "fired" | "skipped" | "lastSkip" | "lastJob"
>;

export function reportSchedule(schedule: Shown): void {
  const { id, state, cron, tz, next, fired, skipped, lastSkip, lastJob } = schedule;
  const lines = [
    `Schedule ${id} (${cron}, ${tz}) ${state}: ${fired} fired, ${skipped} skipped.`,
    lastJob && `Latest deployment: ${lastJob}`,
    lastSkip && `Skipped ${timeIn(tz, lastSkip.dueAt)}: ${lastSkip.reason}`,
    next.length > 0 && "Next firings:",
    ...firingLines(tz, next),
  ];
  report(schedule, lines.filter(Boolean).join("\n"));
}

export async function list(paging: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.deployments.schedules.list.query(paging));
  const rows = page.items.map(({ id, program, task, cron, tz, state, next: [next] }) => [
    ...[id, programText(program), task.name, cron, tz, state],
    next === undefined ? "-" : timeIn(tz, next),
  ]);
  report(
    page,
    pageText([["SCHEDULE", "PROGRAM", "TASK", "CRON", "ZONE", "STATE", "NEXT"], ...rows], page.nextCursor),
  );
}

export async function show(id: string): Promise<void> {
  reportSchedule(await withCloud(({ api }) => api.deployments.schedules.get.query({ id })));
}

export async function change(verb: "pause" | "resume" | "cancel", id: string): Promise<void> {
  reportSchedule(await withCloud(({ api }) => api.deployments.schedules[verb].mutate({ id })));
}

export async function preview(cron: string, { tz = localZone() }: { tz?: string }): Promise<void> {
  const next = await withCloud(({ api }) => api.deployments.schedules.preview.query({ cron, tz }));
  report({ cron, tz, next }, [`Next firings in ${tz}:`, ...firingLines(tz, next)].join("\n"));
}

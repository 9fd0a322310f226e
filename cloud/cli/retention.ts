import { report } from "@cellwright/host/command";
import { withCloud } from "./session.ts";
import { megabytes } from "./text.ts";

const describe = (days: number | null) =>
  days === null
    ? "Retention is off: recordings are kept for ever."
    : `Recordings older than ${days} ${days === 1 ? "day" : "days"} are removed once a day.`;

export async function show(): Promise<void> {
  const setting = await withCloud(({ api }) => api.retention.get.query());
  report(setting, describe(setting.days));
}

export async function configure(days: number | null): Promise<void> {
  const setting = await withCloud(({ api }) => api.retention.configure.mutate({ days }));
  const next = " The first run is in 10 minutes. See what it takes with: cellwright retention run --dry-run";
  report(setting, describe(days) + (days === null ? "" : next));
}

export async function run({ days, dryRun = false }: { days?: number; dryRun?: boolean }): Promise<void> {
  const done = await withCloud(({ api }) => api.retention.run.mutate({ days, dryRun }));
  const size = `${done.blobs} blobs, ${megabytes(done.bytes)}`;
  const whose = `${done.episodes} ${done.episodes === 1 ? "episode" : "episodes"}`;
  report(done, `${dryRun ? "Would remove" : "Removed"} the recordings of ${whose}: ${size}.`);
}

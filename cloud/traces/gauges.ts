import type { Meter, ObservableResult } from "@opentelemetry/api";
import { count, min, sql } from "drizzle-orm";
import { episodes, isLive } from "../episodes/tables.ts";
import { isUnclosed, prompts } from "../prompts/tables.ts";
import type { TelemetryParts } from "./telemetry.ts";

/** The state of the lab at each export. None is labelled by cell, so a larger fleet adds no series. */
export function observeState(meter: Meter, { core, fleet }: TelemetryParts): void {
  const { db } = core.store;
  const gauge = (name: string, description: string, read: (result: ObservableResult) => void, unit = "") =>
    meter.createObservableGauge(`cellwright.${name}`, { description, unit }).addCallback(read);
  const online = () => fleet.presences.online().map(([cell, presence]) => ({ cell, ...presence }));
  const cells = (
    name: string,
    description: string,
    counts: (cell: ReturnType<typeof online>[number]) => boolean,
  ) => gauge(`cells.${name}`, description, (result) => result.observe(online().filter(counts).length));

  cells("online", "Cells that are linked", () => true);
  cells("armed", "Online cells that may move", ({ armed }) => armed);
  cells(
    "unavailable",
    "Online cells that are drained, cloned or unhealthy",
    ({ cell }) => fleet.unavailable(cell) !== undefined,
  );
  gauge("cells.offline", "Enrolled cells that are not linked", (result) => {
    const active = fleet.cells.names().filter((cell) => !fleet.cells.isRevoked(cell));
    result.observe(active.filter((cell) => !fleet.presences.get(cell)).length);
  });
  gauge("holds.active", "Holds latched on online cells", (result) => {
    const latched = online().flatMap(({ holds }) => holds);
    for (const kind of ["person", "fault", "reset"])
      result.observe(latched.filter((hold) => hold.kind === kind).length, { kind });
  });
  gauge("holds.unconfirmed", "Holds that their cell has not acknowledged", (result) => {
    result.observe(fleet.cells.names().flatMap((cell) => fleet.holds.unconfirmed(cell)).length);
  });
  gauge("frames.unsent", "Frames that online cells have yet to upload", (result) => {
    result.observe(online().reduce((sum, { health }) => sum + health.unsentFrames, 0));
  });
  const leastDisk = (result: ObservableResult) => {
    const free = online().map(({ health }) => health.diskFreeBytes);
    if (free.length > 0) result.observe(Math.min(...free));
  };
  gauge("cells.least_disk_free", "Free disk space on the online cell that has least", leastDisk, "By");

  gauge("episodes.live", "Episodes that are ordered or running", (result) => {
    result.observe(db.select({ live: count() }).from(episodes).where(isLive).get()?.live ?? 0);
  });
  const waiting = () =>
    db
      .select({ open: count(), since: min(prompts.openedAt) })
      .from(prompts)
      .where(isUnclosed)
      .get();
  gauge("prompts.open", "Prompts that await an operator", (result) => result.observe(waiting()?.open ?? 0));
  const longestWait = (result: ObservableResult) => {
    const now = Date.now();
    result.observe(Math.max(0, now - (waiting()?.since ?? now)) / 1000);
  };
  gauge("prompts.longest_wait", "Age of the oldest open prompt", longestWait, "s");

  gauge("ledger.entries", "Entries in the ledger", (result) => result.observe(core.ledger.size));
  const databaseSize = (result: ObservableResult) => {
    const query = sql`select page_count * page_size as bytes from pragma_page_count(), pragma_page_size()`;
    result.observe(db.get<{ bytes: number }>(query).bytes);
  };
  gauge("database.size", "The ledger and its tables, without frames", databaseSize, "By");
}

import { and, between, eq, gt, inArray, isNotNull } from "drizzle-orm";
import type { ActRecord } from "../ledger/entry.ts";
import { entries, runs } from "../ledger/tables.ts";
import { lifetimesMs, serialOf } from "../link/lifetimes.ts";
import type { Db } from "../store/connect.ts";
import { cells, standings } from "./tables.ts";

/** The serial numbers of the unexpired certificates whose keys have been revoked or replaced. */
export function withdrawnSerials(db: Db): string[] {
  const acts = db
    .select({ text: entries.text })
    .from(runs)
    .innerJoin(entries, between(entries.position, runs.first, runs.last))
    .where(inArray(runs.kind, ["cell.enrolled", "cell.renewed", "cell.revoked"]))
    .orderBy(runs.first, entries.position);
  const issuedAfter = Date.now() - lifetimesMs.cell;
  const live = new Map<string, string[]>();
  const withdrawn = new Set<string>();
  for (const { text } of acts.all()) {
    const act: ActRecord & { cell: string; data: { serial?: string } } = JSON.parse(text);
    const own = live.get(act.cell) ?? [];
    if (act.kind !== "cell.renewed") for (const serial of own.splice(0)) withdrawn.add(serial);
    if (act.data.serial && act.at > issuedAfter) live.set(act.cell, [...own, act.data.serial]);
  }

  // An enrolment's record may lack the number, but a revoked cell's row still has its last certificate.
  const revoked = db
    .select({ certificate: cells.certificate })
    .from(cells)
    .innerJoin(standings, and(eq(standings.cell, cells.id), isNotNull(standings.revoked)))
    .where(gt(cells.enrolledAt, issuedAfter));
  for (const { certificate } of revoked.all()) withdrawn.add(serialOf(certificate));
  return [...withdrawn];
}

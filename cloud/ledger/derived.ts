import { deriveCalibration } from "../calibrations/derive.ts";
import { calibrations } from "../calibrations/tables.ts";
import type { Changes } from "../changes.ts";
import { deriveEpisode } from "../episodes/derive.ts";
import { episodes } from "../episodes/tables.ts";
import { deriveFleet } from "../fleet/derive.ts";
import { derivedFleetTables } from "../fleet/tables.ts";
import { deriveJob } from "../jobs/derive.ts";
import { derivedJobTables } from "../jobs/tables.ts";
import { deriveAssignment } from "../lab/assignments/derive.ts";
import { derivedAssignmentTables } from "../lab/assignments/tables.ts";
import { deriveComparison } from "../lab/comparison/derive.ts";
import { comparisons } from "../lab/comparison/tables.ts";
import { deriveExploration } from "../lab/exploration/derive.ts";
import { derivedExplorationTables } from "../lab/exploration/tables.ts";
import { deriveChecks } from "../lab/reports/derive.ts";
import { derivedReportTables } from "../lab/reports/tables.ts";
import { deriveSearch } from "../lab/search/derive.ts";
import { derivedSearchTables } from "../lab/search/tables.ts";
import { deriveModelSpend } from "../models/derive.ts";
import { modelSpend } from "../models/tables.ts";
import { deriveProgram } from "../programs/derive.ts";
import { programVersions } from "../programs/tables.ts";
import { derivePrompt } from "../prompts/derive.ts";
import { derivedPromptTables } from "../prompts/tables.ts";
import { deriveRetention } from "../retention/derive.ts";
import { retentionSettings } from "../retention/tables.ts";
import type { Db } from "../store/connect.ts";
import { deriveUsage } from "../usage/derive.ts";
import { derivedUsageTables } from "../usage/tables.ts";
import type { Entry } from "./entry.ts";
import type { Ledger } from "./ledger.ts";
import { derivation, runs } from "./tables.ts";

/** Raise it when a derived table gains something that old entries can fill. The next start rebuilds them. */
const derivedVersion = 4;
const derivedTables = [
  runs,
  episodes,
  calibrations,
  programVersions,
  modelSpend,
  comparisons,
  retentionSettings,
  ...derivedJobTables,
  ...derivedFleetTables,
  ...derivedPromptTables,
  ...derivedUsageTables,
  ...derivedExplorationTables,
  ...derivedSearchTables,
  ...derivedAssignmentTables,
  ...derivedReportTables,
];

/** Brings the derived tables up to one more entry. It reads nothing but the entry and those tables. */
export function derive(db: Db, changes: Changes, entry: Entry): void {
  deriveFleet(db, changes, entry);
  deriveJob(db, changes, entry, deriveEpisode(db, changes, entry));
  derivePrompt(db, changes, entry);
  deriveUsage(db, entry);
  deriveChecks(db, entry);
  deriveModelSpend(db, changes, entry);
  deriveProgram(db, changes, entry);
  deriveCalibration(db, changes, entry);
  deriveComparison(db, changes, entry);
  deriveExploration(db, changes, entry);
  deriveSearch(db, changes, entry);
  deriveAssignment(db, changes, entry);
  deriveRetention(db, changes, entry);
}

export function isDerived(db: Db): boolean {
  return db.select().from(derivation).get()?.version === derivedVersion;
}

/** Fills the derived tables again from the ledger, checking its hashes. Call inside `Store.write`. */
export function rebuild(db: Db, changes: Changes, ledger: Ledger): void {
  for (const table of [...derivedTables, derivation]) db.delete(table).run();
  function* derived() {
    for (const entry of ledger.read()) {
      derive(db, changes, entry);
      yield entry;
    }
  }
  ledger.index(derived());
  db.insert(derivation).values({ version: derivedVersion }).run();
}

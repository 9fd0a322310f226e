import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CellwrightError } from "@cellwright/protocol/errors";
import { databaseFile } from "./format.ts";

/** It is in a data folder for as long as a restore is. */
export const restoringFolder = "restoring";

/** Refuses a data folder that lacks part of its cloud, which a start would quietly make anew. */
export function refuseIncomplete(data: string): void {
  if (existsSync(join(data, restoringFolder))) {
    const remedy = "Run cellwright restore again, with --replace";
    throw new CellwrightError("conflict", `A restore into ${data} was cut short. ${remedy}.`);
  }
  // A first start writes the database before the keys.
  const database = join(data, databaseFile);
  if (existsSync(join(data, "keys.json")) && !statSync(database, { throwIfNoEntry: false })?.size) {
    const remedy =
      "Put it back, or run cellwright restore with --replace. For a new cloud, give another --data";
    throw new CellwrightError(
      "corrupt_data",
      `${database} is missing or empty, and held the ledger. ${remedy}.`,
    );
  }
}

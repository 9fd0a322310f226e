import { closeSync, fsyncSync, openSync } from "node:fs";
import { CellwrightError } from "@cellwright/protocol/errors";
import Database from "libsql";
import { checkedEntries, leafAt } from "../ledger/ledger.ts";
import { connect } from "../store/connect.ts";
import { missingMigrations } from "../store/migrate.ts";

function withDatabase<Result>(path: string, work: (sqlite: Database.Database) => Result): Result {
  const sqlite = new Database(path);
  try {
    sqlite.exec("PRAGMA busy_timeout = 5000");
    // It throws for a newer format.
    missingMigrations(sqlite, path);
    return work(sqlite);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(code)) throw error;
    throw new CellwrightError("corrupt_data", `${path} is damaged (${message}).`);
  } finally {
    sqlite.close();
  }
}

/** Copies the database as one commit left it. It only reads, so a running cloud never waits for it. */
export function copyDatabase(from: string, to: string): void {
  // SQLite fills an empty file, and so keeps this mode.
  closeSync(openSync(to, "wx", 0o600));
  withDatabase(from, (sqlite) => sqlite.prepare("VACUUM INTO ?").run([to]));
  const copy = openSync(to, "r+");
  fsyncSync(copy);
  closeSync(copy);
}

/** Checks a copy's pages and every hash of its ledger, and returns how many entries that has. */
export function checkDatabase(path: string): number {
  return withDatabase(path, (sqlite) => {
    const [verdict] = sqlite.prepare("PRAGMA quick_check(1)").raw().get() as [string];
    if (verdict !== "ok") throw new CellwrightError("corrupt_data", `${path} is damaged (${verdict}).`);
    let size = 0;
    for (const { position } of checkedEntries(connect(sqlite))) size = position;
    return size;
  });
}

/** The hash of the first entry, which tells one ledger from another and outlasts a restore. */
export function firstLeaf(path: string): string | undefined {
  return withDatabase(path, (sqlite) => leafAt(connect(sqlite), 1));
}

/** Those of `hashes` that retention has not removed. A database from before retention has no list of them. */
export function unremoved(path: string, hashes: string[]): string[] {
  return withDatabase(path, (sqlite) => {
    if (!sqlite.prepare("SELECT 1 FROM sqlite_master WHERE name = 'removed_blobs'").get()) return hashes;
    const removal = sqlite.prepare("SELECT 1 FROM removed_blobs WHERE hash = ?");
    return hashes.filter((hash) => !removal.get([hash]));
  });
}

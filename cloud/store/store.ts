import { closeSync, openSync } from "node:fs";
import { CellwrightError } from "@cellwright/protocol/errors";
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import Database from "libsql";
import { connect, type Db } from "./connect.ts";
import { missingMigrations } from "./migrate.ts";

/** A statement of many rows costs a fifth less a row than one of one, and gains no more beyond this. */
const rowsPerInsert = 25;
/** A backlog is committed in slices of about this long, so that holds and presences get a turn between them. */
const sliceMs = 50;

interface Write {
  change(): unknown;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Makes a change, and returns what tells its caller once it is committed. */
function apply({ change, resolve }: Write): () => void {
  const result = change();
  return () => resolve(result);
}

/** The database and its one writer. Transactions never span an await, so a read sees only committed rows. */
export class Store {
  readonly db: Db;
  readonly #sqlite: Database.Database;
  #queue: Write[] = [];

  constructor(path: string) {
    // SQLite gives its side files the mode of the main one.
    closeSync(openSync(path, "a", 0o600));
    this.#sqlite = new Database(path);
    try {
      const migrations = missingMigrations(this.#sqlite, path);
      this.#sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 1000");
      // 16 MB, not 2 and 4: a commit's pages then fit the cache, and busy index pages are copied back less often.
      this.#sqlite.exec("PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 4000");
      // Savepoints keep their undo pages here.
      this.#sqlite.exec("PRAGMA temp_store = MEMORY");
      for (const migration of migrations) this.#sqlite.exec(migration);
    } catch (error) {
      this.#sqlite.close();
      const { code = "", message } = error as NodeJS.ErrnoException;
      if (!/^SQLITE_(NOTADB|CORRUPT)/.test(code)) throw error;
      throw new CellwrightError("corrupt_data", `${path} is damaged (${message}). Restore it from a backup.`);
    }
    this.db = connect(this.#sqlite);
  }

  /**
   * Runs `change` whole or not at all, and resolves once it is on disk. Changes asked for in one turn of the
   * event loop run in order and, unless they take long, share one commit. A write that is asked for from within a
   * change fails with that change: it follows from something that never happened, and could repeat without pause.
   */
  write<Result>(change: () => Result): Promise<Result> {
    if (!this.#sqlite.open) return Promise.reject(new CellwrightError("offline", "The cloud is stopping."));
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ change, resolve, reject }) === 1) setImmediate(() => this.#commit());
    });
  }

  /** An insert of whole rows that skips drizzle's mapping of values, for tables of plain text and numbers. */
  inserter<Table extends SQLiteTable>(table: Table): (rows: Iterable<Table["$inferSelect"]>) => void {
    const names = Object.keys(getTableColumns(table));
    const into = `INSERT INTO ${getTableName(table)} (${names.map((name) => `"${name}"`)}) VALUES`;
    const statements: Database.Statement[] = [];
    const run = (values: unknown[]) => {
      const count = values.length / names.length;
      statements[count] ??= this.#sqlite.prepare(`${into} ${Array(count).fill(`(${names.map(() => "?")})`)}`);
      statements[count].run(values);
    };
    return (rows) => {
      let values: unknown[] = [];
      for (const row of rows) {
        for (const name of names) values.push(row[name]);
        if (values.length < rowsPerInsert * names.length) continue;
        run(values);
        values = [];
      }
      if (values.length > 0) run(values);
    };
  }

  close(): void {
    while (this.#queue.length > 0) this.#commit();
    this.#sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    this.#sqlite.close();
  }

  #commit(): void {
    const writes = this.#queue;
    if (writes.length === 0) return;
    this.#queue = [];
    let later: Write[] = [];
    try {
      this.#sqlite.exec("BEGIN IMMEDIATE");
      const outcomes: (() => void)[] = [];
      const deadline = performance.now() + sliceMs;
      // Under a savepoint, a statement takes longer for each one before it, which a rebuild cannot afford.
      const attempt = writes.length === 1 ? apply : (write: Write) => this.#applyOrUndo(write);
      for (const write of writes) {
        outcomes.push(attempt(write));
        if (performance.now() > deadline) later = writes.splice(outcomes.length);
      }
      this.#sqlite.exec("COMMIT");
      for (const settle of outcomes) settle();
    } catch (error) {
      if (this.#sqlite.inTransaction) this.#sqlite.exec("ROLLBACK");
      for (const { reject } of [...writes, ...this.#queue.splice(0)]) reject(error);
    }
    if (later.length > 0 && this.#queue.length === 0) setImmediate(() => this.#commit());
    this.#queue = later.concat(this.#queue);
  }

  #applyOrUndo(write: Write): () => void {
    const queued = this.#queue.length;
    this.#sqlite.exec("SAVEPOINT change");
    try {
      const settle = apply(write);
      this.#sqlite.exec("RELEASE change");
      return settle;
    } catch (error) {
      // A full disk ends the whole transaction.
      if (!this.#sqlite.inTransaction) throw error;
      this.#sqlite.exec("ROLLBACK TO change; RELEASE change");
      for (const follower of this.#queue.splice(queued)) follower.reject(error);
      return () => write.reject(error);
    }
  }
}

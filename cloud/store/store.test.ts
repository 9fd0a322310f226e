import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import Database from "libsql";
import { expect, test } from "vitest";
import { temporaryFolder } from "../fixtures/disposable-cloud.ts";
import { derivation } from "../ledger/tables.ts";
import { Store } from "./store.ts";

const newPath = () => join(temporaryFolder(), "cloud.db");

test("a change that throws is undone, and those in its commit are kept", async () => {
  const path = newPath();
  const store = new Store(path);
  const add = (version) => store.db.insert(derivation).values({ version }).run();
  const outcomes = await Promise.allSettled([
    store.write(() => add(1)),
    store.write(() => {
      add(2);
      throw new Error("no");
    }),
    store.write(() => add(3)),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(new Database(path).prepare("select version from derivation").raw().all()).toEqual([[1], [3]]);
  store.close();
});

test("a change that is alone in its commit runs under no savepoint, and is undone all the same", async () => {
  const store = new Store(newPath());
  const failing = store.write(() => {
    store.db.insert(derivation).values({ version: 1 }).run();
    store.db.run(sql`release change`);
  });
  await expect(failing).rejects.toMatchObject({ cause: { message: "no such savepoint: change" } });
  expect(await store.write(() => store.db.select().from(derivation).all())).toEqual([]);
  store.close();
});

test("a slow backlog keeps its order, and lets other work run between its commits", async () => {
  const store = new Store(newPath());
  const order = [];
  const slow = (name) =>
    store.write(() => order.push(name) && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60));
  const writes = [slow("a").then(() => order.push("a is durable") && slow("c")), slow("b")];
  await Promise.all(writes);
  expect(order).toEqual(["a", "a is durable", "b", "c"]);
  store.close();
});

test("the database is private, and syncs its write-ahead log on every commit", () => {
  const path = newPath();
  const store = new Store(path);
  expect(store.db.values(sql`pragma journal_mode`)).toEqual([["wal"]]);
  expect(store.db.values(sql`pragma synchronous`)).toEqual([[2]]);
  expect([path, `${path}-wal`].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  store.close();
});

test("a database from a newer version is refused untouched", () => {
  const path = newPath();
  new Database(path).exec("create table future (x); pragma user_version = 999");
  const before = readFileSync(path);
  expect(() => new Store(path)).toThrow(/format 999.*Upgrade Cellwright/);
  expect(readFileSync(path)).toEqual(before);
});

test("a file that is no database is named as damaged", () => {
  const path = newPath();
  writeFileSync(path, "not a database ".repeat(100));
  expect(() => new Store(path)).toThrow(`${path} is damaged`);
});

test("a query that is read whole and then for one row answers each with its own values", () => {
  const store = new Store(join(temporaryFolder(), "cloud.db"));
  const echo = (value) => sql`select ${value} as value`;
  expect(store.db.all(echo("first"))).toMatchObject([{ value: "first" }]);
  expect(store.db.get(echo("second"))).toMatchObject({ value: "second" });
  store.close();
});

test("a write that finds the database locked fails alone, and later ones commit as durably", async () => {
  const path = newPath();
  const store = new Store(path);
  const other = new Database(path);
  const add = (version) => store.write(() => store.db.insert(derivation).values({ version }).run());
  store.db.values(sql`pragma busy_timeout = 1`);
  other.exec("begin immediate");
  await expect(add(1)).rejects.toMatchObject({ code: "SQLITE_BUSY" });
  other.exec("rollback");
  await add(2);
  expect(other.prepare("select version from derivation").raw().all()).toEqual([[2]]);
  expect(store.db.values(sql`pragma synchronous`)).toEqual([[2]]);
  other.close();
  store.close();
});

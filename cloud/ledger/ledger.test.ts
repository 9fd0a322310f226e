import { createHash } from "node:crypto";
import { packBatch } from "@cellwright/protocol/record/journal";
import { leafHash } from "@cellwright/protocol/record/merkle";
import { newPrivateKey, sha256 } from "@cellwright/protocol/record/signing";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { disposableCloud, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { ScriptedJournal } from "../fixtures/scripted-journal.ts";
import { exportLine } from "./entry.ts";

async function withJournal(count) {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  return { site, cell, journal: new ScriptedJournal("a").log(count) };
}

test("repeated and overlapping batches add each record once", async () => {
  const { site, cell, journal } = await withJournal(6);
  const { lines } = journal;
  expect(await cell.offer(lines.slice(0, 4))).toMatchObject({ seq: 4, hash: sha256(lines[3]) });
  expect(await cell.offer(lines.slice(0, 2))).toMatchObject({ seq: 4 });
  expect(await cell.offer(lines.slice(2))).toMatchObject({ seq: 6, hash: sha256(lines[5]) });
  expect(site.records("log").map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6]);
});

test("a batch after a gap adds nothing and is told where to resume", async () => {
  const { site, cell, journal } = await withJournal(6);
  expect(await cell.offer(journal.lines.slice(5))).toMatchObject({ seq: 0, hash: null });
  await cell.offer(journal.lines.slice(0, 2));
  expect(await cell.offer(journal.lines.slice(3))).toMatchObject({ seq: 2 });
  expect(site.records("log")).toHaveLength(2);
  expect(site.records("journal.forked")).toEqual([]);
});

test.each([
  ["a record that the ledger has", 0, 3],
  ["the record before the batch", 4, 4],
])("another version of %s is a fork, recorded once and named", async (_, from, seq) => {
  const { site, cell, journal } = await withJournal(4);
  await cell.offer(journal.lines);
  const other = new ScriptedJournal("a", journal.boot);
  other.lines = journal.lines.slice(0, 2);
  other.log(3, "another past");
  await cell.offer(other.lines.slice(from));
  expect(await cell.offer(other.lines.slice(from))).toMatchObject({ seq: 4, hash: sha256(journal.lines[3]) });

  expect(site.records("log").map(({ data }) => data.message)).toEqual(Array(4).fill("line"));
  expect(site.records("journal.forked")).toMatchObject([{ cell: "a", data: { seq } }]);
  const { forks, problem } = await site.api.cells.get.query({ cell: "a" });
  expect(forks).toEqual([{ boot: journal.boot, seq }]);
  expect(problem.message).toContain(`forks from the ledger at record ${seq}`);
});

test("a fork whose commit fails is recorded when it is offered again", async () => {
  const { site, cell, journal } = await withJournal(2);
  await cell.offer(journal.lines);
  const other = new ScriptedJournal("a", journal.boot).log(2, "another past");
  const { store } = site.cloud.core;
  const write = store.write.bind(store);
  let hasFailed = false;
  store.write = (change) =>
    write(() => {
      const result = change();
      if (hasFailed || !result?.fork) return result;
      hasFailed = true;
      throw new Error("The disk is full.");
    });
  cell.publish("journal", packBatch(other.lines, cell.key));
  await until(() => expect(hasFailed).toBe(true));
  await cell.offer(other.lines);
  await until(() => expect(site.records("journal.forked")).toHaveLength(1));
});

test.each([
  ["under another key", (lines) => packBatch(lines, newPrivateKey()), "unauthorized"],
  ["with a line changed", (lines, key) => packBatch(lines, key).replace('"line"', '"lie"'), "corrupt_data"],
  ["that is not a journal", () => "hello", "invalid_input"],
])("a batch %s is refused with its cause", async (_, forge, code) => {
  const { site, cell, journal } = await withJournal(3);
  cell.publish("journal", forge(journal.lines, cell.key));
  await until(async () => expect((await site.api.cells.list.query())[0].problem?.code).toBe(code));
  expect(site.records("log")).toEqual([]);
  expect(await cell.offer(journal.lines)).toMatchObject({ seq: 3 });
});

test("nothing is acknowledged when the commit fails", async () => {
  const { site, cell, journal } = await withJournal(3);
  await until(() => expect(cell.presence().synced).toBe(true));
  const { db } = site.cloud.core.store;
  db.run(
    sql`create trigger no_room before insert on ledger when new.seq = 3 begin select raise(abort, 'full'); end`,
  );
  cell.publish("journal", packBatch(journal.lines, cell.key));
  await until(() => expect(site.logged).toContainEqual({ level: "warn", message: "full" }));
  await cell.report();
  expect(cell.received.filter(({ boot }) => boot === journal.boot)).toEqual([]);
  expect(site.records("log")).toEqual([]);
  db.run(sql`drop trigger no_room`);
  expect(await cell.offer(journal.lines)).toMatchObject({ seq: 3 });
});

test("a cell's records neither end another's episode nor score a slot that it was not given", async () => {
  const site = await disposableCloud();
  const honest = await site.addCell("honest", { run: () => undefined });
  const { id } = await site.deploy(1);
  await until(() => expect(honest.episode).not.toBeNull());
  const { order } = honest.episode;
  const other = await site.addCell("other");
  const journal = new ScriptedJournal("other");
  for (const episode of [order.episode, "f".repeat(32)]) {
    journal.write(
      "episode.started",
      { ...order, episode, profile: "p", profileHash: sha256("") },
      { episode },
    );
    journal.write("episode.ended", ending("succeeded"), { episode });
  }
  expect(await other.offer(journal.lines)).toMatchObject({ seq: 4 });

  expect(await site.api.deployments.get.query({ id })).toMatchObject({ state: "running", succeeded: 0 });
  const { episode, entries } = await site.api.episodes.get.query({ id: order.episode });
  expect(episode).toMatchObject({ cell: "honest", outcome: null });
  expect(new Set(entries.map(({ record }) => record.cell))).toEqual(new Set(["honest"]));
  await expect(other.getBlob(order.program.hash)).rejects.toMatchObject({ code: "forbidden" });
});

test("an entry's line and leaf hash keep their layout", () => {
  const entry = { position: 2, receivedAt: 5, source: "cell", seal: "s", text: '{"a": "é"}' };
  const line =
    '{"v":1,"position":2,"receivedAt":5,"source":"cell","prev":"p","seal":"s","record":{"a": "é"}}';
  expect(exportLine(entry, "p")).toBe(line);
  expect(leafHash(line)).toBe(createHash("sha256").update(Buffer.of(0)).update(line).digest("hex"));
});

test.each([
  ["update", sql`update ledger set text = replace(text, 'line', 'lie') where position = 5`],
  ["delete", sql`delete from ledger where position = 5`],
])("the ledger refuses to %s a row, and forcing it shows", async (verb, statement) => {
  const { site, cell, journal } = await withJournal(4);
  await cell.offer(journal.lines);
  const { db } = site.cloud.core.store;
  expect(() => db.run(statement)).toThrow();
  expect(site.records("log")).toHaveLength(4);
  db.run(sql.raw(`drop trigger ledger_no_${verb}`));
  db.run(statement);
  await expect(site.restart({ rebuild: true })).rejects.toThrow("Ledger entry 5 has been changed or removed");
});

test("every derived table can be rebuilt from the ledger", async () => {
  const site = await disposableCloud();
  const outcomes = ["succeeded", "interrupted", "failed", "succeeded"];
  const cell = await site.addCell("a", { run: () => outcomes.length > 0 && ending(outcomes.shift()) });
  await site.api.cells.callTool.mutate({ cell: "a", tool: "observe" });
  await site.api.cells.release.mutate({ cell: "a" });
  await site.ended(await site.deploy(2));
  await site.deploy(3);
  await until(() => expect(site.records("episode.started")).toHaveLength(6));
  await cell.offer(new ScriptedJournal("a", cell.journal.boot).log(1).lines);
  await cell.vanish();
  await until(async () => expect((await site.api.cells.list.query())[0].online).toBe(false));
  await site.api.cells.hold.mutate({ cell: "a" });

  const tables = ["episodes", "jobs", "open_slots", "profiles", "pending_holds", "forks"];
  const dump = () =>
    tables.map((table) => site.cloud.core.store.db.values(sql.raw(`select * from ${table}`)));
  const before = dump();
  expect(before.map((rows) => rows.length)).toEqual([6, 2, 1, 1, 1, 1]);
  for (const table of [...tables, "derivation"])
    site.cloud.core.store.db.run(sql.raw(`delete from ${table}`));
  await site.restart();
  expect(dump()).toEqual(before);
  for (const { record } of site.cloud.core.ledger.read()) {
    expect(record).toMatchObject({
      actor: expect.stringContaining(":"),
      trace: expect.stringMatching(/^\w{32}$/),
    });
  }
});

test("a rebuild derives what ingestion did from a record that lacks defaults and has unknown fields", async () => {
  const { site, cell, journal } = await withJournal(0);
  const { data } = JSON.parse(cell.journal.lines[0]);
  const { minFreeGb: _, ...profile } = data.profile;
  journal.write("cell.started", { ...data, profile, cell: "b" });
  await cell.offer(journal.lines);
  const profiles = () => site.cloud.core.store.db.all(sql`select cell, profile from profiles`);
  const live = profiles();
  expect(JSON.stringify(live)).toContain("minFreeGb");
  await site.restart({ rebuild: true });
  expect(profiles()).toEqual(live);
});

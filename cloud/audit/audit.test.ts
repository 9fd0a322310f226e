import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { headStatement } from "@cellwright/protocol/record/head";
import { emptyTree, grow, leafHash, rootOf } from "@cellwright/protocol/record/merkle";
import { publicPem, verifyStatement } from "@cellwright/protocol/record/signing";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import * as commands from "../cli/audit.ts";
import { verify } from "../cli/audit-verify.ts";
import { pointCommandsAt } from "../fixtures/commands.ts";
import { disposableCloud, temporaryFolder, until } from "../fixtures/disposable-cloud.ts";
import { ScriptedCell } from "../fixtures/scripted-cell.ts";
import { ScriptedJournal } from "../fixtures/scripted-journal.ts";
import { Witnesses } from "./witnesses.ts";

/** A cloud that commands find, a file to export to, and what was last printed. */
async function exportingSite() {
  const site = await disposableCloud();
  const log = pointCommandsAt(site.cloud);
  const folder = temporaryFolder();
  return { site, folder, file: join(folder, "ledger.jsonl"), printed: () => log.mock.lastCall[0] };
}

test("the tree grows on after a restart, and an unchanged ledger gets no new head", async () => {
  const site = await disposableCloud();
  await (await site.addCell("a")).offer(new ScriptedJournal("a").log(10).lines);
  const first = await site.api.audit.head.query();
  await site.restart();
  expect(await site.api.audit.head.query()).toEqual(first);
  await (await site.addCell("b")).offer(new ScriptedJournal("b").log(7).lines);
  const leaves = [...site.cloud.core.ledger.read()].map(({ line }) => leafHash(line));
  expect(await site.api.audit.head.query()).toMatchObject({
    size: leaves.length,
    root: rootOf(grow(emptyTree, leaves)),
  });
});

test("a cloud whose ledger is shorter than its last head refuses to start", async () => {
  const site = await disposableCloud();
  await site.enrol("a");
  const { size } = await site.api.audit.head.query();
  site.cloud.core.store.db.run(sql`drop trigger ledger_no_delete`);
  site.cloud.core.store.db.run(sql`delete from ledger where position = ${size}`);
  await expect(site.restart()).rejects.toThrow(`a signed head covers ${size}`);
});

test("2,000 cells all hear of a head within 20 s, and again only when it changes or they restart", () => {
  const witnesses = new Witnesses();
  const online = Array.from({ length: 2000 }, (_, index) => [`c${index}`, { boot: "1" }]);
  const told = Array.from({ length: 80 }, (_, tick) => witnesses.choose(online, 9, 1 + tick / 4));
  expect(Math.max(...told.map(({ length }) => length))).toBe(25);
  expect(new Set(told.flat()).size).toBe(2000);
  expect(witnesses.choose(online, 9, 60)).toEqual([]);
  expect(witnesses.choose([["c7", { boot: "2" }]], 9, 60)).toEqual(["c7"]);
  expect(witnesses.choose([["c7", { boot: "2" }]], 10, 61)).toEqual([]);
  expect(witnesses.choose([["c7", { boot: "2" }]], 10, 70)).toEqual(["c7"]);
});

test("an export of many pages verifies against the heads that a cell was sent", async () => {
  const { site, folder, file, printed } = await exportingSite();
  const cell = await site.addCell("a");
  const journal = new ScriptedJournal("a").log(1100).log(6, "x".repeat(400_000));
  await cell.offer(journal.lines.slice(0, 600));
  await cell.offer(journal.lines.slice(500, 1100));
  for (const line of journal.lines.slice(1100, -1)) await cell.offer([line]);
  await cell.vanish();
  const { token } = await site.api.cells.add.mutate({ cell: "a", replace: true });
  const successor = await (await ScriptedCell.enrol(token)).connect();
  onTestFinished(() => successor.vanish());
  await successor.offer(journal.lines.slice(-1));
  const { head } = await until(() => {
    const message = successor.received.find(({ type }) => type === "head");
    expect(message).toBeDefined();
    return message;
  });
  expect(verifyStatement(headStatement(head), head.signature, cell.cloudKey)).toBe(true);

  await commands.exportLedger(file);
  await verify(file, {});
  const { fingerprint, size } = await site.api.audit.head.query();
  expect(printed()).toContain(`is intact: ${size} records`);
  expect(printed()).toMatch(new RegExp(`${fingerprint}.*Not proved: that this key is your cloud's`, "s"));
  const kept = join(folder, "heads.jsonl");
  writeFileSync(kept, `${JSON.stringify({ ...head, cloudKey: publicPem(cell.cloudKey) })}\n`);
  await verify(file, { head: [kept], key: fingerprint });
  expect(printed()).toContain(`confirm records 1 to ${head.size}.`);
});

test("an export of a new cloud verifies, and so does a later one", async () => {
  const { site, file, printed } = await exportingSite();
  for (const name of ["a", "b"]) {
    await commands.exportLedger(file);
    await verify(file, {});
    expect(printed()).toContain(`is intact: ${site.cloud.core.ledger.size} records`);
    await site.enrol(name);
  }
});

test("a row changed in the database is named in the export", async () => {
  const { site, file } = await exportingSite();
  await (await site.addCell("a")).offer(new ScriptedJournal("a").log(4).lines);
  const position = site.cloud.core.ledger.size - 1;
  site.cloud.core.store.db.run(sql`drop trigger ledger_no_update`);
  site.cloud.core.store.db.run(sql`update ledger set receivedAt = 1 where position = ${position}`);
  await commands.exportLedger(file);
  await expect(verify(file, {})).rejects.toMatchObject({ details: { problem: "changed", position } });
});

test("an export that fails part-way leaves the old file and nothing else", async () => {
  const { site, folder, file } = await exportingSite();
  writeFileSync(file, "old");
  await site.enrol("a");
  await site.api.audit.head.query();
  site.cloud.core.store.db.run(sql`alter table heads rename to lost`);
  await expect(commands.exportLedger(file)).rejects.toThrow("heads");
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["ledger.jsonl"], "old"]);
  await expect(commands.exportLedger(folder)).rejects.toThrow("not a regular file");
});

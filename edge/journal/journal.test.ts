import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { until } from "@cellwright/host/fixtures/waits";
import { newId } from "@cellwright/protocol/record/ids";
import { readLine } from "@cellwright/protocol/record/journal";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Journal } from "./journal.ts";
import { SegmentWriter } from "./segment-writer.ts";
import { Shipper } from "./shipper.ts";
import { askAgain, closeUnfinished } from "./unfinished.ts";

const stamp = { actor: "cell:a", trace: newId() };
let folder: string;
beforeEach(() => {
  folder = temporaryFolder();
});

const open = () => new Journal({ folder, cell: "a", boot: newId(), segmentBytes: 1000 });
const files = () => readdirSync(folder).map((name) => join(folder, name));

async function written(count) {
  const journal = open();
  for (let line = 0; line < count; line++)
    journal.record({ kind: "log", data: { message: `line\n${line}` } }, stamp);
  await journal.sync();
  return journal;
}

/** A ledger that takes what follows its last record, and answers with where it stands. */
function ship(journal, ledger = new Map(), canWait = () => false) {
  const log = vi.fn();
  const send = (texts) => {
    const lines = texts.map(readLine);
    const { boot } = lines[0].record;
    const kept = ledger.get(boot) ?? [];
    for (const line of lines) if (line.record.seq === kept.length + 1) kept.push(line);
    ledger.set(boot, kept);
    queueMicrotask(() => shipper.acknowledge({ boot, seq: kept.length, hash: kept.at(-1)?.hash ?? null }));
  };
  const shipper = new Shipper({ journal, send, log, canWait, onSynced() {} });
  shipper.setConnected(true);
  return until(() => expect(shipper.synced).toBe(true)).then(() => ({ ledger, log, shipper }));
}

test("every boot's records reach the cloud whole, past a torn tail, and again after it is restored", async () => {
  const first = await written(20);
  appendFileSync(files().at(-1), '{"v":1,"cell":"a","bo');
  const second = await written(3);
  const { ledger, shipper } = await ship(second);
  expect([...ledger].map(([boot, lines]) => [boot, lines.length])).toEqual([
    [first.boot, 20],
    [second.boot, 3],
  ]);
  ledger.get(first.boot).length = 5;
  shipper.setConnected(true);
  await until(() => expect(ledger.get(first.boot)).toHaveLength(20));
});

test("records that can wait gather, and go after a rest or as soon as they cannot", async () => {
  let canWait = true;
  const journal = await written(1);
  const { ledger } = await ship(journal, new Map(), () => canWait);
  async function shippedAfterAnother() {
    journal.record({ kind: "log", data: { message: "more" } }, stamp);
    await journal.sync();
    return ledger.get(journal.boot).length;
  }
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  expect([await shippedAfterAnother(), await shippedAfterAnother()]).toEqual([2, 2]);
  await vi.advanceTimersByTimeAsync(500);
  expect(await shippedAfterAnother()).toBe(3);
  canWait = false;
  expect(await shippedAfterAnother()).toBe(5);
});

test("old files go only once the cloud has had them for a week", async () => {
  await written(20);
  const old = files();
  for (const path of old) utimesSync(path, 0, 0);
  const journal = await written(1);
  const [boot] = journal.heads.keys();
  journal.prune(boot, { acknowledged: 1, time: Date.now() });
  expect(files()).toHaveLength(old.length + 1);
  const { ledger, shipper } = await ship(journal);
  expect(files()).toHaveLength(old.length + 1);

  shipper.setConnected(false);
  for (const path of old) utimesSync(path, 0, 0);
  await ship(journal, ledger);
  expect(files()).toHaveLength(1);
});

test("a boot's present file that is delivered a week late is kept too, if the daemon is then killed", async () => {
  const journal = await written(3);
  const [path] = files();
  utimesSync(path, 0, 0);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 24 * 3600 * 1000 });
  onTestFinished(() => vi.useRealTimers());
  const { ledger } = await ship(journal);
  await ship(await written(1), ledger);
  expect(files()).toContain(path);
});

test("a history that differs from the cloud's is named, and does not block later boots", async () => {
  const first = await written(2);
  const forked = new Map([[first.boot, [{ hash: "a" }, { hash: "b" }]]]);
  const second = await written(1);
  const { ledger, log } = await ship(second, forked);
  expect(log).toHaveBeenCalledExactlyOnceWith(
    "error",
    expect.stringContaining("record 2 is not the one on this disk"),
  );
  expect(ledger.get(second.boot)).toHaveLength(1);
});

test("a journal that can no longer be delivered says so, and a deleted file breaks nothing else", async () => {
  await written(20);
  const journal = await written(2);
  rmSync(files()[0]);
  const { shipper, log } = await ship(journal, new Map([[journal.boot, [{ hash: "a" }, { hash: "b" }]]]));
  expect(log).toHaveBeenCalledWith("error", expect.stringContaining("record 1 is damaged or no longer kept"));
  expect(shipper.trouble).toContain("no longer reaches the cloud");
});

test("records that the disk refuses are kept, and sync fails until it takes them", async () => {
  const journal = open();
  rmSync(folder, { recursive: true });
  journal.record({ kind: "log", data: { message: "kept" } }, stamp);
  await expect(journal.sync()).rejects.toThrow(/journal cannot be written/);
  mkdirSync(folder);
  await journal.close();
  expect(open().lastWords.map(({ record }) => record.data.message)).toEqual(["kept"]);
});

test("a journal from a newer version is refused untouched", async () => {
  await written(1);
  const newer = readFileSync(files()[0], "utf8").replace('"v":1', '"v":2');
  writeFileSync(files()[0], newer);
  expect(open).toThrow(/newer Cellwright/);
  expect(readFileSync(files()[0], "utf8")).toBe(newer);
});

test("a last file that a power cut left empty does not bring back an earlier boot's last words", async () => {
  await written(1);
  const { boot } = await written(20);
  writeFileSync(files().at(-1), "");
  expect(open().lastWords.at(-1).record.boot).toBe(boot);
});

test("a boot that died between two files, with the first unfinished, still delivers all that it has", async () => {
  const { boot } = await written(20);
  const [unfinished, begun] = files().slice(-2);
  writeFileSync(unfinished, readFileSync(unfinished, "utf8").slice(0, -10));
  writeFileSync(begun, "");
  const journal = await written(1);
  const { seq } = journal.lastWords.at(-1).record;
  const { ledger, log } = await ship(journal);
  expect(ledger.get(boot)).toHaveLength(seq);
  expect(log).not.toHaveBeenCalled();
  journal.prune(boot, { acknowledged: seq, time: Infinity });
  expect(files()).toHaveLength(1);
});

test("a move cut short by a crash is closed as unknown, once", async () => {
  const crashed = open();
  const inEpisode = { ...stamp, episode: newId(), t: 1.5 };
  const call = (number) => ({ call: number, step: null, tool: "move_pose", args: {} });
  crashed.record({ kind: "call.started", data: call(1) }, inEpisode);
  crashed.record({ kind: "call.ended", data: { call: 1, result: {} } }, inEpisode);
  crashed.record({ kind: "call.started", data: call(2) }, inEpisode);

  const next = open();
  const closing = closeUnfinished(
    next.lastWords.map(({ record }) => record),
    "cell:a",
  );
  expect(closing).toMatchObject([
    [{ kind: "call.ended", data: { call: 2, error: { code: "unknown_outcome" } } }, inEpisode],
    [{ kind: "episode.ended", data: { outcome: "interrupted" } }, inEpisode],
  ]);
  for (const [event, eventStamp] of closing) next.record(event, eventStamp);
  expect(
    closeUnfinished(
      open().lastWords.map(({ record }) => record),
      "cell:a",
    ),
  ).toEqual([]);
  await Promise.all([crashed.close(), next.close()]);
});

test("a new boot syncs what a killed one left in the cache, and changes none of it", async () => {
  await (await written(2)).close();
  const [path] = files();
  const before = readFileSync(path, "utf8");
  const sync = vi.spyOn(SegmentWriter.prototype, "sync");
  onTestFinished(() => sync.mockRestore());
  await open().syncLastWords();
  expect(sync).toHaveBeenCalledOnce();
  expect(files()).toEqual([path]);
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("a reset whose hold outlived its prompt is asked for again, and no other", () => {
  const holds = [
    { id: "lost", kind: "reset" },
    { id: "kept", kind: "reset" },
    { id: "stop", kind: "person" },
  ];
  expect(askAgain({ holds }, [{ kind: "prompt.asked", data: { id: "kept" } }])).toEqual([
    { kind: "prompt.asked", data: { id: "lost", kind: "reset", handsOn: true, message: "" } },
  ]);
});

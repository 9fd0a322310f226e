import { readdirSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { Journal } from "./journal.ts";
import { Outbox } from "./outbox.ts";
import { SentBlobs } from "./sent-blobs.ts";

test("the latest sent blobs are kept within a limit, and those that a restored cloud lacks go again, once", async () => {
  const [folder, limit] = [temporaryFolder(), 3 * 5000];
  const open = () => new SentBlobs(join(folder, "sent"), limit);
  // No floor, however full this disk is.
  const options = { folder: join(folder, "outbox"), minFreeBytes: -Infinity, onLost() {} };
  const outbox = new Outbox({ ...options, sent: open(), upload: async () => {} });
  const hashes = [];
  for (const fill of [1, 2, 3, 4]) {
    hashes.push(await outbox.put(Buffer.alloc(5000, fill)));
    await outbox.flushed();
  }
  expect(readdirSync(join(folder, "sent")).sort()).toEqual(hashes.slice(1).sort());

  const [restore, uploaded] = [newId(), []];
  const lacking = async (asked) => asked.filter((hash) => hash !== hashes[1]);
  const cloud = { lacking, upload: async (hash) => void uploaded.push(hash) };
  const sent = open();
  const away = { lacking, upload: () => Promise.reject(new Error("away")) };
  await expect(sent.makeGood(restore, away)).rejects.toThrow("away");
  await sent.makeGood(restore, cloud);
  await open().makeGood(restore, cloud);
  expect(uploaded.sort()).toEqual(hashes.slice(2).sort());
  expect([await sent.shed(limit), await sent.shed(limit)]).toEqual([true, false]);
});

test("a journal of too many files gives up the oldest, but none that the cloud lacks", async () => {
  const [folder, boot] = [temporaryFolder(), newId()];
  const journal = new Journal({ folder, cell: "a", boot, segmentBytes: 1, maxSegments: 2 });
  for (const message of "abcde")
    journal.record({ kind: "log", data: { message } }, { actor: "cell:a", trace: boot });
  await journal.close();
  const keptAfter = (acknowledged) => {
    journal.prune(boot, { acknowledged, time: 0 });
    return readdirSync(folder).length;
  };
  expect([keptAfter(1), keptAfter(5)]).toEqual([4, 2]);
});

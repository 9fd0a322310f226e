import { readdirSync } from "node:fs";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { maxBlobBytes } from "@cellwright/protocol/messages/enrolment";
import { maxCallBytes } from "@cellwright/protocol/models/wire";
import { expect, onTestFinished, test, vi } from "vitest";
import { Outbox } from "./outbox.ts";

const offline = () => Promise.reject(new Error("offline"));

function outboxes() {
  const folder = temporaryFolder();
  const onLost = vi.fn();
  function open(options) {
    const outbox = new Outbox({ folder, minFreeBytes: 0, onLost, ...options });
    onTestFinished(() => outbox.close());
    return outbox;
  }
  return {
    open,
    onLost,
    files: () => readdirSync(folder, { recursive: true }).filter((path) => path.length > 2),
  };
}

test("a frame stays on disk across a restart until the cloud has it", async () => {
  const { open, files } = outboxes();
  const first = open({ upload: offline });
  const hash = await first.put(Buffer.from("pixels"));
  first.close();
  const upload = vi.fn(async () => {});
  await open({ upload }).delivered(hash);
  expect(upload).toHaveBeenCalledExactlyOnceWith(hash, Buffer.from("pixels"));
  expect(files()).toEqual([]);
});

test("under the floor, frames stay off the disk, still reach a linked cloud, and are named when they cannot", async () => {
  const { open, files, onLost } = outboxes();
  const upload = vi.fn(async () => {});
  const outbox = open({ minFreeBytes: Number.POSITIVE_INFINITY, upload });
  await outbox.delivered(await outbox.put(Buffer.from("pixels")));
  expect(upload).toHaveBeenCalledOnce();

  upload.mockImplementation(offline);
  const hashes = [];
  for (const fill of [1, 2, 3]) hashes.push(await outbox.put(Buffer.alloc(20 * 2 ** 20, fill)));
  expect(files()).toEqual([]);
  expect(onLost).toHaveBeenCalledExactlyOnceWith(hashes[2], expect.stringContaining("floor"));
});

test("unsent frames make way for the journal, and each is named", async () => {
  const { open, files, onLost } = outboxes();
  const outbox = open({ upload: offline });
  for (let frame = 0; frame < 20; frame++) await outbox.put(Buffer.from(`frame ${frame}`));
  await outbox.shed();
  expect([files().length, outbox.waiting, onLost.mock.calls.length]).toEqual([4, 4, 16]);
});

test("the largest model call fits an upload, and a blob that does not is named instead of tried for ever", async () => {
  expect(maxBlobBytes).toBeGreaterThanOrEqual(maxCallBytes);
  const { open, onLost } = outboxes();
  const outbox = open({ upload: offline });
  const hash = await outbox.put(Buffer.alloc(maxBlobBytes + 1));
  await outbox.flushed();
  expect(onLost).toHaveBeenCalledExactlyOnceWith(hash, expect.stringContaining("limit"));
});

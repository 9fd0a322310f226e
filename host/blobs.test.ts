import { open, writeFile } from "node:fs/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { BlobFolder } from "./blobs.ts";
import { temporaryFolder } from "./fixtures/folder.ts";

test("a blob that is already there is not called stored until its name is synced", async () => {
  const folder = temporaryFolder();
  const blobs = new BlobFolder(folder);
  const hash = await blobs.put("frame");

  const file = await open(blobs.pathOf(hash));
  await file.close();
  const sync = vi.spyOn(Object.getPrototypeOf(file), "sync");
  onTestFinished(() => sync.mockRestore());
  expect(await blobs.put("frame")).toBe(hash);
  expect(sync.mock.calls.length > 0).toBe(process.platform !== "win32");
});

test.each(["", "frane"])("putting a blob again mends a copy that has become %j", async (damaged) => {
  const blobs = new BlobFolder(temporaryFolder());
  const hash = await blobs.put("frame");
  await writeFile(blobs.pathOf(hash), damaged);
  await blobs.put("frame");
  expect(String(await blobs.get(hash))).toBe("frame");
});

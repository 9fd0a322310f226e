import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { setupWith } from "../fixtures/cells.ts";
import { openHardware } from "../hardware.ts";
import { Journal } from "../journal/journal.ts";
import { openRecordedCell } from "./recorded-cell.ts";

test.each([
  ["is named as lost if the cloud is away", () => Promise.reject(new Error("offline")), true],
  ["is given time to reach the cloud", () => new Promise((resolve) => setTimeout(resolve, 50)), false],
])("a frame that is only in memory when the daemon stops %s", async (_, send, isLost) => {
  const folder = temporaryFolder();
  const setup = await setupWith();
  setup.profile.minFreeGb = 1e9;
  const hardware = await openHardware(setup);
  const recorded = await openRecordedCell({ name: "a", folder, setup, hardware, routes: { send }, log() {} });
  const hash = await recorded.recorder.keepBytes(Buffer.from("pixels"));
  await recorded.close();
  recorded.outbox.close();

  const { lastWords } = new Journal({ folder: join(folder, "journal"), cell: "a", boot: newId() });
  expect(lastWords.some(({ text }) => text.includes(`Frame ${hash} is lost`))).toBe(isLost);
  expect(lastWords.at(-1).record.kind).toBe("cell.stopped");
});

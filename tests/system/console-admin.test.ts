import { join } from "node:path";
import { backUp } from "@cellwright/cloud/backup/backup";
import { BackupFolder } from "@cellwright/cloud/backup/format";
import { restore } from "@cellwright/cloud/backup/restore";
import { enrol } from "@cellwright/cloud/fixtures/cell-wire";
import { disposableCloud, temporaryFolder } from "@cellwright/cloud/fixtures/disposable-cloud";
import { BlobFolder } from "@cellwright/host/blobs";
import { expect, test } from "vitest";
import { expectAccessible, fill, openOnPhone, press, region, see } from "../fixtures/console.ts";

test("a pool's command enrols a worker until the pool is revoked, and retention is set only after its dry run", async () => {
  const site = await disposableCloud();
  const page = await openOnPhone(site, "/");
  await press(page, "Add a pool");
  await fill(page, "Name", "farm");
  await fill(page, "Most workers", "3");
  await press(page, "Make the command");
  const command = await page.getByText(/cellwright-edge worker$/).innerText();
  const [, token] = /^CELLWRIGHT_POOL_TOKEN=(\S+) /.exec(command);
  await press(page, "Close");
  await enrol(token);
  await see(region(page, "Pools of simulated workers"), "0 online, 1 of 3 seats taken");
  await expectAccessible(page);
  await press(page, "Revoke the pool farm");
  await press(page, "Revoke");
  await region(page, "Pools of simulated workers").waitFor({ state: "detached" });
  await expect(enrol(token)).rejects.toMatchObject({ code: "unauthorized" });

  await page.getByRole("link", { name: "Settings for owner" }).click();
  await fill(page, "Days to keep recordings", "30");
  await press(page, "See what would go");
  await page.getByText("removes the recordings of 0 episodes (0.0 MB)").waitFor();
  expect(await site.api.retention.get.query()).toMatchObject({ days: null });
  await press(page, "Set retention");
  await page.getByText("Recordings older than 30 days are removed").waitFor();
  await press(page, "Turn off");
  await page.getByText("Recordings are kept for ever").waitFor();
});

test("after a restore, a cell is confirmed from its page", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  const backup = new BackupFolder(join(temporaryFolder(), "backup"));
  await backUp({ data: site.data, blobs: new BlobFolder(join(site.data, "blobs")) }, backup, {});
  await cell.vanish();
  await site.cloud.close();
  await restore(backup, { data: site.data, replace: true });
  await site.start();
  await cell.connect();

  const page = await openOnPhone(site, "/cell/?id=a");
  await see(page, "To be confirmed");
  await press(page, "Confirm a");
  await press(page, "Confirm");
  await page.getByText("To be confirmed").waitFor({ state: "detached" });
  expect(await site.api.cells.list.query()).toMatchObject([{ unconfirmed: false }]);
});

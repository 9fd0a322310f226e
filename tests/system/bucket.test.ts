import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BlobFolder, blobPath } from "@cellwright/host/blobs";
import { eventually } from "@cellwright/host/fixtures/waits";
import { sha256 } from "@cellwright/protocol/record/signing";
import { S3mini } from "s3mini";
import { expect, test } from "vitest";
import { backUp } from "../../cloud/backup/backup.ts";
import { BackupFolder } from "../../cloud/backup/format.ts";
import { restore } from "../../cloud/backup/restore.ts";
import { BlobBucket } from "../../cloud/blobs/bucket.ts";
import { readBucketSettings } from "../../cloud/blobs/settings.ts";
import { disposableCloud, temporaryFolder } from "../../cloud/fixtures/disposable-cloud.ts";
import { seaweed } from "../fixtures/servers.ts";

const weed = process.env.CELLWRIGHT_WEED;

async function hashesIn(store, pageSize = undefined) {
  const hashes = [];
  for await (const { hash } of store.list(pageSize)) hashes.push(hash);
  return hashes.sort();
}

test("blobs move into SeaweedFS's S3, are checked both ways, and are not acknowledged while it is down", async ({
  skip,
}) => {
  skip(
    !weed,
    "CELLWRIGHT_WEED does not name SeaweedFS's `weed`. .ci/run sets it where micromamba is on PATH.",
  );
  const [server, site] = await Promise.all([seaweed(weed), disposableCloud()]);
  const { accessKey, secretKey } = server;
  const url = `${server.endpoint}/lab`;
  const s3 = new S3mini({
    endpoint: url,
    region: "us-east-1",
    accessKeyId: accessKey,
    secretAccessKey: secretKey,
  });
  const settings = (changes = {}) => {
    const path = join(temporaryFolder(), "bucket.yaml");
    writeFileSync(path, JSON.stringify({ url, accessKey, secretKey, ...changes }));
    return path;
  };
  await eventually(() => s3.bucketExists());
  const cell = await site.enrol("a");
  const old = await Promise.all(["one", "two", "", "rotten"].map((text) => cell.putBlob(Buffer.from(text))));
  const rotten = old.pop();
  const folder = new BlobFolder(join(site.data, "blobs"));
  writeFileSync(folder.pathOf(rotten), "changed");

  await expect(site.restart({ bucket: settings() })).rejects.toThrow("There is no bucket");
  await eventually(async () => expect((await s3.bucketExists()) || (await s3.createBucket())).toBe(true));
  await eventually(() => s3.putObject("blobs/not-a-blob", "It takes writes once a volume is ready."));
  await expect(site.start({ bucket: settings({ secretKey: "wrong" }) })).rejects.toThrow(
    "Check its accessKey",
  );
  await site.start({ bucket: settings() });
  expect(String(await site.cloud.core.blobs.get(old[0]))).toBe("one");
  await expect(site.restart()).rejects.toThrow(`are in ${url}/blobs`);

  await site.start({ bucket: settings(), moveBlobs: true });
  await eventually(() =>
    expect(site.logged.map(({ message }) => message)).toContain("Moved 3 blobs into the bucket, and left 1."),
  );
  expect(await hashesIn(folder)).toEqual([rotten]);
  const { blobs } = site.cloud.core;
  const frame = Buffer.alloc(5 * 2 ** 20, "frame");
  const hash = await cell.putBlob(frame);
  expect(sha256(Buffer.from(await s3.getObjectArrayBuffer(`blobs/${blobPath(hash)}`)))).toBe(hash);
  expect(sha256(await blobs.get(hash))).toBe(hash);
  expect(await hashesIn(blobs)).toEqual([...old, rotten, hash].sort());
  const bucket = new BlobBucket(await readBucketSettings(settings()));
  expect(await hashesIn(bucket, 2)).toEqual([...old, hash].sort());

  const backup = new BackupFolder(join(temporaryFolder(), "backup"));
  expect(await backUp({ data: site.data, blobs }, backup)).toMatchObject({ blobs: 4, damaged: [rotten] });
  const elsewhere = { data: temporaryFolder(), bucket: settings({ prefix: "restored" }) };
  expect(await restore(backup, elsewhere)).toMatchObject({ blobs: 4, lostBlobs: [] });
  expect(await s3.objectExists(`restored/${blobPath(hash)}`)).toBe(true);

  await s3.putObject(`blobs/${blobPath(old[1])}`, "changed");
  await expect(blobs.get(old[1])).rejects.toMatchObject({ code: "corrupt_data" });
  await blobs.remove(old[0]);
  await blobs.remove(old[0]);
  expect([await blobs.has(old[0]), await blobs.has(hash)]).toEqual([false, true]);
  await expect(blobs.get(old[0])).rejects.toMatchObject({ code: "not_found" });

  await server.kill();
  await expect(cell.putBlob(Buffer.from("late"))).rejects.toMatchObject({ code: "not_ready" });
  await expect(blobs.has(hash)).rejects.toMatchObject({ code: "not_ready" });
});

import { X509Certificate } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeToken, maxBlobBytes } from "@cellwright/protocol/messages/enrolment";
import { maxMessageBytes, topicOf } from "@cellwright/protocol/messages/wire";
import { newPrivateKey, sha256 } from "@cellwright/protocol/record/signing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { enrol, https, mqtt } from "../fixtures/cell-wire.ts";
import { disposableCloud, failure, until } from "../fixtures/disposable-cloud.ts";
import { packetLimit } from "./packet-limit.ts";

const closed = (client) => new Promise((resolve) => client.once("close", resolve));

test("a token enrols one key, and gives that key the same answer again", async () => {
  const site = await disposableCloud();
  const { token } = await site.api.cells.add.mutate({ cell: "a" });
  const keys = [newPrivateKey(), newPrivateKey()];
  const racing = await Promise.allSettled(keys.map((key) => enrol(token, key)));
  const { value } = racing.find(({ status }) => status === "fulfilled");
  expect(racing.find(({ status }) => status === "rejected").reason.message).toContain("has been used");
  expect((await enrol(token, value.key)).tls.cert).toBe(value.tls.cert);
  const { subject, validFrom } = new X509Certificate(value.tls.cert);
  expect(subject).toBe("CN=a");
  expect(Date.now() - Date.parse(validFrom)).toBeLessThan(60_000);
  expect(site.records("cell.enrolled")).toHaveLength(1);
  expect(await failure(site.api.cells.add.mutate({ cell: "a" }))).toMatchObject({ code: "conflict" });
});

test("an expired or superseded token, or a key that is not the caller's, enrols nothing", async () => {
  const site = await disposableCloud();
  const { token: old, expiresAt } = await site.api.cells.add.mutate({ cell: "a", seconds: 0.001 });
  await until(() => expect(Date.now()).toBeGreaterThan(expiresAt));
  await expect(enrol(old)).rejects.toThrow("has expired");
  const { token } = await site.api.cells.add.mutate({ cell: "a" });
  await expect(enrol(old)).rejects.toThrow("a newer one has replaced it");
  await expect(enrol(token, newPrivateKey(), newPrivateKey())).rejects.toThrow("not signed by the key");
  expect(await site.api.cells.list.query()).toEqual([]);
});

test("the data folder is private and holds no enrolment secret", async () => {
  const site = await disposableCloud();
  const { secret } = decodeToken((await site.api.cells.add.mutate({ cell: "a" })).token);
  const files = readdirSync(site.data).filter((name) => !name.startsWith("lock"));
  expect(files).toEqual(expect.arrayContaining(["keys.json", "token.json", "cloud.db"]));
  for (const path of files.map((name) => join(site.data, name))) {
    expect(statSync(path).mode & 0o077).toBe(0);
    expect(readFileSync(path).includes(secret)).toBe(false);
  }
});

test("the broker takes only a cell's own name, with our certificate on its present key", async () => {
  const [site, elsewhere] = [await disposableCloud(), await disposableCloud()];
  const [a, foreign] = [await site.enrol("a"), await elsewhere.enrol("a")];
  const b = await site.addCell("b");
  const connect = (tls, clientId) => mqtt(a.address, { ...tls, ca: a.tls.ca }, { clientId });
  await expect(connect({}, "a")).rejects.toThrow("Not authorized");
  await expect(connect(foreign.tls, "a")).rejects.toThrow();
  await expect(connect(a.tls, "b")).rejects.toThrow("Not authorized");
  await b.report();

  const { token } = await site.api.cells.add.mutate({ cell: "a", replace: true });
  const successor = await enrol(token);
  await expect(connect(a.tls, "a")).rejects.toThrow("Not authorized");
  await expect(a.putBlob("frame")).rejects.toMatchObject({ code: "unauthorized" });
  await (await connect(successor.tls, "a")).endAsync();
});

test.each([
  ["subscribes to another's topic", (client) => client.subscribe(topicOf("b", "down"), () => {})],
  ["subscribes to everything", (client) => client.subscribe("#", () => {})],
  ["publishes on another's topic", (client) => client.publish(topicOf("b", "up"), "x")],
  ["publishes a command", (client) => client.publish(topicOf("a", "down"), "x")],
  // A PUBLISH header that announces 200 MB, with none of the body.
  ["announces an oversized packet", (client) => client.stream.write(Buffer.from("3080808060", "hex"))],
])("a cell that %s is cut off, and no other is disturbed", async (_, misbehave) => {
  const site = await disposableCloud();
  const [a, b] = [await site.addCell("a"), await site.addCell("b")];
  misbehave(a.client);
  await closed(a.client);
  await b.report();
  expect(site.logged).toMatchObject([{ message: expect.stringContaining("Refused") }]);
  await until(async () =>
    expect(await site.api.cells.list.query()).toMatchObject([
      { online: false, problem: { message: expect.stringMatching(/not the cell's own|a packet over/) } },
      { online: true, problem: null },
    ]),
  );
});

test("a message of the largest size gets through in both directions", async () => {
  const site = await disposableCloud();
  await site.addCell("a");
  const call = (size) =>
    site.api.cells.callTool.mutate({ cell: "a", tool: "status", args: "x".repeat(size) });
  expect((await call(maxMessageBytes - 1000)).args).toHaveLength(maxMessageBytes - 1000);
  expect(await failure(call(maxMessageBytes))).toMatchObject({ code: "too_large" });
});

test("the packet limit holds however the stream is cut", () => {
  const packet = (size) => [
    0x30,
    ...(size < 128 ? [size] : [(size % 128) | 128, size >> 7]),
    ...Array(size).fill(255),
  ];
  const property = fc.property(fc.array(fc.nat(330)), fc.integer({ min: 1, max: 500 }), (sizes, step) => {
    const stream = Uint8Array.from(sizes.flatMap(packet));
    const fits = packetLimit(300);
    let passed = true;
    for (let at = 0; at < stream.length; at += step) passed &&= fits(stream.subarray(at, at + step));
    expect(passed).toBe(sizes.every((size) => size <= 300));
  });
  fc.assert(property, { seed: 1 });
});

test("a blob is kept only under its own hash, within the limit, from an enrolled cell", async () => {
  const site = await disposableCloud();
  const cell = await site.enrol("a");
  const hash = await cell.putBlob("frame");
  expect((await site.blob(hash)).toString()).toBe("frame");
  await expect(cell.getBlob(hash)).rejects.toMatchObject({ code: "forbidden" });
  await expect(cell.putBlob("frame", sha256("other"))).rejects.toMatchObject({ code: "invalid_input" });
  await expect(site.blob(sha256("other"))).rejects.toMatchObject({ code: "not_found" });

  const put = { method: "PUT", path: `/blobs/${hash}` };
  await expect(https(cell.address, { ca: cell.tls.ca }, put)).rejects.toMatchObject({ code: "unauthorized" });
  const huge = { ...put, headers: { "content-length": maxBlobBytes + 1 } };
  await expect(https(cell.address, cell.tls, huge)).rejects.toMatchObject({ code: "too_large" });
});

test("a cell can fetch the program that it was sent", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  const { program } = await site.ended(await site.deploy(1));
  expect(sha256(await cell.getBlob(program.hash))).toBe(program.hash);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBucketSettings } from "../blobs/settings.ts";
import { temporaryFolder } from "../fixtures/disposable-cloud.ts";
import { openAuthority } from "./authority.ts";
import { readBrokerSettings } from "./broker-settings.ts";

function file(text, folder = temporaryFolder()) {
  writeFileSync(join(folder, "settings.yaml"), text);
  return join(folder, "settings.yaml");
}

test("a cell is told its own URLs and login, and never the cloud's, nor a key from the authority's file", async () => {
  const folder = temporaryFolder();
  const { tls } = await openAuthority(join(folder, "keys.json"));
  writeFileSync(join(folder, "ca.pem"), `${tls.key}\n${tls.ca}`);
  const text = `
    urls: [mqtt://127.0.0.1:1883]
    ca: ca.pem
    cloud: { username: cloud, password: ours }
    cells: { urls: ["mqtts://broker.invalid"], username: "lab-{cell}", password: theirs }`;
  const settings = await readBrokerSettings(file(text, folder));
  expect(settings.cloud).toMatchObject({ urls: ["mqtt://127.0.0.1:1883"], password: "ours" });
  const { ca, ...login } = settings.forCell("a");
  expect(login).toEqual({ urls: ["mqtts://broker.invalid"], username: "lab-a", password: "theirs" });
  expect(ca.trim()).toBe(tls.ca.trim());
});

test.each([
  [readBrokerSettings, "urls: [mqtt://broker.invalid]", "give mqtts://"],
  [readBrokerSettings, "urls: ['mqtts://me:secret@broker.invalid']", "give mqtts://"],
  [readBrokerSettings, "urls: [mqtts://broker.invalid]\nca: settings.yaml", "is not a certificate"],
  [readBrokerSettings, "urls: [mqtts://broker.invalid]\ncells: { password: x }", "needs a username"],
  [readBucketSettings, "url: https://s3.invalid/lab", "accessKey"],
  [readBucketSettings, "{ url: 'http://s3.invalid/lab', accessKey: a, secretKey: b }", "unencrypted"],
])("settings that are unsafe or incomplete are refused (%#)", async (read, text, cause) => {
  await expect(read(file(text))).rejects.toThrow(cause);
});

test.each([
  [readBrokerSettings, "urls: [mqtts://broker.invalid]\ncloud:\n  username: a\n  password: *hunter2"],
  [readBrokerSettings, "urls: [mqtts://broker.invalid]\ncloud:\n  username: a\n  password: >hunter2"],
  [readBucketSettings, "url: https://s3.invalid/lab\naccessKey: a\nsecretKey: |hunter2"],
])("a secret that YAML cannot read is not quoted in the refusal (%#)", async (read, text) => {
  const { message } = await read(file(text)).catch((error) => error);
  expect(message).not.toContain("hunter2");
  expect(message).toContain("single quotes");
});

import { cpSync } from "node:fs";
import { join } from "node:path";
import { BrokerDialler } from "@cellwright/host/broker-dialler";
import { eventually } from "@cellwright/host/fixtures/waits";
import { maxMessageBytes, topicOf } from "@cellwright/protocol/messages/wire";
import { MqttClient } from "mqtt";
import { expect, onTestFinished, test } from "vitest";
import { disposableCloud } from "../../cloud/fixtures/disposable-cloud.ts";
import { ScriptedCell } from "../../cloud/fixtures/scripted-cell.ts";
import { freePorts, mosquitto, natsCluster } from "../fixtures/servers.ts";
import { expectEachSlotScoredOnce, labFor } from "../fixtures/workers.ts";

/** Starts the cloud again on an outside broker, and returns the folder of that broker's files. */
async function moveTo(site, lab, urls) {
  await lab.cellwright("broker-files", "broker");
  lab.write({ "broker.yaml": `urls: ${JSON.stringify(urls)}` });
  await site.cloud.close();
  cpSync(site.data, join(lab.folder, "earlier"), { recursive: true });
  await startAgain(site, lab);
  return join(lab.folder, "broker");
}

function startAgain(site, lab, data = site.data) {
  const ports = { port: Number(new URL(site.cloud.url).port), mqttPort: site.cloud.link.port, healthPort: 0 };
  return site.restart({ ...ports, data, broker: join(lab.folder, "broker.yaml") });
}

/** A bare MQTT client on a certificate, which notes the topic and size of each message of cells a and b. */
async function client(url, tls, clientId) {
  const dial = () => new BrokerDialler().dial({ urls: [url], ca: "cloud" }, tls);
  const mqtt = new MqttClient(dial, {
    clientId,
    protocolVersion: 4,
    reconnectPeriod: 250,
    reconnectOnConnackError: true,
  });
  onTestFinished(() => mqtt.endAsync(true));
  const heard = [];
  mqtt
    .on("error", () => {})
    .on(
      "message",
      (topic, payload) => /^cellwright.[ab]\//.test(topic) && heard.push(`${topic} ${payload.length}`),
    );
  await eventually(() => expect(mqtt.connected).toBe(true));
  const listen = (filters) => Promise.allSettled(filters.map((filter) => mqtt.subscribeAsync(filter)));
  return { mqtt, heard, listen };
}

/** All on one node, so that messages keep their order, and the last one shows that the others were dropped. */
async function expectCellsKeptApart(site, url, [a, b]) {
  const one = await client(url, a.tls, "one");
  const other = await client(url, b.tls, "other");
  const cloud = await client(url, await site.cloud.authority.credentialsFor("client"), "third");
  await cloud.listen([topicOf("+", "up"), topicOf("+", "journal")]);
  await other.listen([topicOf("b", "down")]);
  await one.listen([
    topicOf("a", "down"),
    topicOf("b", "down"),
    topicOf("b", "up"),
    topicOf("+", "journal"),
    "#",
  ]);

  for (const channel of ["up", "journal", "down"]) one.mqtt.publish(topicOf("b", channel), "x");
  one.mqtt.publish(topicOf("a", "journal"), Buffer.alloc(maxMessageBytes));
  await eventually(() => expect(cloud.heard).toEqual([`cellwright/a/journal ${maxMessageBytes}`]));
  for (const channel of ["up", "journal"]) other.mqtt.publish(topicOf("b", channel), "xx");
  await eventually(() => expect(cloud.heard).toHaveLength(3));
  cloud.mqtt.publish(topicOf("b", "down"), "xxx");
  cloud.mqtt.publish(topicOf("a", "down"), Buffer.alloc(maxMessageBytes));
  await eventually(() => expect(other.heard).toEqual(["cellwright/b/down 3"]));
  await eventually(() => expect([...new Set(one.heard)]).toEqual([`cellwright/a/down ${maxMessageBytes}`]));
}

test("a cell follows its cloud to Mosquitto, which keeps cells apart, and a clone and a revocation still tell", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const scripted = [await site.enrol("a"), await site.enrol("b")];
  const { token } = await site.api.cells.add.mutate({ cell: "arm" });
  await lab.edge("enrol", token, "--data", "arm");
  const { host, ports } = await freePorts(1);
  const url = `mqtts://${host}:${ports[0]}`;
  const files = await moveTo(site, lab, [url]);
  const probe = (path) => fetch(`http://127.0.0.1:${site.cloud.healthPort}/${path}`);
  expect([(await probe("healthz")).status, (await probe("readyz")).status]).toEqual([200, 503]);

  const run = (folder) => lab.start("cellwright-edge", ["run", "--profile", "sim-xarm6", "--data", folder]);
  await mosquitto({ host, port: ports[0] }, files);
  await eventually(async () => expect((await probe("readyz")).status).toBe(200));
  const daemon = await run("arm");
  const cell = () => site.api.cells.get.query({ cell: "arm" });
  await eventually(async () => expect(await cell()).toMatchObject({ online: true, ready: true }));
  expect(await lab.deploy("pick-brick", 1, "--seed", 1, "--wait")).toMatchObject({
    episodes: 1,
    succeeded: 1,
  });

  // The cell's connection outlasts the cloud, and it must still notice that this one lacks its records.
  await startAgain(site, lab, join(lab.folder, "earlier"));
  await eventually(() => expect(site.records("episode.ended")).toHaveLength(1));
  await site.api.cells.hold.mutate({ cell: "arm" });
  await eventually(async () => expect((await cell()).holds).toMatchObject([{ confirmed: true }]));

  for (const file of ["identity.json", "key.pem"])
    cpSync(join(lab.folder, "arm", file), join(lab.folder, "copy", file));
  await run("copy");
  await eventually(() => expect(site.records("clone.noticed")).toHaveLength(1));

  // Until it has new files, the broker goes on admitting the key, and the cloud goes on ignoring it.
  await site.api.cells.revoke.mutate({ cell: "arm" });
  await eventually(() => expect(daemon.log()).toContain("arm has been revoked"));
  expect(await cell()).toMatchObject({ online: false, state: "revoked" });

  // Mosquitto gives a certificate one connection, so the cloud makes way for the test's client.
  await site.cloud.close();
  await lab.close();
  await expectCellsKeptApart(site, url, scripted);
});

test("Mosquitto bars a revoked key and a replaced one, with each certificate that they had, and no other", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const [revoked, replaced, kept] = [await site.enrol("a"), await site.enrol("b"), await site.enrol("c")];
  const renewal = async ({ name, tls }) => ({
    ...tls,
    cert: (await site.cloud.fleet.enrolments.renew(name)).certificate,
  });
  const barred = [revoked.tls, await renewal(revoked), replaced.tls, await renewal(replaced)];
  await site.api.cells.revoke.mutate({ cell: "a" });
  const successor = await ScriptedCell.enrol(
    (await site.api.cells.add.mutate({ cell: "b", replace: true })).token,
  );
  const admitted = [successor.tls, kept.tls, await renewal(kept)];
  await lab.cellwright("broker-files", "broker");
  const { host, ports } = await freePorts(1);
  await mosquitto({ host, port: ports[0] }, join(lab.folder, "broker"));

  async function answerTo(tls) {
    const dial = () => new BrokerDialler().dial({ urls: [`mqtts://${host}:${ports[0]}`], ca: "cloud" }, tls);
    const mqtt = new MqttClient(dial, { clientId: "any", protocolVersion: 4, reconnectPeriod: 0 });
    return new Promise((resolve) => {
      mqtt.on("connect", () => resolve("admitted")).on("close", () => resolve("barred"));
      mqtt.on("error", () => {});
    }).finally(() => mqtt.endAsync(true));
  }
  for (const tls of admitted) await eventually(async () => expect(await answerTo(tls)).toBe("admitted"));
  for (const tls of barred) expect(await answerTo(tls)).toBe("barred");
});

test("a deployment on a NATS cluster outlives the node that the cloud is on, and NATS keeps cells apart", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const scripted = [await site.enrol("a"), await site.enrol("b")];
  const { token } = await lab.cellwright("pools", "add", "sim", "--size", 2);
  const { host, ports } = await freePorts(6);
  const nodes = [0, 1, 2].map((at) => ({ mqtt: `${host}:${ports[at]}`, route: `${host}:${ports[at + 3]}` }));
  const urls = nodes.map(({ mqtt }) => `mqtts://${mqtt}`);
  const [servers] = await Promise.all([
    natsCluster(nodes, await moveTo(site, lab, urls)),
    lab.worker(token, "--pace", 10),
  ]);

  const { id } = await lab.deploy("pick-brick", 4, "--seed", 1);
  const deployment = () => site.api.deployments.get.query({ id });
  await eventually(async () => expect((await deployment()).succeeded).toBeGreaterThan(0));
  const linkedTo = () =>
    urls.findIndex((url) =>
      site.logged.findLast(({ message }) => message.startsWith("Linked")).message.endsWith(`${url}.`),
    );
  const lost = linkedTo();
  await servers[lost].kill();
  expect((await deployment()).state).toBe("running");

  await eventually(async () => expect(await deployment()).toMatchObject({ state: "finished", succeeded: 4 }));
  await expectEachSlotScoredOnce(site, 4);
  expect(linkedTo()).not.toBe(lost);
  const url = urls[linkedTo()];
  await site.cloud.close();
  await lab.close();
  await expectCellsKeptApart(site, url, scripted);
});

// The process that floods the cloud of flood.bench.ts, until it is killed.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { send } from "@cellwright/cloud/api/client";
import { mqtt } from "@cellwright/cloud/fixtures/cell-wire";
import { ScriptedCell } from "@cellwright/cloud/fixtures/scripted-cell";
import { maxBlobBytes } from "@cellwright/protocol/messages/enrolment";
import { topicOf } from "@cellwright/protocol/messages/wire";
import { packBatch } from "@cellwright/protocol/record/journal";

const [{ kind, url, token, invitation }] = await once(process, "message");
const cell = await ScriptedCell.enrol(invitation);
const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
const dial = () => mqtt(cell.address, cell.tls, { clientId: cell.name });

async function repeat(atOnce, step) {
  const loop = async () => {
    for (;;) await step().catch(() => {});
  };
  await Promise.all(Array.from({ length: atOnce }, loop));
}

/** Writes as fast as the cloud reads. */
async function pour(write) {
  const client = await dial();
  while (client.connected) {
    write(client);
    const { stream } = client;
    await new Promise((resolve) => stream.write("", () => setImmediate(resolve)));
  }
}

const publish = (client, channel, payload) => client.publish(topicOf(cell.name, channel), payload);
const fullBatch = () => packBatch(cell.journal.log(1500).lines.slice(-1501), cell.key);
const post = (path, body, given: object = headers) =>
  send(`${url}/${path}`, { method: "POST", headers: given, body });
const manyValues = `[${"{},".repeat(1_600_000)}{}]`;
const longText = JSON.stringify({ cell: "none", reason: "x".repeat(5_000_000) });
const upload = randomBytes(maxBlobBytes);

const floods = {
  none: async () => {},
  catchUp: async () => {
    await cell.connect();
    await repeat(1, () => cell.offer(cell.journal.log(1500).lines.slice(-1501)));
  },
  journals: () => repeat(1, () => pour((client) => publish(client, "journal", fullBatch()))),
  garbage: () =>
    repeat(1, () =>
      pour((client) => {
        for (let i = 0; i < 1000; i++) publish(client, "up", "not\nsigned");
      }),
    ),
  pings: () => repeat(1, () => pour(({ stream }) => stream.write(Buffer.alloc(60_000, "c000", "hex")))),
  reconnects: () =>
    repeat(16, async () => {
      const client = await Promise.race([dial(), new Promise<void>((resolve) => setTimeout(resolve, 200))]);
      client?.end(true);
    }),
  uploads: () => repeat(8, () => cell.putBlob(upload, "0".repeat(64))),
  manyValues: () => repeat(8, () => post("trpc/cells.drain", manyValues)),
  longText: () => repeat(8, () => post("trpc/cells.drain", longText)),
  queries: () => repeat(64, () => send(`${url}/trpc/shipped`, { headers })),
  batches: () => repeat(4, () => send(`${url}/trpc/${Array(500).fill("shipped")}?batch=1`, { headers })),
  anonymous: () => repeat(64, () => post("trpc/cells.drain", "{}", { "content-type": "application/json" })),
  signIns: () => repeat(64, () => post("session", '{"name":"ada","password":"not her password"}', {})),
};

// The first sign-in loads a library, which is no part of a flood.
if (kind === "signIns") await post("session", '{"name":"bo","password":"not his password"}', {});
process.once("disconnect", () => process.exit());
process.send?.("flooding");
await floods[kind]();

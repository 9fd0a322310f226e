// How long a hold takes from the API to one cell, while another cell or a client floods the cloud.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { connect } from "@cellwright/cloud/api/client";
import { startCloud } from "@cellwright/cloud/cloud";
import { ScriptedCell } from "@cellwright/cloud/fixtures/scripted-cell";
import { timeHolds } from "./holds.ts";

const everyKind =
  "none,catchUp,journals,garbage,pings,reconnects,uploads,manyValues,longText,queries,batches,anonymous,signIns";
const kinds = (process.env.CELLWRIGHT_FLOODS ?? everyKind).split(",");
const [holds, patienceMs] = [50, 15_000];

async function measure(kind: string) {
  const data = await mkdtemp(join(tmpdir(), "cellwright-flood-"));
  const cloud = await startCloud({ data, port: 0, mqttPort: 0, log: () => {} });
  const sender = fork(new URL("flood-sender.ts", import.meta.url));
  try {
    const { api } = connect(cloud);
    const invite = async (cell: string) => (await api.cells.add.mutate({ cell })).token;
    const cell = await (await ScriptedCell.enrol(await invite("held"))).connect();
    sender.send({ kind, url: cloud.url, token: cloud.token, invitation: await invite("flooder") });
    await once(sender, "message");
    await setTimeout(1500);

    const end = performance.now() + patienceMs;
    const timing = await timeHolds(api, cell, (done) => done < holds && performance.now() < end);
    await cell.vanish();
    return timing;
  } finally {
    sender.kill();
    await cloud.close();
    await rm(data, { recursive: true, force: true });
  }
}

export async function run() {
  const results = {};
  for (const kind of kinds) {
    results[kind] = await measure(kind);
    console.error(kind, JSON.stringify(results[kind]));
  }
  return results;
}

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

const everyKind =
  "none,catchUp,journals,garbage,pings,reconnects,uploads,manyValues,longText,queries,batches,anonymous,signIns";
const kinds = (process.env.CELLWRIGHT_FLOODS ?? everyKind).split(",");
const [holds, gapMs, patienceMs] = [20, 100, 6000];

function spread(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b).map(Math.round);
  return { median: sorted[sorted.length >> 1], worst: sorted.at(-1) };
}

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

    const wall: number[] = [];
    const end = performance.now() + patienceMs;
    while (wall.length < holds && performance.now() < end) {
      // From when it was due, since this process cannot send while the cloud computes.
      const due = performance.now() + gapMs;
      await setTimeout(gapMs);
      const reason = String(wall.length);
      const held = api.cells.hold.mutate({ cell: "held", reason });
      await cell.next((message) => message.reason === reason);
      wall.push(performance.now() - due);
      await held;
    }
    await cell.vanish();
    return { holds: wall.length, wallMs: spread(wall) };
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

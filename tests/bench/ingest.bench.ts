// Journals from 2,000 connected cells, verified and made durable, against bare inserts of the same rows.

import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Cloud, startCloud } from "@cellwright/cloud/cloud";
import { openAuthority } from "@cellwright/cloud/link/authority";
import { Store } from "@cellwright/cloud/store/store";
import { progress } from "@cellwright/host/command";
import { decodeToken } from "@cellwright/protocol/messages/enrolment";
import { linkTiming } from "@cellwright/protocol/messages/wire";
import { newId } from "@cellwright/protocol/record/ids";
import { newPrivateKey, publicPem, signStatement } from "@cellwright/protocol/record/signing";
import Database from "libsql";
import type { Identity, Instruction } from "./ingest-cells.ts";

const cells = 2000;
const batchRecords = 100;
const records = cells * batchRecords;

/** Seconds of wall time, and of this process's CPU time on all its threads. */
async function timed(work: () => unknown) {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuStart);
  return { wall: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 };
}

async function enrol(cloud: Cloud, name: string): Promise<Identity> {
  const cause = { actor: "person:bench", trace: newId() };
  const { secret } = decodeToken(
    (await cloud.invite({ cell: name, seconds: 600, replace: false }, cause)).token,
  );
  const key = newPrivateKey();
  const proof = signStatement({ purpose: "enrol", cell: name, text: secret }, key);
  const { certificate, cloudKey } = await cloud.fleet.enrolments.enrol({
    secret,
    proof,
    publicKey: publicPem(key),
  });
  return { name, key: key.export({ type: "pkcs8", format: "pem" }).toString(), cert: certificate, cloudKey };
}

/**
 * Asks for presences at the cells' real rate, by this process's CPU clock. With a core to itself that is the wall
 * clock; without, the wall clock would charge each record for more presences the busier the machine is.
 */
function pacePresences(ask: (presences: number) => void): NodeJS.Timeout {
  const start = process.cpuUsage();
  return setInterval(() => {
    const { user, system } = process.cpuUsage(start);
    ask(Math.round((((user + system) / 1e6) * cells) / linkTiming.presenceEvery));
  }, 20);
}

/** The cloud runs in this process, and does nothing else while it is timed. */
async function measureCloud(data: string) {
  const cloud = await startCloud({ data, port: 0, mqttPort: 0, log: () => {} });
  const load = fork(new URL("ingest-cells.ts", import.meta.url));
  const died = once(load, "exit").then(() => Promise.reject(new Error("The cells' process ended early.")));
  const answer = () => Promise.race([once(load, "message"), died]);
  const tell = (instruction: Instruction) => {
    progress(`Cells: ${instruction.type}`);
    load.send(instruction);
    return answer();
  };
  try {
    await answer();
    const identities: Identity[] = [];
    while (identities.length < cells) {
      const names = Array.from({ length: 50 }, (_, index) => `cell-${identities.length + index}`);
      identities.push(...(await Promise.all(names.map((name) => enrol(cloud, name)))));
    }
    const { ca } = (await openAuthority(join(data, "keys.json"))).tls;
    await tell({ type: "connect", port: cloud.link.port, ca, identities });
    // Warms the compiler.
    await tell({ type: "sign", cells: 200, records: batchRecords });
    await tell({ type: "send" });
    await tell({ type: "sign", cells, records: batchRecords });

    await tell({ type: "report" });

    const idle = await timed(() => tell({ type: "report" }));
    const before = (await cloud.audit.head()).size;
    const pacer = pacePresences((presences) => load.send({ type: "tick", presences }));
    const busy = await timed(() => tell({ type: "send" }).then(() => cloud.audit.head())).finally(() =>
      clearInterval(pacer),
    );
    const stored = cloud.core.ledger.size - before;
    if (stored !== records) throw new Error(`The ledger grew by ${stored} records, not ${records}.`);
    return { idle, busy, before, peakMb: process.resourceUsage().maxRSS / 1024 };
  } finally {
    load.kill();
    await cloud.close();
  }
}

/** The same rows into the same table, with its two indexes and as durably. Only the inserts are timed. */
async function measureInserts(data: string, before: number) {
  const path = join(data, "baseline.db");
  new Store(path).close();
  const [source, target] = [new Database(join(data, "cloud.db")), new Database(path)];
  target.exec("PRAGMA synchronous = FULL");
  const read = source.prepare("SELECT * FROM ledger WHERE position > ? ORDER BY position LIMIT ?").raw();
  const insert = target.prepare(`INSERT INTO ledger VALUES (${read.columns().map(() => "?")})`);
  const total = { wall: 0, cpu: 0, bytes: 0 };
  for (let from = before; from < before + records; from += 10_000) {
    const rows = read.all([from, 10_000]) as unknown[][];
    await setImmediate();
    const { wall, cpu } = await timed(() => {
      for (let first = 0; first < rows.length; first += batchRecords) {
        target.exec("BEGIN");
        for (const row of rows.slice(first, first + batchRecords)) insert.run(row);
        target.exec("COMMIT");
      }
    });
    total.wall += wall;
    total.cpu += cpu;
  }
  const [bytes] = target.prepare("SELECT avg(length(text)) FROM ledger").raw().get() as [number];
  for (const database of [source, target]) database.close();
  return { ...total, bytes };
}

export async function run() {
  const data = mkdtempSync(join(tmpdir(), "cellwright-ingest-"));
  try {
    const { idle, busy, before, peakMb } = await measureCloud(data);
    progress("Baseline");
    const baseline = await measureInserts(data, before);
    const rates = ({ wall, cpu }: typeof busy) => ({
      perCpuSecond: Math.round(records / cpu),
      perSecond: Math.round(records / wall),
    });
    const round = (value: number) => Number(value.toFixed(3));
    return {
      /** By CPU time, presences and heartbeats included. It gives the baseline its waits for the disk for free. */
      ratio: round(baseline.cpu / busy.cpu),
      ratioBy: "cpu",
      /** With the presences' share of the CPU taken out. */
      journalRatio: round(baseline.cpu / (busy.cpu * (1 - idle.cpu / linkTiming.presenceEvery))),
      wallRatio: round(baseline.wall / busy.wall),
      records,
      recordBytes: Math.round(baseline.bytes),
      cloud: rates(busy),
      baseline: rates(baseline),
      cells,
      /** The share of a core that the cells' presences take with no journals. */
      presenceCores: round(idle.cpu / linkTiming.presenceEvery),
      peakMemoryMb: Math.round(peakMb),
    };
  } finally {
    progress("");
    rmSync(data, { recursive: true, force: true });
  }
}

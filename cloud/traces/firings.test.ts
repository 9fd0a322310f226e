import { setTimeout } from "node:timers/promises";
import { encodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { sha256 } from "@cellwright/protocol/record/signing";
import { expect, test } from "vitest";
import { messagesOf } from "../exports/messages.ts";
import { disposableCloud, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { withFirings } from "./firing-sample.ts";
import { collector } from "./fixtures/collector.ts";
import { startEpisode, synced } from "./fixtures/rehearsal.ts";
import { readHistory } from "./history.ts";

const failed = { status: "failed", error: { code: "internal", message: "It threw." } };

/** `ask` fires once, in a step. Then `add` loops, and fails in its last round. */
function logOf(rounds) {
  const nodes = { 0: { path: "ask", order: [0] }, 1: { path: "add", order: [1] } };
  const rows = [[0, [0], 0, 1, 900, { q: "?" }, { text: "yes" }, { step: 1, cost: 0.25 }]];
  for (let n = 1; n <= rounds; n++) {
    rows.push([1, [n], 1, 0, 2, { n }, ...(n < rounds ? [{ n: n + 1 }] : [{}, failed])]);
  }
  const tables = { nodes, steps: { 1: { step: 1, calls: [] } }, images: {} };
  return Buffer.from(
    encodeFirings(
      tables,
      rows.map((row) => JSON.stringify(row)),
    ),
  );
}

/** An episode that has ended, and whose log has yet to be uploaded. */
async function ended(log, count) {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { run: () => undefined });
  const { id } = await startEpisode(site, cell);
  const history = () => readHistory(site.cloud.core.store.db, id);
  const actor = `program:${(await history()).episode.programHash}`;
  cell.record("episode.reset", { cleared: [] }, { t: 0 });
  cell.record("step.started", { step: 1, name: "ask", parent: null }, { t: 0 });
  cell.record("step.ended", { step: 1, ok: true }, { t: 1 });
  cell.record("firings", { blob: sha256(log), count, images: [] }, { t: 1, actor });
  cell.end(ending("failed"));
  await synced(cell);
  return { site, cell, history, read: () => site.api.traces.get.query({ id }) };
}

test("a long graph's trace and export have its first and last firings, and say that there were more", async () => {
  const log = logOf(3000);
  const { site, cell, history, read } = await ended(log, 3001);
  await cell.putBlob(log);
  const { spans } = await read();
  const fired = spans.filter(({ attributes }) => "cellwright.node" in attributes);
  expect(new Set(fired.map(({ id }) => id)).size).toBe(1000);
  expect([fired[0], fired[499], fired[500], fired[999]]).toMatchObject([
    { kind: "step", attributes: { "cellwright.outputs": '{"text":"yes"}', "cellwright.cost": 0.25 } },
    { name: "add in round 499", tStart: 1, attributes: { "cellwright.inputs": '{"n":499}' } },
    { name: "add in round 2501", kind: "firing", status: "ok" },
    { name: "add in round 3000", status: "error", message: "It threw." },
  ]);
  expect(spans[0].events[0].attributes["cellwright.message"]).toBe("Only 1000 of 3001 firings are shown.");

  const { moments, sample } = await withFirings(site.cloud.core, await history(), 2);
  const bodies = (name) =>
    messagesOf(moments, sample).flatMap(({ topic, body }) => (topic === name ? [body] : []));
  expect(bodies("/firings").map(({ round }) => round)).toEqual([0, 1, 2999, 3000]);
  expect(bodies("/logs")[0].message).toBe("Only 4 of 3001 firings are shown.");
});

test("a collector gets a graph's trace only once its log has arrived", async () => {
  const receiver = await collector();
  const log = logOf(2);
  const { cell } = await ended(log, 3);
  await setTimeout(150);
  expect(receiver.roots()).toEqual([]);
  await cell.putBlob(log);
  await until(() => expect(receiver.spans().map(({ name }) => name)).toContain("add in round 2"));
});

test("a damaged log leaves the rest of the trace whole", async () => {
  const log = Buffer.from("{}");
  const { cell, read } = await ended(log, 1);
  await cell.putBlob(log);
  const { spans } = await read();
  expect(spans.map(({ name }) => name)).toContain("ask");
  expect(spans[0].events[0].attributes["cellwright.message"]).toMatch("could not be read");
});

import { decodeFirings, encodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { sha256 } from "@cellwright/protocol/record/signing";
import { expect, test } from "vitest";
import { disposableCloud, failure, program, task, until } from "../fixtures/disposable-cloud.ts";
import { decodeGently } from "./firings.ts";

const nodes = { 0: { path: "start", order: [0] }, 1: { path: "turn", order: [1] } };
/** `start` fires once, and `turn` once a second. */
function part(first, count) {
  const row = (at) => JSON.stringify([Math.min(at, 1), [at], at, 0, 5, {}, { at }]);
  return encodeFirings(
    { nodes, steps: {}, images: {} },
    Array.from({ length: count }, (_, at) => row(first + at)),
  );
}

test("a log is read from a cursor, by node and by time, and a reader waits for a part that is on its way", async () => {
  const site = await disposableCloud();
  const parts = [part(0, 10), part(10, 10), part(20, 10)];
  const cell = await site.addCell("a");
  cell.script.run = ({ program: { hash } }) => {
    for (const bytes of parts)
      cell.record("firings", { blob: sha256(bytes), count: 10, images: [] }, { actor: `program:${hash}` });
    return { outcome: "succeeded", reason: null, verdict: null, seconds: 30 };
  };
  const { debugging } = site.api;
  expect((await failure(debugging.run.mutate({ program, task, paused: true }))).message).toContain(
    "Only a graph",
  );
  const { id } = await debugging.run.mutate({ program, task });
  await until(async () => expect((await debugging.state.query({ id })).state).toBe("ended"));
  const { episode } = await debugging.state.query({ id });
  const read = (more) => debugging.firings.query({ episode, ...more });
  const indexes = ({ items }) => items.map(({ index }) => index);

  for (const at of [0, 2]) await site.cloud.core.blobs.put(parts[at]);
  expect(await read()).toMatchObject({ cursor: 10, more: false, complete: false });
  await site.cloud.core.blobs.put(parts[1]);
  const page = await read({ cursor: 9, limit: 3 });
  expect([indexes(page), page.cursor, page.more, page.total]).toEqual([[9, 10, 11], 12, true, 30]);
  expect(indexes(await read({ node: "start" }))).toEqual([0]);
  expect(indexes(await read({ t: 24.5, limit: 1 }))).toEqual([25]);
  expect(indexes(await debugging.latest.query({ episode, index: 17 }))).toEqual([0, 17]);
  expect((await site.api.usage.success.query({})).overall.episodes).toBe(0);
});

test("the cloud does other work many times while it decodes a long part", async () => {
  const bytes = part(0, 5000);
  let [turns, isDone] = [0, false];
  const turn = () => isDone || setImmediate(turn, turns++);
  turn();
  const firings = await decodeGently(bytes);
  isDone = true;
  expect(turns).toBeGreaterThanOrEqual(10);
  expect(firings).toEqual(decodeFirings(bytes));
});

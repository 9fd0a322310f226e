import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { setImmediate } from "node:timers/promises";
import { topicOf } from "@cellwright/protocol/messages/wire";
import { packBatch } from "@cellwright/protocol/record/journal";
import { expect, onTestFinished, test } from "vitest";
import { bodyLimits } from "../api/body-limits.ts";
import { send } from "../api/client.ts";
import { takeIn } from "../api/intake.ts";
import { disposableCloud, failure, until } from "../fixtures/disposable-cloud.ts";
import { backlogLimits, fairBroker } from "./fair-broker.ts";
import { Requests, requestLimits } from "./requests.ts";
import { Turns, threadBudget } from "./turns.ts";

/** Time passes only in work, and a rest lasts until `wake`. */
function rig() {
  const rests = [];
  const clock = {
    time: 0,
    now: () => clock.time,
    sleep: (seconds) => new Promise((wake) => rests.push({ seconds, wake })),
  };
  return { clock, rests, turns: new Turns(clock, clock.now) };
}

test("a flooding cell rests once its burst is spent, while another is heard at once, and nothing is reordered", async () => {
  const { clock, rests, turns } = rig();
  const [heard, refused] = [[], []];
  let deliver: (topic: string, payload: Buffer) => void;
  const broker = fairBroker({ subscribe: (_filter, receive) => (deliver = receive) }, turns);
  broker.onRefusal((cell, { code }) => refused.push([cell, code]));
  broker.subscribe("", (topic, payload) => {
    heard.push(`${topic.split("/")[1]} ${payload}`);
    if (Number(payload) < 5) clock.time += threadBudget.burst / 4;
  });

  for (let n = 0; n < backlogLimits.messages + 2; n++) deliver(topicOf("flood", "up"), Buffer.from(`${n}`));
  expect([heard, refused]).toEqual([["flood 0"], [["flood", "rate_limited"]]]);
  await until(() => expect(rests).toHaveLength(1));
  deliver(topicOf("other", "up"), Buffer.from("confirmed"));
  expect(heard).toEqual(["flood 0", "flood 1", "flood 2", "flood 3", "other confirmed"]);

  rests[0].wake();
  await until(() => expect(rests).toHaveLength(2));
  rests[1].wake();
  await until(() => expect(heard.at(-1)).toBe(`flood ${backlogLimits.messages}`));
  expect(heard).toHaveLength(backlogLimits.messages + 2);
});

test("a sender that awaits each answer never rests, however much of the thread it uses", async () => {
  const { clock, rests, turns } = rig();
  for (let batch = 0; batch < 20; batch++) {
    await turns.next("catching up");
    clock.time += threadBudget.burst;
    // The answer's way there and back.
    for (let turn = 0; turn < 10; turn++) await setImmediate();
  }
  expect(rests).toEqual([]);
});

test("a client that is over its budget is refused, but not its holds, and not another client", async () => {
  const requests = new Requests(rig().turns);
  const ask = (sender, path, body = "{}") => {
    const req = {
      method: "POST",
      headers: { "content-length": body.length },
      iterator: () => [Buffer.from(body)],
    };
    return takeIn(requests, sender, path, Object.assign(new EventEmitter(), { req }));
  };
  await Promise.all(Array.from({ length: requestLimits.open }, () => ask("ada", "trpc/cells.drain")));

  const refusal = {
    code: "rate_limited",
    message: expect.stringContaining(`${requestLimits.open} requests`),
  };
  await expect(ask("ada", "trpc/cells.hold,cells.drain")).rejects.toMatchObject(refusal);
  await expect(
    ask("ada", "agent/callTool", '{"tool":"observe","args":{"tool":"hold"}}'),
  ).rejects.toMatchObject(refusal);
  for (const [sender, path, body] of [
    ["ada", "trpc/cells.hold,cells.hold", "{}"],
    ["ada", "trpc/cells.callTool", '{"0":{"cell":"a","tool":"hold"}}'],
    ["ada", "mcp/", '{"method":"tools/call","params":{"name":"hold"}}'],
    ["bo", "trpc/cells.drain", "{}"],
  ])
    expect(await ask(sender, path, body)).toBe(body);
});

test("a real cloud refuses what is past a limit by name, and holds a cell among stalled uploads", async () => {
  const site = await disposableCloud();
  const [cell, flooder] = [await site.addCell("a"), await site.addCell("b")];
  const headers = { authorization: `Bearer ${site.cloud.token}`, "content-type": "application/json" };
  const url = `${site.cloud.url}/trpc/cells.drain`;
  const post = async (body) =>
    (await (await send(url, { method: "POST", headers, body })).json()).error.data.failure;
  const tooLarge = (limit) => ({ code: "too_large", message: expect.stringContaining(String(limit)) });
  expect(await post("[".repeat(1000))).toEqual(tooLarge(bodyLimits.nesting));
  expect(await post(`[${"0,".repeat(bodyLimits.values)}0]`)).toEqual(tooLarge(bodyLimits.values));
  const reason = "x".repeat(bodyLimits.bytes);
  expect(await failure(site.api.cells.drain.mutate({ cell: "a", reason }))).toEqual(
    tooLarge(bodyLimits.bytes),
  );

  const stalled = Array.from({ length: 2 * requestLimits.largeBodies }, () => {
    const upload = request(url, {
      method: "POST",
      agent: false,
      headers: { ...headers, "content-length": 1e5 },
    });
    onTestFinished(() => void upload.destroy());
    upload.on("error", () => {}).write(" ");
    return upload;
  });
  expect(await site.api.cells.hold.mutate({ cell: "a" })).toHaveProperty("id");
  await until(() => expect(cell.holds).toHaveLength(1));
  const answers = stalled.map((upload) => once(upload.end('{"cell":"a"}'.padEnd(1e5 - 1)), "response"));
  for (const [response] of await Promise.all(answers)) expect(response.resume().statusCode).toBe(200);

  flooder.journal.write("log", { message: "deep", more: JSON.parse("[".repeat(600) + "]".repeat(600)) });
  flooder.publish("journal", packBatch(flooder.journal.lines.slice(-1), flooder.key));
  await until(() => expect(site.cloud.fleet.problemOf("b")).toEqual(tooLarge("500 levels")));
  flooder.client.stream.write(Buffer.alloc(1000, "c000", "hex"));
  await until(() => expect(flooder.linked).toBe(false));
  expect(cell.linked).toBe(true);
});

test("a batch is answered up to its limit of bytes, and its later queries are refused by name", async () => {
  const { cloud, api } = await disposableCloud();
  const fit = Math.floor(bodyLimits.batchAnswerBytes / JSON.stringify(await api.shipped.query()).length) + 1;
  const headers = { authorization: `Bearer ${cloud.token}` };
  const ask = async (path, count) =>
    (await send(`${cloud.url}/trpc/${Array(count).fill(path)}?batch=1`, { headers })).json();
  const refusals = (answers) => answers.flatMap(({ error }) => error?.data.failure ?? []);

  const limit = expect.stringContaining(`${bodyLimits.batchAnswerBytes} bytes`);
  expect(refusals(await ask("shipped", fit + 3))).toEqual(
    Array(3).fill({ code: "too_large", message: limit }),
  );
  expect(refusals(await ask("me", 100))).toEqual([]);
});

test("a body that comes in chunks, and a blob of several slices, arrive whole", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  const blob = Buffer.alloc(9 * 2 ** 20 + 1, "uneven");
  expect((await site.blob(await cell.putBlob(blob))).equals(blob)).toBe(true);

  const headers = { authorization: `Bearer ${site.cloud.token}`, "content-type": "application/json" };
  const drain = request(`${site.cloud.url}/trpc/cells.drain`, { method: "POST", agent: false, headers });
  drain.write('{"cell":"a",');
  const [response] = await once(drain.end('"reason":"in two"}'), "response");
  expect(response.resume().statusCode).toBe(200);
  expect(site.records("cell.drained")).toMatchObject([{ data: { reason: "in two" } }]);
});

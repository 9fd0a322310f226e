import { CellwrightError } from "@cellwright/protocol/errors";
import { modelLimits } from "@cellwright/protocol/models/calls";
import { packValue, unpackValue } from "@cellwright/protocol/models/values";
import { eventSchema } from "@cellwright/protocol/record/events";
import { sha256 } from "@cellwright/protocol/record/signing";
import { expect, test } from "vitest";
import { ModelCalls } from "./model-calls.ts";

function callsTo(answer) {
  const events = [];
  const lease = {
    modelCalls: 0,
    terms: { episode: "e" },
    record: (event) => events.push(eventSchema.parse(event)),
  };
  const send = async (body) =>
    Buffer.from(packValue({ usage: { input: 0, output: 0 }, cost: 0, ...answer(unpackValue(body)) }));
  const stop = new AbortController();
  const calls = new ModelCalls({
    lease,
    actor: "program:p",
    stop,
    line: { send, keep: async (bytes) => sha256(bytes) },
  });
  return { calls, events, lease, stop };
}
const ask = { type: "model", request: { prompt: "?" } };

test("a remote call carries arrays and images both ways, and records its images as blobs", async () => {
  const { calls, events } = callsTo(({ inputs }) => ({ model: "policy", reply: inputs }));
  const inputs = {
    state: new Float32Array([0.1, 2]),
    depth: { width: 2, height: 1, data: new Uint16Array([1, 999]), scale: 0.001 },
  };
  expect(await calls.make({ type: "remote", name: "policy", inputs }, 3)).toEqual(inputs);
  const [started, { data: ended }] = events;
  expect(started.data).toMatchObject({ call: 1, step: 3, type: "remote", model: "policy" });
  expect(unpackValue(ended.reply.text)).toEqual(inputs);
  expect(unpackValue(ended.request.text)).toEqual({
    state: inputs.state,
    depth: { width: 2, height: 1, scale: 0.001, kind: "depth", blob: ended.images[0] },
  });
});

test("a cloud that will not take the call ends the run, as none of the program's doing", async () => {
  const { calls, stop } = callsTo(() => {
    throw new CellwrightError("unauthorized", "It has been revoked.");
  });
  await expect(calls.make(ask, null)).rejects.toThrow("revoked");
  expect(stop.signal.reason).toMatchObject({ code: "offline", details: { during: "model call" } });
});

test("one call past an episode's limit ends the run", async () => {
  const { calls, lease, stop } = callsTo(() => ({ reply: "fine" }));
  lease.modelCalls = modelLimits.calls - 1;
  expect(await calls.make(ask, null)).toBe("fine");
  await expect(calls.make(ask, null)).rejects.toThrow("5000 model calls");
  expect(stop.signal.reason.code).toBe("program_limit");
});

// A call that fails as `offline` has its episode tried again, so no program may be able to bring that about.
import { setTimeout } from "node:timers/promises";
import { cellRoutes, cloudServerName } from "@cellwright/protocol/messages/enrolment";
import { sha256 } from "@cellwright/protocol/record/signing";
import { expect, onTestFinished, test } from "vitest";
import { requestLimits } from "../../cloud/budgets/requests.ts";
import { until } from "../../cloud/fixtures/disposable-cloud.ts";
import { gatewaySite } from "../../cloud/models/fixtures/gateway-site.ts";
import { CloudRoutes } from "../../edge/link/cloud-routes.ts";
import { ModelCalls } from "../../edge/models/model-calls.ts";

/** Makes more calls at once than the cloud takes from one cell. None is answered before `answerable` resolves. */
async function flood(answerable) {
  const { site, cell, begin, running } = await gatewaySite();
  await begin();
  const arrived = [];
  site.cloud.gateway.call = async (_, call) => {
    arrived.push(call);
    await answerable;
    return { reply: "ready", usage: { input: 0, output: 0 }, cost: 0 };
  };
  const { host, port } = cell.address;
  const routes = new CloudRoutes(() => ({ host, port, servername: cloudServerName, ...cell.tls }));
  onTestFinished(() => routes.close());
  const calls = new ModelCalls({
    lease: { modelCalls: 0, terms: { episode: await running() }, record() {} },
    actor: "program:p",
    stop: new AbortController(),
    line: {
      send: (body, signal) => routes.send("POST", cellRoutes.models, body, signal),
      keep: async (bytes) => sha256(bytes),
    },
  });
  const ask = () => calls.make({ type: "model", request: { prompt: "?" } }, null).catch(({ code }) => code);
  return { calls, arrived, answers: Promise.all(Array.from({ length: requestLimits.open + 20 }, ask)) };
}

test("a program's flood of model calls waits its turn, and is not taken for an outage", async () => {
  // Long enough for them to pile up, if they could.
  const { answers } = await flood(setTimeout(4000));
  expect(new Set(await answers)).toEqual(new Set(["ready"]));
}, 120_000);

test("model calls that wait their turn end with their program", async () => {
  const never = new AbortController();
  onTestFinished(() => never.abort());
  const { calls, arrived, answers } = await flood(
    new Promise((resolve) => never.signal.addEventListener("abort", resolve)),
  );
  await until(() => expect(arrived).not.toEqual([]));
  await calls.close();
  expect(new Set(await answers)).toEqual(new Set(["halted"]));
}, 120_000);

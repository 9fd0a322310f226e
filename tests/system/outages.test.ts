import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { atLength } from "@cellwright/host/fixtures/waits";
import { expect, onTestFinished, test } from "vitest";
import { breakableSite, cell } from "../fixtures/breakable-site.ts";
import { built } from "../fixtures/lab.ts";
import { midSearch, siteWithArm } from "../fixtures/outage-drills.ts";

test("a move by hand stops when the link falls silent, the cloud is killed or its caller is, and no late one runs", async () => {
  const site = await siteWithArm("aedes");
  await site.midMove("the link falls silent");
  await site.midMove("the cloud is killed");

  // It keeps no heartbeat, so only its closed connection can tell the cloud.
  const [node, command] = built.cellwright;
  let caller: ChildProcess;
  onTestFinished(() => caller?.kill("SIGKILL"));
  function call(angle) {
    const args = [command, "call", cell, "move_joints", JSON.stringify(site.slowSwing(angle))];
    caller = spawn(node, args, { env: site.lab.env, stdio: "ignore" });
    return once(caller, "exit");
  }
  await site.interrupt(call, () => caller.kill("SIGKILL"));
  await site.settle();
  await site.expectLedgerWhole();
});

test("a move by hand stops when the broker is killed, and a hold made meanwhile is unconfirmed until it arrives", async () => {
  const site = await siteWithArm("Mosquitto");
  await site.midMove("the broker is killed");

  await site.broker.kill();
  const { id } = await site.api.cells.hold.mutate({ cell, reason: "hands in the cell" });
  const holdIn = ({ holds }) => holds.find((hold) => hold.id === id);
  expect(holdIn(await site.view())).toMatchObject({ confirmed: false });
  expect(holdIn(await site.status())).toBeUndefined();
  await site.startBroker();
  await atLength(async () => expect(holdIn(await site.view())).toMatchObject({ confirmed: true }));
  expect(holdIn(await site.status())).toMatchObject({ reason: "hands in the cell" });
  await site.expectLedgerWhole();
});

test("a search outlives a cut link and the death of its broker, cloud and daemon, and scores each slot once", async () => {
  const site = await breakableSite("Mosquitto");
  const names = ["the link is cut", "the broker is killed", "the cloud is killed", "the daemon is killed"];
  expect(await midSearch(site, names)).toMatchObject({ confirmed: false });
});

import { loadYaml } from "@cellwright/host/shipped";
import { profileSchema } from "@cellwright/protocol/cells/profile";
import { cellRoutes, decodeToken } from "@cellwright/protocol/messages/enrolment";
import { newPrivateKey } from "@cellwright/protocol/record/signing";
import { expect, onTestFinished, test } from "vitest";
import { enrol, https } from "../fixtures/cell-wire.ts";
import { disposableCloud, until } from "../fixtures/disposable-cloud.ts";
import { failCommits } from "../fixtures/full-disk.ts";
import { ScriptedCell } from "../fixtures/scripted-cell.ts";
import { goneAfter, Pools } from "./pools.ts";

const leave = ({ address, tls }) => https(address, tls, { method: "POST", path: cellRoutes.leave });
const names = async (site) => (await site.api.cells.list.query()).map(({ id }) => id);

test("a token fills its pool's seats, takes no other cell's name, and gives out a seat again once it is left", async () => {
  const site = await disposableCloud();
  const own = await site.enrol("sim-1");
  await site.api.cells.add.mutate({ cell: "sim-2" });
  const { token } = await site.api.pools.add.mutate({ name: "sim", size: 4, labels: { zone: "b" } });
  const key = newPrivateKey();
  const workers = await Promise.all([enrol(token, key), enrol(token)]);
  expect(workers.map(({ name }) => name).sort()).toEqual(["sim-3", "sim-4"]);
  const [{ name }] = workers;
  expect((await enrol(token, key)).name).toBe(name);
  await expect(enrol(token)).rejects.toMatchObject({ code: "busy" });
  await expect(enrol(token, own.key)).rejects.toMatchObject({ code: "conflict" });
  await expect(enrol(token, newPrivateKey(), key)).rejects.toMatchObject({ code: "unauthorized" });
  await expect(leave(own)).rejects.toMatchObject({ code: "forbidden" });

  await site.api.cells.drain.mutate({ cell: name });
  await leave(workers[0]);
  await until(async () => expect(await names(site)).not.toContain(name));
  await expect(enrol(token, key)).rejects.toThrow("That key has been revoked");
  expect((await enrol(token)).name).toBe(name);
  await site.restart({ rebuild: true });
  expect(await site.api.cells.get.query({ cell: name })).toMatchObject({
    labels: { pool: "sim", zone: "b" },
    drained: null,
    revoked: null,
  });
  expect(JSON.stringify([...site.cloud.core.ledger.read()])).not.toContain(decodeToken(token).secret);

  expect((await site.api.pools.revoke.mutate({ name: "sim" })).workers).toHaveLength(2);
  expect(await names(site)).toEqual(["sim-1"]);
  const request = { secret: decodeToken(token).secret, publicKey: "", proof: "" };
  await expect(site.cloud.pools.join(request)).rejects.toThrow("That pool token has been revoked");
});

test("a worker that says it is physical, in its presence or in its journal, is revoked before it is believed", async () => {
  const site = await disposableCloud();
  const { token } = await site.api.pools.add.mutate({ name: "sim" });
  const physical = { ...(await loadYaml("profile", "xarm6", profileSchema)), simulation: undefined };
  for (const script of [{ simulated: false }, { profile: physical }]) {
    const cell = await ScriptedCell.enrol(token, script);
    onTestFinished(() => cell.vanish());
    void cell.connect().catch(() => {});
    await until(() =>
      expect(site.cloud.fleet.cells.require(cell.name).revoked?.reason).toContain("simulated"),
    );
  }
  expect(site.records("cell.started").map(({ cell }) => cell)).not.toContain("sim-2");
});

test("a worker is tidied away only after a silence during which the cloud could have heard it", async () => {
  const site = await disposableCloud();
  const { core, fleet, authority } = site.cloud;
  let linked = false;
  const pools = new Pools({ core, fleet, authority, isLinked: () => linked });
  site.cloud.pools.tick = () => {};
  const { token } = await site.api.pools.add.mutate({ name: "sim" });
  await site.deploy(1);
  await site.enrol("arm");
  await enrol(token);
  expect(site.logged.filter(({ level }) => level === "error")).toEqual([]);
  const after = async (seconds) => {
    await site.skip(seconds);
    pools.tick();
    await site.settle();
    return names(site);
  };
  expect(await after(goneAfter)).toEqual(["arm", "sim-1"]);
  linked = true;
  expect(await after(goneAfter / 2)).toEqual(["arm", "sim-1"]);
  await enrol(token);
  expect(await after(goneAfter / 2)).toEqual(["arm", "sim-2"]);
});

test("a gone worker's seat is freed even if the first try to record that fails", async () => {
  const site = await disposableCloud();
  const { token } = await site.api.pools.add.mutate({ name: "sim", size: 1 });
  await enrol(token);
  const tick = site.cloud.pools.tick.bind(site.cloud.pools);
  site.cloud.pools.tick = () => {};
  await site.skip(goneAfter);

  let isFull = true;
  failCommits(() => isFull);
  tick();
  await expect(site.settle()).rejects.toThrow("disk is full");
  isFull = false;
  tick();
  tick();
  await site.settle();
  expect(site.records("cell.revoked")).toHaveLength(1);
  expect((await enrol(token)).name).toBe("sim-1");
});

test("a hold that a gone worker never heard does not pass to the next in its seat", async () => {
  const site = await disposableCloud();
  const { token } = await site.api.pools.add.mutate({ name: "sim", size: 1 });
  await enrol(token);
  await site.enrol("arm");
  for (const cell of ["sim-1", "arm"]) await site.api.cells.hold.mutate({ cell, reason: "It looks stuck." });
  await site.skip(goneAfter);
  await until(async () => expect(await names(site)).toEqual(["arm"]));

  const next = await ScriptedCell.enrol(token);
  onTestFinished(() => next.vanish());
  await next.connect();
  await next.report();
  expect(next.holds).toEqual([]);
  expect(await site.ended(await site.deploy(1))).toMatchObject({ succeeded: 1 });
  await site.restart();
  expect(["sim-1", "arm"].map((cell) => site.cloud.fleet.holds.unconfirmed(cell).length)).toEqual([0, 1]);
});

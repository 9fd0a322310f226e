import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { eventually } from "@cellwright/host/fixtures/waits";
import { expect, test } from "vitest";
import { disposableCloud } from "../../cloud/fixtures/disposable-cloud.ts";
import { goneAfter } from "../../cloud/pools/pools.ts";
import { expectEachSlotScoredOnce, labFor } from "../fixtures/workers.ts";

test("a killed worker loses no slot and no frame, a stopped one drains, and both leave the fleet", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const { core, fleet } = site.cloud;
  const begun = async () => (await site.episodes()).filter(({ state }) => state !== "declined");
  const { token } = await site.api.pools.add.mutate({ name: "sim" });
  await lab.deploy("pick-brick", 1, "--seed", 1);

  // The first worker runs its episode to the end while the cloud can store no frame.
  core.blobs.put = () => Promise.reject(new Error("The store is down."));
  const first = await lab.worker(token);
  await eventually(() => expect(fleet.presences.get("sim-1")).toMatchObject({ epoch: 2, episode: null }));
  await first.stop("SIGKILL");
  await eventually(() => expect(fleet.presences.get("sim-1")).toBeUndefined());
  delete core.blobs.put;
  await site.skip(goneAfter + 1);
  await eventually(async () => expect(await site.api.cells.list.query()).toEqual([]));
  expect(await begun()).toMatchObject([{ state: "lost", score: null }]);

  const second = await lab.worker(token, "--pace", 5, "--drain-seconds", 300, "--health-port", 0);
  await eventually(async () =>
    expect((await fetch(`http://127.0.0.1:${second.healthPort}/readyz`)).status).toBe(200),
  );
  await eventually(() => expect(fleet.presences.get("sim-2")?.epoch).toBeGreaterThan(0));
  expect(await second.stop("SIGTERM")).toEqual([0, null]);
  await eventually(async () => expect(await site.api.cells.list.query()).toEqual([]));
  expect(await begun()).toMatchObject([{ state: "lost" }, { cell: "sim-2", score: "succeeded" }]);
  await expectEachSlotScoredOnce(site, 1);
  expect(site.records("cell.revoked").map(({ data }) => data.reason)).toEqual([
    `It was gone for ${goneAfter} s.`,
    "It left its pool.",
  ]);
  // Only the killed one has left a folder.
  expect(readdirSync(lab.folder).filter((name) => name.startsWith("cellwright-worker-"))).toHaveLength(1);
});

test("a drain that runs out interrupts the episode, and a slow store does not make it a lost one", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const { blobs } = site.cloud.core;
  const { token } = await site.api.pools.add.mutate({ name: "sim" });
  await lab.deploy("pick-brick", 1, "--seed", 1);
  const worker = await lab.worker(token, "--pace", 0.2);
  await eventually(async () => expect(await site.episodes()).toMatchObject([{ phase: "begun" }]));

  // It takes frames again only after the second that the drain has, and the second that any daemon waits.
  const [put, recovered] = [blobs.put.bind(blobs), setTimeout(2500)];
  blobs.put = (bytes) => recovered.then(() => put(bytes));
  expect(await worker.stop("SIGTERM")).toEqual([0, null]);
  await eventually(async () =>
    expect(await site.episodes()).toMatchObject([
      { state: "ended", outcome: "interrupted", reason: { details: { onPurpose: true } }, score: null },
    ]),
  );
});

test("a pool's token runs no physical cell", async () => {
  const site = await disposableCloud();
  const lab = labFor(site);
  const { token } = await site.api.pools.add.mutate({ name: "sim" });
  expect((await lab.edge("worker", "--token", token, "--profile", "xarm6")).error.message).toContain(
    "physical",
  );
  expect((await lab.edge("enrol", token)).error.message).toContain("cellwright-edge worker");
  expect(site.records("cell.enrolled")).toEqual([]);
});

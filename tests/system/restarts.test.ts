import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@cellwright/cloud/api/client";
import { eventually } from "@cellwright/host/fixtures/waits";
import { storedImages } from "@cellwright/protocol/tools/images";
import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { lastingLink } from "../fixtures/servers.ts";

/** A cloud and one paced cell, each a process of the test's own, so that either can be killed. */
async function cloudAndCell() {
  const lab = disposableLab();
  const link = await lastingLink();
  const site = { lab, cloud: await lab.up("--sim", 0, ...link) };
  await lab.edge("enrol", (await lab.cellwright("cells", "add", "bench")).token);
  const folder = join(lab.folder, ".cellwright/cell/journal");
  return Object.assign(site, {
    async startCell() {
      site.cell = await lab.start("cellwright-edge", ["run", "--profile", "sim-xarm6", "--pace", 4]);
    },
    async startCloud() {
      site.cloud = await lab.up("--sim", 0, ...link);
    },
    journal: () =>
      readdirSync(folder).flatMap((name) =>
        readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1).map(JSON.parse),
      ),
  });
}

test("killing a cell and then the cloud mid-deployment loses no record and scores each slot once", async () => {
  const site = await cloudAndCell();
  const { lab, journal } = site;
  const count = (kind) => journal().filter((record) => record.kind === kind).length;
  /** Kills the process in the middle of a move of that episode, counting from 1. */
  async function killDuring(episode, victim) {
    await eventually(() => {
      expect(count("episode.started")).toBeGreaterThanOrEqual(episode);
      victim.child.kill("SIGSTOP");
      if (journal().at(-1).data.tool === "move_pose") return;
      victim.child.kill("SIGCONT");
      throw new Error("not moving");
    });
    await victim.stop("SIGKILL");
  }

  await site.startCell();
  const { id } = await lab.deploy("pick-brick", 4, "--seed", 3);
  await killDuring(2, site.cell);
  await site.startCell();
  await killDuring(4, site.cloud);
  // With no cloud, the cell finishes its episode and starts no other.
  await eventually(() => expect(journal().at(-1).kind).toBe("episode.ended"));
  const startedOffline = count("episode.started");
  await site.cell.stop("SIGKILL");
  await site.startCell();
  expect(count("episode.started")).toBe(startedOffline);
  await site.startCloud();
  await eventually(async () =>
    expect(await lab.cellwright("deployments", "show", id)).toMatchObject({
      state: "finished",
      succeeded: 4,
    }),
  );

  const { items } = await lab.cellwright("episodes", "--deployment", id);
  expect(
    items
      .filter(({ score }) => score)
      .map(({ slot }) => slot)
      .sort(),
  ).toEqual([0, 1, 2, 3]);
  expect(items.filter(({ score }) => !score)).toMatchObject([
    { outcome: "interrupted", reason: { code: "unknown_outcome" } },
  ]);
  for (const episode of items) {
    const { records } = await lab.cellwright("episodes", "show", episode.id);
    const written = journal().filter((record) => record.episode === episode.id);
    expect(records.filter(({ seq }) => seq)).toEqual(written);
    for (const { image } of written.flatMap(({ data }) => storedImages(data.result))) {
      await eventually(() => connect(site.cloud).blob(image.blob));
    }
  }
});

test("a hold outlasts the daemon, and is cleared at the cell by naming it", async () => {
  const site = await cloudAndCell();
  const { lab } = site;
  await site.startCell();
  await eventually(async () => expect(await lab.cellwright("cells")).toMatchObject([{ online: true }]));
  await lab.cellwright("hold", "bench", "--reason", "hands in the cell");
  await site.cell.stop("SIGKILL");
  await eventually(async () => expect(await lab.cellwright("cells")).toMatchObject([{ online: false }]));
  await site.startCell();
  const { armed, holds } = await lab.edge("status");
  expect([armed, holds]).toMatchObject([false, [{ reason: "hands in the cell" }]]);
  expect((await lab.edge("arm")).error.message).toContain("hands in the cell");
  expect(await lab.edge("arm", "--clear", holds[0].id.slice(0, 8))).toMatchObject({ armed: true, holds: [] });
});

test("up, killed outright and started again on other ports, finishes its deployment", async () => {
  const lab = disposableLab();
  const first = await lab.up("--pace", 4);
  const { id } = await lab.deploy("pick-brick", 3);
  await eventually(async () =>
    expect((await lab.cellwright("deployments", "show", id)).succeeded).toBeGreaterThan(0),
  );
  await first.stop("SIGKILL");
  await lab.up();
  await eventually(async () =>
    expect(await lab.cellwright("deployments", "show", id)).toMatchObject({
      state: "finished",
      succeeded: 3,
    }),
  );
});

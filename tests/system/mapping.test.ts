import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { fire } from "@cellwright/edge/kit/fixtures/fire";
import { twoRooms, viewOf } from "@cellwright/edge/kit/mapping/fixtures/rooms";
import { cellAt, cellOf, cellsBetween, indexOf } from "@cellwright/edge/kit/mapping/floor";
import { shortestPath } from "@cellwright/edge/kit/mapping/paths";
import * as map from "@cellwright/edge/kit/nodes/map";
import { beforeAll, expect, test } from "vitest";

// No round numbers, so that no voxel falls on the very edge of a pixel.
const views = [
  [0.003, 0.002, 0.31],
  [1.513, 0.931, -0.17],
  [5.027, 1.119, 2.93],
  [4.211, 0.719, -1.13],
].map(([x, y, heading]) => viewOf(twoRooms, [x, y], heading, { tilt: 0.52 }));
const ratings = [
  { position: [2, 1, 0], value: 1.5 },
  { position: [2.5, 0.4, 0], value: 0.25 },
  { position: [6.5, -1.6, 0], value: 2 },
];
let [volume, floor, reference] = [];

beforeAll(async () => {
  let obstacles: unknown;
  for (const view of views) {
    ({ volume } = await fire(map.fuse, { view, volume }));
    ({ obstacles } = await fire(map.obstacles, { view, obstacles }));
  }
  ({ floor } = await fire(map.floor, { volume, obstacles, stance: { position: [0, 0, 0], heading: 0 } }));
  const plain = views.map(({ intrinsics, pose, depth }) => ({ intrinsics, pose, depth: [...depth.data] }));
  const input = JSON.stringify({ views: plain, ratings, corner: floor.corner, shape: floor.shape });
  const script = fileURLToPath(new URL("mapping-reference.py", import.meta.url));
  const env = { OMP_NUM_THREADS: "1" };
  reference = JSON.parse(
    execFileSync("/usr/bin/python3", [script], { input, env, maxBuffer: 2 ** 27 }).toString(),
  );
});

const worstGap = (expected, ours) =>
  expected.reduce((worst, value, at) => Math.max(worst, Math.abs(value - ours(at))), 0);

test("the volume is numpy's, voxel for voxel", () => {
  const voxel = (layer, unseen) => (at) => {
    const [i, j] = cellAt(floor, Math.floor(at / 37)).map((each, axis) => each + floor.corner[axis]);
    return volume.tileAt(i & ~7, j & ~7)?.[layer][((i & 7) * 8 + (j & 7)) * 37 + (at % 37)] ?? unseen;
  };
  expect(reference.weight.filter((weight) => weight > 1).length).toBeGreaterThan(10_000);
  expect(worstGap(reference.weight, voxel("weights", 0))).toBe(0);
  expect(worstGap(reference.tsdf, voxel("distances", -1))).toBeLessThan(1e-6);
});

test.each(["free", "reachable", "unexplored"])("the %s floor is scipy's", (layer) => {
  expect(reference[layer].filter(Boolean).length).toBeGreaterThan(1000);
  expect(worstGap(reference[layer], (at) => floor[layer][at])).toBe(0);
});

test("the frontiers are scipy's, and face along its Sobel gradient", async () => {
  const { frontiers } = await fire(map.frontiers, { floor });
  expect(frontiers.length).toBeGreaterThan(10);
  expect(frontiers.map(({ position }) => cellOf(floor, position).map(Math.round))).toEqual(
    reference.frontiers.map(({ cell }) => cell),
  );
  const along = reference.frontiers.map(({ gradient: [i, j] }, at) =>
    Math.cos(Math.atan2(j, i) - frontiers[at].heading),
  );
  for (const cosine of along) expect(Math.abs(cosine)).toBeCloseTo(1, 9);
  expect(along.filter((cosine) => cosine > 0).length).toBeGreaterThan(0.8 * along.length);
});

test("the value map is scipy's", async () => {
  const { values } = await fire(map.values, {
    floor,
    earlier: ratings.slice(0, 1),
    ratings: ratings.slice(1),
  });
  expect(values.peak).toBeGreaterThan(1);
  expect(worstGap(reference.values, (at) => values.at(at))).toBeLessThan(1e-9);
});

test("each path costs what scipy's Dijkstra finds, and there is none where it finds none", () => {
  const costTo = (goal) =>
    shortestPath(floor, floor.robot, cellAt(floor, goal), 0.45)?.reduce((sum, cell, at, path) => {
      const crowding = 8 * Math.max(0, 1 - floor.clearance[indexOf(floor, cell)] / 0.45);
      return sum + cellsBetween(path[at - 1] ?? cell, cell) * (1 + crowding);
    }, 0) ?? -1;
  const sampled = reference.costs.filter((_, at) => at % 17 === 0);
  expect(sampled.filter((cost) => cost > 40).length).toBeGreaterThan(20);
  expect(worstGap(sampled, (at) => costTo(17 * at))).toBeLessThan(1e-4);
});

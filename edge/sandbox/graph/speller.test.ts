import { decodeFirings, encodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { expect, test } from "vitest";
import { Speller } from "./speller.ts";

const speller = new Speller(() => {});
const tables = { nodes: { 0: { path: "n", order: [0] } }, steps: {}, images: {} };
const logged = (value) =>
  decodeFirings(encodeFirings(tables, [`[0,[0],0,0,0,{},{"x":${speller.spell(value, true)}}]`]))[0].outputs.x;

test("clouds and large values are summarised, with fingerprints that tell them apart", () => {
  const cloud = (z) => ({
    count: 2,
    positions: Float32Array.of(0, 1, 2, 3, -1, z),
    colors: new Uint8Array(6),
  });
  expect(logged(cloud(5))).toMatchObject({ $log: "cloud", count: 2, min: [0, -1, 2], max: [3, 1, 5] });
  for (const make of [cloud, (n) => `${"x".repeat(20_000)}${n}`, (n) => Int8Array.of(n)]) {
    expect(logged(make(5)).fingerprint).toBe(logged(make(5)).fingerprint);
    expect(logged(make(5)).fingerprint).not.toBe(logged(make(6)).fingerprint);
  }
});

test("an object that a node changes and gives again is logged as it now is", () => {
  const map = { seen: [1], voxels: new Float32Array(4) };
  const before = logged(map);
  map.seen.push(2);
  map.voxels[0] = 1;
  expect(logged(map).seen).toEqual([1, 2]);
  expect(logged(map).voxels).not.toEqual(before.voxels);
});

test("whatever a node gives can be read back", () => {
  const circle = { list: [] };
  circle.list.push(circle);
  let deep = {};
  for (let level = 0; level < 100; level++) {
    deep = { deep };
    expect(logged(deep)).toBeTypeOf("object");
  }
  expect(logged(circle)).toEqual({ list: ["(circular)"] });
  expect(logged([Number.NaN, 1n, new Set([2])])).toMatchObject([{ preview: "NaN" }, { preview: "1" }, [2]]);
  expect(logged({ $log: "image", blob: "mine" }).$log).toBe("other");
  expect(logged(new Proxy({}, { get: () => JSON.parse("{") })).preview).toBe("(unreadable)");
});

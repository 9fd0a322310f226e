import { expect, test } from "vitest";
import { decodeFirings, encodeFirings } from "./firing-parts.ts";
import { describePlace, firingLimits } from "./firings.ts";

const blob = "a".repeat(64);
const tables = {
  nodes: { 0: { path: "sub", order: [0] }, 1: { path: "sub/look", order: [0, 0] } },
  steps: { 1: { step: 7, calls: [3] } },
  images: { f1: blob },
};
const decode = (...rows) => decodeFirings(encodeFirings(tables, rows));

test("firings come in the plan's order, with their steps, calls and blobs", () => {
  const [first, ...rest] = decode(
    "[0,[1],0,0,0,{},{}]",
    "[1,[1,10],0,0,0,{},{}]",
    '[1,[1,2],0.5,1,1500,{"n":1},{"image":{"$log":"image","fingerprint":"f1"}},{"step":1,"cost":0.25}]',
  );
  expect(first).toMatchObject({ round: 2, t: 0.5, milliseconds: 1.5, step: 7, calls: [3], cost: 0.25 });
  expect(first.outputs.image.blob).toBe(blob);
  expect(rest.map((firing) => describePlace(firing))).toEqual(["sub/look in round 1.10", "sub in round 1"]);
});

test("a log that is too large, too deep or malformed is refused", () => {
  expect(() => decodeFirings(new Uint8Array(firingLimits.blobMegabytes * 2 ** 20 + 1))).toThrow(/at most/);
  expect(() => decode(`[0,[0],0,0,0,{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}},{}]`)).toThrow(/nests/);
  expect(() => decode("[5,[0],0,0,0,{},{}]")).toThrow(/does not describe/);
  expect(() => decode("[0]")).toThrow(/firing log/);
});

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { align } from "./align.ts";

const lens = { width: 8, height: 6, fx: 8, fy: 8, ppx: 4, ppy: 3, model: "none", coeffs: [0, 0, 0, 0, 0] };
const depthToColor = { rotationColumnMajor: [1, 0, 0, 0, 1, 0, 0, 0, 1], translationMeters: [0.015, 0, 0] };
const frame = Buffer.alloc(96, Buffer.from([0x20, 0x03]));
let folder: string;
let log: ReturnType<typeof vi.spyOn>;

beforeEach(() => {
  folder = temporaryFolder();
  log = vi.spyOn(console, "log").mockImplementation(() => {});
});
afterEach(() => {
  log.mockRestore();
});

function run({ packed = gzipSync(frame), out = "out.u16", ...fields }) {
  const optics = { depthScaleMeters: 0.001, depthIntrinsics: lens, colorIntrinsics: lens, depthToColor };
  writeFileSync(join(folder, "case.json"), JSON.stringify({ ...optics, depthFile: "depth.gz", ...fields }));
  writeFileSync(join(folder, "depth.gz"), packed);
  return align(join(folder, "case.json"), { out: join(folder, out) });
}

test("a case is aligned to raw little-endian depth, whatever result it claims to expect", async () => {
  await run({ out: "new/out.u16", alignedFile: "missing.gz", alignedSha256: "0" });
  const written = readFileSync(join(folder, "new/out.u16"));
  expect([written.length, written.readUInt16LE(2 * 27)]).toEqual([96, 800]);
  expect(log.mock.calls[0][0]).not.toMatch(/warning/);
});

test.each([
  ["a short frame", { packed: gzipSync(frame.subarray(2)) }, /unpacks to 94 bytes.*8×6/],
  ["a long frame", { packed: gzipSync(Buffer.alloc(1 << 24)) }, /unpacks to more than 96 bytes/],
  ["a cut-off file", { packed: gzipSync(frame).subarray(0, 15) }, /not a whole gzip file/],
  ["an uncompressed file", { packed: frame }, /not a whole gzip file/],
  ["a missing file", { depthFile: "other.gz" }, /no file .*other.gz/],
  ["an unknown lens", { colorIntrinsics: { ...lens, model: "fisheye" } }, /colorIntrinsics.model/],
  ["an output that is an input", { out: "depth.gz" }, /would overwrite the input/],
  ["an output that is a folder", { out: "." }, /Cannot write/],
])("%s is refused and nothing is written", async (_, change, message) => {
  await expect(run(change)).rejects.toThrow(message);
  expect(existsSync(join(folder, "out.u16"))).toBe(false);
});

test.each([
  [{ depthToColor: { ...depthToColor, translationMeters: [0, 0, 0] } }, /warning: .*no translation/],
  [{ depthToColor: { ...depthToColor, translationMeters: [15, 0, 0] } }, /warning: .*15.0 m apart/],
  [
    { depthToColor: { ...depthToColor, rotationColumnMajor: [1, 0, 0, 0, 1, 0, 0, 0, -1] } },
    /not a rotation/,
  ],
  [{ depthScaleMeters: 1 }, /warning: depthScaleMeters is 1/],
])("a doubtful calibration is aligned with a warning: %j", async (change, warning) => {
  await run(change);
  expect(log.mock.calls[0][0]).toMatch(warning);
});

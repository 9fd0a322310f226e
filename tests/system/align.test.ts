import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { align } from "@cellwright/edge/cli/align";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { expect, test } from "vitest";

if (!process.env.CELLWRIGHT_ORACLES) throw new Error("Set CELLWRIGHT_ORACLES to the folder of oracle files.");
const oracles = join(process.env.CELLWRIGHT_ORACLES, "align");
const cases = readdirSync(oracles).filter((file) => file.endsWith(".json"));

test("there are oracle cases to compare with", () => {
  expect(cases.length).toBeGreaterThanOrEqual(3);
});

test.each(cases)("%s aligns to exactly librealsense's pixels", async (file) => {
  const { alignedFile, alignedSha256 } = JSON.parse(readFileSync(join(oracles, file), "utf8"));
  const out = join(temporaryFolder(), `${file}.u16`);
  await align(join(oracles, file), { out });
  const actual = readFileSync(out);
  const expected = gunzipSync(readFileSync(join(oracles, alignedFile)));
  expect(expected.filter((byte, i) => byte !== actual[i]).length).toBe(0);
  expect(createHash("sha256").update(actual).digest("hex")).toBe(alignedSha256);
});

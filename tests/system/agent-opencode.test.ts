import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { packagePath } from "@cellwright/host/package-path";
import { expect, test } from "vitest";

/** The path of opencode's program. */
const opencode = process.env.CELLWRIGHT_OPENCODE;

test.runIf(opencode)("opencode completes an exploration, through an outage and a crash", async () => {
  const alone = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const scenario = [
    process.execPath,
    "--import",
    "tsx",
    packagePath("tests/fixtures/real-agent.ts"),
    opencode,
  ];
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", HOME: temporaryFolder() };
  const { stdout } = await promisify(execFile)("unshare", [...alone, ...scenario], {
    env,
    maxBuffer: 2 ** 26,
  });

  const { result, sawImages, exploration, transcript } = JSON.parse(stdout);
  expect(result).toMatchObject({ outcome: "closed" });
  expect(exploration).toMatchObject({ state: "finished", result: { episodes: 2, succeeded: 2 } });
  expect(exploration.budget.used.spend).toBeGreaterThan(0.05);
  // The last request comes after the crash, and still holds the pictures from before it.
  expect(sawImages).toBe(true);
  expect(transcript.map(({ data }) => data.text)).toContainEqual(
    expect.stringContaining("took up its session"),
  );
  expect(transcript.map(({ kind }) => kind)).toContain("memory.saved");
});

import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";

/** Calibration was developed on seeds below 100. Keep this one for acceptance: never tune on it. */
const unseenSeed = 418_907;
const profile = ["--profile", "sim-xarm6-uncalibrated"];

test("with cameras 20 mm and 3° off, pick-brick fails, and after calibration passes 98% of 200 scenes", async () => {
  const lab = disposableLab();
  const attempt = (episodes) =>
    lab.edge(
      "try",
      "pick-brick",
      "--task",
      "pick-brick",
      "--episodes",
      episodes,
      "--seed",
      unseenSeed,
      ...profile,
    );

  const before = await attempt(50);
  const { hash } = await lab.edge("calibrate", ...profile);
  // A false alarm about a bumped camera would end this run with an error.
  const after = await attempt(200);
  console.log(
    `Before: ${before.succeeded} of ${before.episodes}. After: ${after.succeeded} of ${after.episodes}.`,
  );

  expect(before.succeeded).toBeLessThan(25);
  expect(after).toMatchObject({ episodes: 200, collisions: 0, calibration: { number: 1, hash } });
  const failures = JSON.stringify(after.results.filter(({ outcome }) => outcome !== "succeeded"));
  expect(after.succeeded, failures).toBeGreaterThanOrEqual(196);
});

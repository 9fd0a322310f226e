import { expect, test } from "vitest";
import { mutateSearch } from "../fixtures/mutate-search.ts";

test("mutate confirms a gain of at least 15 points over pick-brick-naive on four of five seeds", async () => {
  const results = [];
  // Each has a cloud of its own, since every further test against one baseline is stricter than the last.
  for (const seed of [1, 2, 3, 4, 5])
    results.push(await mutateSearch("pick-brick-naive", { task: "pick-brick", episodes: 1000, seed }));
  expect(results.filter(({ confirmed, gain }) => confirmed && gain >= 0.15).length).toBeGreaterThanOrEqual(4);
}, 7_200_000);

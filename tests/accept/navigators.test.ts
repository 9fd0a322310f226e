import { describe, expect, test } from "vitest";
import { mutateSearch } from "../fixtures/mutate-search.ts";
import { tryShipped } from "../fixtures/try.ts";

/** Never tune on these scenes. */
const unseen = { seed: 20_270_102, episodes: 200 };

describe.each([
  ["mapgpt-rules", "navigate-viewpoints"],
  ["smartway-rules", "navigate"],
])("%s", (program, task) => {
  test("succeeds on at least half of 200 unseen scenes, and on 60 more than random-walk", async () => {
    const rules = await tryShipped(program, { task, ...unseen });
    const random = await tryShipped("random-walk", { task, ...unseen });
    const { succeeded, scores } = rules;
    console.log(JSON.stringify({ program, succeeded, scores, random: [random.succeeded, random.scores] }));
    expect(rules.results.filter(({ reason }) => reason)).toEqual([]);
    expect(rules.succeeded).toBeGreaterThanOrEqual(100);
    expect(rules.succeeded - random.succeeded).toBeGreaterThanOrEqual(60);
  });

  test("can be searched by mutate", async () => {
    expect((await mutateSearch(program, { task, profile: "sim-house" })).episodes).toBeGreaterThan(50);
  });
});

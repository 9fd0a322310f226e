import { expect, test } from "vitest";
import { mutateSearch } from "../fixtures/mutate-search.ts";
import { tryShipped } from "../fixtures/try.ts";

const task = "answer-question";

/** How many of 200 scenes, which nothing was tuned on, a program answers. They run in four parts at once. */
async function answered(program: string) {
  const parts = await Promise.all(
    [0, 50, 100, 150].map((first) => tryShipped(program, { task, seed: 20_270_102, first, episodes: 50 })),
  );
  expect(parts.map(({ episodes }) => episodes)).toEqual([50, 50, 50, 50]);
  return parts.reduce((sum, { succeeded }) => sum + succeeded, 0);
}

test("explore-eqa-rules answers at least half of 200 unseen scenes, well above the random agent", async () => {
  const rules = await answered("explore-eqa-rules");
  const random = await answered("random-walk");
  console.log(JSON.stringify({ rules, random }));
  expect(rules).toBeGreaterThanOrEqual(100);
  expect(rules - random).toBeGreaterThanOrEqual(40);
});

test("a mutate search runs on explore-eqa-rules", async () => {
  const more = ["--param", "stepsPerMetre=1"];
  const search = await mutateSearch("explore-eqa-rules", { task, profile: "sim-house", more });
  expect(search.episodes).toBeGreaterThan(50);
});

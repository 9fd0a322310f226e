import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { mutateSearch } from "../fixtures/mutate-search.ts";

/** Never tune on these scenes. */
const unseen = ["--seed", 20_270_102];

async function successes(lab, program, task, episodes, ...more) {
  const tried = await lab.edge("try", program, "--task", task, "--episodes", episodes, ...unseen, ...more);
  const failures = tried.results.flatMap(({ outcome, reason }) =>
    outcome === "succeeded" ? [] : (reason?.code ?? "judge"),
  );
  const causes = Object.fromEntries(
    failures.map((cause) => [cause, failures.filter((each) => each === cause).length]),
  );
  console.log(JSON.stringify({ program, task, more, episodes, succeeded: tried.succeeded, causes }));
  return tried.succeeded;
}

/** It sees what the kit sees, and carries one thing at random to another, at a random height. */
const randomAgent = `import { crossTable, Random, surveyTable } from "cellwright/kit";
export async function main(ctx) {
  const { things } = await surveyTable(ctx);
  const random = new Random(things.reduce((sum, { cloud }) => 31 * sum + cloud.count, 0) % 2 ** 31);
  const height = random.between(0.05, 0.3);
  for (const action of ["grasp", "open"]) {
    const { center: [x, y, z], yaw } = things[random.integer(0, things.length - 1)].box;
    await crossTable(ctx, [x, y, height], { yaw, speed: 0.25 });
    await crossTable(ctx, [x, y, action === "grasp" ? z : z + 0.03], { speed: 0.25 });
    await ctx.call("gripper", { action });
    await crossTable(ctx, [x, y, height], { speed: 0.25 });
  }
}`;

test("voxposer-rules solves most of 200 unseen scenes, far more than a random agent, or itself with avoidance off", async () => {
  const lab = disposableLab();
  lab.write({ "random/main.ts": randomAgent });
  const task = "pick-around-obstacle";
  const [first, second, random, blind] = await Promise.all([
    successes(lab, "voxposer-rules", task, 100),
    successes(lab, "voxposer-rules", task, 100, "--first", 100),
    successes(lab, "./random", task, 200),
    successes(lab, "voxposer-rules", task, 50, "--param", "avoidanceWeight=0"),
  ]);
  const rate = (first + second) / 200;
  expect(rate).toBeGreaterThanOrEqual(0.5);
  expect(random / 200).toBeLessThan(rate - 0.3);
  expect(blind / 50).toBeLessThan(rate - 0.3);
});

test.each(["set-beside", "sort-blocks", "stack-blocks"])(
  "voxposer-rules solves most of 30 unseen scenes of %s",
  async (task) => {
    expect(await successes(disposableLab(), "voxposer-rules", task, 30)).toBeGreaterThanOrEqual(15);
  },
);

test("a mutate search runs on voxposer-rules", async () => {
  expect((await mutateSearch("voxposer-rules", { task: "pick-around-obstacle" })).episodes).toBeGreaterThan(
    0,
  );
});

import { atLength } from "@cellwright/host/fixtures/waits";
import {
  corridor,
  corridorCell,
  corridorTask,
  houseOf,
  scriptedNodeServer,
} from "@cellwright/host/remote/fixtures/scripted-node-server";
import { setOf } from "@cellwright/protocol/tasks/benchmark";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { disposableLab } from "../fixtures/disposable-lab.ts";

const main = `export async function main(ctx) {
  const { lamp } = await ctx.call("observe_lamp");
  const lit = lamp.data.filter(Boolean).length / 3;
  await ctx.call("step", { steps: ctx.params.trusting ? lit : 0 });
}`;

test("a benchmark is listed, run in order through the death of its server, and searched", async () => {
  const server = await scriptedNodeServer("corridor", corridor(), { episodes: 24 });
  const lab = disposableLab();
  onTestFinished(server.close);
  lab.write({
    "cell.yaml": stringify({ version: 1, name: "corridor", benchmark: corridorCell(server.url) }),
    "task.yaml": stringify(corridorTask()),
    "walker/main.ts": main,
    "walker/program.yaml": "version: 1\nparams:\n  trusting: { default: false }\n",
  });
  server.die();
  const { error } = await lab.edge("try", "walker", "--task", "task.yaml", "--profile", "cell.yaml");
  expect(error.message).toContain(`server at ${server.url} could not be reached`);
  server.revive();
  expect(await lab.edge("list", "task.yaml", "--profile", "cell.yaml", "--out", "listed.yaml")).toMatchObject(
    {
      episodes: 24,
      confirmation: { episodes: 12, houses: ["house-b", "house-d"] },
    },
  );

  const { step } = server.functions;
  const stepped = [];
  server.functions.step = {
    ...step,
    run(inputs, config, panel) {
      stepped.push(panel.episode_index);
      if (stepped.length === 3) server.die();
      return step.run(inputs, config, panel);
    },
  };
  await lab.up("--sim", 1, "--sim-profile", "cell.yaml");
  const deploying = lab.cellwright(
    "deploy",
    "walker",
    "--task",
    "listed.yaml",
    "--episodes",
    24,
    "--param",
    "trusting=true",
    "--wait",
  );
  await atLength(async () =>
    expect(JSON.stringify(await lab.cellwright("cells"))).toContain("could not be reached"),
  );
  server.revive();
  expect(await deploying).toMatchObject({ episodes: 24, succeeded: 24 });
  expect(stepped.splice(3)).toEqual(Array.from({ length: 22 }, (_, nth) => 2 + nth));

  const search = await lab.cellwright(
    "search",
    "walker",
    "--task",
    "listed.yaml",
    "--optimizer",
    "mutate",
    "--episodes",
    60,
    "--wait",
  );
  expect(search).toMatchObject({ confirmed: true, reuse: { use: 1, episodes: 12, houses: 2 } });
  const sets = stepped.slice(3).map((index) => setOf(houseOf(index))[0]);
  expect(sets.join("")).toMatch(/^s+c+$/);
});

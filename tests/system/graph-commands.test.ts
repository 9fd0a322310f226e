import { readFileSync } from "node:fs";
import { packagePath } from "@cellwright/host/package-path";
import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";

const page = readFileSync(packagePath("docs/graphs.md"), "utf8");
const example = (language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0];

test("the manual's graph and node are saved from Windows files, run by version, and replayed", async () => {
  const lab = disposableLab();
  const graph = JSON.parse(example("json"));
  graph.nodes.up = { use: "./nodes.ts#above", values: { position: [0, 0, 1] }, params: { height: 0.25 } };
  lab.write({ "count/graph.json": JSON.stringify(graph, null, 2), "count/nodes.ts": example("ts") });
  const { hash } = await lab.cellwright("graph", "check", "count");
  for (const path of ["count/graph.json", "count/nodes.ts"]) {
    lab.write({ [path]: `\ufeff${readFileSync(`${lab.folder}/${path}`, "utf8").replaceAll("\n", "\r\n")}` });
  }

  await lab.up();
  expect(await lab.cellwright("programs", "save", "count")).toMatchObject({ version: 1, hash, problems: [] });
  const { episode, firings } = await lab.cellwright("graph", "run", "count@1", "--task", "pick-brick");
  expect(firings[0]).toMatchObject({ node: "up", outputs: { raised: [0, 0, 1.25] } });
  expect(firings.at(-1)).toMatchObject({ node: "loop", round: 3, outputs: { last: 3 } });
  expect(await lab.cellwright("replay", episode, "--program", "count@1")).toMatchObject({
    program: { name: "count", hash },
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { expect, test } from "vitest";
import { tryShipped } from "../fixtures/try.ts";

/** Runs a graph on one scene, and gives the lines that it logged. Each wire is `FROM TO`, and perhaps an initial number. */
async function logOf({ wires, ...graph }) {
  const [folder, out] = [temporaryFolder(), join(temporaryFolder(), "out")];
  const written = wires
    .trim()
    .split(/\s*[,\n]\s*/)
    .map((wire) => {
      const [from, to, initial] = wire.split(" ");
      return { from, to, ...(initial && { initial: Number(initial) }) };
    });
  writeFileSync(join(folder, "graph.json"), JSON.stringify({ version: 1, ...graph, wires: written }));
  const { results } = await tryShipped(folder, { task: "pick-brick", seed: 1, out });
  const events = readFileSync(join(out, "episode-0/events.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(results[0].reason).toBeNull();
  return events.filter(({ kind }) => kind === "log").map(({ data }) => data.message);
}

test("the cell and motion nodes drive a simulated cell", async () => {
  const [line] = await logOf({
    nodes: {
      task: { use: "cell/task" },
      home: { use: "cell/moveJoints" },
      cross: { use: "motion/cross", values: { position: [0.4, 0.1, 0.25] } },
      down: { use: "pose/fromAbove", values: { position: [0.4, 0, 0.2], yaw: 0 } },
      travel: { use: "motion/travel" },
      up: { use: "cell/movePose", params: { relative: true }, values: { position: [0, 0, 0.02] } },
      grip: { use: "cell/gripper", params: { action: "move" }, values: { width: 0.03 } },
      action: {
        use: "cell/action",
        inputs: { width: "number", action: "text" },
        values: { tool: "gripper", action: "move", width: 0.05 },
      },
      perform: { use: "cell/perform" },
      hold: { use: "cell/hold" },
      status: { use: "cell/status" },
      preview: { use: "cell/preview", values: { pose: { position: [2, 0, 0.2], quaternion: [1, 0, 0, 0] } } },
      look: { use: "cell/observe", params: { mount: "flange" } },
      point: { use: "cell/pixelToPosition", values: { u: 320, v: 150 } },
      stream: { use: "cell/stream", values: { camera: "wrist" } },
      all: {
        use: "record/make",
        inputs: {
          limit: "number",
          tcp: "pose",
          was: "number",
          width: "number",
          allowed: "bool",
          point: "position",
          ages: ["number"],
        },
        outputs: { record: { limit: "number" } },
      },
      log: { use: "check/log" },
    },
    wires: `down.pose travel.pose, action.action perform.action, look.frame point.frame, task.timeLimit all.limit
      status.tcp all.tcp, grip.width all.was, status.width all.width, preview.allowed all.allowed
      point.position all.point, stream.ages all.ages, all.record log.value`,
  });
  const near = (value) => expect.closeTo(value, 2);
  const seen = JSON.parse(line);
  expect(seen).toMatchObject({
    limit: 90,
    tcp: { position: [0.4, 0, 0.22].map(near) },
    was: near(0.03),
    width: near(0.05),
    allowed: false,
  });
  expect(Math.abs(seen.point[2])).toBeLessThan(0.07);
  expect(seen.ages.length).toBeGreaterThan(0);
});

test("a loop maps the things on the table to their centres, and they are marked on an image", async () => {
  const [shown] = await logOf({
    state: { centres: { type: "position", reducer: "append", lifetime: "graph" } },
    nodes: {
      look: { use: "cell/observe", params: { mount: "base" } },
      points: { use: "cloud/fromViews" },
      crop: { use: "cloud/crop", values: { min: [0.12, -0.55, -0.05], max: [0.7, 0.55, 0.1] } },
      table: { use: "cloud/plane" },
      above: { use: "cloud/above", params: { clearance: 0.015 } },
      things: { use: "cloud/clusters" },
      each: { use: "flow/each" },
      box: { use: "cloud/box" },
      mark: { use: "image/mark" },
      log: { use: "check/log" },
    },
    wires: `look.views points.views, points.cloud crop.cloud, crop.cloud table.cloud, crop.cloud above.cloud
      table.plane above.plane, above.cloud things.cloud, things.clouds each.list, each.next each.index 0
      each.item box.cloud, box.center state.centres, each.total mark.after, state.centres mark.positions
      look.view mark.view, mark.shown log.value`,
  });
  expect(JSON.parse(shown).slice(0, 4)).toEqual([0, 1, 2, 3]);
});

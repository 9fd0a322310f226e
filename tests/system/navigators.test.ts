import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "@cellwright/protocol/random";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scriptedModelServer } from "../../cloud/models/fixtures/model-server.ts";
import { suppress } from "../../edge/kit/navigation/suppression.ts";
import { Lab } from "../fixtures/lab.ts";
import { policyToken, remotePolicy } from "../fixtures/remote-policy.ts";

const lab = new Lab();
const server = await scriptedModelServer();
const tasks = { mapgpt: "navigate-viewpoints", smartway: "navigate" };

beforeAll(async () => {
  await lab.up("--sim", 1, "--sim-profile", "sim-house");
  const model = ["--provider", "compatible", "--id", "scripted", "--url", server.url, "--free", "--no-key"];
  expect(await lab.cellwright("models", "add", "m", ...model)).toMatchObject({ name: "m" });
});
afterAll(async () => {
  server.close();
  await lab.close();
});

async function run(program, task, ...more) {
  const result = await lab.cellwright("graph", "run", program, "--task", task, "--seed", 1, ...more);
  expect(result).toMatchObject({ reason: null, total: result.firings?.length });
  return { ...result, of: (name) => result.firings.filter(({ node }) => node === name) };
}

/** Runs a method against a model that gives these replies in turn. A function makes one from the prompt. */
function scripted(method, replies, ...more) {
  server.requests.length = 0;
  server.script = ({ prompt }) => {
    const reply = replies[server.requests.length - 1];
    return typeof reply === "function" ? reply(prompt) : reply;
  };
  return run(method, tasks[method], "--model", "m", ...more);
}

const menuIn = (prompt) =>
  prompt
    .split(/Options at step \d+:\n/)[1]
    .trim()
    .split("\n");
const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map(([, number]) => Number(number));
const choosing = (words) => (prompt) => `Action: ${menuIn(prompt).find((line) => line.includes(words))[0]}`;

/** Has the model say what the rules said in the same house, and checks what every prompt must hold. */
async function retrace(method, stopFrom) {
  const rules = await run(`${method}-rules`, tasks[method]);
  const replies = rules.of("choose").map(({ outputs }) => outputs.text);
  const episode = await scripted(method, replies);
  expect(episode).toMatchObject({ outcome: "succeeded", verdict: rules.verdict });
  expect(server.requests).toHaveLength(replies.length);

  const history = [];
  let plan = "None yet.";
  for (const [step, { system, prompt, images }] of server.requests.entries()) {
    expect(system).toContain("You steer a robot");
    expect(prompt).toContain(`Instruction: ${rules.of("briefing")[0].outputs.text}\n`);
    expect(prompt).toContain(`History:\n${history.join("\n") || "No moves yet."}\n`);
    expect(prompt).toContain(`Plan: ${plan}\n`);
    expect(menuIn(prompt)[0] === "A. stop").toBe(step >= stopFrom);
    expect(numbersIn(prompt, /^Image (\d+):/gm)).toHaveLength(images.length);
    const said = JSON.parse(replies[step]);
    history.push(
      `Step ${step}: ${menuIn(prompt)
        .find((line) => line[0] === said.action)
        .slice(3)}`,
    );
    plan = said.plan;
  }
  return episode;
}

test("mapgpt sends the map, its plan and every place's image, and arrives", async () => {
  const episode = await retrace("mapgpt", 3);
  const [first, second] = server.requests;
  const neighbours = episode.of("around")[0].outputs.neighbours.map((_, at) => at + 1);
  expect(first.prompt).toContain(`Trajectory: Place 0\n\nMap:\nPlace 0 leads to ${neighbours.join(", ")}\n`);
  expect(numbersIn(first.prompt, /^Image (\d+):/gm)).toEqual(neighbours);
  expect(second.prompt).toContain(`Trajectory: Place 0, ${episode.of("read")[0].outputs.move.place}\n`);
  const { prompt, images } = server.requests.at(-1);
  expect(numbersIn(prompt, /^Image (\d+):/gm)).toEqual([...images.keys()]);
  expect(await sharp(images[0]).metadata()).toMatchObject({ width: 224, height: 224 });
});

test("smartway sends only its waypoints' images, with their tags, and arrives", async () => {
  await retrace("smartway", 2);
  for (const { prompt } of server.requests) {
    const moves = menuIn(prompt).filter((line) => /to Place \d+ \(Image \d+\), towards: \w/.test(line));
    expect(moves).toHaveLength(5);
    expect(numbersIn(prompt, /^Image (\d+):/gm)).toEqual(numbersIn(moves.join(), /Place (\d+)/g));
  }
});

test("a reply that names no option takes the first and keeps the plan, which ends the episode once that is stop", async () => {
  const episode = await scripted("mapgpt", [
    '{"plan": "North.", "action": "Z"}',
    "",
    "I cannot help.",
    '{"action',
  ]);
  expect(episode.of("read").map(({ outputs }) => outputs.move)).toEqual([
    ...episode
      .of("options")
      .slice(0, 3)
      .map(({ outputs }) => outputs.options[0]),
    undefined,
  ]);
  expect(episode.of("unclear")).toHaveLength(4);
  expect(server.requests[3].prompt).toContain("Plan: North.\n");
});

test("smartway goes back to where it was, and cannot do so twice running", async () => {
  const episode = await scripted("smartway", [choosing("Place"), choosing("go back"), choosing("stop")]);
  expect(server.requests.map(({ prompt }) => prompt.includes(". go back"))).toEqual([false, true, false]);
  const [out, home] = episode.of("move").map(({ outputs }) => Math.hypot(...outputs.stance.position));
  expect(out).toBeGreaterThan(0.2);
  expect(home).toBeLessThan(0.01);
});

test("a remote server takes the predictor's place", async ({ onTestFinished }) => {
  const url = await remotePolicy(
    onTestFinished,
    "-c",
    `
import server, numpy as np
def predict(call):
    assert np.stack([view["depth"]["data"] for view in call["views"]]).shape == (12, 224, 224)
    heat = np.zeros((120, 12))
    heat[30, 0] = 1
    return {"heat": heat.tolist()}
server.serve(lambda calls: [predict(call) for call in calls])`,
  );
  const remote = ["--provider", "remote", "--url", url, "--key-env", "KEY"];
  await lab.run("cellwright", ["models", "add", "waypoints", ...remote], { KEY: policyToken });
  await lab.cellwright("programs", "copy", "smartway-rules", "learned");
  const graph = JSON.parse(readFileSync(join(lab.folder, "learned/graph.json"), "utf8"));
  graph.nodes.predictor = {
    use: "model/remote",
    params: { name: "waypoints" },
    inputs: { views: ["view"], stance: { position: "position", heading: "number" } },
    outputs: { heat: [["number"]] },
  };
  graph.nodes.step.values.times = 1;
  lab.write({ "learned/graph.json": JSON.stringify(graph) });
  const episode = await run("./learned", "navigate", "--model", "waypoints");
  expect(episode.of("move").map(({ inputs }) => inputs)).toMatchObject([
    { turn: expect.closeTo(Math.PI / 2), distance: 0.25 },
  ]);
});

test("suppression picks what numpy does with scipy's dilation, on a circle of angles", () => {
  const random = new Random(7);
  const maps = Array.from({ length: 40 }, (_, map) =>
    // Every other map is hot only around the seam.
    Array.from({ length: 120 }, (_, row) =>
      Array.from({ length: 12 }, () => (map % 2 && row > 7 && row < 112 ? 0 : random.integer(0, 999))),
    ),
  );
  const reference = `
import json, sys, numpy as np
from scipy.ndimage import maximum_filter
def peaks(heat):
    for _ in range(5):
        if heat.max() <= 0: return
        row, column = np.unravel_index(heat.argmax(), heat.shape)
        yield {"row": int(row), "column": int(column)}
        dot = np.zeros(heat.shape)
        dot[row, column] = 1
        heat = heat * (1 - maximum_filter(dot, size=(11, 15), mode=("wrap", "constant")))
print(json.dumps([list(peaks(np.array(heat))) for heat in json.load(sys.stdin)]))`;
  const printed = execFileSync("/usr/bin/python3", ["-c", reference], { input: JSON.stringify(maps) });
  expect(maps.map((heat) => suppress(heat, { count: 5, rows: 5, columns: 7 }))).toEqual(
    JSON.parse(String(printed)),
  );
});

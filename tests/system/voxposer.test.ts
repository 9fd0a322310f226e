import { connect } from "@cellwright/cloud/api/client";
import { wholeEpisode } from "@cellwright/cloud/cli/episodes";
import { eventually } from "@cellwright/host/fixtures/waits";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scriptedModelServer } from "../../cloud/models/fixtures/model-server.ts";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
const server = await scriptedModelServer();
const { api, blob } = connect(await lab.up("--sim", 1));
const scenes = (count) => ["--task", "pick-around-obstacle", "--episodes", count, "--seed", 1];

beforeAll(async () => {
  const model = ["--provider", "openai", "--id", "gpt-4o", "--url", server.url, "--retries", 0];
  const price = ["--price-in", 1, "--price-out", 5];
  await lab.run("cellwright", ["models", "add", "m", ...model, ...price, "--key-env", "KEY"], {
    KEY: "sk-1",
  });
});
afterAll(async () => {
  server.close();
  await lab.close();
});

const away = { avoidance: "the bottle" };
const composed = {
  "grasp the block": { ...away, affordance: "the block", rotation: "along it", gripper: "shut at the block" },
  rise: { affordance: "8 cm up" },
  "move over the tray": { ...away, affordance: "over the tray", velocity: "slow by the bottle" },
  "open the gripper": { gripper: "open" },
};
const code = {
  "along it": 'map.fill(pointDown(detect("red block").yaw));',
  "shut at the block": 'map.set(detect("red block").position, 0, 0.01);',
  "8 cm up": "const [x, y, z] = gripper.position; map.set([x, y, z + 0.08], 1);",
  "over the tray": 'const { position: [x, y], max } = detect("tray"); map.set([x, y, max[2] + 0.03], 1);',
  "the bottle": 'const { min, max } = detect("bottle"); map.setBox(min, max, 1, 0.03);',
  "slow by the bottle": 'map.set(detect("bottle").position, 0.5, 0.15);',
  open: "map.fill(1);",
};
const untouched = { affordance: null, avoidance: null, rotation: null, velocity: null, gripper: null };

/** Runs an episode for each of `firstMaps`, the code of its first affordance map. All else is as above. */
async function episodesWith(firstMaps) {
  server.requests.length = 0;
  const left = [...firstMaps];
  server.script = ({ prompt, schema }) => {
    const asked = prompt.trim().split(": ").at(-1);
    if (!schema) return asked === "the block" ? left.shift() : code[asked];
    return {
      value: schema.properties.plan ? { plan: Object.keys(composed) } : { ...untouched, ...composed[asked] },
    };
  };
  const { id } = await lab.cellwright(
    "deploy",
    "voxposer",
    ...scenes(firstMaps.length),
    "--model",
    "m",
    "--wait",
  );
  const { items } = await lab.cellwright("episodes", "--deployment", id);
  return Promise.all(items.reverse().map(({ id }) => episodeOf(id)));
}

async function episodeOf(id) {
  const records = (await wholeEpisode(api, id)).entries.map(({ record }) => record);
  const of = (kind) => records.filter((record) => record.kind === kind).map(({ data }) => data);
  return {
    ...of("episode.ended")[0],
    calls: of("call.started"),
    logs: of("firings").map(({ blob }) => blob),
  };
}

test("a model plans, composes and writes five kinds of map, and the block goes round the bottle into the tray", async () => {
  const [{ outcome, calls, logs }] = await episodesWith([
    '```js\nmap.set(detect("red block").position, 1);\n```',
  ]);
  expect(outcome).toBe("succeeded");
  expect(new Set(calls.flatMap(({ args }) => args.speed ?? []))).toEqual(new Set([0.1, 0.2]));

  const [planner, ...rest] = server.requests;
  expect(planner.prompt).toContain("Goal: Put the red block in the tray");
  expect(planner.prompt).toMatch(/"table",.*"tall \w+ cylinder"/);
  expect(planner.images).toHaveLength(1);
  expect(rest.filter(({ schema }) => schema)).toHaveLength(4);
  const writers = rest.filter(({ schema }) => !schema);
  expect(writers).toHaveLength(9);
  for (const { system } of writers) expect(system).toContain("map.setBox(");
  expect(writers.at(-1).prompt).toMatch(/The gripper holds the red \w+\.\nWrite the gripper map for: open/);

  const log = (await eventually(() => Promise.all(logs.map(blob)))).join("");
  expect(log.length).toBeLessThan(200_000);
  const pictures = [...log.matchAll(/"width":400,"height":449,"fingerprint":"(\w+)"/g)];
  expect(pictures).toHaveLength(4);
});

const reaching = `const here = Object.getOwnPropertyNames(globalThis);
  const found = ["ctx", "program", "console", "process", "require", "fetch", "setTimeout"].filter((name) => here.includes(name));
  const refuses = (act) => { try { act(); } catch { return true; } return false; };
  const refused = [() => map.set.constructor("return this")(), () => Date.now(), () => { objects[1].position[0] = 0; }];
  throw new Error("found [" + found + "], refused " + refused.map(refuses));`;

test("code that throws, is prose, marks nothing, seeks a way out, fails late or never ends moves nothing", async () => {
  const cases = [
    ['detect("lemon")', /^affordance.*The affordance map's code failed. Nothing in view is "lemon"/],
    ["Sorry, I cannot see a block.", /The affordance map's code failed. SyntaxError/],
    ["// Nothing.", /The affordance map's code failed. It marked no target/],
    [reaching, /found \[\], refused true,true,true/],
    ["map.set([0.4, 0, 0.3], 1); Promise.resolve().then(() => null.late);", /TypeError.*late/],
    ["for (;;);", /computed for too long.*loop for ever/],
  ];
  const episodes = await episodesWith(cases.map(([reply]) => reply));
  expect(episodes.map(({ outcome, reason }) => [outcome, reason.message])).toEqual(
    cases.map(([, message]) => ["failed", expect.stringMatching(message)]),
  );
  const tools = episodes.flatMap(({ calls }) => calls.map(({ tool }) => tool));
  expect(new Set(tools)).toEqual(new Set(["observe", "status"]));
});

test("voxposer-rules reads the goal and goes round the bottle, which it upsets with avoidance off", async () => {
  const deploy = (...more) => lab.cellwright("deploy", "voxposer-rules", ...scenes(1), ...more, "--wait");
  expect(await deploy()).toMatchObject({ episodes: 1, succeeded: 1 });
  expect(await deploy("--param", "avoidanceWeight=0")).toMatchObject({ episodes: 1, succeeded: 0 });
});

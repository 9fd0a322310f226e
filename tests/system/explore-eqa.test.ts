import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scriptedModelServer } from "../../cloud/models/fixtures/model-server.ts";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
const server = await scriptedModelServer();

beforeAll(async () => {
  await lab.up("--sim", 1, "--sim-profile", "sim-house");
  for (const provider of ["openai", "anthropic"]) {
    const model = [
      "--provider",
      provider,
      "--id",
      "gpt-4o",
      "--url",
      server.url,
      "--free",
      "--key-env",
      "KEY",
    ];
    const added = await lab.run("cellwright", ["models", "add", provider, ...model], { KEY: "sk-1" });
    expect(added).toMatchObject({ name: provider });
  }
});
afterAll(async () => {
  server.close();
  await lab.close();
});

const kinds = { answer: "which answer", sure: "sure of", way: "lettered discs", worth: "walking on" };
const kindOf = ({ prompt }) => Object.keys(kinds).find((kind) => prompt.includes(kinds[kind]));
const asked = (kind) => server.requests.filter((request) => kindOf(request) === kind);

/** Runs a few steps, always of one scene. `replies[kind]` gets the number of earlier requests of that kind. */
async function episode(model, replies, ...params) {
  server.requests.length = 0;
  server.script = (request) => replies[kindOf(request)](asked(kindOf(request)).indexOf(request));
  const settings = ["stepsPerMetre=0.5", ...params].flatMap((param) => ["--param", param]);
  const scene = ["--task", "answer-question", "--seed", 1, "--model", model];
  const result = await lab.cellwright("graph", "run", "explore-eqa", ...scene, ...settings);
  const outputsOf = (name) =>
    result.firings.filter(({ node }) => node === name).map(({ outputs }) => outputs);
  return { ...result, outputsOf };
}

const likely = (top) => ({ text: Object.keys(top)[0], top });
const pixelsOf = ({ images: [png] }) => sharp(png).raw().toBuffer();

test("explore-eqa shows the model each view and its lettered points, and gives the answer that it was surest of", async () => {
  const { outputsOf, firings, total, reason, verdict } = await episode("openai", {
    answer: (step) => (step === 2 ? "I cannot tell." : likely(step === 1 ? { C: 0.75, A: 0.25 } : { A: 1 })),
    sure: (step) => likely(step === 1 ? { Yes: 0.8, No: 0.2 } : { No: 0.5, Yes: 0.5 }),
    way: () => likely({ B: 0.9, A: 0.1 }),
    worth: () => likely({ Yes: 0.5, No: 0.5 }),
  });
  expect({ reason, total }).toEqual({ reason: null, total: firings.length });
  const [{ text, choices, floorArea }] = outputsOf("briefing");
  const steps = Math.floor(0.5 * Math.sqrt(floorArea));
  expect([asked("answer").length, asked("sure").length]).toEqual([steps, steps]);
  for (const request of server.requests) {
    expect(request).toMatchObject({ prompt: expect.stringContaining(text), topLogprobs: 20, temperature: 1 });
    expect(request.images).toHaveLength(1);
  }
  expect(asked("answer")[0].prompt).toContain(
    choices.map((choice, at) => `${"ABCD"[at]}. ${choice}`).join("\n"),
  );

  // The marked picture differs from the plain one by a disc for each point.
  const { ratings } = outputsOf("rate")[0];
  const [marked, plain] = await Promise.all([asked("way")[0], asked("worth")[0]].map(pixelsOf));
  const changed = marked.filter((level, at) => level !== plain[at]).length / 3;
  expect(plain).toHaveLength(3 * 640 * 480);
  expect(changed).toBeGreaterThan(Math.PI * 18 ** 2);
  expect(changed).toBeLessThanOrEqual(ratings.length * Math.PI * 18 ** 2);
  expect(asked("way")[0].prompt).toContain("B. The point marked B");
  expect(ratings[1].value).toBeCloseTo((0.9 * ratings.length * Math.E) / 9, 6);

  expect(outputsOf("vote")).toHaveLength(steps - 1);
  expect(outputsOf("decide")).toEqual([{ index: 2, score: expect.closeTo(0.6, 6) }]);
  expect(verdict.conditions[0]).toEqual({ description: "an answer was given", met: true });
  expect(outputsOf("walk").some(({ stance }) => Math.hypot(...stance.position) > 0.3)).toBe(true);
  expect(JSON.stringify(outputsOf("fuse").at(-1)).length).toBeLessThan(200);
});

test("a model with no token probabilities is sampled, or is named in the failure if that is turned off", async () => {
  const replies = {
    answer: (count) => "DBDD"[count % 4],
    sure: () => "Yes.",
    way: () => "A",
    worth: () => "no",
  };
  const { outputsOf, reason } = await episode("anthropic", replies, "samples=4", "stopAbove=0.9");
  expect(reason).toBeNull();
  expect(outputsOf("whichAnswer")).toEqual([{ chances: [0, 0.25, 0, 0.75], sampled: true }]);
  expect(outputsOf("decide")).toEqual([{ index: 3, score: 0.75 }]);

  const refused = await episode("anthropic", replies, "samples=0");
  expect(refused.outcome).toBe("failed");
  expect(refused.reason.message).toContain("anthropic gives no token probabilities");
});

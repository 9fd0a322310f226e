import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@cellwright/host/fixtures/waits";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect } from "../../cloud/api/client.ts";
import { scriptedModelServer } from "../../cloud/models/fixtures/model-server.ts";
import { hashOfAsk, unpackValue } from "../../protocol/models/values.ts";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
const server = await scriptedModelServer();
const once = ["--task", "pick-brick", "--episodes", 1];
const { blob } = connect(await lab.up("--sim", 1));

beforeAll(async () => {
  const model = ["--provider", "openai", "--id", "gpt-4o", "--url", server.url, "--retries", 0];
  const price = ["--price-in", 1, "--price-out", 5];
  const added = await lab.run("cellwright", ["models", "add", "m", ...model, ...price, "--key-env", "KEY"], {
    KEY: "sk-1",
  });
  expect(added).toMatchObject({ name: "m", cost: 0.00002 });
});
afterAll(async () => {
  server.close();
  await lab.close();
});

/** A graph whose one node has this body. */
function graph(name, body) {
  lab.write({
    [`${name}/graph.json`]: JSON.stringify({ version: 1, nodes: { ask: { use: "./ask.ts#ask" } } }),
    [`${name}/ask.ts`]: `import { node } from "cellwright/kit";
      export const ask = node({ description: "Asks.", uses: ["cell", "model"], async run(_, { ctx }) { ${body} } });`,
  });
  return `./${name}`;
}

async function episodesOf({ id }) {
  const { items } = await lab.cellwright("episodes", "--deployment", id);
  return Promise.all(items.reverse().map((episode) => lab.cellwright("episodes", "show", episode.id)));
}
const of = ({ records }, kind) => records.filter((record) => record.kind === kind);

test("a graph's calls run at once and off the clock, and are recorded exactly, up to one that its end cancels", async () => {
  // None is answered until all four have come.
  const waiting = [];
  server.script = ({ prompt }) =>
    new Promise((resolve) => {
      if (prompt === "never") return;
      if (prompt === "last") return resolve({ text: "long ".repeat(300), delayMs: 300 });
      if (waiting.push(() => resolve({ value: { echo: prompt } })) === 4)
        for (const answer of waiting) answer();
    });
  const program = graph(
    "four",
    `const { color } = (await ctx.call("observe", { cameras: ["wrist"] })).cameras.wrist;
     const replies = await Promise.all([..."abcd"].map((text) => ctx.model({ prompt: [text, color], schema: { type: "object" } })));
     ctx.log(replies.map(({ value }) => value.echo).join(""));
     ctx.log(await ctx.model({ prompt: "a", n: 0 }).catch((error) => error.code));
     ctx.model({ prompt: "never" });
     await ctx.model({ prompt: "last" });`,
  );
  const job = await lab.cellwright("deploy", program, ...once, "--model", "m", "--wait");
  const [episode] = await episodesOf(job);
  expect(of(episode, "log").map(({ data }) => data.message)).toEqual(["abcd", "invalid_input"]);

  const [started, ended] = [of(episode, "model.started"), of(episode, "model.ended")];
  expect(new Set([...started, ...ended].map(({ t }) => t)).size).toBe(1);
  const [first, , , , never, last] = ended.map(({ data }) => data).sort((a, b) => a.call - b.call);
  expect(first).toMatchObject({ model: "m", cost: 0.00002, usage: { input: 10, output: 2 } });
  expect(unpackValue(first.reply.text).value).toEqual({ echo: "a" });
  expect(unpackValue(String(await eventually(() => blob(last.reply.blob)))).text).toHaveLength(1500);
  expect(never.error.code).toBe("halted");
  await eventually(() =>
    expect(server.requests.find(({ prompt }) => prompt === "never").cancelled).toBe(true),
  );

  // The record alone gives the request again, to the last pixel.
  const request = unpackValue(first.request.text);
  const { blob: hash, width, height } = request.prompt[1];
  const png = await eventually(() => blob(hash));
  expect(server.requests.find(({ prompt }) => prompt === "a").images[0].equals(png)).toBe(true);
  request.prompt[1] = { width, height, data: new Uint8Array(await sharp(png).raw().toBuffer()) };
  expect(hashOfAsk({ type: "model", request })).toBe(started[0].data.hash);

  const { spans } = await lab.cellwright("episodes", "trace", episode.id);
  expect(spans.filter(({ name }) => name === "model m")).toHaveLength(5);
  expect(spans.find(({ name }) => name === "image 1").attributes["cellwright.blob"]).toBe(hash);
  await lab.cellwright("episodes", "export", episode.id, "--out", "calls.mcap");
  const exported = readFileSync(join(lab.folder, "calls.mcap"));
  for (const part of ["/models/images", "long ".repeat(300)]) expect(exported.includes(part)).toBe(true);
});

test("the shipped model nodes show a frame, read a structured reply, vote and choose", async () => {
  server.script = ({ schema, topLogprobs, images }) => {
    if (topLogprobs) return { text: "B", top: { B: 0.6, A: 0.2, The: 0.2 } };
    if (schema.properties.reason) return { value: { reason: "", answer: "left" } };
    return { value: { sides: ["left", `${images.length} image`], at: null } };
  };
  const prompt = { prompt: "Which side?" };
  const nodes = {
    look: { use: "cell/observe" },
    ask: {
      use: "model/ask",
      params: prompt,
      inputs: { photo: "image" },
      outputs: { sides: ["text"], "at?": "position" },
    },
    sample: { use: "model/sample", params: { ...prompt, count: 2 } },
    vote: { use: "vote/majority" },
    choose: { use: "model/choose", params: prompt },
    say: {
      use: "text/template",
      params: { template: "{{a}}, {{b}}, {{c}}" },
      inputs: { a: "text", b: "text", c: ["number"] },
    },
    log: { use: "check/log" },
  };
  const wires = Object.entries({
    ...{ "look.image": "ask.photo", "ask.sides": "choose.options", "sample.answers": "vote.votes" },
    ...{
      "vote.winner": "say.a",
      "choose.option": "say.b",
      "choose.probabilities": "say.c",
      "say.text": "log.value",
    },
  }).map(([from, to]) => ({ from, to }));
  lab.write({ "shipped/graph.json": JSON.stringify({ version: 1, nodes, wires }) });
  const [episode] = await episodesOf(
    await lab.cellwright("deploy", "./shipped", ...once, "--model", "m", "--wait"),
  );
  expect(of(episode, "log")[0].data.message).toMatch(/^left, 1 image, \[0\.2[45]\d*,0\.7[45]\d*\]$/);
});

test("an outage interrupts a program that catches it, and the job goes on when the model is back", async () => {
  const replies = [{ status: 503 }];
  server.script = () => replies.shift() ?? "ready";
  const program = graph(
    "catches",
    `ctx.log(await ctx.model({ prompt: "?" }).then(({ text }) => text, () => "caught"));`,
  );
  const [interrupted, again] = await episodesOf(
    await lab.cellwright("deploy", program, ...once, "--model", "m", "--wait"),
  );
  expect(interrupted).toMatchObject({
    outcome: "interrupted",
    score: null,
    reason: { code: "model_unavailable" },
  });
  expect(of(interrupted, "log")).toEqual([]);
  expect(of(again, "log")[0].data.message).toBe("ready");
});

test("a controller, a graph that is allowed none and a run with no cloud reach no model", async () => {
  server.requests.length = 0;
  const asks = `await ctx.model({ model: "m", prompt: "?" });`;
  lab.write({ "controller/main.ts": `export async function main(ctx) { ${asks} }` });
  const refused = await lab.cellwright("deploy", "./controller", ...once, "--model", "m");
  expect(refused.error.message).toMatch(/Only a graph/);
  for (const [program, why] of [
    ["./controller", /Only a graph/],
    [graph("plain", asks), /allows no model/],
  ]) {
    const [episode] = await episodesOf(await lab.cellwright("deploy", program, ...once, "--wait"));
    expect(episode).toMatchObject({
      outcome: "failed",
      reason: { code: "forbidden", message: expect.stringMatching(why) },
    });
  }
  expect(JSON.stringify(await lab.edge("try", "./plain", ...once))).toMatch(/cellwright up --sim 1/);
  expect(server.requests).toEqual([]);
});

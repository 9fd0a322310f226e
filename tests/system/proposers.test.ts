import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { task } from "../../cloud/fixtures/disposable-cloud.ts";
import { withSkill } from "../../cloud/lab/search/agents/fixtures/answers.ts";
import { files, searching } from "../../cloud/lab/search/fixtures/searching.ts";
import { attachMcp } from "../fixtures/mcp-client.ts";
import { scriptedAgent } from "../fixtures/scripted-agent.ts";
import { labFor } from "../fixtures/workers.ts";

const ask = { ask: { role: "why", parent: 0, instructions: "Why?", files: { "hint.md": "Look." } } };
const implement = { implement: { parent: 0, name: "more", thought: "", instructions: "Raise the skill." } };
const replies = { why: z.strictObject({ because: z.string() }) };

const source = `import fs from "node:fs";
    import { answerTo, withSkill } from "../../cloud/lab/search/agents/fixtures/answers.ts";
    serveAgent(async ({ opened, tool, cost }) => {
      if (opened !== "new" || fs.existsSync("mark")) throw new Error("It is not fresh.");
      fs.writeFileSync("mark", "");
      const read = (path) => fs.readFileSync(path, "utf8");
      const nth = JSON.parse(read("history.json")).candidates.length;
      if (fs.existsSync("reply.schema.json")) await tool("reply", answerTo(JSON.parse(read("reply.schema.json")), nth));
      else {
        fs.writeFileSync("program/program.yaml", withSkill(read("program/program.yaml"), 1 - nth / 1000));
        await tool("submit");
      }
      await cost(0.25);
    });`;

test("the runner gives each of an aflow search's assignments a fresh agent, and ends with the search", async () => {
  const program = { name: "draft", files, params: { skill: 0 } };
  const search = await searching([], { optimizer: "aflow", episodes: 40, spend: 1, program });
  const lab = labFor(search.site);
  const last = await lab.cellwright(
    "agent",
    "--job",
    search.id,
    "--",
    ...(await scriptedAgent(lab.folder, source)),
  );
  expect(last).toMatchObject({ outcome: "closed", usd: 0.25 });
  expect(await search.ended()).toMatchObject({ confirmed: true });
});

test("search --agent runs the agent, and waits for the result", async () => {
  const lab = labFor((await searching([])).site);
  lab.write({
    "draft/main.ts": files["main.ts"],
    "draft/program.yaml": withSkill(files["program.yaml"], 0),
    "task.yaml": JSON.stringify(task),
  });
  const agent = (await scriptedAgent(lab.folder, source)).join(" ");
  const asked = ["--task", "task.yaml", "--optimizer", "kdloop", "--episodes", 40, "--agent", agent];
  expect(await lab.cellwright("search", "./draft", ...asked)).toMatchObject({ confirmed: true });
});

test("an agent that never tells its cost gets only one of a search's assignments", async () => {
  const search = await searching([ask, ask], { replies });
  const lab = labFor(search.site);
  const command = await scriptedAgent(
    lab.folder,
    `serveAgent(({ tool }) => tool("reply", { because: "So." }));`,
  );
  const { error } = await lab.cellwright("agent", "--job", search.id, "--", ...command);
  expect(error.message).toContain("reported no cost");
  await search.becomes({ waiting: { for: "agent" } });
});

test("work next writes each assignment in the same folder, without the last one's edits", async () => {
  const search = await searching([ask, implement], { replies });
  const lab = labFor(search.site);
  await lab.cellwright("work", "claim", search.id, "--into", ".");
  expect((await lab.cellwright("work", "next")).error.message).toContain("Finish this assignment first");
  lab.write({
    "program/main.ts": "Scribbles.",
    "program/extra.ts": "",
    "answer.json": `{"because": "It's so."}`,
  });
  expect(await lab.cellwright("work", "do", "reply", "@answer.json")).toMatchObject({
    result: { done: true },
  });

  expect(await lab.cellwright("work", "next")).toMatchObject({
    instructions: "Raise the skill.",
    edited: [],
  });
  const at = (path) => join(lab.folder, path);
  expect(readdirSync(at("program")).sort()).toEqual(Object.keys(files));
  expect(existsSync(at("hint.md"))).toBe(false);
  const [earlier] = readdirSync(at(".cellwright/earlier"));
  expect(readFileSync(at(`.cellwright/earlier/${earlier}/program/main.ts`), "utf8")).toBe("Scribbles.");
  lab.write({ "program/program.yaml": withSkill(files["program.yaml"], 0.9) });
  expect(await lab.cellwright("work", "do", "submit")).toMatchObject({ result: { candidate: 1 } });
  expect(await lab.cellwright("work", "next")).toMatchObject({ over: true });
});

test("over MCP, the assignment tool takes each of a search's assignments in turn", async () => {
  const search = await searching([ask, implement], { replies });
  const lab = labFor(search.site);
  const { ask: call } = await attachMcp(lab, "--assignment", search.id);
  const { workspace } = await call("assignment");
  await call("reply", { because: "So." });
  expect(await call("assignment")).toMatchObject({ workspace, instructions: "Raise the skill." });
  await call("give_up", { reason: "I cannot." });
  expect(await call("assignment")).toMatchObject({ over: true });
});

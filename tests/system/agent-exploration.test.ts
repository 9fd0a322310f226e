import { expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { exploring } from "../fixtures/exploring.ts";
import { scriptedAgent } from "../fixtures/scripted-agent.ts";

/** Resets every scene, and accepts an episode in which the fingers closed on the cube and then rose. */
async function operate(api) {
  for (const { id, verdict, request } of (await api.prompts.list.query()).items) {
    const reply = { id, done: request?.state === "open" ? true : undefined, success: undefined };
    if (verdict && !verdict.answer) {
      const { entries } = await api.episodes.get.query({ id: verdict.episode });
      const results = entries.map(({ record }) => record.data?.result).filter(Boolean);
      const grasp = results.findIndex(({ grasped, width }) => grasped && Math.abs(width - 0.03) < 0.005);
      reply.success = grasp >= 0 && results.slice(grasp).some(({ tcp }) => tcp?.position[2] > 0.1);
    }
    if (reply.done || reply.success !== undefined) await api.prompts.answer.mutate(reply);
  }
}

test("an unattended agent solves a task by hand, repairs a strict check and deploys, judged by an operator", async () => {
  const lab = disposableLab();
  const { api, explore, said, transcript } = await exploring(lab, "--sim", 1, "--sim-operator", 1);
  const id = await explore("operator", "--deploy-episodes", 2);
  const agent = await scriptedAgent(
    lab.folder,
    'import { explore } from "./agents/explorer.ts"; serveAgent(explore);',
  );
  let result: unknown;
  lab.cellwright("agent", "--job", id, "--", ...agent).then((printed) => {
    result = printed;
  });
  const isOver = async () => {
    await operate(api);
    return result?.error || (result && (await api.explorations.get.query({ id })).state !== "running");
  };
  await expect.poll(isOver, { timeout: 150_000, interval: 100 }).toBeTruthy();

  expect(result).toMatchObject({ outcome: "closed", job: id, usd: 0.75 });
  const exploration = await api.explorations.get.query({ id });
  expect(exploration).toMatchObject({
    state: "finished",
    budget: { used: { spend: 0.75 } },
    result: { version: 2, episodes: 2, succeeded: 2 },
    versions: [
      { episodes: 1, succeeded: 0 },
      { episodes: 1, succeeded: 1, message: "Widen cube height." },
    ],
  });
  expect(
    exploration.episodes.map(({ purpose, reason, outcome }) => [purpose, reason?.code ?? outcome]),
  ).toEqual([
    ["hand", "succeeded"],
    ["practice", "check_failed"],
    ["practice", "succeeded"],
    ["deploy", "succeeded"],
    ["deploy", "succeeded"],
  ]);
  expect(await said(id, "prompt")).toHaveLength(3);
  expect(await said(id, "message")).toEqual([
    expect.stringMatching(/^I see [1-9] images\.$/),
    expect.stringMatching(/^cube height was 0\.0[23]/),
  ]);
  const saves = (await transcript(id)).filter(({ kind }) => kind === "memory.saved");
  expect(saves.flatMap(({ data }) => Object.keys(data.files))).toContain("notes.md");
});

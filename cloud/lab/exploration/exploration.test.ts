import { CellwrightError } from "@cellwright/protocol/errors";
import { sha256 } from "@cellwright/protocol/record/signing";
import { expect, test, vi } from "vitest";
import { failure, program, task, until } from "../../fixtures/disposable-cloud.ts";
import { ending } from "../../fixtures/scripted-cell.ts";
import { answerReset, giveVerdict, running, starts } from "../../jobs/fixtures/steps.ts";
import { workspaceOf } from "../assignments/workspace.ts";
import { exploring, source } from "./fixtures/exploring.ts";

const check = { name: "grip width", step: null, measured: 2, max: 1, margin: -1, passed: false };
const stopped = {
  ...ending("failed"),
  reason: { code: "check_failed", message: "grip width is 2.", details: check },
};

/** Its check stops every run, needlessly. */
function stopNeedlessly(cell) {
  cell.script.run = ({ lift }) => {
    cell.record("check", lift ? { ...check, lifted: true } : check);
    return lift ? ending("succeeded") : stopped;
  };
}

test("an agent goes through the three phases in order, and can read no seed or scene", async () => {
  const lab = await exploring({}, { byHand: () => "failed" });
  const { site, cell } = lab;
  expect(await lab.refusal("gripper", { action: "open" })).toMatchObject({ code: "conflict" });
  expect(await lab.solve()).toMatchObject({ outcome: "failed", phase: "hand" });
  expect(await lab.refusal("submit", source("early"))).toMatchObject({ code: "forbidden" });
  cell.script.byHand = () => "succeeded";
  expect(await lab.solve()).toMatchObject({ outcome: "succeeded", phase: "repair" });

  expect(await lab.use("submit", source("first"))).toEqual({ version: 1, new: true });
  stopNeedlessly(cell);
  const { episodes, reports } = await lab.use("run");
  const { episode } = episodes[0];
  expect(episodes).toMatchObject([{ outcome: "failed", replay: { needed: false } }]);
  expect(reports).toHaveLength(1);
  const [failed, replay] = starts(cell).slice(-2);
  expect(replay).toMatchObject({ seed: failed.seed, lift: ["grip width"], unassisted: true });
  expect((await lab.use("margins")).checks).toMatchObject([{ name: "grip width" }]);
  await lab.use("report", { episode });

  cell.script.run = undefined;
  await lab.use("submit", source("second"));
  expect(await lab.use("run", { scenes: [episode] })).toMatchObject({ version: 2, succeeded: 1 });
  expect(starts(cell).at(-1).seed).toBe(failed.seed);
  await lab.use("status");
  const workspace = await workspaceOf(site.cloud.assignments, { kind: "exploration", job: lab.id });
  expect(workspace["controller/main.ts"]).toContain("second");

  await lab.use("deploy");
  for (const tool of ["deploy", "reset", "run", "margins"])
    expect(await lab.refusal(tool)).toMatchObject({ code: "forbidden" });
  const ended = await lab.becomes({ state: "finished", result: { version: 2, episodes: 2, rate: 1 } });
  expect(ended.result.low).toBeCloseTo(0.342, 3);
  expect(ended.versions).toMatchObject([
    { episodes: 1, succeeded: 0 },
    { episodes: 1, succeeded: 1 },
  ]);
  expect(ended.budget.used.episodes).toBe(7);

  const own = Object.entries(workspace).filter(([path]) => !/^(docs|types)\//.test(path));
  for (const { seed } of starts(cell))
    expect(JSON.stringify([lab.heard, workspace])).not.toContain(String(seed));
  expect(JSON.stringify([lab.heard, own])).not.toMatch(/seed|simulation|\\?"scene\\?":/);
  expect(new Set(starts(cell).map(({ seed }) => seed)).size).toBe(5);

  expect((await site.api.deployments.list.query()).items).toEqual([]);
  const runs = (await site.api.deployments.list.query({ parent: lab.id })).items;
  expect(runs).toHaveLength(4);
  for (const action of ["pause", "resume", "cancel"]) {
    const { message } = await failure(site.api.deployments[action].mutate({ id: runs[0].id }));
    expect(message).toContain(`is a run of ${lab.id}`);
  }
  expect((await site.api.usage.success.query({})).overall).toMatchObject({ episodes: 4, succeeded: 3 });
  await site.restart({ rebuild: true });
  expect(await site.api.explorations.get.query({ id: lab.id })).toEqual(ended);
});

test("hand calls wait for a run, which outlives a restart and fails if its scene is reset again", async () => {
  const lab = await exploring({}, { run: () => undefined });
  const { site, cell } = lab;
  await lab.solve();
  await lab.use("submit", source("first"));
  const caller = new AbortController();
  const asked = lab.ask("run", {}, caller.signal);
  await running(cell);
  for (const tool of ["reset", "run"]) expect(await lab.refusal(tool)).toMatchObject({ code: "busy" });
  expect(await lab.refusal("gripper", { action: "open" })).toMatchObject({ code: "busy" });
  caller.abort();
  expect((await asked).result).toMatchObject({ waiting: true });
  await site.restart();
  await cell.vanish();
  await cell.connect();
  for (const _ of [1, 2]) cell.record("episode.reset", { cleared: [] });
  cell.end(ending("succeeded"));
  const { episodes } = await lab.use("wait");
  expect(episodes).toMatchObject([
    { outcome: "failed", reason: { message: expect.stringMatching(/reset again/) } },
  ]);
  // A program that only practised is no incumbent.
  cell.script.run = undefined;
  await lab.use("run");
  expect((await site.deploy(3, { rollout: {} })).rollout.from).toBeNull();
});

test("an operator sees the task's photos, and finish waits for their verdict", async () => {
  const photo = Buffer.from("ffd8ff00", "hex");
  const request = {
    cell: "sim-1",
    task: { ...task, photos: ["set.jpg"] },
    photos: [{ base64: photo.toString("base64") }],
  };
  const lab = await exploring(request, { attended: true, byHand: () => "pending" });
  await lab.use("reset");
  const { items } = await lab.site.api.prompts.list.query();
  expect(items).toMatchObject([{ request: { photos: [sha256(photo)] } }]);
  await answerReset(lab.site, lab.cell);
  const finished = lab.use("finish");
  const { episodes } = await lab.becomes({ phase: "hand", episodes: [{ outcome: "pending" }] });
  await giveVerdict(lab.site, { id: episodes[0].id, cell: "sim-1" }, true);
  expect(await finished).toMatchObject({ outcome: "succeeded", phase: "repair" });
  await lab.becomes({ budget: { used: { prompts: 2 }, reserved: { prompts: 4 } } });
});

test("a person who takes over ends the agent's episode, which is not its success, and hands back", async () => {
  const lab = await exploring();
  const { site, cell } = lab;
  await lab.use("reset");
  expect(await lab.steer("takeOver")).toMatchObject({ control: "person" });
  expect(await lab.refusal("reset")).toMatchObject({ code: "busy" });
  await site.api.cells.callTool.mutate({ cell: "sim-1", tool: "gripper", args: { action: "open" } });
  await lab.steer("handBack");
  expect(cell.episode).toBeNull();
  await lab.becomes({ phase: "hand", episodes: [{ outcome: "succeeded", counts: false }] });

  await lab.steer("pause");
  expect((await lab.refusal("reset")).message).toMatch(/paused/);
  await lab.steer("resume");
  await site.api.explorations.note.mutate({ id: lab.id, text: "Go slowly." });
  expect((await lab.ask("reset")).notes).toMatchObject([{ text: "Go slowly." }]);

  const engineer = await site.as("engineer");
  expect(await failure(engineer.api.cells.release.mutate({ cell: "sim-1" }))).toMatchObject({ code: "busy" });
  await site.api.cells.release.mutate({ cell: "sim-1" });
  expect(cell.episode).toBeNull();
});

test("repair of a deployment starts from its program and its failed scenes, and reaches no other episode", async () => {
  const lab = await exploring(async (site, cell) => {
    cell.script.run = ({ slot }) => ending(slot.index === 0 ? "failed" : "succeeded");
    return { task: undefined, from: (await site.ended(await site.deploy(2))).id };
  });
  const { site, cell } = lab;
  const [failed, other] = await site.episodes();
  await lab.becomes({ phase: "repair", task: { name: task.name } });
  const workspace = await workspaceOf(site.cloud.assignments, { kind: "exploration", job: lab.id });
  expect(workspace["controller/main.ts"]).toBe(program.files["main.ts"]);
  expect(workspace[`failures/${failed.id}.json`]).toContain("failed");
  expect(await lab.refusal("report", { episode: other.id })).toMatchObject({ code: "not_found" });
  await lab.use("submit", source("repaired"));
  await lab.use("run", { scenes: [failed.id] });
  await until(() => expect(starts(cell).at(-1).seed).toBe(failed.seed));
  expect(JSON.stringify([lab.heard, workspace])).not.toContain(String(failed.seed));
});

test("replays stop where the cap on episodes leaves only the deploy phase's share", async () => {
  const lab = await exploring({ caps: { episodes: 7 } });
  await lab.solve();
  await lab.use("submit", source("first"));
  stopNeedlessly(lab.cell);
  expect(await lab.use("run", { episodes: 3 })).toMatchObject({ failed: 3, episodesLeft: 0 });
  expect(starts(lab.cell).filter(({ lift }) => lift)).toHaveLength(1);
  await lab.use("deploy");
  await lab.becomes({ state: "finished", budget: { used: { episodes: 7 } } });
});

test("an error in setting a scene up reaches the agent by no tool, since it may describe the scene", async () => {
  const reason = { code: "invalid_input", message: "The brick at 0.41 overlaps the tray." };
  const lab = await exploring();
  await lab.solve();
  await lab.use("submit", source("first"));
  vi.spyOn(lab.site.cloud.fleet.hands, "reset").mockRejectedValue(CellwrightError.from(reason));
  expect(await lab.refusal("reset")).toMatchObject({ code: "invalid_input" });
  lab.cell.script.run = () => ({ ...ending("refused"), reason });
  const { record } = lab.cell;
  vi.spyOn(lab.cell, "record").mockImplementation((kind, ...rest) =>
    kind === "episode.reset" ? undefined : record.call(lab.cell, kind, ...rest),
  );
  expect(await lab.use("run")).toMatchObject({ state: "failed", episodes: [{ outcome: "refused" }] });
  await lab.use("deploy");
  await lab.becomes({ state: "failed", reason });
  await lab.use("status");
  expect(JSON.stringify(lab.heard)).not.toContain("0.41 overlaps");
});

test.each([
  ["finish", "hold", {}],
  ["run", "gripper", { action: "open" }],
])("a call made while %s ends the agent's episode opens no other", async (ender, tool, args) => {
  const lab = await exploring();
  const { site, cell } = lab;
  await lab.solve();
  await lab.use("submit", source("first"));
  await lab.use("reset");
  cell.script.hears = ({ request }) => request?.type !== "finish";
  const caller = new AbortController();
  const ended = lab.ask(ender, {}, caller.signal);
  await until(() => expect(site.cloud.fleet.hands.isChanging("sim-1")).toBe(true));
  const late = lab.ask(tool, args);
  cell.script.hears = undefined;
  await late;
  caller.abort();
  await ended;
  expect(starts(cell).filter(({ task }) => !task)).toEqual([]);
});

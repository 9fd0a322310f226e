import { expect, test } from "vitest";
import { disposableCloud, failure, task, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { promptsAsked } from "../prompts/counts.ts";
import {
  answerReset,
  becomes,
  endless,
  expectRebuildAgrees,
  giveVerdict,
  named,
  running,
  setTime,
  starts,
  swept,
} from "./fixtures/steps.ts";

const onA = { selector: { cells: ["a"] } };
const sceneless = { ...task, scene: undefined, judge: "operator" };
const hour = 3_600_000;

test("a revoked cell that would suit does not hide why the others do not", async () => {
  const site = await disposableCloud();
  await site.addCell("real", { simulated: false });
  await site.addCell("gone");
  await site.api.cells.revoke.mutate({ cell: "gone" });
  const { waiting } = await site.deploy(1);
  expect(waiting).toMatch(/^No enrolled cell can run pick-brick: .*1 attended.*\(real\)/);
  expect(waiting).toContain("1 revoked (gone)");
});

test("an attended cell takes a simulator's task only when it is picked out, and no other takes a task with no scene", async () => {
  const site = await disposableCloud();
  const real = await site.addCell("real", { simulated: false });
  const plain = await site.deploy(1);
  expect(plain.waiting).toMatch(/No enrolled cell can run pick-brick: 1 attended.*\(real\)/);
  const sim = await site.addCell("sim");
  await site.ended(plain);
  expect(starts(real)).toEqual([]);

  await site.deploy(1, { selector: { labels: { simulated: "false" } } });
  await running(real);
  const waiting = expect.stringContaining("1 waiting for a reset (real)");
  await becomes(site, await site.deploy(1, { task: sceneless }), { waiting });
  await swept(site);
  expect(starts(sim)).toHaveLength(1);
});

test("a cell that lacks what the task needs is passed over, or refused if it is named", async () => {
  const site = await disposableCloud();
  await site.addCell("a", { profile: { cameras: {} } });
  const needy = { task: { ...task, needs: { cameras: ["wrist"], gripperWidth: 0.5 } } };
  const lack = "without the camera wrist and a gripper that opens 0.5 m";
  await becomes(site, await site.deploy(1, needy), { waiting: expect.stringContaining(lack), attempts: 0 });
  expect((await failure(site.deploy(1, { ...needy, ...onA }))).message).toContain(
    `a cannot run pick-brick: it is ${lack}`,
  );
  expect(await failure(site.deploy(1, { selector: { cells: ["b"] } }))).toMatchObject({ code: "not_found" });
  expect((await site.deploy(1, { selector: { labels: { lab: "x" } } })).waiting).toBe(
    "No enrolled cell matches lab=x.",
  );
});

test("a drained cell takes nothing, and labelling a cell brings it a waiting job", async () => {
  const site = await disposableCloud();
  await site.addCell("a");
  await site.api.cells.drain.mutate({ cell: "a" });
  await site.addCell("b");
  const job = await site.deploy(2, { selector: { labels: { lab: "x" } } });
  await site.api.cells.label.mutate({ cell: "a", set: { lab: "x" } });
  await swept(site);
  await becomes(site, job, { attempts: 0, waiting: expect.stringContaining("drained") });
  await site.api.cells.label.mutate({ cell: "b", set: { lab: "x" } });
  await site.ended(job);
  expect((await site.episodes()).map(({ cell }) => cell)).toEqual(["b", "b"]);
});

test("a higher priority takes the cell between episodes", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", endless());
  const low = await site.deploy(2);
  await running(cell);
  const high = await site.deploy(2, { priority: 1 });
  cell.script = {};
  cell.end(ending("succeeded"));
  await site.ended(low);
  expect(starts(cell).map(({ slot }) => slot.job)).toEqual([low.id, high.id, high.id, low.id]);
});

test("a disarmed cell is asked about only while a job would use it", async () => {
  const site = await disposableCloud();
  await site.addCell("a", { simulated: false, armed: false });
  await site.deploy(1);
  await swept(site);
  expect(site.cloud.scheduler.awaitingArming()).toEqual([]);
  const { id } = await site.deploy(1, onA);
  expect(site.cloud.scheduler.awaitingArming()).toEqual([{ cell: "a", job: id }]);
  await site.api.deployments.pause.mutate({ id });
  expect(site.cloud.scheduler.awaitingArming()).toEqual([]);
});

test("a deployment starts at its time, and at its cap on hours lets the running episode finish", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", endless());
  const at = Date.now() + hour;
  expect((await failure(site.deploy(1, { at: at - 2 * hour }))).message).toContain("has passed");
  const job = await site.deploy(9, { at, caps: { hours: 2 } });
  await swept(site);
  await becomes(site, job, { status: "scheduled", attempts: 0 });
  await setTime(site, at, [cell]);
  await running(cell);
  await setTime(site, at + 2 * hour, [cell]);
  cell.end(ending("succeeded"));
  expect(await site.ended(job)).toMatchObject({ status: "capped", cap: "hours", succeeded: 1, attempts: 1 });
});

test("no episode is ordered that could pass the cap on prompts", async () => {
  const site = await disposableCloud();
  const cells = await Promise.all(["a", "b", "c"].map((name) => site.addCell(name, { attended: true })));
  const job = await site.deploy(9, { task: sceneless, caps: { prompts: 5 } });
  await becomes(site, job, { active: 2 });
  await until(() => expect(cells.filter(({ prompt }) => prompt)).toHaveLength(2));
  // Two resets and two verdicts leave one call for help between them.
  expect(cells.flatMap(({ episode }) => episode?.order.mayAsk ?? []).sort()).toEqual([0, 1]);
  for (const cell of cells.filter(({ prompt }) => prompt)) await answerReset(site, cell);
  await becomes(site, job, { pending: 2, active: 0 });
  for (const episode of await site.episodes()) await giveVerdict(site, episode, true);
  const done = await site.ended(job);
  expect(done).toMatchObject({
    cap: "prompts",
    attempts: 2,
    reason: { message: expect.stringContaining("cap on prompts") },
  });
  expect(promptsAsked(site.cloud.core.store.db, job.id)).toBe(4);
});

test("the cap on prompts holds even if every reset program fails", async () => {
  const site = await disposableCloud();
  // A scripted cell that is attended always asks for a reset by hand.
  const script = { attended: true, run: () => ending("succeeded") };
  const cells = await Promise.all(["a", "b", "c"].map((name) => site.addCell(name, script)));
  const programs = { resetProgram: named("tidy"), judgeProgram: named("eye") };
  const own = { ...sceneless, judge: "program", resetProgram: "./tidy", judgeProgram: "./eye", spotCheck: 0 };
  const job = await site.deploy(9, { task: own, ...programs, caps: { prompts: 2 } });
  await becomes(site, job, { active: 1 });
  await answerReset(site, await until(() => cells.find(({ prompt }) => prompt) ?? expect.fail()));
  expect(await site.ended(job)).toMatchObject({ cap: "prompts", attempts: 1 });

  // A cap with no room for a failure still lets the programs try.
  await becomes(site, await site.deploy(1, { task: own, ...programs, caps: { prompts: 0 } }), { active: 1 });
});

test("a pause lets a program finish, withdraws an attempt that awaits its reset, and outlasts a restart", async () => {
  const site = await disposableCloud();
  const begun = [];
  const run = (order) => void begun.push(order.episode);
  const [a, b] = [await site.addCell("a", { run }), await site.addCell("b", { run, attended: true })];
  const job = await site.deploy(3, { selector: { cells: ["a", "b"] } });
  await until(() => expect(site.records("prompt.asked")).toHaveLength(1));
  await site.api.deployments.pause.mutate(job);
  await answerReset(site, b);
  await becomes(site, job, { status: "paused", active: 1 });
  a.end(ending("succeeded"));
  await becomes(site, job, { active: 0, succeeded: 1 });
  await site.restart();
  a.script = {};
  await a.connect();
  await swept(site);
  expect([begun.length, starts(a).length]).toEqual([1, 1]);
  await site.api.deployments.resume.mutate(job);
  expect(await site.ended(job)).toMatchObject({ succeeded: 3, failed: 0, attempts: 4 });
});

test.each(["cancel", "pause"])("a start that the link lost does not begin after a %s", async (verb) => {
  const site = await disposableCloud();
  let lost = 0;
  const cell = await site.addCell("a", { hears: ({ request }) => request?.type !== "start" || !++lost });
  const job = await site.deploy(1);
  await until(() => expect(lost).toBeGreaterThan(0));
  await site.api.deployments[verb].mutate(job);
  await swept(site);
  cell.script = {};
  await site.skip(2);
  await until(() => expect(site.records("attempt.declined")).toHaveLength(1));
  expect(starts(cell)).toEqual([]);
  if (verb === "cancel") return;
  await site.api.deployments.resume.mutate(job);
  expect(await site.ended(job)).toMatchObject({ succeeded: 1, failed: 0 });
});

test("a pending episode frees its cell, scores once, and can be corrected after its job has ended", async () => {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { attended: true });
  const job = await site.deploy(2, onA);
  for (const pending of [1, 2]) {
    await answerReset(site, cell);
    await becomes(site, job, { pending, done: 0 });
  }
  const [first, second] = await site.episodes();
  const correct = (success, note = "It was in the tray.") =>
    site.api.episodes.correct.mutate({ id: first.id, success, note });
  expect((await failure(correct(true))).message).toContain("awaits its first verdict");
  await Promise.all([
    giveVerdict(site, first, false),
    giveVerdict(site, first, true),
    giveVerdict(site, second, true),
  ]);
  expect(await site.ended(job)).toMatchObject({ succeeded: 1, failed: 1, attempts: 2 });

  expect((await failure(correct(true, " "))).message).toContain("say why");
  expect(await correct(true)).toMatchObject({
    ...{ outcome: "succeeded", score: "succeeded", verdict: { success: true } },
    judgements: [
      { by: "person:ada", from: "pending", to: "failed" },
      { from: "failed", to: "succeeded", note: "It was in the tray." },
    ],
  });
  expect(await failure(correct(true))).toMatchObject({ code: "conflict" });
  await becomes(site, job, { succeeded: 2, failed: 0 });
  expect(await site.api.deployments.cells.query(job)).toMatchObject([{ succeeded: 2, failed: 0 }]);
  await expectRebuildAgrees(site);
});

test("a verdict still counts after a cancel, and a crash cannot be corrected", async () => {
  const site = await disposableCloud();
  const endings = [ending("failed", "program_crashed"), ending("pending")];
  await site.addCell("a", { run: ({ slot }) => endings[slot.index] });
  const job = await site.deploy(2);
  await becomes(site, job, { pending: 1 });
  await site.api.deployments.cancel.mutate(job);
  const [crashed, pending] = await site.episodes();
  await giveVerdict(site, pending, true);
  await becomes(site, job, { state: "cancelled", succeeded: 1, failed: 1, pending: 0 });
  const refused = await failure(
    site.api.episodes.correct.mutate({ id: crashed.id, success: true, note: "x" }),
  );
  expect(refused.message).toContain("program_crashed");
});

test("a task's programs reach its cell and no other, and a stored deployment runs again", async () => {
  const site = await disposableCloud();
  const [a, b] = [await site.addCell("a"), await site.addCell("b")];
  const helped = { ...task, resetProgram: "r", judge: "program", judgeProgram: "j", photos: ["p.jpg"] };
  const photo = Buffer.from("ffd8ffe0", "hex");
  const request = {
    ...onA,
    task: helped,
    resetProgram: named("r"),
    judgeProgram: named("j"),
    photos: [{ base64: photo.toString("base64") }],
  };
  const refusal = async (change) => (await failure(site.deploy(1, { ...request, ...change }))).message;
  expect(await refusal({ judgeProgram: undefined })).toContain("names a judgeProgram");
  expect(await refusal({ photos: [{ base64: btoa("<svg/>") }] })).toContain("neither a JPEG nor a PNG");

  const done = await site.ended(await site.deploy(1, request));
  expect(await site.cloud.core.blobs.get(done.photos[0])).toEqual(photo);
  const [order] = starts(a);
  for (const { hash } of [order.program, order.resetProgram, order.judgeProgram]) {
    await a.getBlob(hash);
    expect(await failure(b.getBlob(hash))).toMatchObject({ code: "forbidden" });
  }
  await site.ended(await site.api.deployments.create.mutate({ ...done, id: undefined }));
  expect(starts(a)[1]).toEqual({ ...order, episode: expect.any(String), slot: expect.any(Object) });

  const count = async (filter) => (await site.api.episodes.list.query(filter)).items.length;
  const filters = [
    { program: "idle" },
    { program: order.program.hash, task: task.name },
    { program: "r" },
    { task: "other" },
  ];
  expect(await Promise.all(filters.map(count))).toEqual([2, 2, 0, 0]);
  expect((await site.episodes())[0]).toMatchObject({ profile: "sim-xarm6", programHash: order.program.hash });
});

test("viewers change nothing, and operators may pause but not deploy or cancel", async () => {
  const site = await disposableCloud();
  const job = await site.deploy(1);
  const [viewer, operator] = [(await site.as("viewer")).api, (await site.as("operator")).api];
  const again = { ...job, id: undefined };
  for (const call of [
    () => viewer.deployments.pause.mutate(job),
    () => viewer.episodes.correct.mutate({ id: job.id, success: true, note: "x" }),
    () => operator.deployments.create.mutate(again),
    () => operator.deployments.schedules.create.mutate({ ...again, cron: "* * * * *" }),
    () => operator.deployments.cancel.mutate(job),
  ]) {
    expect(await failure(call())).toMatchObject({ code: "forbidden" });
  }
  expect(await operator.deployments.pause.mutate(job)).toMatchObject({ paused: true });
});

import { expect, test } from "vitest";
import { failure, task, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { promptsAsked } from "./counts.ts";
import { attendedSite } from "./fixtures/attended-site.ts";
import { summarize } from "./waits.ts";

const answersTo = (cell) => cell.performed.filter(({ type }) => type === "answer");
const leftRunning = { run: () => undefined };

test("a verdict and the next reset are one prompt, counted once, announced once and answered once", async () => {
  const { site, cell, ada, only, emptied, pass, verdictAndReset } = await attendedSite();
  const { id, job, verdict, request, title } = await verdictAndReset();
  expect(title).toBe("bench: judge the last episode, then reset the scene by hand");
  expect(request.task).toEqual({ name: task.name, goal: task.goal, reset: task.reset });
  await pass(20);
  expect(site.records("prompt.notified").filter(({ data }) => data.id === id)).toHaveLength(1);
  expect(promptsAsked(site.cloud.core.store.db, job)).toBe(2);

  await ada.api.prompts.answer.mutate({ id, success: true, done: true, note: "in the tray" });
  const last = await only({ title: "bench: judge the last episode" });
  await ada.api.prompts.answer.mutate({ id: last.id, success: false });
  await emptied();
  const [first] = await site.episodes();
  expect(verdict.episode).toBe(first.id);
  expect(site.records("verdict.given")[0]).toMatchObject({
    ...{ actor: "person:ada", cell: "bench", episode: first.id, trace: first.trace },
    data: { success: true, note: "in the tray" },
  });
  expect(answersTo(cell)).toHaveLength(2);
  expect(await site.ended({ id: job })).toMatchObject({ succeeded: 1, failed: 1 });
  expect(await site.api.prompts.operatorWait.query()).toMatchObject({
    count: 3,
    byCell: [{ cell: "bench", count: 3 }],
    byOperator: [{ operator: "person:ada", count: 3 }],
  });
  expect(await site.api.prompts.operatorWait.query({ until: 1e12 })).toMatchObject({
    count: 0,
    median: null,
  });
});

test("two operators answering at once give one answer, and the loser learns who said what", async () => {
  const { site, cell, ada, ben, only, verdictAndReset } = await attendedSite();
  const { id } = await verdictAndReset();
  const results = await Promise.all([
    failure(ada.api.prompts.answer.mutate({ id, success: true, done: true })),
    failure(ben.api.prompts.answer.mutate({ id, success: false, done: true })),
  ]);
  const [given, ...others] = site.records("verdict.given");
  const message = expect.stringContaining(
    `${given.actor} judged the episode a ${given.data.success ? "success" : "failure"}`,
  );
  expect(results.filter(Boolean)).toMatchObject([{ code: "conflict", message }]);
  expect(others).toEqual([]);
  await only({ request: null });
  expect(answersTo(cell)).toHaveLength(2);
});

test("a remote operator gives the verdict, and the reset waits for someone on site", async () => {
  const { site, cell, ada, remy, only, verdictAndReset } = await attendedSite();
  const { id } = await verdictAndReset();
  const viewer = await site.as("viewer", { onSite: true });
  const refusal = async (who, reply) =>
    (await failure(who.api.prompts.answer.mutate({ id, ...reply })))?.code;
  expect(await refusal(viewer, { success: true })).toBe("forbidden");
  expect(await refusal(remy, { success: true, done: true })).toBe("forbidden");
  expect(await refusal(ada, { done: true })).toBe("invalid_input");
  expect(await refusal(ada, { success: true, done: false })).toBe("invalid_input");
  expect(await refusal(ada, {})).toBe("invalid_input");
  expect(site.records("verdict.given")).toEqual([]);

  await remy.api.prompts.claim.mutate({ id });
  await remy.api.prompts.answer.mutate({ id, success: true });
  await only({ id, title: "bench: reset the scene by hand", held: true, claim: null });
  expect(await failure(remy.api.prompts.claim.mutate({ id }))).toMatchObject({ code: "forbidden" });
  expect(answersTo(cell)).toHaveLength(1);
  expect(await refusal(ada, { done: true })).toBeUndefined();
  await until(() => expect(answersTo(cell)).toHaveLength(2));
});

test("a verdict is not announced while its cell starts another episode, but not for long", async () => {
  const { site, cell, ada, only, pass, firstReset } = await attendedSite(leftRunning);
  await ada.api.prompts.answer.mutate({ id: (await firstReset(2)).id, done: true });
  await until(() => expect(cell.prompt).toBeUndefined());
  cell.ask = () => new Promise(() => {});
  const proposal = { success: true, conditions: [] };
  cell.record("footage", {
    camera: "left",
    blob: "a".repeat(64),
    frames: [4, 5, 6].map((t) => ({ t, bytes: t })),
  });
  cell.end({ ...ending("pending"), verdict: proposal });
  await until(() => expect(site.cloud.fleet.presences.get("bench").epoch).toBe(3));
  await pass(8);
  await only({ notices: 0, verdict: { proposal, pictures: [{ camera: "left", offset: 9, bytes: 6 }] } });
  await pass(8);
  await only({ notices: 1 });
});

test("a reset shows the first frame of an earlier episode when its task has no photos", async () => {
  const { cell, ada, only, firstReset } = await attendedSite(leftRunning);
  const first = await firstReset(2);
  expect(first.request.photos).toEqual([]);
  await ada.api.prompts.answer.mutate({ id: first.id, done: true });
  await until(() => expect(cell.prompt).toBeUndefined());
  for (const [call, digit] of ["1", "2"].entries()) {
    const color = { kind: "color", blob: digit.repeat(64) };
    cell.record("call.ended", { call: call + 1, result: { cameras: { left: { color } } } });
  }
  cell.end(ending("failed"));
  await only({ verdict: null, request: { photos: ["1".repeat(64)] } });
});

test("claims are exclusive, can be handed or taken over, and lapse", async () => {
  const { site, ada, ben, only, pass, firstReset } = await attendedSite();
  const { id } = await firstReset();
  await site.as("viewer", { name: "vic", onSite: true });
  await ada.api.prompts.claim.mutate({ id });
  expect(await failure(ben.api.prompts.claim.mutate({ id }))).toMatchObject({ code: "conflict" });
  expect(await failure(ben.api.prompts.release.mutate({ id }))).toMatchObject({ code: "conflict" });
  const handOver = (to) => failure(ada.api.prompts.handOver.mutate({ id, to }));
  expect(await handOver("nobody")).toMatchObject({ code: "not_found" });
  expect(await handOver("vic")).toMatchObject({ code: "forbidden" });
  expect(await handOver("remy")).toMatchObject({ code: "forbidden" });
  await handOver("ben");
  await only({ claim: { holder: "person:ben", by: "person:ada" } });
  expect((await ben.api.prompts.release.mutate({ id })).claim).toBeNull();
  await ben.api.prompts.claim.mutate({ id });
  await ada.api.prompts.claim.mutate({ id, takeOver: true });
  await pass(160);
  await only({ claim: { holder: "person:ada" } });
  await pass(24);
  await only({ claim: null, escalations: 0 });
});

test("an unanswered prompt escalates, loses its claim, and then waits twice as long", async () => {
  const { site, ada, only, pass, firstReset } = await attendedSite();
  expect(await site.api.prompts.settings.query()).toEqual({ escalateAfter: 300 });
  await site.api.prompts.configure.mutate({ escalateAfter: 20 });
  await ada.api.prompts.claim.mutate({ id: (await firstReset()).id });
  await pass(21);
  await only({ escalations: 1, notices: 2, claim: null });
  await pass(21);
  await only({ escalations: 1 });
  await pass(20);
  await only({ escalations: 2, notices: 3 });
});

test("prompts survive restarts and a rebuild, and an answer is delivered after both sides restart", async () => {
  let deaf = false;
  const hears = ({ request }) => !(deaf && request?.type === "answer");
  const { site, cell, ada, only, verdictAndReset } = await attendedSite({ hears });
  const { id } = await verdictAndReset();
  await site.cloud.prompts.sweep();
  deaf = true;
  await ada.api.prompts.answer.mutate({ id, success: true, done: true });
  await cell.vanish();
  const before = await only({ state: "delivering", online: false });
  const history = await site.api.prompts.history.query();
  await site.restart({ rebuild: true });
  await only(before);
  expect(await site.api.prompts.history.query()).toEqual(history);

  deaf = false;
  await cell.boot().connect();
  await until(async () => expect((await site.api.prompts.get.query({ id })).state).toBe("closed"));
  expect(site.records("prompt.closed")[1].actor).toBe("person:ada");
});

test("a reset that cannot be delivered in time never moves the arm, and is asked again", async () => {
  let deaf = true;
  const hears = ({ request }) => !(deaf && request?.type === "answer");
  const { site, cell, ada, only, pass, firstReset } = await attendedSite({ hears });
  const { id } = await firstReset();
  await ada.api.prompts.answer.mutate({ id, done: true });
  await pass(32);
  await only({ state: "open", request: { answer: null, expired: { by: "person:ada" } } });
  deaf = false;
  await pass(8);
  await cell.report();
  expect(answersTo(cell)).toEqual([]);

  await cell.vanish();
  await only({ online: false, held: false });
  expect(await failure(ada.api.prompts.answer.mutate({ id, done: true }))).toMatchObject({ code: "offline" });
  expect(site.records("prompt.answered")).toHaveLength(1);
});

test("a hands-on reset outlives its episode and closes at the cell, while a call for help lapses", async () => {
  const { site, cell, ada, inbox, only, emptied, firstReset } = await attendedSite();
  const { id, job, request } = await firstReset();
  cell.ask({ kind: "help", handsOn: false, message: "Which brick?" });
  await until(async () => expect(await inbox()).toHaveLength(2));
  await site.api.deployments.cancel.mutate({ id: job });
  await only({ id });
  cell.record(
    "prompt.closed",
    { id: request.id, answer: { ok: true, note: "" } },
    { actor: "person:at-cell" },
  );
  await emptied();
  const late = await failure(ada.api.prompts.answer.mutate({ id, done: true }));
  expect(late.message).toBe("Too late: person:at-cell said that the reset is done.");
  expect((await site.api.prompts.history.query()).items).toMatchObject([
    { title: "bench: help the program", answeredBy: null, waited: null },
    { id, answeredBy: "person:at-cell" },
  ]);
});

test("another cell cannot close or displace a prompt by naming its id", async () => {
  const { site, inbox, firstReset } = await attendedSite();
  const { id, request } = await firstReset();
  const other = await site.addCell("other", { armed: false });
  other.record("prompt.closed", { id: request.id, answer: { ok: true, note: "" } });
  other.record("prompt.asked", { id: request.id, kind: "help", handsOn: false, message: "" });
  await until(async () => expect(await inbox()).toMatchObject([{ id, state: "open" }, { cell: "other" }]));
});

test("jobs that wait on a disarmed cell ask once, across a restart, until it is armed", async () => {
  const { site, cell, ada, only, emptied, pass } = await attendedSite({ attended: false, armed: false });
  const [job] = await Promise.all([site.deploy(1), site.deploy(1)]);
  await pass(4);
  const { id, request } = await only({ title: "bench: arm the cell" });
  expect(request.message).toContain("cellwright arm bench");
  expect(await failure(ada.api.prompts.answer.mutate({ id, done: true }))).toMatchObject({
    code: "invalid_input",
  });
  await cell.vanish();
  await site.restart();
  await pass(4);
  await cell.connect();
  await pass(4);
  await only({ id, notices: 1 });

  await site.api.cells.arm.mutate({ cell: "bench", clears: [] });
  await pass(4);
  await emptied();
  expect(promptsAsked(site.cloud.core.store.db, job.id)).toBe(0);
});

test("a request to arm names the hold, and closes when no job waits", async () => {
  const { site, cell, only, emptied, pass } = await attendedSite({ simulated: false });
  const hold = { id: "f".repeat(32), kind: "fault", by: "cell:bench", reason: "collision" };
  cell.holds.push(hold);
  await cell.report();
  const { id } = await site.deploy(1, { task: { ...task, judge: "operator" } });
  await pass(4);
  const { message } = (await only({ title: "bench: arm the cell" })).request;
  expect(message).toContain("held by cell:bench (collision)");
  expect(message).toContain(`cellwright-edge arm --clear ${hold.id}`);
  await site.api.deployments.cancel.mutate({ id });
  await pass(4);
  await emptied();
});

test("percentiles of waits are interpolated between ranks", () => {
  expect(summarize([100, 3, 20, 1])).toEqual({ count: 4, median: 11.5, p90: expect.closeTo(76) });
  expect(summarize([7])).toEqual({ count: 1, median: 7, p90: 7 });
});

test("a call for help outlasts a long drop of the link, since its cell still waits", async () => {
  const { site, cell, ada, only, emptied } = await attendedSite({ attended: false, ...leftRunning });
  await site.deploy(1);
  await until(() => expect(cell.episode).not.toBeNull());
  const answered = cell.ask({ kind: "help", handsOn: false, message: "Which brick?" });
  const { id } = await only({ state: "open" });
  await cell.vanish();
  await only({ online: false });
  await site.skip(24);
  expect(site.records("attempt.lost")).toHaveLength(1);
  await cell.connect();
  await ada.api.prompts.answer.mutate({ id, done: true, note: "The red one." });
  expect(await answered).toMatchObject({ note: "The red one." });
  await emptied();
});

test("revoking a cell closes its reset, and leaves its verdict to be given", async () => {
  const { site, ada, only, emptied, verdictAndReset } = await attendedSite();
  const { id } = await verdictAndReset();
  await site.api.cells.revoke.mutate({ cell: "bench" });
  expect(await only({ id })).toMatchObject({ title: "bench: judge the last episode" });
  await ada.api.prompts.answer.mutate({ id, success: true });
  await emptied();
});

test("a reset that joins a verdict which has long gone unanswered is announced at once", async () => {
  const { site, ada, only, pass, firstReset } = await attendedSite();
  await site.api.prompts.configure.mutate({ escalateAfter: 60 });
  await ada.api.prompts.answer.mutate({ id: (await firstReset()).id, done: true });
  const { id } = await only({ title: "bench: judge the last episode" });
  await pass(3);
  await pass(61);
  await only({ escalations: 1, notices: 2 });

  await site.deploy(1, { task: { ...task, judge: "operator" } });
  await only({ id, request: { state: "open" } });
  await pass(1);
  expect(site.records("prompt.notified").filter(({ data }) => data.id === id)).toHaveLength(2);
});

import { expect, test } from "vitest";
import { failure, task } from "../../fixtures/disposable-cloud.ts";
import { promptsAtWorst } from "../../jobs/fit.ts";
import { answerReset, running, setTime } from "../../jobs/fixtures/steps.ts";
import { causeOf } from "../../people/credentials.ts";
import { exploring, source } from "./fixtures/exploring.ts";
import { lastCallSeconds, wrapUpSeconds } from "./plan.ts";

const assignmentOf = ({ site, assignment }) => site.cloud.assignments.get(assignment);

test("the cap on time ends a hand episode, and the assignment closes a moment later", async () => {
  const lab = await exploring({ caps: { hours: 0.01 } }, { byHand: () => "failed" });
  await lab.use("reset");
  await setTime(lab.site, Date.now() + 40_000, [lab.cell]);
  await lab.becomes({ state: "capped", cap: "hours" });
  await lab.freed();
  expect(assignmentOf(lab).state).not.toBe("closed");
  await setTime(lab.site, Date.now() + wrapUpSeconds * 1000);
  lab.site.cloud.explorations.tick();
  await lab.site.settle();
  expect(assignmentOf(lab).state).toBe("closed");
});

test("the cap on spend interrupts a run, and closes the assignment at once", async () => {
  const lab = await exploring({ caps: { spend: 2 } }, { run: () => undefined });
  await lab.solve();
  await lab.use("submit", source("first"));
  const run = lab.use("run");
  await running(lab.cell);
  await lab.site.cloud.assignments.transcripts.spend(
    lab.assignment,
    { session: "s", usd: 2 },
    causeOf("owner"),
  );
  await lab.becomes({ state: "capped", cap: "spend", runs: [{ state: "cancelled" }] });
  await Promise.all([run, lab.freed()]);
  expect(assignmentOf(lab).state).toBe("closed");
});

test("the cap on episodes keeps the deploy phase's share, and ends a job that does not use it", async () => {
  const lab = await exploring({ caps: { episodes: 4 } });
  const { site } = lab;
  const tooFew = site.api.explorations.create.mutate({ task, caps: { episodes: 20 } });
  expect((await failure(tooFew)).message).toMatch(/reserves 20 episodes/);
  await lab.solve();
  await lab.use("submit", source("first"));
  expect(await lab.refusal("run", { episodes: 2 })).toMatchObject({ code: "expired" });
  expect(await lab.use("run")).toMatchObject({ episodesLeft: 0 });
  expect((await lab.refusal("reset")).message).toMatch(/Deploy your best version/);
  await lab.becomes({ state: "running" });
  await setTime(site, Date.now() + (lastCallSeconds + 1) * 1000);
  await lab.becomes({ state: "capped", cap: "episodes" });
});

test("the cap on prompts ends a program whose daemon lets it keep asking for help", async () => {
  const script = { attended: true, run: () => undefined };
  const lab = await exploring({ cell: "sim-1", deployEpisodes: 1, caps: { prompts: 5 } }, script);
  const { site, cell } = lab;
  await lab.use("reset");
  await answerReset(site, cell);
  await lab.use("finish");
  await lab.use("submit", source("first"));
  const run = lab.use("run");
  await answerReset(site, cell);
  for (const _ of [1, 2, 3]) {
    cell.ask({ kind: "help", handsOn: false });
    await answerReset(site, cell);
  }
  cell.ask({ kind: "help", handsOn: false });
  await lab.becomes({ state: "capped", cap: "prompts" });
  await Promise.all([run, lab.freed()]);
});

test("prompts are set aside for a reset program or a judge program that fails", () => {
  const alone = { ...task, resetProgram: "reset", judge: "program", spotCheck: 0 };
  expect(promptsAtWorst(alone, true)).toEqual({ reset: 1, verdict: 1 });
  expect(promptsAtWorst({ ...alone, spotCheck: 0.1 }, true)).toEqual({ reset: 2, verdict: 1 });
  expect(promptsAtWorst(task, false)).toEqual({ reset: 0, verdict: 0 });
});

test("an agent that vanishes leaves the cell free, and the exploration open for another", async () => {
  const lab = await exploring({}, { byHand: () => "failed" });
  await lab.use("reset");
  await lab.site.cloud.assignments.leave(lab.assignment, { keepToken: false });
  expect(lab.cell.episode).toBeNull();
  await lab.becomes({ state: "running", control: "nobody" });
});

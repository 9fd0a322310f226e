import { expect, test } from "vitest";
import { disposableCloud, task, until } from "../fixtures/disposable-cloud.ts";
import { ending } from "../fixtures/scripted-cell.ts";
import { compare, reaches } from "../lab/comparison/fixtures/sides.ts";
import { bySkill, edit, files, searching } from "../lab/search/fixtures/searching.ts";
import { answerReset, named, running } from "./fixtures/steps.ts";

/** Starts a job whose cap covers one episode on an attended cell, which takes it before an unattended one joins. */
async function onMixedCells(start, joins = true) {
  const site = await disposableCloud();
  const attended = await site.addCell("a", { attended: true, run: () => ending("succeeded") });
  const unattended = await site.addCell("b");
  await unattended.vanish();
  await until(() => expect(site.cloud.fleet.presences.get("b")).toBeUndefined());
  const job = await start(site, { selector: { cells: ["a", "b"] }, caps: { prompts: 2 } });
  await running(attended);
  if (joins) await unattended.connect();
  await answerReset(site, attended);
  return { site, job };
}

test("a blind comparison ends at its cap once that leaves too little for a pair's own cell", async () => {
  const { site, job } = await onMixedCells(compare);
  expect(await reaches(site, job, { state: "finished" })).toMatchObject({ cap: "prompts", prompts: 1 });
});

test("a rollout ends at its cap once that leaves too little for its stage's cells", async () => {
  const { site, job } = await onMixedCells((site, terms) => site.deploy(30, { ...terms, rollout: {} }));
  expect(await site.ended(job)).toMatchObject({ cap: "prompts", succeeded: 1 });
});

test("a revoked cell that would need no operator keeps no deployment waiting at its cap", async () => {
  const { site, job } = await onMixedCells(async (site, terms) => {
    const job = await site.deploy(30, terms);
    await site.api.cells.revoke.mutate({ cell: "b" });
    return job;
  }, false);
  expect(await site.ended(job)).toMatchObject({ cap: "prompts", succeeded: 1 });
});

const selfServing = {
  task: { ...task, judge: "program", resetProgram: "./tidy", judgeProgram: "./eye", spotCheck: 0 },
  resetProgram: named("tidy"),
  judgeProgram: named("eye"),
  program: { name: "draft", files, params: { skill: 0 } },
};

test.each([2, 3, 9, 30])(
  "a search keeps a cap of %i prompts though every reset program fails",
  async (prompts) => {
    // A scripted cell that is attended always asks for a reset by hand.
    const terms = { ...selfServing, cells: 4, script: { attended: true }, prompts };
    const lab = await searching([edit({ skill: 1 }), edit({ skill: 0.9 })], terms);
    const search = await until(async () => {
      for (const cell of lab.cells) if (cell.prompt) await answerReset(lab.site, cell).catch(() => {});
      const search = await lab.now();
      expect(search.state).toBe("finished");
      return search;
    });
    await until(() => expect(lab.cells.filter(({ episode }) => episode)).toEqual([]));
    const asked = lab.cells.flatMap(({ journal }) =>
      journal.lines.filter((line) => line.includes('"prompt.asked"')),
    );
    expect(asked.length).toBeGreaterThan(0);
    expect(asked.length).toBeLessThanOrEqual(prompts);
    // The confirmation has its share, whatever the race has met.
    if (prompts === 30) expect(search.result.pairs).toBeGreaterThan(0);
  },
);

test.each([0, 1, 2])(
  "a cap of %i prompts cuts no search short whose programs need no operator",
  async (prompts) => {
    const lab = await searching([edit({ skill: 1 }), edit({ skill: 0.9 })], {
      ...selfServing,
      script: { run: bySkill },
      prompts,
    });
    expect(await lab.ended()).toMatchObject({ confirmed: true, cap: null, closed: "The script has ended." });
  },
);

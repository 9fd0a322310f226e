import { expect, test } from "vitest";
import { task, until } from "../fixtures/disposable-cloud.ts";
import { bySkill, edit, files, searching } from "../lab/search/fixtures/searching.ts";
import { answerReset, named } from "./fixtures/steps.ts";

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

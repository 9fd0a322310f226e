import { disposableCloud, task } from "@cellwright/cloud/fixtures/disposable-cloud";
import { named } from "@cellwright/cloud/jobs/fixtures/steps";
import { bySkill, edit, files, searching } from "@cellwright/cloud/lab/search/fixtures/searching";
import { findSearch } from "@cellwright/cloud/lab/search/history";
import { expect, test } from "vitest";
import {
  button,
  expectAccessible,
  fill,
  markup,
  openOnPhone,
  press,
  region,
  see,
} from "../fixtures/console.ts";

test("a search is undecided until it is confirmed, and then is in the matrix, walked by keyboard and promoted", async () => {
  const firmer = { ...files, "main.ts": "export function main() { return 'firmly'; }" };
  const moves = [
    edit({ skill: 0 }, 0, { name: "Do nothing", probe: true }),
    edit({ skill: 1 }, 0, { name: "Grip firmly", thought: markup, files: firmer }),
  ];
  const { site, cells, id, ended } = await searching(moves, { episodes: 120 });
  // Its confirmation stalls after two pairs, which are too few to confirm anything.
  let allowed = 4;
  const stalls = () => findSearch(site.cloud.core.store.db, id).phase === "confirm" && allowed-- <= 0;
  for (const cell of cells) cell.script.run = (order) => (stalls() ? undefined : bySkill(order));
  const page = await openOnPhone(site, `/search/?id=${id}`);
  await see(region(page, "Verdict"), "Undecided");
  expect(await page.locator("[aria-current=step]").innerText()).toMatch(/^Confirm/);
  expect(await button(page, "Promote").count()).toBe(0);
  for (const cell of cells) {
    cell.script.run = bySkill;
    if (cell.episode) cell.end(bySkill(cell.episode.order));
  }
  await ended();
  await see(region(page, "Verdict"), "Confirmed");

  await page.getByRole("link", { name: "Lab", exact: true }).click();
  const entry = region(page, "Gains by program and optimizer").getByRole("link");
  expect(await entry.textContent()).toMatch(/^Confirmed\+\d+.*skill/);
  await expectAccessible(page);
  await entry.click();

  await see(region(page, "Verdict"), "No earlier search started from this baseline on this task.");
  const best = page.getByRole("radio", { checked: true });
  expect(await best.getAttribute("aria-label")).toMatch(
    /^2\. Grip firmly, \+\d.*from the baseline.*best, revert$/,
  );
  const candidate = region(page, "Candidate");
  await see(candidate, markup);
  await see(candidate, "0.2 → 1");
  await candidate.getByText("'firmly'").last().waitFor();
  await expectAccessible(page);
  await press(candidate, "Credit");
  await candidate.getByText(/won [1-9]\d* and lost 0/).waitFor();

  await best.press("ArrowLeft");
  await see(candidate, "probe");
  await press(candidate, "Diff");
  await see(candidate, "0.2 → 0");

  for (const cell of cells) cell.script.run = () => undefined;
  await press(page, "Promote");
  await fill(page, "Stage 1 minimum success, %", "60");
  expect((await site.api.deployments.list.query({})).items).toEqual([]);
  await press(page, "Start rollout");
  await page.waitForURL(/\/deployment\//);
  const { promoted, comparison } = await site.api.searches.get.query({ id });
  expect(page.url()).toContain(promoted);
  const { program, rollout } = await site.api.deployments.get.query({ id: promoted });
  expect([program.params.skill, rollout.stages[0].minSuccess]).toEqual([1, 0.6]);

  const { run } = await site.api.comparisons.get.query({ id: comparison });
  await page.goto(`${site.cloud.url}/deployment/?id=${run}`);
  await page.getByRole("link", { name: /^comparison / }).click();
  await region(page, "Pairs").getByRole("link", { name: "Pair 1: the candidate scored 1" }).waitFor();
  await expectAccessible(page);
});

test("a blind comparison shows no standing until it is cancelled, and the forms start a search and a comparison", async () => {
  const site = await disposableCloud();
  await site.addCell("bench", { attended: true });
  const asked = { baseline: named("yak"), candidate: named("zebra"), task: { ...task, judge: "operator" } };
  const { id } = await site.api.comparisons.create.mutate(asked);
  const page = await openOnPhone(site, `/comparison/?id=${id}`);
  await see(page, "Blind until it ends");
  expect(await page.locator("main a").count()).toBe(0);
  await press(page, "Cancel");
  await press(page, "Cancel comparison");
  await see(region(page, "Verdict"), "No pair is scored");

  await page.goto(`${site.cloud.url}/lab/new-search/`);
  await page.getByLabel("Optimizer").selectOption("kdloop");
  await fill(page, "Most episodes", "200");
  await expectAccessible(page);
  await press(page, "Start search");
  await region(page, "Budget")
    .getByText(/of 200, \d+ kept to confirm/)
    .waitFor();
  expect((await site.api.searches.list.query()).items).toMatchObject([{ optimizer: "kdloop" }]);
  await press(page, "Pause");
  await see(page, "Resume");

  await page.goto(`${site.cloud.url}/lab/new-comparison/`);
  await page.getByLabel("Candidate").selectOption("pick-brick-naive");
  await press(page, "Start comparison");
  await page.getByRole("heading", { name: "pick-brick-naive against pick-brick" }).waitFor();

  await page.goto(`${site.cloud.url}/deployments/new/?program=explore-eqa-rules`);
  expect(await page.getByLabel("Task", { exact: true }).inputValue()).toBe("answer-question");
});

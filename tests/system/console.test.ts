import { eventually } from "@cellwright/host/fixtures/waits";
import { expect, test } from "vitest";
import {
  cellCard,
  consoleUnderTest,
  expectAccessible,
  markup,
  phone,
  press,
  region,
  see,
} from "../fixtures/console.ts";

const site = consoleUnderTest("--sim", 2);
const { lab, open } = site;

test("the printed link shows the cells, and an episode arrives live with its frames, calls and verdict", async () => {
  const page = await open();
  await see(cellCard(page, "sim-1"), "Ready");
  await see(cellCard(page, "sim-2"), "Ready");
  await see(page, "No episodes yet");
  expect(page.url()).toBe(`${site.cloud.url}/`);

  await lab.deploy("pick-brick", 1, "--seed", 1);
  const tile = region(page, "Latest episodes").getByRole("link", { name: /Succeeded.*pick-brick #1/ });
  await tile.waitFor();
  await expectAccessible(page);
  await tile.click();

  await see(region(page, "Verdict"), "Succeeded");
  await see(region(page, "Verdict"), "Met");
  const loaded = (images) => images.filter(({ naturalWidth }) => naturalWidth > 0).map(({ alt }) => alt);
  await eventually(async () =>
    expect((await page.locator("figure img").evaluateAll(loaded)).sort()).toEqual(
      ["left", "right", "wrist"].map((camera) => `Colour from ${camera}`),
    ),
  );
  await press(page, "Depth");
  await page.getByRole("img", { name: "Depth from wrist" }).waitFor();
  expect(await page.locator("figure", { hasText: "wrist" }).innerText()).toMatch(/0\.\d\d\s*\d\.\d\d m/);

  const timeline = region(page, "Timeline");
  const move = timeline.locator("details", { hasText: "move_pose" }).first();
  await move.locator("summary").click();
  await move.getByText('"error_mm"').waitFor();
  expect(await timeline.innerText()).toMatch(/share of brick seen in the tray\s+passed at .* margin \d/);
  await expectAccessible(page);
});

test("a failed episode leads with the check that stopped it, and a program's text stays text", async () => {
  lab.write({
    "doubter/main.ts": `export async function main(ctx) {
      await ctx.log(${JSON.stringify(markup)});
      await ctx.check("<b>gap</b>", 3, { max: 2 });
    }`,
  });
  const { id } = await lab.deploy("./doubter", 1, "--wait");
  const page = await open(site.address(`/deployment/?id=${id}`), { colorScheme: "dark" });
  await page.getByText("95% interval 0% to 79.3%").waitFor();
  expect(page.url()).toBe(`${site.cloud.url}/deployment/?id=${id}`);
  await expectAccessible(page);

  await page.getByRole("link", { name: /Failed.*doubter #1/ }).click();
  await region(page, "Verdict").getByText('Check "<b>gap</b>" failed').waitFor();
  await see(region(page, "Timeline"), markup);
  await expectAccessible(page);
});

test("on a phone, held cells keep a new deployment waiting, and re-arming names the hold that it clears", async () => {
  const page = await open(site.cloud.console, phone);
  await page.getByRole("link", { name: "New deployment" }).click();
  await press(page, "Hold all");
  await see(page, "Held: sim-1, sim-2.");
  await page.getByRole("spinbutton", { name: "Episodes" }).fill("7");
  await expectAccessible(page);
  await press(page, "Deploy");
  await page.getByText("2 held until a person re-arms").waitFor();
  await page.getByText("0 of 7 scored").waitFor();
  await press(page, "Cancel");
  await press(page, "Cancel deployment");
  await see(page, "Cancelled");

  await page.getByRole("link", { name: "Fleet", exact: true }).click();
  for (const cell of ["sim-1", "sim-2"]) {
    await press(page, `Re-arm ${cell}`);
    await page.getByRole("dialog").getByText("Held from the console.").waitFor();
    await expectAccessible(page);
    await press(page, "Clear 1 hold and arm");
    await see(cellCard(page, cell), "Ready");
  }
  expect((await lab.cellwright("cells")).map(({ holds }) => holds)).toEqual([[], []]);
});

test("without a good token the console asks for one, and shows nothing else", async () => {
  const page = await open(`${site.cloud.url}/#token=wrong`);
  await page.getByText("The token is missing or wrong").waitFor();
  expect(await page.locator("body").innerText()).not.toContain("sim-1");
  await expectAccessible(page);
  await press(page, "Use the owner's link");
  await page.getByLabel("Link or token").fill(site.cloud.console);
  await press(page, "Sign in");
  await see(cellCard(page, "sim-1"), "Ready");
});

test("when the cloud goes, no cell looks well and a hold says that it failed; when it returns, so does the page", async () => {
  const page = await open();
  await see(cellCard(page, "sim-1"), "Ready");
  await cellCard(page, "sim-1").getByText(/^Live/).waitFor();
  await site.cloud.stop();
  await page.getByText(/how things stood \d+ s ago/).waitFor();
  await see(cellCard(page, "sim-1"), "Unknown");
  await cellCard(page, "sim-1").getByText("Not live").waitFor();
  await press(page, "Hold sim-1");
  await page.getByText("The hold may not have reached sim-1").waitFor();

  site.cloud = await lab.up("--sim", 1, "--port", new URL(site.cloud.url).port);
  await see(cellCard(page, "sim-1"), "Ready");
  await see(cellCard(page, "sim-2"), "Offline");
  await press(page, "Hold sim-2");
  await see(cellCard(page, "sim-2"), "Hold unconfirmed");
  await expectAccessible(page);
});

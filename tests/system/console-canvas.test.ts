import { connect } from "@cellwright/cloud/api/client";
import { eventually } from "@cellwright/host/fixtures/waits";
import { parseGraph, printGraph } from "@cellwright/protocol/graph/format";
import { expect, test } from "vitest";
import { card, dragWire, dropNode, offer, pick, wires } from "../fixtures/canvas.ts";
import {
  button,
  consoleUnderTest,
  desk,
  expectAccessible,
  fill,
  markup,
  phone,
  press,
  region,
  see,
  shown,
} from "../fixtures/console.ts";

const site = consoleUnderTest("--sim", 1);
const programs = () => connect(site.cloud).api.programs;
const { address } = site;
const sum = (b) => ({
  "graph.json": printGraph({
    version: 1,
    budget: 10,
    description: markup,
    nodes: { add: { use: "math/add", values: { a: 1, b } } },
    wires: [],
  }),
});

async function setConstant(page, id, port, text) {
  await pick(page, id);
  await page.getByLabel(`Source of ${port}`).selectOption("A constant");
  await fill(page, port, text);
  await page.keyboard.press("Enter");
}

test("a looping graph is built by dragging, has a bad wire refused, is undone in part and saved", async () => {
  const page = await site.open(address("/programs/"), desk);
  await press(page, "New graph");
  await fill(page, "Name", "count");
  await press(page, "Create");
  await dropNode(page, "math/add", 130, 170);
  await dropNode(page, "math/compare", 380, 70);
  await dropNode(page, "flow/until", 630, 190);
  await region(page, "Problems").getByText("add.a: nothing feeds it").waitFor();

  await dragWire(page, "add.sum", "until.stop");
  await see(page, "until.stop: it takes bool, and add.sum gives number.");
  expect(await wires(page).count()).toBe(0);

  await dragWire(page, "add.sum", "compare.a");
  await dragWire(page, "compare.holds", "until.stop");
  await dragWire(page, "add.sum", "until.value");
  await dragWire(page, "until.again", "add.a");
  await fill(page, "Initial value", "none");
  await press(page, "Add back-edge");
  await see(page, "It takes number, written as JSON.");
  await fill(page, "Initial value", "0");
  await press(page, "Add back-edge");
  await see(page, "starts as 0");
  await see(card(page, "compare"), "loop");
  await setConstant(page, "add", "b", "1");
  await setConstant(page, "compare", "b", "3");
  await see(page, "No problems");

  await pick(page, "compare");
  await page.keyboard.press("Delete");
  await eventually(async () => expect(await wires(page).count()).toBe(2));
  await page.keyboard.press("Control+z");
  await see(page, "No problems");
  await expectAccessible(page);

  await page.reload();
  await see(page, "starts as 0");
  await press(page, "Save");
  await fill(page, "Message", "Count to three");
  await press(page, "Save version");
  await see(region(page, "Versions"), "Count to three");
  const saved = await programs().open.query({ name: "count" });
  expect(saved).toMatchObject({ version: 2, problems: [] });
  expect(parseGraph(saved.files["graph.json"], "graph.json").wires).toContainEqual({
    from: "until.again",
    to: "add.a",
    initial: 0,
  });

  await press(page, "Arrange");
  await press(page, "Save");
  await press(page, "Save version");
  await see(page, "Version 3.");
  const moved = await programs().open.query({ name: "count" });
  expect(moved.hash).toBe(saved.hash);
  expect(moved.layout).not.toEqual(saved.layout);

  await dropNode(page, "cell/observe", 130, 20);
  await press(page, "Start paused");
  await see(card(page, "observe"), "Next");
  expect(await card(page, "observe").locator("img").count()).toBe(0);
  await press(page, "Step");
  await see(card(page, "add"), "Next");
  expect(await shown(card(page, "observe").locator("img"))).toBe(320);
  await press(page, "Step");
  await see(card(page, "compare"), "Next");
  await see(page.locator(".wire-label"), "1");
  await press(page, "Resume");
  await pick(page, "until");
  await see(region(page, "Firing"), "until in round 3");
  await press(page, "Discard");
  await press(page, "Discard changes");

  await page.getByRole("link", { name: "Deploy count version 3" }).first().click();
  await page.getByRole("option", { name: "count, version 3", selected: true }).waitFor({ state: "attached" });
});

test("a node is written, grouped and pasted in another tab, and a save over a newer version is noticed", async () => {
  for (const name of ["shared", "other"]) await programs().save.mutate({ name, base: null, files: sum(1) });
  const page = await site.open(address("/program/?name=shared"), desk);
  await press(page, "New file");
  await fill(page, "Name", "scale");
  await press(page, "Create");
  await region(page, "Source").getByText("outputs:").click();
  await page.keyboard.press("Home");
  await page.keyboard.type('exits: { enough: "bool" }, ');
  await card(page, "scale").getByText("enough").waitFor();
  await press(page, "Close");

  await pick(page, "scale");
  await page.getByLabel("Wire value from").selectOption("add.sum");
  await press(page, "Group");
  await fill(page.getByRole("dialog"), "Name", "inner");
  await press(page.getByRole("dialog"), "Group");
  await card(page, "inner").locator("strong").dblclick();
  await card(page, "in").waitFor();
  await press(page.getByRole("navigation", { name: "Open graph" }), "shared");
  await pick(page, "inner");
  await page.keyboard.press("Control+c");

  const tab = await page.context().newPage();
  await tab.goto(`${site.cloud.url}/program/?name=other`);
  await card(tab, "add").waitFor();
  await tab.keyboard.press("Control+v");
  await offer(tab, "./nodes/scale.ts#scale").waitFor();
  await tab.close();

  await programs().save.mutate({ name: "shared", base: 1, files: sum(2) });
  await press(page, "Save");
  await press(page, "Save version");
  await page.getByLabel("Save mine after version 2").check();
  expect((await programs().open.query({ name: "shared" })).version).toBe(2);
  await press(page, "Save version");
  await see(page, "Version 3.");
  expect(Object.keys((await programs().open.query({ name: "shared" })).files)).toEqual([
    "graph.json",
    "inner.graph.json",
    "nodes/scale.ts",
  ]);
});

test("a viewer on a phone reads a graph that has no layout, and can change nothing", async () => {
  await programs().save.mutate({ name: "shown", base: null, files: sum(1), message: markup });
  const page = await site.join("vi", ["--role", "viewer"], { ...phone, colorScheme: "dark" });
  await page.goto(`${site.cloud.url}/program/?name=shown`);
  await see(region(page, "Versions"), markup);
  await pick(page, "add");
  await page.keyboard.press("Delete");
  expect(await page.getByLabel("Name", { exact: true }).isDisabled()).toBe(true);
  expect(await button(page, "Save").or(region(page, "Palette")).count()).toBe(0);
  await expectAccessible(page);
});

test("two tabs on one program each keep their own unsaved work", async () => {
  await programs().save.mutate({ name: "twice", base: null, files: sum(2) });
  const first = await site.open(address("/program/?name=twice"), desk);
  await dropNode(first, "math/compare", 380, 70);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await card(second, "compare").waitFor();
  await dropNode(second, "flow/until", 630, 390);
  await card(second, "until").waitFor();
  await eventually(async () => expect(await first.evaluate(() => localStorage.length)).toBe(2));
  await Promise.all([first.reload(), second.reload()]);
  await card(second, "until").waitFor();
  await card(first, "compare").waitFor();
  expect(await card(first, "until").count()).toBe(0);
});

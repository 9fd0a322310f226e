import { readFileSync } from "node:fs";
import { eventually } from "@cellwright/host/fixtures/waits";
import { packagePath } from "@cellwright/host/package-path";
import { expect, test } from "vitest";
import {
  button,
  cellCard,
  choosePassword,
  consoleUnderTest,
  expectAccessible,
  fill,
  password,
  phone,
  press,
  region,
  see,
  shown,
} from "../fixtures/console.ts";

const site = consoleUnderTest("--sim", 0);
const { lab, open, join } = site;

const go = (page, section) => page.getByRole("navigation").getByRole("link", { name: section }).click();
const stepClear = (page) => page.getByLabel("Everyone is clear of the arm").check();

test("an admin signs in, enrols a cell, schedules a rollout, resets it from a phone, holds it and opens the trace", async () => {
  const page = await join("ada", ["--role", "admin", "--on-site"], {});
  expect(page.url()).toBe(`${site.cloud.url}/`);
  await page.getByRole("link", { name: "Settings for ada" }).click();
  await press(page, "Sign out");
  await fill(page, "Name", "ada");
  await fill(page, "Password", "not her password");
  await press(page, "Sign in");
  await page.locator("form").getByRole("alert").waitFor();
  await expectAccessible(page);
  await fill(page, "Password", password);
  await press(page, "Sign in");

  await press(page, "Enrol a cell");
  await fill(page, "Name", "bench");
  await fill(page, "Labels", "room=b12");
  await expectAccessible(page);
  await press(page, "Make the command");
  const command = await page.getByText(/^cellwright-edge run/).innerText();
  const profile = readFileSync(packagePath("firmware-configs/profiles/sim-xarm6.yaml"), "utf8");
  lab.write({ "bench.yaml": profile.replace("simulation: {}", "simulation: { operator: true }") });
  const [program, ...args] = command.replace("PROFILE", "bench.yaml").split(" ");
  await lab.start(program, args);
  await see(page, "bench has joined");
  await expectAccessible(page);
  await press(page, "Close");
  await see(cellCard(page, "bench"), "Ready");
  await shown(cellCard(page, "bench").getByAltText("The wrist camera of bench"));
  await expectAccessible(page);

  await page.getByRole("link", { name: "New deployment" }).click();
  await page.getByLabel("Program", { exact: true }).selectOption("pick-brick");
  await page.getByLabel("Task", { exact: true }).selectOption("pick-brick");
  await fill(page, "Episodes", "6");
  await press(page, "At a time");
  await page.getByText("Choose by label or name").click();
  await page.getByLabel("room=b12").check();
  await page.getByLabel("Roll out in stages").check();
  await expectAccessible(page);
  // The field has no seconds, and a start over a minute ago is refused. This leaves 20 s to send it.
  const soon = new Date(Date.now() + 20_000).toLocaleString("sv").slice(0, 16).replace(" ", "T");
  await fill(page, "Start at", soon);
  await press(page, "Schedule");
  await page.getByText("0 of 6 scored").waitFor();
  await eventually(async () => expect(await page.title()).toMatch(/^\(1\) Deployment/));
  await expectAccessible(page);
  const deployment = new URL(page.url()).searchParams.get("id");
  expect((await lab.cellwright("deployments", "show", deployment)).rollout.stages).toHaveLength(3);

  await page.setViewportSize(phone.viewport);
  await go(page, "Inbox");
  const reset = page.getByRole("article", { name: "bench: reset the scene by hand" });
  await see(reset, "bench is held.");
  await shown(reset.getByAltText("The left camera of bench"));
  await expectAccessible(page);
  expect(await button(reset, "Done, start the arm").isDisabled()).toBe(true);
  await stepClear(reset);
  await press(reset, "Done, start the arm");
  await region(page, "Closed lately").getByText("ada said that the reset is done").waitFor();

  const next = page.getByRole("article", {
    name: "bench: judge the last episode, then reset the scene by hand",
  });
  const opacity = (canvas) => canvas.getContext("2d").getImageData(0, 0, 1, 1).data[3];
  await eventually(async () =>
    expect(await next.getByLabel("Footage from left").evaluate(opacity)).toBe(255),
  );
  await shown(next.getByAltText("How the scene should look"));
  await expectAccessible(page);
  await press(next, "Hand over");
  await press(page.getByRole("dialog"), "Hold all");
  await press(page, "Back");
  await see(page, "Held: bench.");
  expect((await lab.cellwright("cells", "show", "bench")).holds).toContainEqual(
    expect.objectContaining({ kind: "person", by: "person:ada", confirmed: true }),
  );

  await next.getByRole("link", { name: "Watch the episode" }).click();
  const spans = region(page, "Trace").getByRole("list", { name: "Spans" });
  for (const span of [/reset/, /move_pose/]) await spans.getByText(span).first().waitFor();
  await expectAccessible(page);
});

test("a remote operator may only judge, a viewer may only look, and whoever answers second is told who was first", async () => {
  await lab.cellwright("arm", "bench");
  const remy = await join("remy", ["--role", "operator"]);
  const vi = await join("vi", ["--role", "viewer"]);
  const owner = await open(site.cloud.console, { ...phone, colorScheme: "dark" });
  expect(await remy.getByRole("link", { name: "New deployment" }).count()).toBe(0);
  for (const page of [remy, vi, owner]) await go(page, "Inbox");

  await vi.getByText("It takes the operator role to answer prompts").waitFor();
  expect(await button(vi, "Success").count()).toBe(0);
  await press(owner, "Failure");
  await press(owner, "Hand over");
  await press(owner, "remy, remote");
  await see(remy, "You are on it");
  await see(vi, "remy is on it");
  await expectAccessible(owner);

  await remy.getByText("Only someone on site can close a hands-on reset").waitFor();
  expect(await button(remy, "Done, start the arm").count()).toBe(0);
  await press(remy, "Success");
  await press(remy, "Send the verdict");
  await owner.getByRole("article").getByText("remy judged the episode a success").waitFor();
  expect(await button(owner, "Failure").count()).toBe(0);
});

test("a hidden tab is notified of a new prompt, and shows who closed the one that it had begun", async () => {
  const page = await open(site.cloud.console, { permissions: ["notifications"] });
  await go(page, "Inbox");
  await press(page, "Notify me");
  await button(page, "Stop notifying me").waitFor();
  await stepClear(page);
  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    Object.defineProperty(document, "visibilityState", {
      value: value ? "hidden" : "visible",
      configurable: true,
    });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  };
  await page.evaluate(setHidden, true);

  const [{ id }] = (await lab.cellwright("prompts")).items;
  await lab.cellwright("prompts", "answer", id, "--done", "--note", "from the terminal");
  const titles = async () =>
    (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title }) => title);
  await eventually(async () =>
    expect(await page.evaluate(titles)).toEqual([expect.stringMatching(/^bench: judge the last episode/)]),
  );
  await page.evaluate(setHidden, false);
  await page
    .getByRole("article")
    .getByText('owner said that the reset is done ("from the terminal")')
    .waitFor();
  await press(page, "Dismiss");
  await eventually(async () => expect(await page.getByRole("article").count()).toBe(1));
});

test("an admin invites and disables a person, whose token and password are their own to manage", async () => {
  const page = await open(site.address("/settings/"));
  await fill(page, "Person's name", "noor");
  await press(page, "Add person");
  const noor = await open(await page.getByText(/#invite=/).innerText(), phone);
  await press(page, "Close");
  await fill(page, "Webhook's name", "slack");
  await fill(page, "Address", "not-https:x");
  await press(page, "Add webhook");
  await region(page, "Webhooks").getByRole("alert").waitFor();
  await expectAccessible(page);

  await see(noor, "Choose your password");
  await expectAccessible(noor);
  await choosePassword(noor);
  await noor.getByRole("link", { name: "Settings for noor" }).click();
  await fill(noor, "Token's name", "ci");
  await press(noor, "Create token");
  const env = { CELLWRIGHT_URL: site.cloud.url, CELLWRIGHT_TOKEN: await noor.getByText(/^cw_/).innerText() };
  expect(await lab.run("cellwright", ["whoami"], env)).toMatchObject({
    actor: "person:noor/ci",
    role: "viewer",
  });
  await press(noor, "Close");
  await fill(noor, "Current password", password);
  for (const label of ["New password", "The same again"]) await fill(noor, label, `${password} staple`);
  await press(noor, "Change password");
  await noor.getByText("Your other browsers are signed out").waitFor();
  await expectAccessible(noor);

  await page.getByLabel("Role of noor").selectOption("engineer");
  await see(noor, "Signed in as noor: engineer, remote");
  await press(page, "Disable noor");
  await press(page, "Disable");
  await noor.getByRole("heading", { name: "Sign in" }).waitFor();
});

test("a cell's page draws the arm, or gives it in figures without WebGL, and labels, drains and revokes it", async () => {
  const page = await open(site.address("/cell/?id=bench"));
  const canvas = region(page, "Arm").locator("canvas");
  await region(page, "Arm").getByText(/^Live/).waitFor();
  const fromCorner = await canvas.screenshot();
  await press(page, "Top");
  await eventually(async () => expect((await canvas.screenshot()).equals(fromCorner)).toBe(false));

  await go(page, "Fleet");
  await page.evaluate(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.getByRole("link", { name: "bench", exact: true }).click();
  await region(page, "Arm").getByText("cannot draw the arm").waitFor();
  await eventually(async () => {
    const view = await page.request.get(`${site.cloud.url}/trpc/cells.live?input={"cell":"bench"}`);
    const { joints } = (await view.json()).result.data.arm;
    const written = await region(page, "Arm").getByText(/°/).innerText();
    const degrees = written.replaceAll("−", "-").split(" ").map(Number.parseFloat);
    expect(degrees).toEqual(joints.map((angle) => Math.round((angle * 180) / Math.PI) + 0));
  });
  await see(region(page, "Health"), "3 of 3 working");
  await fill(page, "New label", "rig=2");
  await press(page, "Add label");
  await press(page, "Remove the label room");
  await press(page, "Drain");
  await page.getByText("Drained by owner").waitFor();
  expect((await lab.cellwright("cells", "show", "bench")).labels).toEqual({ rig: "2" });
  await expectAccessible(page);

  const live = region(page, "Cameras").getByText(/^Live/);
  await live.first().waitFor();
  await press(page, "Revoke bench");
  await fill(page, "Reason", "sold");
  await press(page, "Revoke");
  await see(page, "Revoked");
  await page.getByText("revoked it: sold").waitFor();
  await eventually(async () => expect(await live.count()).toBe(0));
});

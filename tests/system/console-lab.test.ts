import { connect } from "@cellwright/cloud/api/client";
import { connectAgent } from "@cellwright/cloud/lab/assignments/client";
import { expect, test } from "vitest";
import {
  button,
  consoleUnderTest,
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
const controller = (limit) => `export async function main(ctx) {
  await ctx.step("look", () => ctx.check("<b>gap</b>", 3, { max: ${limit} }));
}
`;

test("a failed deployment is repaired under a person's eye, who sends a note, pauses and takes over", async () => {
  const { lab, cloud, open } = site;
  lab.write({ "doubter/main.ts": controller(2) });
  const failed = await lab.deploy("./doubter", 1, "--wait");
  const page = await open(site.address(`/deployment/?id=${failed.id}`), phone);
  await see(region(page, "Check margins"), "Failed in 1 of 1 run");
  await page.getByRole("link", { name: "Repair with an agent" }).click();
  await fill(page, "Most episodes", "50");
  await press(page, "Start exploration");
  await region(page, "Attach an agent").getByText("cellwright mcp").waitFor();
  await region(page, "Budget").getByText("0 of 50, 20 kept to deploy").waitFor();

  const owner = connect(cloud).api;
  const { token } = await owner.assignments.claim.mutate({ agent: "a script" });
  const agent = connectAgent({ url: cloud.url, token });
  const call = (tool, args = {}) => agent.callTool.mutate({ tool, args });
  await region(page, "Attach an agent").waitFor({ state: "detached" });

  // More than a page, so that the first of them is only under Older.
  await agent.say.mutate({ messages: Array.from({ length: 100 }, (_, n) => ({ text: `Thought ${n}` })) });
  await agent.say.mutate({ messages: [{ text: markup }] });
  await call("run");
  await call("submit", { files: { "main.ts": controller(4) }, message: "Allow a wider gap" });
  await call("reset");
  await call("observe");
  const transcript = region(page, "Agent");
  await see(transcript, markup);
  await transcript
    .getByRole("link", { name: /Open the picture: wrist/ })
    .last()
    .scrollIntoViewIfNeeded();
  expect(await shown(transcript.locator("img").last())).toBe(320);
  expect(await transcript.getByText("Thought 0", { exact: true }).count()).toBe(0);
  await press(transcript, "Older");
  await see(transcript, "Thought 0");
  await press(transcript, "Newer");
  expect(await region(page, "Controller").locator("del").innerText()).toContain("max: 2");
  expect(await region(page, "Controller").locator("ins").innerText()).toContain("max: 4");
  await region(page, "Success by version").getByText("95% interval 0% to 79.3%").waitFor();
  await see(region(page, "Check margins"), "Replays: 1 stop needed");
  await region(page, "Cameras").scrollIntoViewIfNeeded();
  await region(page, "Cameras").getByText("Live · wrist").waitFor();
  await expectAccessible(page);

  await fill(page, "Note to the agent", "Mind the tray.");
  await press(page, "Send note");
  await see(transcript.getByRole("list").first(), "Mind the tray.");
  expect((await call("status")).notes).toMatchObject([{ text: "Mind the tray." }]);

  const operator = await site.join("remy", ["--role", "operator"]);
  await operator.goto(page.url());
  await press(operator, "Pause");
  expect(await operator.getByRole("button", { name: /Take over|Cancel|Send note/ }).count()).toBe(0);
  await operator.close();
  await see(page, "Paused");
  expect((await call("observe")).error.message).toContain("paused");
  await press(page, "Resume");
  await button(page, "Pause").waitFor();

  await press(page, "Take over");
  await see(page, "Taken over");
  expect((await call("reset")).error.message).toContain("has taken over");
  await press(page, "Hand back");
  await button(page, "Take over").waitFor();
  expect((await call("reset")).error).toBeUndefined();

  await press(page, "Cancel");
  await press(page, "Cancel exploration");
  await see(page, "Cancelled");
  await region(page, "Episodes")
    .getByRole("link", { name: /Replay/ })
    .click();
  await region(page, "Timeline").getByText("lifted · failed at 3").waitFor();
  await page.getByRole("link", { name: /^episode / }).click();
  await region(page, "Failure report").getByText("The stop was needed").waitFor();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await page.getByRole("link", { name: /pick-brick.*Cancelled/ }).waitFor();
  await expectAccessible(page);
});

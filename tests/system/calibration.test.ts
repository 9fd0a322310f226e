import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@cellwright/host/fixtures/waits";
import { packagePath } from "@cellwright/host/package-path";
import { expect, test } from "vitest";
import { consoleUnderTest, expectAccessible, region, see, shown } from "../fixtures/console.ts";

const site = consoleUnderTest("--sim", 0);
const { lab, open } = site;
const shipped = readFileSync(packagePath("firmware-configs/profiles/sim-xarm6-uncalibrated.yaml"), "utf8");
const profile = ["--profile", "cell.yaml"];
const attempt = (episodes) =>
  lab.edge("try", "pick-brick", "--task", "pick-brick", "--episodes", episodes, ...profile);
const latest = async () => (await lab.cellwright("episodes")).items[0];
let first: { hash: string };

test("pick-brick fails with its cameras off, and succeeds once they are calibrated, with no daemon", async () => {
  lab.write({ "cell.yaml": shipped });
  expect(await attempt(2)).toMatchObject({ succeeded: 0, calibration: null });

  first = await lab.edge("calibrate", ...profile);
  for (const { movedMm, turnedDegrees } of Object.values(first.cameras)) {
    expect(Math.abs(movedMm - 20)).toBeLessThan(3);
    expect(Math.abs(turnedDegrees - 3)).toBeLessThan(0.2);
  }
  const after = await attempt(2);
  expect(after).toMatchObject({ succeeded: 2, calibration: { number: 1, hash: first.hash } });
  const { mount } = await lab.edge("calibrate", "solve", join(first.folder, "capture.json"));
  expect(mount.position).toEqual(
    first.cameras.wrist.pose.position.map((metres) => expect.closeTo(metres, 6)),
  );

  lab.write({ "cell.yaml": `${shipped}calibration: { unwatched: [left, right, wrist] }\n` });
  expect((await attempt(1)).results[0].digest, "the check for bumps changed an episode").toBe(
    after.results[0].digest,
  );
});

test("a bad result is refused with advice and pictures, and the last calibration stays", async () => {
  lab.write({ "cell.yaml": `${shipped}calibration: { maxResidual: 0.000001 }\n` });
  const { error } = await lab.edge("calibrate", ...profile);
  expect(error.message).toMatch(
    /refused\. Camera wrist: Its residual.*board is flat.*Calibration 1 stays in use/,
  );
  expect(readdirSync(error.details.folder)).toEqual(expect.arrayContaining(["capture.json", "wrist-0.jpg"]));
  expect(await lab.edge("calibrate", "list", ...profile)).toMatchObject({
    inUse: { number: 1 },
    calibrations: [{ number: 1 }],
  });
});

test("a bumped camera stops a cell's work unscored, until it is calibrated through the running daemon", async () => {
  const bump = "seed: 1, cameras: { right: { position: 0.02, rotation: 0.07, seed: 1 } }";
  lab.write({ "cell.yaml": shipped.replace("seed: 1", bump) });
  const { token } = await lab.cellwright("cells", "add", "a");
  await lab.start("cellwright-edge", ["run", "--enrol", token, ...profile]);
  const { id } = await lab.deploy("pick-brick", 1);
  await eventually(async () => {
    expect(await latest()).toMatchObject({ outcome: "interrupted", score: null, calibration: { number: 1 } });
    const [{ problems }] = await lab.cellwright("cells");
    expect(problems).toContainEqual(
      expect.objectContaining({
        severity: "fault",
        message: expect.stringMatching(/^Camera right has moved[^C]*calibrate/),
      }),
    );
  });
  expect((await lab.edge("calibrate", "check")).error.details.cameras).toEqual(["right"]);

  const { hash } = await lab.edge("calibrate");
  await eventually(async () =>
    expect(await latest()).toMatchObject({ job: id, score: "succeeded", calibration: { number: 2, hash } }),
  );
});

test("the cloud shows the calibrations with their pictures, and follows a return to an earlier one", async () => {
  const page = await open();
  await see(page, "a");
  await page.goto(`${site.cloud.url}/cell/?id=a`);
  await page.getByRole("link", { name: "Calibrations" }).click();
  await see(region(page, "Calibration 2"), "In use");
  await shown(page.getByRole("img", { name: "View 1 of the board from wrist" }));
  await expectAccessible(page);

  expect((await lab.edge("calibrate", "use", 7)).error.code).toBe("not_found");
  await lab.edge("calibrate", "use", 1);
  await see(region(page, "Calibration 1"), "In use");
  expect(await lab.cellwright("calibrations", "a")).toMatchObject({
    inUse: { hash: first.hash },
    items: [
      { number: 2, inUse: false },
      { number: 1, inUse: true },
    ],
  });
});

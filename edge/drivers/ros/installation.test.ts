import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { rosSchema } from "@cellwright/protocol/cells/ros";
import { expect, test } from "vitest";
import { setupWith } from "../../fixtures/cells.ts";
import { checkRos } from "./check.ts";
import { findInstallation } from "./installation.ts";
import { networkVariables } from "./network.ts";

const { profile } = await setupWith();
const withRos = { ...profile, ros: rosSchema.parse({}) };

/** Checks a profile with a `ros` section on a machine that has these files. Only an addon of "good" loads. */
function check(files, sourced = true) {
  const root = temporaryFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const loaded = [];
  const require = (path) => {
    loaded.push(path);
    if (files[addon] !== "good") throw new Error("librcl.so: cannot open shared object file");
  };
  require.resolve = () =>
    files["rclnodejs/package.json"] ? join(root, "rclnodejs/dist/index.cjs") : expect.fail();
  const env = sourced ? { ROS_DISTRO: "humble", AMENT_PREFIX_PATH: join(root, "ros") } : {};
  const result = checkRos(withRos, () => findInstallation(env, require));
  expect(
    loaded.filter((path) => !path.endsWith(".node")),
    "loading rclnodejs could compile it",
  ).toEqual([]);
  return result.fault ? `${result.fault.problem} ${result.fault.remedy}` : result.found;
}

const addon = "rclnodejs/build/Release/rclnodejs.node";
const unpacked = { "rclnodejs/package.json": '{ "version": "2.2.0" }' };
const built = { ...unpacked, [addon]: "good" };
const generated = { ...built, "rclnodejs/generated/generator.json": "{}" };

test("a profile that does not use ROS looks for none", () => {
  expect(checkRos(profile, expect.fail)).toEqual({ needed: false, found: null, fault: null });
});

test("each missing piece is named with its remedy, and rclnodejs is never loaded to find out", () => {
  expect(check(generated, false)).toContain("not sourced");
  expect(check({})).toContain("npm install -g rclnodejs");
  expect(check(unpacked)).toContain("is not built");
  expect(check({ ...unpacked, [addon]: "bad" })).toContain("does not load with ROS 2 humble (librcl.so");
  expect(check(built)).toContain("has not generated its messages");
  expect(check(generated)).toContain("Install ros-humble-sensor-msgs");
  expect(check({ ...generated, "ros/share/sensor_msgs/package.xml": "" })).toContain(
    "though sensor_msgs is installed",
  );
});

test("a whole installation is found", () => {
  const types = [
    "sensor_msgs__msg__JointState",
    "tf2_msgs__msg__TFMessage",
    "diagnostic_msgs__msg__DiagnosticArray",
    "std_srvs__srv__Trigger",
  ];
  const files = types.map((type) => [`rclnodejs/generated/${type.split("__")[0]}/${type}.js`, ""]);
  expect(check({ ...generated, ...Object.fromEntries(files) })).toBe("ROS 2 humble, rclnodejs 2.2.0");
});

test("ROS is held to localhost, whatever the shell says, unless the profile lets it out", () => {
  expect(networkVariables(withRos.ros)).toMatchObject({
    ROS_LOCALHOST_ONLY: "1",
    ROS_STATIC_PEERS: undefined,
  });
  expect(networkVariables({ localhostOnly: false })).toEqual({ ROS_LOCALHOST_ONLY: "0" });
});

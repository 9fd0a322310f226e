import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkCameras } from "@cellwright/edge/cameras/check";
import { openRosCameras } from "@cellwright/edge/cameras/process/open";
import { imageType, toMessage } from "@cellwright/edge/cameras/ros/images";
import { Vision } from "@cellwright/edge/cameras/vision";
import { loadCellSetup } from "@cellwright/edge/cell-setup";
import { checkRos } from "@cellwright/edge/drivers/ros/check";
import { openRosNode } from "@cellwright/edge/drivers/ros/open";
import { secondsOf, wallSeconds } from "@cellwright/edge/drivers/ros/stamp";
import { openHardware } from "@cellwright/edge/hardware";
import { packagePath } from "@cellwright/host/package-path";
import { loadYaml } from "@cellwright/host/shipped";
import { cameraDescriptionSchema } from "@cellwright/protocol/cells/camera";
import { rosSchema } from "@cellwright/protocol/cells/ros";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Lab } from "../fixtures/lab.ts";

/** Not the default, so that a robot on this machine hears nothing of these tests. */
const ros = rosSchema.parse({ domain: 87 });
const soon = (check, timeout = 20_000) => vi.waitFor(check, { timeout, interval: 50 });

async function joined(name) {
  const node = await openRosNode(name, ros);
  onTestFinished(() => node.close());
  return node;
}

function listen(node, name, type, qos = "reliable") {
  const heard = [];
  node.subscribe({ name, type, qos }, (message) => heard.push(message) > 50 && heard.shift());
  return heard;
}

describe.runIf(process.env.ROS_DISTRO)("a real ROS 2", () => {
  describe("a node", () => {
    const follow = { name: "/test/follow", type: "control_msgs/action/FollowJointTrajectory" };
    const goalTo = (position) => ({
      trajectory: { joint_names: ["a"], points: [{ positions: [position] }] },
    });

    test("hears a topic, and a latched message that was sent before it joined", async () => {
      const topic = { name: "/test/joints", type: "sensor_msgs/msg/JointState" };
      const talker = await joined("talker");
      const send = talker.publisher({ ...topic, qos: "latched" });
      send({ name: ["a"], position: [0.25] });
      expect(talker.hasSubscribers(topic.name)).toBe(false);
      const heard = listen(await joined("listener"), topic.name, topic.type, "latched");
      await soon(() => expect([...heard[0].position]).toEqual([0.25]));
      await soon(() => expect(talker.hasSubscribers(topic.name)).toBe(true));
    });

    test("calls a service, and names one that nobody serves", async () => {
      const service = { name: "/test/set", type: "std_srvs/srv/SetBool" };
      (await joined("server")).serve(service, async ({ data }) => ({ success: data, message: "done" }));
      const client = await joined("client");
      expect(await client.call(service, { data: true })).toEqual({ success: true, message: "done" });
      await expect(client.call({ ...service, name: "/test/absent" }, {})).rejects.toThrow(
        "Nothing serves /test/absent",
      );
    });

    test("sees a goal succeed, abort, be canceled, and lose its server", async () => {
      const server = await joined("server");
      server.serveAction(follow, async ({ trajectory }, canceled) => {
        const [position] = trajectory.points[0].positions;
        if (position > 0) return { status: "succeeded", result: { error_string: `at ${position}` } };
        if (position < 0) return { status: "aborted", result: { error_code: -4 } };
        await new Promise((resolve) => canceled.addEventListener("abort", resolve));
        return { status: "canceled", result: {} };
      });
      const client = await joined("client");
      const outcomeOf = async (position) => (await client.sendGoal(follow, goalTo(position))).outcome;
      expect(await outcomeOf(2)).toMatchObject({ status: "succeeded", result: { error_string: "at 2" } });
      expect(await outcomeOf(-1)).toMatchObject({ status: "aborted", result: { error_code: -4 } });
      const endless = await client.sendGoal(follow, goalTo(0));
      await endless.cancel();
      expect((await endless.outcome).status).toBe("canceled");
      const orphan = await client.sendGoal(follow, goalTo(0));
      await server.close();
      await expect(orphan.outcome).rejects.toThrow("went away");
    });

    test("is not blocked by a subscriber that has frozen", async () => {
      const setup = await mixedSetup();
      Object.assign(setup.profile, { ros, simulation: undefined });
      const topic = { name: "/camera/left/color/image_raw", type: imageType, qos: "reliable" };
      const node = await joined("talker");
      const send = node.publisher(topic);
      const reader = await openRosCameras(setup);
      onTestFinished(() => reader.close());
      await soon(() => expect(node.hasSubscribers(topic.name)).toBe(true));
      process.kill(reader.process.pid, "SIGSTOP");
      const image = toMessage({}, "rgb8", { width: 640, height: 480, data: new Uint8Array(640 * 480 * 3) });
      for (let frame = 0; frame < 10; frame++) send(image);
      // A blocked publisher is let go only once DDS has given the subscriber up.
      expect(node.hasSubscribers(topic.name)).toBe(true);
    });

    test("names the package of an interface that is not installed", async () => {
      const node = await joined("client");
      const topic = { name: "/test/odd", type: "no_such_msgs/msg/Odd", qos: "reliable" };
      expect(() => node.publisher(topic)).toThrow(`ros-${process.env.ROS_DISTRO}-no-such-msgs`);
    });
  });

  test("RealSense and ZED frames come through DDS as they were drawn", async () => {
    const direct = await openHardware(await mixedSetup());
    onTestFinished(() => direct.close());
    const setup = await mixedSetup();
    setup.profile.simulation.cameraStream = { over: "ros", hertz: 6 };
    setup.profile.ros = ros;
    expect(checkRos(setup.profile)).toMatchObject({ needed: true, fault: null });
    const streamed = await openHardware(setup);
    onTestFinished(() => streamed.close());

    const { tcp } = await direct.backend.status();
    const [seen, drawn] = await Promise.all(
      [streamed, direct].map(({ cameras }) => new Vision(cameras, setup).observe({}, { id: "f", tcp })),
    );
    for (const [name, view] of Object.entries(drawn.cameras)) {
      expect(view.depth.data.some((depth) => depth > 0)).toBe(true);
      expect(Buffer.compare(seen.cameras[name].color.data, view.color.data), name).toBe(0);
      expect(
        seen.cameras[name].depth.data.every((depth, at) => depth === view.depth.data[at]),
        name,
      ).toBe(true);
    }

    const physical = await mixedSetup();
    Object.assign(physical.profile, { ros, simulation: undefined });
    physical.profile.cameras.left.source.serial = "999";
    const { left, right, wrist } = await checkCameras(physical);
    expect(left.fault.problem).toBe("/camera/left is camera 0123, and the profile says 999.");
    expect(right).toMatchObject({ fault: null, size: { width: 640, height: 360 } });
    expect(right.hertz).toBeGreaterThan(1);
    expect(wrist.fault.problem).toContain("does not say where its frames come from");
  });

  describe("a daemon", () => {
    const lab = new Lab();
    let daemon: Awaited<ReturnType<Lab["start"]>>;

    beforeAll(async () => {
      lab.env = { ...process.env, ...lab.env };
      const shipped = readFileSync(packagePath("firmware-configs/profiles/sim-xarm6.yaml"), "utf8");
      const simulation = "simulation: { clock: wall, cameraStream: { hertz: 6 } }";
      lab.write({
        "cell.yaml": shipped.replace("simulation: {}", `${simulation}\nros: { domain: ${ros.domain} }`),
      });
      await lab.up("--sim", 0);
      const { token } = await lab.cellwright("cells", "add", "bench");
      const options = ["--profile", "./cell.yaml", "--data", join(lab.folder, "bench"), "--enrol", token];
      daemon = await lab.start("cellwright-edge", ["run", ...options]);
      await soon(async () =>
        expect(await lab.cellwright("cells")).toMatchObject([{ online: true, armed: true }]),
      );
    });
    afterAll(() => lab.close());

    const health = async () => (await lab.cellwright("cells", "show", "bench")).health;
    const cameraProcesses = () =>
      String(execFileSync("pgrep", ["-P", daemon.child.pid, "-f", "cameras.js"]))
        .match(/\d+/g)
        .map(Number);
    const working = { left: null, right: null, wrist: null };

    test("publishes joint states, TF, diagnostics and aligned depth", async () => {
      const node = await joined("watcher");
      const joints = listen(node, "/cellwright/joint_states", "sensor_msgs/msg/JointState");
      const tf = listen(node, "/tf", "tf2_msgs/msg/TFMessage");
      const diagnostics = listen(node, "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray");
      const depth = listen(node, "/cellwright/wrist/aligned_depth/image_raw", "sensor_msgs/msg/Image");
      await soon(() => expect([joints, tf, diagnostics, depth].every(({ length }) => length > 0)).toBe(true));
      expect(joints[0].position[4]).toBeCloseTo(1.3295, 2);
      expect(tf[0].transforms.map((edge) => edge.child_frame_id)).toContain(depth[0].header.frame_id);
      expect(depth[0]).toMatchObject({ width: 640, height: 480, encoding: "16UC1", step: 1280 });
      expect(wallSeconds() - secondsOf(depth.at(-1).header.stamp)).toBeLessThan(5);
      expect(diagnostics[0].status).toContainEqual(
        expect.objectContaining({ name: "bench: arming", message: "Armed" }),
      );
    });

    test("has every DDS socket tied to loopback, and so have its camera processes", () => {
      const sockets = execFileSync("ss", ["-uanpH"], { encoding: "utf8" }).split("\n");
      for (const pid of [daemon.child.pid, ...cameraProcesses()]) {
        const own = sockets.filter((line) => line.includes(`pid=${pid},`));
        expect(own.length).toBeGreaterThan(1);
        expect(own.filter((line) => !line.includes("%lo:"))).toEqual([]);
      }
    });

    test("runs pick-brick on frames that cross DDS, and reports their rates", async () => {
      await soon(async () => expect((await health()).cameras).toEqual(working));
      expect((await health()).streams.wrist.hertz).toBeGreaterThan(1);
      const job = await lab.deploy("pick-brick", 1, "--wait");
      expect(job, daemon.log()).toMatchObject({ episodes: 1, succeeded: 1 });
    });

    test("is held by the hold service while its camera processes are frozen, and then replaces them", async () => {
      const frozen = cameraProcesses();
      expect(frozen).toHaveLength(2);
      for (const pid of frozen) process.kill(pid, "SIGSTOP");
      const hold = { name: "/cellwright/hold", type: "std_srvs/srv/Trigger" };
      expect(await (await joined("holder")).call(hold, {})).toMatchObject({ success: true });
      await soon(async () =>
        expect(await lab.cellwright("cells")).toMatchObject([
          { armed: false, holds: [{ kind: "person", by: "person:ros" }] },
        ]),
      );
      await soon(() => expect(daemon.log()).toContain("It is being started again"));
      await soon(
        async () => expect(await lab.call("bench", "observe")).toHaveProperty("cameras.wrist"),
        60_000,
      );
    });
  });
});

/** Two RealSense cameras and a ZED, of which two are bound by serial number. */
async function mixedSetup() {
  const setup = await loadCellSetup("sim-xarm6");
  const { cameras } = setup.profile;
  cameras.left.source = { driver: "realsense", prefix: "/camera/left", serial: "0123" };
  cameras.right.source = { driver: "zed", prefix: "/zed/zed_node", serial: "31415926" };
  Object.assign(setup.cameras.right, await loadYaml("camera", "zed-mini", cameraDescriptionSchema));
  return setup;
}

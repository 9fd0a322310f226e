import { rosSchema } from "@cellwright/protocol/cells/ros";
import { compose, identityPose } from "@cellwright/protocol/geometry/pose";
import { angleBetween } from "@cellwright/protocol/geometry/rotation";
import { distance } from "@cellwright/protocol/geometry/vector";
import { expect, onTestFinished, test, vi } from "vitest";
import { bridgeTypes } from "../drivers/ros/needs.ts";
import { simulatedCell } from "../fixtures/cells.ts";
import { MemoryRos } from "../sim/memory-ros.ts";
import { bridgeToRos } from "./ros-bridge.ts";

const holdService = { name: "/cellwright/hold", type: bridgeTypes.hold };

async function bridged({ hold } = {}) {
  const { cell } = await simulatedCell();
  const graph = new MemoryRos();
  const node = graph.node();
  for (const method of ["serve", "serveAction", "subscribe"]) vi.spyOn(node, method);
  const cameras = { left: "Its frames are stale.", wrist: null };
  const stop = bridgeToRos({
    rig: cell.rig,
    ...{ name: "bench", cell, node, ros: rosSchema.parse({}), complain: expect.fail },
    hold: hold ?? ((request, cause) => cell.safety.hold(request, cause)),
    health: () => ({ cameras, streams: { wrist: { hertz: 30 } }, journal: null }),
    isLinked: () => true,
  });
  onTestFinished(stop);
  const client = graph.node();
  const next = (name, type) =>
    new Promise((resolve) => client.subscribe({ name, type, qos: "reliable" }, resolve));
  return { cell, node, client, next };
}

test("all that ROS can ask of a cell is a hold, which is a person's", async () => {
  const { cell, node, client } = await bridged();
  expect(node.serve.mock.calls.map(([service]) => service)).toEqual([holdService]);
  expect([...node.serveAction.mock.calls, ...node.subscribe.mock.calls]).toEqual([]);
  expect(await client.call(holdService, {})).toMatchObject({ success: true });
  expect(cell.safety.interlock).toMatchObject({
    armed: false,
    latch: { holds: [{ kind: "person", by: "person:ros" }] },
  });
});

test("a node that holds again and again stops the arm each time, and leaves ten holds to clear", async () => {
  const { cell, client } = await bridged();
  const { halts, interlock } = cell.safety;
  for (let call = 0; call < 15; call++) await client.call(holdService, {});
  expect([cell.safety.halts - halts, interlock.latch.holds.length]).toEqual([15, 10]);
});

test("a hold that is not confirmed is not reported as a success", async () => {
  const { client } = await bridged({ hold: () => Promise.reject(new Error("The control box is silent.")) });
  expect(await client.call(holdService, {})).toMatchObject({
    success: false,
    message: expect.stringContaining("silent"),
  });
});

test("TF leads from the base to where the arm says that its TCP is", async () => {
  const { cell, next } = await bridged();
  const { transforms } = await next("/tf", bridgeTypes.transforms);
  const poseOf = (frame) => {
    if (frame === "cellwright_base") return identityPose;
    const { header, transform } = transforms.find((edge) => edge.child_frame_id === frame);
    const pose = {
      position: Object.values(transform.translation),
      quaternion: Object.values(transform.rotation),
    };
    return compose(poseOf(header.frame_id), pose);
  };
  const { tcp, joints, gripper } = await cell.robot.status();
  expect(distance(poseOf("cellwright_tcp").position, tcp.position)).toBeLessThan(1e-5);
  expect(angleBetween(poseOf("cellwright_tcp").quaternion, tcp.quaternion)).toBeLessThan(1e-5);
  expect(poseOf("cellwright_left_optical").position).toEqual(cell.setup.cameras.left.pose.position);
  expect((await next("/cellwright/joint_states", bridgeTypes.joints)).position).toEqual([
    ...joints,
    gripper.width,
  ]);
});

test("diagnostics name a broken camera, and give a working one's rate", async () => {
  const { status } = await (await bridged()).next("/diagnostics", bridgeTypes.diagnostics);
  expect(status.filter(({ level }) => level > 0)).toMatchObject([{ name: "bench: camera left", level: 2 }]);
  expect(status.at(-1).values).toEqual([{ key: "hertz", value: "30" }]);
});

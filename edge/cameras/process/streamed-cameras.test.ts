import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { eventually } from "@cellwright/host/fixtures/waits";
import { identityPose } from "@cellwright/protocol/geometry/pose";
import { afterAll, expect, test } from "vitest";
import { setupWith } from "../../fixtures/cells.ts";
import { openHardware } from "../../hardware.ts";
import { checkCameras, rateWarning } from "../check.ts";
import { Vision } from "../vision.ts";
import { CameraProcess } from "./camera-process.ts";
import { StreamedCameras } from "./streamed-cameras.ts";

const setup = await setupWith({}, { cameraStream: { over: "memory", hertz: 6 } });
for (const cameras of [setup.cameras, setup.profile.cameras])
  for (const name of ["left", "right"]) delete cameras[name];
const { cameras, backend, close } = await openHardware(setup);
afterAll(close);

test("a wrist frame comes aligned from the camera process, placed by the arm's pose at its own time", async () => {
  const { tcp } = await backend.status();
  const vision = new Vision(cameras, setup);
  const { wrist } = (await vision.observe({}, { id: "f", tcp: identityPose })).cameras;
  expect(wrist.pose.position[2]).toBeGreaterThan(tcp.position[2]);
  const { positions } = vision.pixelToPosition({
    frame_id: "f",
    camera: "wrist",
    pixels: [[320, 100]],
    radius: 3,
  });
  expect(positions[0][2]).toBeCloseTo(0, 2);
});

test("a wrist frame is refused while the arm keeps moving", async () => {
  const tcp = async () => ({ ...identityPose, position: [performance.now() / 1e4, 0, 0] });
  const moving = new StreamedCameras({ setup, process: cameras.process, tcp });
  await expect(moving.capture("wrist")).rejects.toThrow("The arm moved");
});

test("its history gives a sheet of small pictures, oldest first", async () => {
  await eventually(() => expect(cameras.history("wrist").length).toBeGreaterThan(3));
  const { image, seconds_ago } = await new Vision(cameras, setup).stream({ camera: "wrist", count: 4 });
  expect(image).toMatchObject({ width: 640, height: 480 });
  expect(seconds_ago).toEqual(seconds_ago.toSorted((a, b) => b - a));
});

test("a stop does not wait for the camera process, and one that dies is named and replaced", async () => {
  const { pid } = cameras.process;
  process.kill(pid, "SIGSTOP");
  const capture = cameras.capture("wrist").catch((error) => error);
  await backend.call({ kind: "stop" });
  process.kill(pid, "SIGKILL");
  expect(await capture).toMatchObject({
    code: "camera_fault",
    message: "The camera process ended (SIGKILL).",
  });
  expect(cameras.reports().wrist.fault.problem).toContain("SIGKILL");
  await eventually(() => cameras.capture("wrist"));
  expect(cameras.process.pid).not.toBe(pid);
});

test("a camera process that exits just as it is closed, as when systemd stops both, does not hang the close", async () => {
  const children = [];
  const note = (message) => children.push(message.process);
  subscribe("child_process", note);
  const starting = CameraProcess.start({ setup, sources: {}, over: "memory" });
  unsubscribe("child_process", note);
  const started = await starting;
  children[0].kill("SIGTERM");
  await once(children[0], "exit");
  await expect(started.close()).resolves.toBeUndefined();
});

test("a check names a physical camera with no source, and warns of a slow one", async () => {
  const { wrist } = await checkCameras({ ...setup, profile: { ...setup.profile, simulation: undefined } });
  expect(wrist.fault.remedy).toContain("Give it a source");
  expect(rateWarning({ hertz: 4, fault: null }).problem).toBe("Only 4 frames a second arrive.");
  expect(rateWarning({ hertz: 15, fault: null })).toBeNull();
});

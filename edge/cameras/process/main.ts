// The camera process. Everything that touches a stream's pixels happens here, away from the path of a stop.
import { toFailure } from "@cellwright/protocol/errors";
import { rosOf } from "../../drivers/ros/needs.ts";
import type { RosNode } from "../../drivers/ros/node.ts";
import { openRosNode } from "../../drivers/ros/open.ts";
import { wallSeconds } from "../../drivers/ros/stamp.ts";
import type { StagePublisher } from "../../sim/stage-publisher.ts";
import { noSuchCamera } from "../cameras.ts";
import { publishAlignedDepth } from "../ros/aligned-depth.ts";
import { Feed } from "../ros/feed.ts";
import { Album } from "./album.ts";
import { captureSeconds, type FromCameras, type Plan, type Question, type ToCameras } from "./messages.ts";

const statusMilliseconds = 125;

const cameras = new Map<string, { feed: Feed; album: Album }>();
let publisher: StagePublisher | undefined;
const send = (message: FromCameras) => process.send?.(message);

async function join({ over, reads, setup }: Plan): Promise<RosNode> {
  if (over === "memory") return new (await import("../../sim/memory-ros.ts")).MemoryRos().node();
  return openRosNode(`${reads ? "cameras" : "simulated_cameras"}_${process.pid}`, rosOf(setup.profile));
}

async function start(plan: Plan): Promise<void> {
  const { setup, sources } = plan;
  const node = await join(plan);
  if (plan.simulates) {
    publisher = new (await import("../../sim/stage-publisher.ts")).StagePublisher(node, setup, sources);
  }
  for (const [name, { optics }] of Object.entries(plan.reads ? setup.cameras : {})) {
    const source = sources[name];
    if (!source) continue;
    const feed = new Feed({ name, source, described: optics, node, now: wallSeconds });
    const album = new Album();
    feed.on("pair", (pair) => album.offer(pair));
    if (plan.publishesDepth) publishAlignedDepth(node, rosOf(setup.profile), name, feed);
    cameras.set(name, { feed, album });
  }
  setInterval(() => {
    const statuses = [...cameras].map(([name, { feed, album }]) => [
      name,
      { report: feed.report(), pictures: album.times },
    ]);
    send({ type: "status", cameras: Object.fromEntries(statuses), residentBytes: process.memoryUsage.rss() });
  }, statusMilliseconds);
}

async function answer(question: Question): Promise<unknown> {
  const camera = cameras.get(question.camera);
  if (!camera) throw noSuchCamera(question.camera, cameras.keys());
  if (question.type === "picture") return camera.album.nearest(question.time);
  return camera.feed.capture(question.after, AbortSignal.timeout(captureSeconds * 1000));
}

function fail(error: unknown): void {
  process.send?.({ type: "failed", failure: toFailure(error) } satisfies FromCameras, () => process.exit(1));
}

process.on("message", (message: ToCameras) => {
  if (message.type === "start") start(message.plan).catch(fail);
  else if (message.type === "stage") publisher?.show(message).catch(fail);
  else {
    answer(message).then(
      (result) => send({ type: "answer", id: message.id, result }),
      (error) => send({ type: "answer", id: message.id, failure: toFailure(error) }),
    );
  }
});
// Ctrl-C reaches the whole group. This process ends with the daemon, however that ends.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());
process.on("error", () => process.exit());

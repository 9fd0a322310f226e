import { systemClock as clock } from "@cellwright/host/clock";
import type { Log } from "@cellwright/host/log";
import { type CellSetup, simulationOf } from "@cellwright/protocol/cells/profile";
import { type Failure, toFailure } from "@cellwright/protocol/errors";
import type { Down } from "@cellwright/protocol/messages/down";
import { protocolDifference, protocolRevision } from "@cellwright/protocol/messages/versions";
import type { Shelf } from "../calibration/shelf.ts";
import { openRosNode } from "../drivers/ros/open.ts";
import type { Hardware } from "../hardware.ts";
import { framesFirst } from "../journal/frames-first.ts";
import { Shipper } from "../journal/shipper.ts";
import { CloudRoutes } from "../link/cloud-routes.ts";
import { Commands } from "../link/commands.ts";
import { Directions } from "../link/directions.ts";
import { type Identity, tlsOptions } from "../link/identity.ts";
import { Link } from "../link/link.ts";
import { Liveness } from "../link/liveness.ts";
import { isRenewalDue, renew } from "../link/renew.ts";
import { makeRoomForFrames } from "../sim/heap.ts";
import { HealthWatch } from "./health.ts";
import { KeptHeads } from "./kept-heads.ts";
import { LiveViews } from "./live-views.ts";
import { operate } from "./operate.ts";
import { servePanel } from "./panel.ts";
import { openRecordedCell } from "./recorded-cell.ts";
import { bridgeToRos } from "./ros-bridge.ts";
import { isUnwatched } from "./unwatched.ts";

interface DaemonOptions {
  folder: string;
  identity: Identity;
  setup: CellSetup;
  hardware: Hardware;
  log: Log;
  shelf?: Shelf;
  /** Its folder may vanish with it, so its frames go to the cloud before the records that name them. */
  disposable?: boolean;
  /** Called once, if the cloud says that this key is revoked, replaced or expired. */
  onRefused?(failure: Failure): void;
}

/** How long a daemon that is stopping waits for the cloud to take its last records. They are on disk either way. */
const partingSeconds = 1;
/** The same after a drain, whose folder goes with it. With the usual drain, it fits the containers' 75 s. */
const handingInSeconds = 10;
const everySeconds = { liveness: 0.1, faults: 0.5, directions: 1, health: 10, renewal: 3600 };

/** Joins a cell to its cloud. The caller has claimed `folder`. */
export async function startDaemon({
  folder,
  identity,
  setup,
  hardware,
  log,
  shelf,
  ...options
}: DaemonOptions) {
  const complain = (error: unknown) => log("error", toFailure(error).message);
  const ros = "arm" in setup ? setup.profile.ros : undefined;
  if (simulationOf(setup.profile)) makeRoomForFrames(50);
  const node = ros && (await openRosNode(identity.cell, ros));
  const routes = new CloudRoutes(() => tlsOptions(identity));
  const recorded = await openRecordedCell({
    name: identity.cell,
    folder,
    setup,
    hardware,
    routes,
    log,
    shelf,
  });
  const { cell, journal, outbox, recorder } = recorded;
  const { boot } = journal;
  const health = new HealthWatch({ folder, cell, journal, outbox });
  await health.probe();

  const link = new Link({ identity, boot, log });
  const sendBatch = (lines: string[]) => link.sendBatch(lines);
  const shipper = new Shipper({
    journal,
    log,
    send: options.disposable ? framesFirst(outbox, sendBatch) : sendBatch,
    onSynced: () => liveness.synced(),
    canWait: () => isUnwatched(setup.profile, cell.episode?.order),
  });
  const liveness: Liveness = new Liveness({
    ...{ cell, boot, clock },
    isSynced: () => shipper.synced,
    health: () => ({ ...health.read(), ...(shipper.trouble && { journal: shipper.trouble }) }),
    send: (presence) => link.send(presence),
  });
  const commands = new Commands({ cell, boot, clock, recorder, delivered: (hash) => outbox.delivered(hash) });
  const liveViews = new LiveViews(cell, routes);
  const heads = new KeptHeads(folder, identity.cloudKey);
  const renewIfDue = async () => isRenewalDue(identity, Date.now()) && renew(folder, identity, routes);
  const directions = new Directions({
    ...{ folder, identity, routes, clock },
    isLinked: () => liveness.linked,
    redial: () => link.redial(),
    onRefused: options.onRefused ?? (({ message }) => log("error", message)),
  });
  let cloudBoot: string | undefined;
  let cloudRevision = protocolRevision;

  function compareProtocols(cloud = 0): void {
    const difference = cloud !== cloudRevision && protocolDifference({ cell: protocolRevision, cloud });
    if (difference) log("warn", `${difference.message} ${difference.remedy}`);
    cloudRevision = cloud;
  }

  async function receive(message: Down): Promise<void> {
    switch (message.type) {
      case "hold":
        await recorded.hold(message, { actor: message.actor, trace: message.trace });
        return link.send({ type: "reply", id: message.id });
      case "command":
        return link.send(await commands.answer(message));
      case "heartbeat":
        // A cloud that has started again may have been restored, so the shipper asks where its ledger stands.
        if (cloudBoot && cloudBoot !== message.cloudBoot) shipper.setConnected(true);
        cloudBoot = message.cloudBoot;
        compareProtocols(message.revision);
        if (message.restore) recorded.resendBlobs(message.restore).catch(complain);
        return liveness.heartbeat(message);
      case "ack":
        return shipper.acknowledge(message);
      case "watch":
        return liveViews.watch(message.seconds);
      case "head":
        return heads.keep(message.head);
    }
  }

  link.on("message", (message) => void receive(message).catch(complain));
  link.on("connected", (connected) => {
    shipper.setConnected(connected);
    cloudBoot = undefined;
    if (!connected) return liveness.disconnected();
    liveness.announce();
    renewIfDue().catch(complain);
  });
  cell.on("change", () => liveness.announce());
  const every = (seconds: number, work: () => Promise<unknown>) =>
    setInterval(() => work().catch(complain), seconds * 1000);
  const timers = [
    every(everySeconds.liveness, async () => liveness.tick()),
    every(everySeconds.health, () => health.probe()),
    every(everySeconds.directions, () => directions.tick()),
    every(everySeconds.renewal, renewIfDue),
    // Only calls can fault a simulated arm, and a look between them would depend on the wall clock.
    ...(cell.simulated ? [] : [every(everySeconds.faults, () => cell.robot.watch())]),
  ];
  const closePanel = await servePanel(folder, async (request) => {
    const more = await operate(recorded, request);
    const { armed, latch } = cell.safety.interlock;
    const episode = cell.episode?.order.episode ?? null;
    return { cell: identity.cell, linked: liveness.linked, armed, holds: latch.holds, episode, ...more };
  });
  const stopBridge =
    node &&
    cell.rig &&
    bridgeToRos({
      ...{ name: identity.cell, cell, rig: cell.rig, hold: recorded.hold, node, ros, complain },
      health: () => health.read(),
      isLinked: () => liveness.linked,
    });

  async function close(): Promise<void> {
    cell.drain();
    stopBridge?.();
    for (const timer of timers) clearInterval(timer);
    await Promise.all([recorded.close(), closePanel(), liveViews.close()]);
    await node?.close();
    await waitWhile(() => liveness.linked && (!shipper.synced || outbox.waiting > 0), partingSeconds);
    outbox.close();
    routes.close();
    await link.close();
  }

  /** Starts nothing new, gives the episode `seconds` to end, and waits for the cloud to have all of it. */
  async function drain(seconds: number): Promise<void> {
    const isOwing = () => cell.episode !== undefined || !shipper.synced;
    cell.drain();
    await waitWhile(isOwing, seconds);
    // An ending that never arrived would count against the program in a comparison.
    void cell.episode?.finish(cell.self.actor);
    await waitWhile(() => liveness.linked && isOwing(), handingInSeconds);
  }

  return { cell, close, drain, isServing: () => liveness.linked && !cell.draining };
}

async function waitWhile(isSo: () => boolean, seconds: number): Promise<void> {
  const until = clock.now() + seconds;
  while (isSo() && clock.now() < until) await clock.sleep(0.01);
}

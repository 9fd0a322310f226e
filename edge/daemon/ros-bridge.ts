import type { RosSettings } from "@cellwright/protocol/cells/ros";
import { toFailure } from "@cellwright/protocol/errors";
import type { Health } from "@cellwright/protocol/messages/up";
import { newId } from "@cellwright/protocol/record/ids";
import type { ArmRig } from "../arm-rig.ts";
import { topicName } from "../drivers/ros/names.ts";
import { bridgeTypes as types } from "../drivers/ros/needs.ts";
import type { RosNode } from "../drivers/ros/node.ts";
import { stampOf, wallSeconds } from "../drivers/ros/stamp.ts";
import { diagnostics, jointState, transforms } from "../drivers/ros/state-messages.ts";
import type { RecordedCell } from "./recorded-cell.ts";

/** Twenty readings a second leave most of a control box's hundred to the driver. */
const everySeconds = { arm: 0.05, diagnostics: 1 };

/** A node may call for a hold many times a second, and arming has to name each. Past this, the latest is repeated. */
const maxHolds = 10;
const actor = "person:ros";

interface BridgeParts extends Pick<RecordedCell, "cell" | "hold"> {
  name: string;
  rig: ArmRig;
  node: RosNode;
  ros: RosSettings;
  health(): Health;
  isLinked(): boolean;
  complain(error: unknown): void;
}

/**
 * Shows a cell to ROS, until the returned function is called. The hold service is all that ROS can ask of it:
 * nothing here subscribes, and nothing moves or arms.
 */
export function bridgeToRos({
  name,
  cell,
  rig,
  hold,
  node,
  ros,
  health,
  isLinked,
  complain,
}: BridgeParts): () => void {
  const publisher = (topic: string, type: string) => node.publisher({ name: topic, type, qos: "reliable" });
  const jointsTopic = topicName(ros, "joint_states");
  const sendJoints = publisher(jointsTopic, types.joints);
  const sendTransforms = publisher("/tf", types.transforms);
  const sendDiagnostics = publisher("/diagnostics", types.diagnostics);

  function nextHoldId(): string {
    const standing = cell.safety.interlock.latch.holds.filter(({ by }) => by === actor);
    return standing[maxHolds - 1]?.id ?? newId();
  }

  node.serve({ name: topicName(ros, "hold"), type: types.hold }, () =>
    hold({ id: nextHoldId(), reason: "The ROS hold service was called." }, { actor, trace: newId() }).then(
      () => ({ success: true, message: "The arm has stopped, and the cell is held until a person arms it." }),
      (error) => ({ success: false, message: `The hold is not confirmed. ${toFailure(error).message}` }),
    ),
  );

  async function publishArm(): Promise<void> {
    if (!node.hasSubscribers(jointsTopic) && !node.hasSubscribers("/tf")) return;
    // An arm that cannot be read is named in the diagnostics.
    const state = await rig.state().catch(() => undefined);
    if (!state) return;
    const stamp = stampOf(wallSeconds());
    sendJoints(jointState(state, stamp));
    sendTransforms(transforms(rig.setup, ros, state, stamp));
  }

  async function publishDiagnostics(): Promise<void> {
    const fault = await cell.robot.status().then((state) => state.fault, toFailure);
    const { armed, latch } = cell.safety.interlock;
    const holds = latch.holds.map(({ reason }) => reason);
    const condition = {
      cell: name,
      armed,
      holds,
      armTrouble: fault?.message,
      linked: isLinked(),
      health: health(),
    };
    sendDiagnostics(diagnostics(condition, stampOf(wallSeconds())));
  }

  /** A turn is skipped while the last is still waiting for the arm. */
  function every(seconds: number, work: () => Promise<void>) {
    let working = false;
    return setInterval(async () => {
      if (working) return;
      working = true;
      await work().catch(complain);
      working = false;
    }, seconds * 1000);
  }

  const timers = [every(everySeconds.arm, publishArm), every(everySeconds.diagnostics, publishDiagnostics)];
  return () => timers.forEach(clearInterval);
}

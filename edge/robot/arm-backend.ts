import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { angleBetween } from "@cellwright/protocol/geometry/rotation";
import { distance } from "@cellwright/protocol/geometry/vector";
import { type ToolArguments, toolArguments } from "@cellwright/protocol/tools/arguments";
import type { ArmState, GripperState } from "@cellwright/protocol/tools/arm-state";
import type { ArmDriver, Motion } from "../drivers/arm-driver.ts";
import { type MotionCall, planMotion, preview } from "./arm-plans.ts";
import type { Action, Backend } from "./backend.ts";
import { type Situation, widestTurn } from "./gate/gate.ts";
import { heldObject } from "./gate/held.ts";
import type { Part } from "./gate/parts.ts";
import { rounded } from "./gate/refusal.ts";

type ArmPlan =
  | { kind: "query"; result: unknown }
  | { kind: "motion"; motion: Motion; call: MotionCall; fingers: GripperState };

/** How near its target a move must end, beyond `tolerance_mm`. */
const arrival = { radians: 0.01, gripperMetres: 0.003 };

/** An arm with a gripper, behind the safety gate. */
export class ArmBackend implements Backend<ArmPlan, ArmState> {
  readonly #driver: ArmDriver;
  readonly #setup: ArmSetup;
  #held: Part[] | undefined;

  constructor(driver: ArmDriver, setup: ArmSetup) {
    this.#driver = driver;
    this.#setup = setup;
  }

  tools() {
    const { preview, move_pose, move_joints, gripper } = toolArguments;
    return { preview, move_pose, move_joints, gripper };
  }

  async validate(tool: string, args: unknown): Promise<ArmPlan> {
    const state = await this.#driver.state();
    const now = this.#situation(state);
    if (tool === "preview") return { kind: "query", result: preview(now, args as ToolArguments<"preview">) };
    if (state.fault) throw CellwrightError.from(state.fault);
    if (state.moving) throw new CellwrightError("busy", "Nothing moved: something else is moving the arm.");
    const call = { tool, args } as MotionCall;
    return { kind: "motion", motion: planMotion(now, call).motion, call, fingers: state.gripper };
  }

  async call(action: Action<ArmPlan>): Promise<unknown> {
    if (action.kind === "query") return action.result;
    if (action.kind === "stop") return this.#driver.stop();
    if (action.kind === "recover") return this.#driver.recover();
    const { motion, call, fingers, timeLeft } = action;
    const asked = call.tool === "gripper" ? undefined : call.args.timeout_s;
    try {
      const timeout = Math.min(asked ?? Infinity, this.#setup.profile.limits.timeout, timeLeft);
      const ended = await this.#driver.move(motion, timeout);
      if (isNewGrasp(motion, fingers, ended.gripper)) this.#held = undefined;
      return arrive(ended, motion, call);
    } catch (error) {
      throw await this.#withPosition(error);
    }
  }

  status(): Promise<ArmState> {
    return this.#driver.state();
  }

  close(): Promise<void> {
    return this.#driver.close();
  }

  /** The first move after a grasp starts where the object lay, which bounds its size; letting go forgets it. */
  #situation({ joints, tcp, gripper: { width, grasped } }: ArmState): Situation {
    const open = width > this.#setup.gripper.maxWidth - arrival.gripperMetres;
    const mayHold = grasped === true || (grasped === "unknown" && !open);
    this.#held = mayHold ? (this.#held ?? heldObject(this.#setup, { joints, width, tcp })) : undefined;
    return { setup: this.#setup, joints, width, tcp, held: this.#held };
  }

  async #withPosition(error: unknown): Promise<CellwrightError> {
    const { code, message, details } = toFailure(error);
    const state = await this.#driver.state().catch(() => undefined);
    if (!state) return new CellwrightError(code, `${message} Where the arm is now is unknown.`, details);
    const { tcp, joints } = state;
    const place = `The TCP is now at [${tcp.position.map(rounded).join(", ")}].`;
    return new CellwrightError(code, `${message} ${place}`, { ...details, moved: true, tcp, joints });
  }
}

/** A gripper that cannot tell a grasp never says that it let go. Fingers that close in and stop short show it. */
function isNewGrasp(motion: Motion, before: GripperState, { width }: GripperState): boolean {
  if (motion.kind !== "gripper" || before.grasped === true) return false;
  return Math.min(before.width - width, width - motion.width) > arrival.gripperMetres;
}

/** The tool's result. A controller can end a move early without an error, so the arrival is measured. */
function arrive(ended: Awaited<ReturnType<ArmDriver["move"]>>, motion: Motion, call: MotionCall): unknown {
  const { tcp, joints, gripper, contact } = ended;
  if (motion.kind === "joints") {
    requireNear(widestTurn(joints, motion.target), arrival.radians, "rad");
    return { tcp, joints };
  }
  if (motion.kind === "gripper") {
    // Closing may end early on an object. Opening must finish: a jammed G2 reports no error.
    requireNear(motion.width - gripper.width, arrival.gripperMetres, "m");
    return gripper;
  }
  const error = distance(tcp.position, motion.target.position);
  const result = { tcp, joints, error_mm: error * 1000 };
  if (contact) return { ...result, contact };
  requireNear(error, (call.args as ToolArguments<"move_pose">).tolerance_mm / 1000, "m");
  requireNear(angleBetween(tcp.quaternion, motion.target.quaternion), arrival.radians, "rad");
  return motion.stopAtForce === undefined ? result : { ...result, contact: null };
}

function requireNear(measured: number, limit: number, unit: string): void {
  if (measured <= limit) return;
  const message = `The move ended ${rounded(measured)} ${unit} from its target; the limit is ${limit} ${unit}.`;
  throw new CellwrightError("not_reached", message, { measured, limit, unit });
}

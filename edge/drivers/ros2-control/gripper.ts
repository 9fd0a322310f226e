import type { GripperState } from "@cellwright/protocol/tools/arm-state";
import type { Motion } from "../arm-driver.ts";
import type { Operation } from "../operation.ts";
import type { Endpoint } from "../ros/node.ts";
import { Flight } from "./goals.ts";
import type { CommandGoal, GraspGoal, HandGoal } from "./interfaces.ts";
import { outcomeOf, type Parts, until } from "./parts.ts";

type GripperMotion = Extract<Motion, { kind: "gripper" }>;
type Order = [action: Endpoint, goal: HandGoal | GraspGoal | CommandGoal];

/** Metres within which two widths count as the same, and fingers as touching each other. */
const slack = 0.0015;

/** A Franka Hand, or any gripper with a GripperCommand action. */
export class Gripper {
  readonly #parts: Parts;
  #flight: Flight | undefined;
  /** Fingers that rest wider than this may be squeezing something. */
  #sentTo = 0;
  /** The order that ended on an object, and the width at which it did. */
  #squeeze: { order: Order; width: number } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  state(): GripperState {
    const { feedback, setup } = this.#parts;
    const width = feedback.width.value;
    if (width <= slack || width >= setup.gripper.maxWidth - slack) return { width, grasped: false };
    return { width, grasped: this.#holding() || (width - this.#sentTo > slack ? "unknown" : false) };
  }

  /** Both kinds of server can call stopping on an object a failure, so only the width is believed. */
  async move(operation: Operation, motion: GripperMotion): Promise<void> {
    const { feedback, endpoints } = this.#parts;
    const { width, speed } = motion;
    const isShort = () => feedback.width.value - width > slack;
    const squeeze = this.#squeezeOrder(motion);
    // An object that has settled is still squeezed, and a halt must close on it again where it now lies.
    if (this.#squeeze && this.state().grasped === "unknown") this.#squeeze.width = feedback.width.value;
    // Franka's grasp closes past its width until it meets something, and its move applies no lasting force.
    const { move } = endpoints.hand;
    const movesFirst = move && (!isShort() || (width > slack && !this.#holding()));
    if (movesFirst) await this.#run(operation, [move, { width, speed }], width);
    const squeezes = !movesFirst || isShort();
    if (squeezes) await this.#run(operation, squeeze, width);
    this.#squeeze = squeezes && isShort() ? { order: squeeze, width: feedback.width.value } : undefined;
  }

  /** Cancelling also lets go, so fingers that are still on their object are closed on it again. */
  async stop(): Promise<void> {
    const flight = this.#flight;
    if (!flight || flight.isOver) return;
    this.#flight = undefined;
    await flight.cancel();
    await flight.ended();
    if (this.#squeeze && this.#holding()) await new Flight(this.#parts.node, ...this.#squeeze.order).accepted;
    else if (flight.outcome()?.status === "canceled") this.#sentTo = Infinity;
  }

  #holding(): boolean {
    return !!this.#squeeze && Math.abs(this.#parts.feedback.width.value - this.#squeeze.width) <= slack;
  }

  #squeezeOrder({ width, speed, force }: GripperMotion): Order {
    const { endpoints, settings, setup } = this.#parts;
    const { hand } = endpoints;
    const newtons = (settings.gripper.maxForce * force) / 100;
    if (hand.command)
      return [hand.command, { command: { position: width / hand.widthPerUnit, max_effort: newtons } }];
    // A grasp that ends outside its epsilon fails and lets go, and the object's width is not known.
    const { maxWidth } = setup.gripper;
    return [hand.grasp, { width, speed, force: newtons, epsilon: { inner: maxWidth, outer: maxWidth } }];
  }

  async #run(operation: Operation, order: Order, target: number): Promise<void> {
    const parts = this.#parts;
    operation.guard();
    this.#sentTo = target;
    this.#flight = new Flight(parts.node, ...order);
    await outcomeOf(parts, operation, this.#flight);
    // The width comes at 15 Hz, and the next reading may have been taken before the fingers stopped.
    const { width } = parts.feedback;
    const heard = width.count;
    await until(parts, operation, () => width.count >= heard + 2);
  }
}

import { CellwrightError, type Failure } from "@cellwright/protocol/errors";
import type { GripperState } from "@cellwright/protocol/tools/arm-state";
import { gripperFault } from "./faults.ts";
import {
  decodeReply,
  G2Address,
  type G2Move,
  G2Status,
  g2Move,
  joinLong,
  moveRequest,
  pulsesToWidth,
  readRequest,
  readToolBaud,
  toolBaud,
  writeRequest,
} from "./g2-modbus.ts";
import type { Guard, Link } from "./link.ts";
import type { Request } from "./registers.ts";
import { isAtLeast, type Version } from "./values.ts";

interface GripperReading extends GripperState {
  pulses: number;
  /** A `G2Status`, or undefined on firmware that has none. */
  status: number | undefined;
  fault: Failure | undefined;
  /** The fingers still squeeze what this driver grasped. They move a little as it settles, and report that as moving. */
  isSqueezing: boolean;
}

const firstWithStatus: Version = [3, 4, 3];
/** Metres within which two widths count as the same, and fingers as touching each other. */
const slack = 0.001;
/** Metres by which a held object may shift the fingers, as when it turns on touching down. */
const play = 0.004;
/** The SDK's default speed and force, for stopping a move that someone else began. */
const usualMove = g2Move(0, 0.1, 50);

/** The status comes from the motor's current, which UFactory calls inaccurate, so the width must agree. */
function judgeGrasp(status: number | undefined, width: number, commanded: number | undefined) {
  if (status === undefined || status === G2Status.moving) return "unknown";
  if (width <= slack) return false;
  const heldApart = commanded === undefined ? undefined : width - commanded > slack;
  if (status === G2Status.holding) return heldApart === false ? "unknown" : true;
  return heldApart ? "unknown" : false;
}

/** The G2 on one connection. Its commands bypass the controller's queue, and the arm's stop misses them. */
export class Gripper {
  readonly #link: Link;
  #hasStatus: boolean | undefined;
  #last: G2Move | undefined;
  #underWay = false;
  /** The move that ended on an object, and the width at which it did. */
  #squeeze: { move: G2Move; width: number } | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  /** A move was sent and has been neither seen to end nor stopped. */
  get underWay(): boolean {
    return this.#underWay;
  }

  async read(): Promise<GripperReading> {
    this.#hasStatus ??= isAtLeast(await this.#version(), firstWithStatus);
    const status = this.#hasStatus ? (await this.#word(G2Address.status)) & 0b11 : undefined;
    const pulses = joinLong(await this.#exchange(readRequest(G2Address.position, 2)));
    const error = await this.#word(G2Address.error);
    const width = pulsesToWidth(pulses);
    const grasped = judgeGrasp(status, width, this.#last && pulsesToWidth(this.#last.pulses));
    const squeeze = this.#underWay ? undefined : this.#squeeze;
    const isSqueezing =
      squeeze !== undefined && squeeze.move === this.#last && Math.abs(width - squeeze.width) <= play;
    return {
      pulses,
      width,
      status,
      grasped,
      isSqueezing,
      fault: error === 0 ? undefined : gripperFault(error),
    };
  }

  /** Clears its error and enables it. One that is squeezing something is left alone. */
  async prepare(guard: Guard): Promise<void> {
    if ((await this.#link.read(readToolBaud, 4)).readInt32BE(0) !== toolBaud.g2) {
      const message = "The tool port is not at the G2's 2 Mbaud. Set it in UFactory Studio, then re-arm.";
      throw new CellwrightError("arm_fault", message);
    }
    const { status, fault, width } = await this.read();
    this.#underWay = false;
    if (!fault && (status === G2Status.holding || (status === undefined && this.#holdsAt(width)))) return;
    this.#last = undefined;
    this.#squeeze = undefined;
    await this.#exchange(writeRequest(G2Address.clearError, [1]), guard);
    await this.#exchange(writeRequest(G2Address.mode, [0]), guard);
    await this.#exchange(writeRequest(G2Address.enable, [1]), guard);
  }

  async start(move: G2Move, guard: Guard): Promise<void> {
    await this.#exchange(moveRequest(move), () => {
      guard();
      this.#last = move;
      this.#underWay = true;
    });
  }

  /** Notes that `move` came to rest at `width`. */
  finish(move: G2Move, width: number): void {
    this.#underWay = false;
    this.#squeeze = width - pulsesToWidth(move.pulses) > slack ? { move, width } : undefined;
  }

  /** The G2 has no stop, so moving fingers are sent to where they are, or back onto what they still touch. */
  async stop(): Promise<void> {
    const { status, pulses, width, isSqueezing } = await this.read();
    if (!this.#underWay && status !== G2Status.moving) return;
    const last = this.#last ?? usualMove;
    if (this.#squeeze && (isSqueezing || this.#holdsAt(width)))
      await this.start(this.#squeeze.move, () => {});
    else if (status === G2Status.holding && last.pulses < pulses) this.finish(last, width);
    else await this.start({ ...last, pulses }, () => {});
    this.#underWay = false;
  }

  #holdsAt(width: number): boolean {
    return this.#squeeze !== undefined && Math.abs(width - this.#squeeze.width) <= slack;
  }

  async #version(): Promise<Version> {
    const part = (index: number) => this.#word(G2Address.version + index);
    return [await part(0), await part(1), await part(2)];
  }

  async #word(address: number): Promise<number> {
    const [word = 0] = await this.#exchange(readRequest(address, 1));
    return word;
  }

  async #exchange(request: Request, guard?: Guard): Promise<number[]> {
    const words = decodeReply(request, (await this.#link.send(request, guard)).data);
    if (words) return words;
    const message = "The gripper gave no valid answer. Check its cable, then recover and re-arm the cell.";
    throw new CellwrightError("arm_fault", message);
  }
}

import { CellwrightError } from "@cellwright/protocol/errors";
import type { ByteStream } from "../../drivers/byte-stream.ts";
import { Warning } from "../../drivers/xarm/faults.ts";
import { encodeFrame, Flag, type Frame, FrameReader } from "../../drivers/xarm/frames.ts";
import { wordBytes } from "../../drivers/xarm/g2-modbus.ts";
import { Register } from "../../drivers/xarm/registers.ts";
import { controlRegisters } from "./control-registers.ts";
import type { Controller } from "./controller.ts";
import { type Call, type Handlers, Payload } from "./handler.ts";
import { motionRegisters } from "./motion-registers.ts";
import { encodeMicroseconds } from "./reports.ts";

const privateProtocols = [2, 3];
const Feedback = { started: 1, ended: 2 } as const;

/** What a command link needs of its control box. */
interface LinkHost {
  catchUp(): void;
  microseconds(): number;
}

/** One client on the command port. Its moves stay queued when it goes. */
export class CommandLink {
  readonly #stream: ByteStream;
  readonly #controller: Controller;
  readonly #host: LinkHost;
  readonly #reader = new FrameReader();
  #feedbackMask = 0;
  #tasks = 0;
  #outOfStep = false;
  readonly #handlers: Handlers = {
    ...controlRegisters,
    ...motionRegisters,
    [Register.feedbackMask]: ({ payload }): undefined => {
      this.#feedbackMask = payload.byte();
    },
  };

  constructor(stream: ByteStream, controller: Controller, host: LinkHost) {
    this.#stream = stream;
    this.#controller = controller;
    this.#host = host;
  }

  /** Answers each whole frame. Bytes that are not the xArm's protocol end the connection. */
  receive(bytes: Uint8Array): void {
    for (const frame of this.#frames(bytes)) {
      this.#host.catchUp();
      this.#stream.write(encodeFrame({ ...frame, body: this.#answer(frame) }));
    }
  }

  #frames(bytes: Uint8Array): Frame[] {
    if (this.#outOfStep) return [];
    try {
      const frames = this.#reader.push(bytes);
      if (frames.every(({ protocol }) => privateProtocols.includes(protocol))) return frames;
    } catch (error) {
      if (!(error instanceof CellwrightError)) throw error;
    }
    this.#outOfStep = true;
    this.#stream.close();
    return [];
  }

  #answer(frame: Frame): Buffer {
    const controller = this.#controller;
    const handler = this.#handlers[frame.register];
    if (!handler) return this.#refuse(Warning.unknownCommand);
    let flags = 0;
    const flag = (added: number) => {
      flags |= added;
    };
    try {
      const payload = new Payload(frame.body);
      const data = handler({ controller, payload, feedback: this.#feedback(frame), flag }) ?? [];
      const body = Buffer.allocUnsafe(1 + data.length);
      body[0] = controller.flags | flags;
      body.set(data, 1);
      return body;
    } catch (error) {
      if (error instanceof CellwrightError) return this.#refuse(Warning.badParameter);
      throw error;
    }
  }

  #refuse(warning: number): Buffer {
    this.#controller.warning = warning;
    return Buffer.from([this.#controller.flags | Flag.invalid]);
  }

  /** The mask counts as it stood when the request came, since the SDK clears it straight afterwards. */
  #feedback(frame: Frame): Call["feedback"] {
    const mask = this.#feedbackMask;
    if (mask === 0) return {};
    const task = ++this.#tasks;
    const send = (type: number, result: number) => {
      if (!(mask & type)) return;
      const time = encodeMicroseconds(this.#host.microseconds());
      const body = Buffer.from([0, type, frame.register, ...wordBytes([task]), result, ...time]);
      this.#stream.write(encodeFrame({ ...frame, register: Register.feedback, body }));
    };
    return {
      onStart: () => send(Feedback.started, 0),
      onEnd: (succeeded) => send(Feedback.ended, succeeded ? 0 : 1),
    };
  }
}

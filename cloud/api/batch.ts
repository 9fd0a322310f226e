import { CellwrightError } from "@cellwright/protocol/errors";
import { bodyLimits } from "./body-limits.ts";
import { isHoldPath } from "./intake.ts";

/** The calls of one request, where it has several. They take turns, as separate requests would. */
export class Batch {
  readonly #turn: () => Promise<unknown>;
  #answerBytes = 0;

  constructor(turn: () => Promise<unknown>) {
    this.#turn = turn;
  }

  async admit(path: string): Promise<void> {
    if (!isHoldPath(`trpc/${path}`)) await this.#turn();
  }

  /** All the answers are encoded in one go, which a hold must wait for. So those past a limit are refused. */
  weigh(answer: unknown): void {
    const { batchAnswerBytes: limit } = bodyLimits;
    if (this.#answerBytes > limit) {
      const message = `The answers to one batch may take ${limit} bytes. Ask for this one in another request.`;
      throw new CellwrightError("too_large", message);
    }
    this.#answerBytes += JSON.stringify(answer ?? null).length;
  }
}

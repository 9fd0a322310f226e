import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Image } from "@cellwright/protocol/tools/results";
import pLimit from "p-limit";
import type { Board } from "../board/board.ts";
import type { Corner } from "../solve/capture.ts";

/**
 * Finds a board in colour pictures on a thread of its own, so that it never delays a hold. The first call
 * starts the thread and loads OpenCV there; `close` gives that memory back.
 */
export class BoardDetector {
  readonly #board: Board;
  readonly #inTurn = pLimit(1);
  #worker: Worker | undefined;

  constructor(board: Board) {
    this.#board = board;
  }

  /**
   * The corners found, indexed as `boardPoints`, or none if the board is not in view. The pixels are copied
   * before this returns. Calls are answered in order.
   */
  async detect({ width, height, data }: Image<Uint8Array>): Promise<Corner[]> {
    if (data.length !== width * height * 3 || data.length === 0) {
      throw new CellwrightError(
        "invalid_input",
        `${data.length} bytes are not a ${width}×${height} RGB picture.`,
      );
    }
    const copy = new Uint8Array(data);
    return this.#inTurn(async () => {
      this.#worker ??= new Worker(packagePath("dist/board-worker.js"), {
        workerData: this.#board,
        execArgv: [],
      });
      const worker = this.#worker;
      worker.ref();
      worker.postMessage({ width, height, data: copy }, [copy.buffer]);
      try {
        return (await once(worker, "message"))[0];
      } catch (error) {
        this.#worker = undefined;
        throw new CellwrightError("internal", `OpenCV failed to look for the board: ${String(error)}`);
      } finally {
        worker.unref();
      }
    });
  }

  /** Waits for the calls already made, then ends the thread. A later call starts another. */
  close(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#worker?.terminate();
      this.#worker = undefined;
    });
  }
}

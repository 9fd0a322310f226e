import { outage } from "../provider.ts";
import { FairQueue, type Queued, type Room } from "./fair-queue.ts";
import type { Timers } from "./timers.ts";

export type Result<Output> = { output: Output } | { error: unknown };

interface BatchLimits {
  batch: Room;
  /** Batches that the model works on at once. */
  lanes: number;
  /** Seconds for a batch to be answered. Then its calls fail, and the model counts as free. */
  deadline: number;
}

interface BatcherParts<Input, Output> {
  timers: Timers;
  queue: Room;
  /** Read afresh for each batch. */
  limits(): BatchLimits;
  /** Gives one result for each input, in order. */
  send(inputs: Input[], signal: AbortSignal): Promise<Result<Output>[]>;
  /** Whether one call may have caused this failure of a whole batch. Its halves are then sent apart. */
  mayBeOneCall(error: unknown): boolean;
}

interface Call<Input, Output> extends Queued {
  input: Input;
  isSettled: boolean;
  settle(result: Result<Output>): void;
}

/** Elastic batching: nothing waits for company. A batch is whatever has gathered when the model is free. */
export class Batcher<Input, Output> {
  readonly #parts: BatcherParts<Input, Output>;
  readonly #queue: FairQueue<Call<Input, Output>>;
  #busy = 0;
  #isPlanned = false;

  constructor(parts: BatcherParts<Input, Output>) {
    this.#parts = parts;
    this.#queue = new FairQueue(parts.queue);
  }

  /** Rejects at once when `signal` aborts. A batch that has left goes on for the others. */
  call(input: Input, options: Partial<Queued> & { signal?: AbortSignal } = {}): Promise<Output> {
    const { job = "", bytes = 0, signal } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const cancel = () => {
        this.#queue.remove(call);
        settle({ error: signal?.reason });
      };
      const settle = (result: Result<Output>) => {
        call.isSettled = true;
        signal?.removeEventListener("abort", cancel);
        if ("output" in result) resolve(result.output);
        else reject(result.error);
      };
      const call = { input, job, bytes, isSettled: false, settle };
      signal?.addEventListener("abort", cancel);
      for (const shed of this.#queue.add(call))
        shed.settle({ error: outage("Its queue is full.", { status: 503 }) });
      this.#plan();
    });
  }

  /** Calls that are made together leave together. */
  #plan(): void {
    if (this.#isPlanned || this.#busy >= this.#parts.limits().lanes) return;
    this.#isPlanned = true;
    this.#parts.timers.after(0, () => {
      this.#isPlanned = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    const { batch, lanes } = this.#parts.limits();
    while (this.#busy < lanes) {
      const calls = this.#queue.take(batch);
      if (calls.length === 0) return;
      this.#busy++;
      void this.#run(calls).then(() => {
        this.#busy--;
        this.#plan();
      });
    }
  }

  /** Settles every call, and never rejects. */
  async #run(batch: Call<Input, Output>[]): Promise<void> {
    const calls = batch.filter(({ isSettled }) => !isSettled);
    if (calls.length === 0) return;
    try {
      const results = await this.#send(calls.map(({ input }) => input));
      if (results.length !== calls.length) {
        throw outage(`It gave ${results.length} results for ${calls.length} calls.`, { lasting: true });
      }
      for (const [at, result] of results.entries()) calls[at]?.settle(result);
    } catch (error) {
      if (calls.length > 1 && this.#parts.mayBeOneCall(error)) {
        const half = Math.ceil(calls.length / 2);
        await this.#run(calls.slice(0, half));
        await this.#run(calls.slice(half));
      } else for (const call of calls) call.settle({ error });
    }
  }

  #send(inputs: Input[]): Promise<Result<Output>[]> {
    const { timers, limits, send } = this.#parts;
    const { deadline } = limits();
    const late = new AbortController();
    let cancel = () => {};
    return new Promise<Result<Output>[]>((resolve, reject) => {
      cancel = timers.after(deadline, () => {
        reject(outage(`It gave no answer in ${deadline} s.`));
        late.abort();
      });
      send(inputs, late.signal).then(resolve, reject);
    }).finally(() => cancel());
  }
}

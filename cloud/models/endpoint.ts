import { setTimeout } from "node:timers/promises";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { RemoteValues, TokenUsage } from "@cellwright/protocol/models/calls";
import type { ModelSettings } from "@cellwright/protocol/models/settings";
import type { SentRequest } from "@cellwright/protocol/models/wire";
import { Limiter } from "./limiter.ts";
import { costOf, worstUsage } from "./prices.ts";
import { type Generation, type Outage, openProvider, type Provider } from "./provider.ts";
import type { Account, Bill, Purse } from "./purse.ts";

/** Few enough for any provider's lowest tier. A remote server's own batching sets its pace. */
const usualConcurrency = { language: 16, remote: 4096 };
const firstRetrySeconds = 0.5;
const nothing = { input: 0, output: 0 };
/** OpenAI takes no smaller `maxTokens` for some models. */
const greeting: SentRequest = { prompt: "Reply with the word: ready", maxTokens: 16, n: 1 };

/** On whose behalf requests are made. Each adds to `usage` and `cost`, whether it succeeds or not. */
export interface Errand extends Account {
  signal: AbortSignal;
  usage: TokenUsage;
  cost: number;
}

type Send<Result> = (
  provider: Provider,
  signal: AbortSignal,
) => Promise<{ result: Result; usage?: TokenUsage }>;
type Try<Result> = Bill & ({ result: Result } | { failure: Failure });

/** One model, behind its limits and retries. Only it and its provider hold the key. */
export class Endpoint {
  readonly settings: ModelSettings;
  readonly #key: string | undefined;
  readonly #limiter: Limiter;
  readonly #purse: Purse;
  #provider: Promise<Provider> | undefined;

  constructor(settings: ModelSettings, key: string | undefined, parts: { clock: Clock; purse: Purse }) {
    const { provider, perMinute } = settings;
    const { concurrency = usualConcurrency[provider === "remote" ? "remote" : "language"] } = settings;
    this.settings = settings;
    this.#key = key;
    this.#limiter = new Limiter(parts.clock, { concurrency, perMinute });
    this.#purse = parts.purse;
  }

  generate(request: SentRequest, errand: Errand, retries = this.settings.retries): Promise<Generation> {
    return this.#persist(errand, worstUsage(this.settings, request), retries, async (provider, signal) => {
      if (!provider.generate)
        throw new CellwrightError("invalid_input", "It is a remote server: use ctx.remote.");
      const result = await provider.generate(request, signal);
      return { result, usage: result.usage };
    });
  }

  remote(inputs: RemoteValues, errand: Errand): Promise<RemoteValues> {
    return this.#persist(errand, nothing, this.settings.retries, async (provider, signal) => {
      if (!provider.remote)
        throw new CellwrightError("invalid_input", "It is a language model: use ctx.model.");
      return { result: await provider.remote(inputs, signal, errand.payer.job), usage: nothing };
    });
  }

  /** Resolves if it answers at the first try. */
  async probe(errand: Errand): Promise<void> {
    if (!(await this.#open()).probe) return void (await this.generate(greeting, errand, 0));
    await this.#persist(errand, nothing, 0, async (provider, signal) => {
      return { result: await provider.probe?.(signal), usage: nothing };
    });
  }

  async close(): Promise<void> {
    (await this.#provider?.catch(() => undefined))?.close?.();
  }

  #open(): Promise<Provider> {
    this.#provider ??= openProvider(this.settings, this.#key);
    return this.#provider;
  }

  async #persist<Result>(
    errand: Errand,
    worst: TokenUsage,
    retries: number,
    send: Send<Result>,
  ): Promise<Result> {
    const { signal } = errand;
    const provider = await this.#open();
    for (let tries = 1; ; tries++) {
      const tried = await this.#limiter.run(signal, () =>
        this.#purse.spend(errand, costOf(this.settings, worst), () =>
          this.#try(provider, signal, worst, send),
        ),
      );
      errand.cost += tried.cost;
      errand.usage = {
        input: errand.usage.input + tried.usage.input,
        output: errand.usage.output + tried.usage.output,
      };
      if ("result" in tried) return tried.result;

      signal.throwIfAborted();
      const { code, message, details } = tried.failure;
      const { lasting, retryAfter, status }: Outage = details ?? {};
      if (code !== "model_unavailable" || lasting || tries > retries) {
        throw new CellwrightError(code, tries > 1 ? `${message} (after ${tries} tries)` : message, {
          status,
        });
      }
      // Jitter keeps the cells of a fleet from all coming back at once.
      const backOff = Math.min(firstRetrySeconds * 2 ** (tries - 1), 30) * (0.75 + Math.random() / 2);
      if (retryAfter === undefined) await setTimeout(backOff * 1000, undefined, { signal });
    }
  }

  async #try<Result>(
    provider: Provider,
    cancel: AbortSignal,
    worst: TokenUsage,
    send: Send<Result>,
  ): Promise<Try<Result>> {
    const { settings } = this;
    const bill = (usage: TokenUsage | undefined) =>
      usage
        ? { usage, cost: costOf(settings, usage) }
        : { usage: nothing, cost: costOf(settings, worst), estimated: true as const };
    if (cancel.aborted) return { ...bill(nothing), failures: 1, failure: toFailure(cancel.reason) };

    const late = new AbortController();
    const timer = globalThis.setTimeout(() => late.abort(), settings.timeout * 1000);
    try {
      const { result, usage } = await send(provider, AbortSignal.any([cancel, late.signal]));
      return { ...bill(usage), failures: 0, result };
    } catch (error) {
      const failure: Failure = late.signal.aborted
        ? { code: "model_unavailable", message: `It gave no answer in ${settings.timeout} s.` }
        : toFailure(error);
      const { unbilled, retryAfter }: Outage = failure.details ?? {};
      if (retryAfter !== undefined) this.#limiter.keepQuiet(retryAfter);
      // Some servers quote the key that they refuse.
      const message = (this.#key ? failure.message.replaceAll(this.#key, "[key]") : failure.message).slice(
        0,
        1000,
      );
      const free = unbilled || failure.code === "model_refused" || failure.code === "invalid_input";
      return { ...bill(free ? nothing : undefined), failures: 1, failure: { ...failure, message } };
    } finally {
      clearTimeout(timer);
    }
  }
}

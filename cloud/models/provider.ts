import { CellwrightError } from "@cellwright/protocol/errors";
import type { ModelSample, RemoteValues, TokenUsage } from "@cellwright/protocol/models/calls";
import type { ModelSettings } from "@cellwright/protocol/models/settings";
import type { SentRequest } from "@cellwright/protocol/models/wire";

export interface Generation extends Omit<ModelSample, "value"> {
  /** Absent if the server gave none. */
  usage: TokenUsage | undefined;
}

/**
 * One model's server. Each method is one try: the gateway does the limits, deadline, retries and accounting.
 * It rejects with `outage(…)`, with `model_refused` if the request was at fault, and soon after `signal` aborts.
 */
export interface Provider {
  /** One sample, for `ctx.model`. */
  generate?(request: SentRequest, signal: AbortSignal): Promise<Generation>;
  /** For `ctx.remote`. Typed arrays come and go as themselves, and an image as `{ width, height, data }`. */
  remote?(inputs: RemoteValues, signal: AbortSignal, job?: string): Promise<RemoteValues>;
  /** Resolves if the server is well. Without it, the gateway asks `generate` for a few tokens. */
  probe?(signal: AbortSignal): Promise<void>;
  close?(): void;
}

export type Outage = {
  /** Trying again at once cannot help, as when the key is refused. */
  lasting?: boolean;
  /** Seconds for which the server asked to be left alone. */
  retryAfter?: number;
  /** The server did no work, so it charges nothing. */
  unbilled?: boolean;
  /** As HTTP has it. */
  status?: number;
};

export const outage = (message: string, details: Outage = {}) =>
  new CellwrightError("model_unavailable", message, details);

/** Loads a provider's code only when a model needs it. */
export async function openProvider(settings: ModelSettings, key: string | undefined): Promise<Provider> {
  if (settings.provider === "remote") return (await import("./remote/remote.ts")).openRemote(settings, key);
  return (await import("./language-model.ts")).openLanguageModel(settings, key);
}

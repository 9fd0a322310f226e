import type { Cost, PromptResponse } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

const count = z.number().nonnegative();
const geminiUsage = z.object({
  quota: z.object({ token_count: z.object({ input_tokens: count, output_tokens: count }) }),
});

/**
 * What a running total adds to the `last` one. A total that falls has started again, as some agents' do with their
 * process. Zero counts as no report, since it is what an agent says of a model whose price it does not know.
 */
export function costAdded(cost: Cost | null | undefined, last: number): number | undefined {
  if (cost?.currency !== "USD" || !(cost.amount > 0) || !Number.isFinite(cost.amount)) return undefined;
  return cost.amount >= last ? cost.amount - last : cost.amount;
}

/** A turn's tokens. Cached ones count as input, which errs towards the dear side. */
export function tokensOf({ usage, _meta }: PromptResponse): Tokens | undefined {
  const sum = (...counts: (number | null | undefined)[]) =>
    Math.round(counts.reduce<number>((total, each) => total + Math.max(0, each ?? 0), 0));
  const gemini = geminiUsage.safeParse(_meta).data?.quota.token_count;
  const inputTokens = sum(
    usage?.inputTokens ?? gemini?.input_tokens,
    usage?.cachedReadTokens,
    usage?.cachedWriteTokens,
  );
  const outputTokens = sum(usage?.outputTokens ?? gemini?.output_tokens, usage?.thoughtTokens);
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}

export const priced = (tokens: Tokens, price: Price) =>
  (tokens.inputTokens * price.input + tokens.outputTokens * price.output) / 1e6;

import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { ModelReply, ModelSample } from "@cellwright/protocol/models/calls";
import type { SentRequest } from "@cellwright/protocol/models/wire";
import { describeIssue } from "@cellwright/protocol/parse";
import { z } from "zod";
import type { Endpoint, Errand } from "./endpoint.ts";
import type { Generation } from "./provider.ts";

/** A schema may throw as it is read or as it checks. Taken for the cloud's own trouble, that would earn a new attempt. */
function usingSchema<Result>(use: () => Result): Result {
  try {
    return use();
  } catch (error) {
    throw new CellwrightError("invalid_input", `The schema cannot be used: ${toFailure(error).message}`);
  }
}

// A registry of its own, since the shared one would keep every schema that has an id.
const checkerOf = (schema: Record<string, unknown>) =>
  usingSchema(() => z.fromJSONSchema(schema, { registry: z.registry() }));

function valueIn({ text, finish }: Generation, checker: z.ZodType): unknown {
  const refuse = (why: string) => {
    const remedy = finish === "length" ? " It ran out of tokens: raise maxTokens." : "";
    const reply = JSON.stringify(text.slice(0, 300));
    return new CellwrightError("model_refused", `Its reply ${why}: ${reply}.${remedy}`);
  };
  let value: unknown;
  try {
    // A server that cannot enforce a schema often has its JSON come back in a code fence.
    value = JSON.parse(text.trim().replace(/^```(json)?|```$/g, ""));
  } catch {
    throw refuse("is not JSON");
  }
  const [issue] = usingSchema(() => checker.safeParse(value)).error?.issues ?? [];
  if (issue) throw refuse(`does not fit the schema (${describeIssue(issue).slice(0, 300)})`);
  return value;
}

/** Draws a request's samples at once. It settles only when all have, so that the errand's cost is whole. */
export async function sample(endpoint: Endpoint, request: SentRequest, errand: Errand): Promise<ModelReply> {
  const { n, seed, schema } = request;
  const checker = schema && checkerOf(schema);
  const drawn = await Promise.allSettled(
    Array.from({ length: n }, (_, nth) =>
      endpoint.generate({ ...request, seed: seed === undefined ? undefined : seed + nth }, errand),
    ),
  );
  const errors = drawn.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
  if (errors.length > 0) throw errors.find((error) => toFailure(error).code !== "model_refused") ?? errors[0];

  const samples = drawn
    .flatMap((each) => (each.status === "fulfilled" ? [each.value] : []))
    .map((generation): ModelSample => {
      const { text, tokens, finish } = generation;
      return { text, value: checker ? valueIn(generation, checker) : null, tokens, finish };
    });
  const { usage, cost } = errand;
  return { ...(samples[0] as ModelSample), model: endpoint.settings.name, samples, usage, cost };
}

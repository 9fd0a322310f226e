import { expect, test } from "vitest";
import { z } from "zod";
import { parse } from "./parse.ts";

test("a field that is left out is called missing, and one of the wrong type is not", () => {
  const schema = z.object({ goal: z.string(), timeLimit: z.number() });
  expect(() => parse(schema, { timeLimit: "60" }, "task")).toThrow(
    /^task: goal: it is missing; timeLimit: .*expected number, received string$/,
  );
});

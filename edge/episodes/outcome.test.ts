import { expect, test } from "vitest";
import { outcomeOfStop, reasonForStop } from "./outcome.ts";

test("arming that runs out on a program's call for help is its failure, and otherwise is not", () => {
  const cause = { code: "disarmed", message: "Its arming ran out." };
  const outcome = (awaitedHelp) =>
    outcomeOfStop("running", reasonForStop(cause, { awaitedHelp, inJudgeProgram: false }));
  expect([outcome(true), outcome(false)]).toEqual(["failed", "interrupted"]);
});

import { CellwrightError } from "@cellwright/protocol/errors";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, onTestFinished, test, vi } from "vitest";
import { ada, simulatedCell } from "../fixtures/cells.ts";
import { CalibrationDesk } from "./desk.ts";
import { runCalibration } from "./run.ts";
import { Tour } from "./tour.ts";
import { viewpoints } from "./viewpoints.ts";

async function begun(options) {
  const made = await simulatedCell(options);
  const desk = new CalibrationDesk(made.cell);
  const begin = () => desk.answer({ step: "begin", actor: "local:ada" });
  const episode = await begin();
  return { ...made, begin, call: (tool, args) => desk.answer({ step: "call", episode, tool, args }) };
}

test("a hold ends a calibration, and none begins until the cell is armed again", async () => {
  const { cell, begin, call } = await begun();
  await expect(begin()).rejects.toMatchObject({ code: "busy" });
  const { ended } = cell.episode;
  await cell.safety.hold({ id: newId(), reason: "wait" }, ada);
  expect((await ended).outcome).toBe("interrupted");
  await expect(call("move_joints", { preset: "home" })).rejects.toMatchObject({ code: "held" });
  await expect(begin()).rejects.toThrow(/cellwright-edge arm/);
});

test("a calibration whose command has died frees the cell", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { cell } = await begun();
  const { ended } = cell.episode;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await ended).toMatchObject({ outcome: "interrupted", reason: { code: "offline" } });
  expect(cell.ready).toBe(true);
});

test("Ctrl-C while a calibration is beginning moves nothing, and frees the cell", async () => {
  const { cell, events } = await simulatedCell();
  const desk = new CalibrationDesk(cell);
  const stop = new AbortController();
  const ask = async (request) => {
    if (request.step === "describe") return { setup: cell.setup };
    if (request.step === "begin") stop.abort(new CellwrightError("halted", "Interrupted."));
    return desk.answer(request);
  };
  const running = runCalibration({ ask }, { actor: "local:ada", progress() {}, signal: stop.signal });
  await expect(running).rejects.toThrow("Interrupted.");
  expect(events.filter(({ kind }) => kind.startsWith("call."))).toEqual([]);
  expect(cell.episode).toBeFalsy();
});

test("poses that the gate refuses are skipped without a move being asked for", async () => {
  const { cell, call, events } = await begun({
    limits: { workspace: { min: [0.15, -0.01, 0], max: [0.65, 0.45, 0.5] } },
  });
  const tour = new Tour(cell.setup, call);
  const { view } = await tour.shoot("wrist");
  const reached = [];
  for (const pose of viewpoints({ target: [0.4, 0, 0], range: 0.34, rest: view.pose.quaternion }).filter(
    (_, n) => n % 4 === 0,
  ))
    reached.push(await tour.aim(cell.setup.cameras.wrist.pose, pose));
  expect(new Set(reached)).toEqual(new Set([true, false]));
  expect(tour.skipped[0]).toMatch(/workspace/);
  expect(events.filter(({ kind, data }) => kind === "call.ended" && data.error)).toEqual([]);
});

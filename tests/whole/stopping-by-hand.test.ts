// A real daemon and a real cloud in this process, with an arm that moves in real time.
import {
  disposableCloud,
  failure,
  task,
  temporaryFolder,
  until,
} from "@cellwright/cloud/fixtures/disposable-cloud";
import { assignmentDesk } from "@cellwright/cloud/lab/assignments/desk";
import { Link } from "@cellwright/cloud/link/link";
import { startDaemon } from "@cellwright/edge/daemon/daemon";
import { setupWith } from "@cellwright/edge/fixtures/cells";
import { openHardware } from "@cellwright/edge/hardware";
import { enrol } from "@cellwright/edge/link/enrol";
import { decodeToken } from "@cellwright/protocol/messages/enrolment";
import { expect, onTestFinished, test, vi } from "vitest";

const a = { cell: "a" };
const nudge = { position: [0.01, 0, 0], relative: true };

/** An attended cell whose arm is not at its `park` preset. Parking begins with a rise of 10 cm, which takes 2 s. */
async function attendedCell() {
  const site = await disposableCloud();
  const folder = temporaryFolder();
  const identity = await enrol(folder, decodeToken((await site.api.cells.add.mutate(a)).token));
  const setup = await setupWith({}, { operator: true, pace: 1 });
  const { presets } = setup.profile;
  presets.park = presets.home.with(0, 0.1);
  const hardware = await openHardware(setup);
  const daemon = await startDaemon({ folder, identity, setup, hardware, log() {} });
  onTestFinished(() => daemon.close());
  await until(async () => expect(await site.api.cells.get.query(a)).toMatchObject({ state: "ready" }));
  await until(() => expect(site.cloud.fleet.factsOf("a")).toBeDefined());

  const { cell } = daemon;
  const tcp = async () => (await cell.robot.status()).tcp.position;
  const start = await tcp();
  /** Metres along each axis. */
  const travelled = async () => (await tcp()).map((metres, axis) => Math.abs(metres - start[axis]));
  return {
    site,
    cell,
    travelled,
    call: (tool, args) => site.api.cells.callTool.mutate({ ...a, tool, args }),
    reset: (signal) => failure(site.api.cells.reset.mutate({ ...a, task }, { signal })),
    parking: () => until(async () => expect((await travelled())[2]).toBeGreaterThan(0.002)),
    /** The cell comes free with its arm short of this height, and nobody has been asked to reach in. */
    async stopsBelow(metres) {
      await until(() =>
        expect(cell.operator.isAwaited || !site.cloud.fleet.hands.isChanging("a")).toBe(true),
      );
      expect(cell.operator.isAwaited).toBe(false);
      await until(() => expect(cell.episode).toBeUndefined());
      const [, sideways, up] = await travelled();
      expect([sideways < 0.001, up < metres]).toEqual([true, true]);
    },
    async explorer() {
      const { id, assignment } = await site.api.explorations.create.mutate({ ...a, task, deployEpisodes: 2 });
      const ask = (tool, args = {}) =>
        assignmentDesk(site.cloud.assignments, assignment).call(tool, args, new AbortController().signal);
      return { id, ask };
    },
  };
}

/** Loses the first command whose request has this shape, and resolves then. */
function loseFirst(shape) {
  const { send } = Link.prototype;
  return new Promise((resolve) => {
    const spy = vi.spyOn(Link.prototype, "send").mockImplementation(function (cell, message) {
      if (!expect.objectContaining(shape).asymmetricMatch(message.request ?? {}))
        return send.call(this, cell, message);
      spy.mockRestore();
      resolve();
    });
  });
}

test("a reset whose caller hangs up stops parking", async () => {
  const { reset, parking, stopsBelow } = await attendedCell();
  const caller = new AbortController();
  reset(caller.signal);
  await parking();
  caller.abort();
  await stopsBelow(0.09);
});

test("a reset that has yet to reach the cell when its caller hangs up never begins", async () => {
  const { reset, stopsBelow } = await attendedCell();
  const caller = new AbortController();
  const lost = loseFirst({ type: "start" });
  reset(caller.signal);
  await lost;
  caller.abort();
  await stopsBelow(0.001);
});

test("an exploring agent's hold stops the parking of its reset", async () => {
  const { explorer, parking, stopsBelow } = await attendedCell();
  const { ask } = await explorer();
  const reset = ask("reset");
  await parking();
  const held = ask("hold");
  await stopsBelow(0.09);
  expect((await held).result).toMatchObject({ tcp: expect.anything() });
  expect((await reset).error).toMatchObject({ code: "halted" });
});

test("a reset that waits for its operator goes on without its caller, and is not in the way of status", async () => {
  const { site, cell, call, reset } = await attendedCell();
  const caller = new AbortController();
  reset(caller.signal);
  await until(async () => expect(await site.api.cells.get.query(a)).toMatchObject({ state: "waiting" }));
  caller.abort();
  const status = vi.fn();
  call("status").then(status, status);
  await vi.waitFor(
    () => expect(status).toHaveBeenCalledWith(expect.objectContaining({ moving: false })),
    10_000,
  );
  expect(cell.operator.isAwaited).toBe(true);
});

test("a release calls off a reset that is still ending the episode before it", async () => {
  const { site, call, reset, stopsBelow } = await attendedCell();
  await call("hold");
  const lost = loseFirst({ type: "finish" });
  const asked = reset();
  await lost;
  failure(site.api.cells.release.mutate(a));
  await stopsBelow(0.001);
  expect(await asked).toMatchObject({ code: "halted" });
});

test("an exploration that is cancelled before its reset reaches the cell parks nothing", async () => {
  const { site, explorer, stopsBelow } = await attendedCell();
  const { id, ask } = await explorer();
  const lost = loseFirst({ type: "start" });
  ask("reset");
  await lost;
  await site.api.explorations.cancel.mutate({ id });
  await stopsBelow(0.001);
  expect(site.records("call.started")).toEqual([]);
});

test("a request for an operator is not kept waiting behind a reset, to park the arm after a release", async () => {
  const { site, call, reset, parking, stopsBelow } = await attendedCell();
  reset();
  await parking();
  const called = vi.spyOn(site.cloud.fleet.hands, "call");
  const asked = failure(call("request_operator", { kind: "reset" }));
  await until(() => expect(called).toHaveBeenCalled());
  await site.api.cells.release.mutate(a);
  expect(await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, 3000))])).toMatchObject({
    code: "busy",
  });
  await stopsBelow(0.09);
});

test.each([
  ["the hold tool", ({ call }) => call("hold")],
  [
    "a person's hold, though it is cleared at once",
    async ({ site }) => {
      const { id } = await site.api.cells.hold.mutate(a);
      await site.api.cells.arm.mutate({ ...a, clears: [id] });
    },
  ],
])("a move that the link lost does not start after %s", async (_, stop) => {
  const lab = await attendedCell();
  const lost = loseFirst({ tool: "move_pose" });
  const move = failure(lab.call("move_pose", nudge));
  await lost;
  await stop(lab);
  expect(await move).toMatchObject({ message: expect.stringContaining("Nothing moved") });
  expect(Math.max(...(await lab.travelled()))).toBeLessThan(0.001);
});

import { until } from "@cellwright/host/fixtures/waits";
import { CellwrightError } from "@cellwright/protocol/errors";
import { distance } from "@cellwright/protocol/geometry/vector";
import { newId } from "@cellwright/protocol/record/ids";
import { expect, test } from "vitest";
import { ada, simulatedCell, task } from "../fixtures/cells.ts";
import { Commands } from "./commands.ts";
import { Liveness } from "./liveness.ts";

const boot = newId();
const nudge = { type: "call", tool: "move_pose", args: { position: [0.01, 0, 0], relative: true } };

async function underHand(options) {
  const site = await simulatedCell(options);
  const clock = { time: 100, now: () => clock.time };
  const commands = new Commands({
    cell: site.cell,
    boot,
    clock,
    recorder: site.recorder,
    delivered: async () => {},
  });
  const command = (request, more) => ({
    ...ada,
    id: newId(),
    boot,
    epoch: site.cell.robot.epoch,
    deadline: clock.time + 3,
    request,
    ...more,
  });
  await commands.answer(command({ type: "start", order: site.order() }));
  const travelled = async () => distance(await site.tcp(), [0.3, 0, 0.25]);
  return { ...site, clock, commands, command, travelled };
}

test("a command that comes three times moves the arm once, and a replay much later not at all", async () => {
  const { commands, command, clock, travelled } = await underHand();
  const once = command(nudge);
  const [first, second] = await Promise.all([commands.answer(once), commands.answer(once)]);
  expect(second).toEqual(first);
  expect(await commands.answer({ ...once, deadline: 200 })).toEqual(first);
  clock.time = 1000;
  await commands.answer(command({ type: "call", tool: "status" }));
  expect((await commands.answer(once)).error.code).toBe("expired");
  expect(await travelled()).toBeCloseTo(0.01, 4);
});

test("a driver whose episode is just ending, as after a collision, can still read the status", async () => {
  const { commands, command, cell } = await underHand();
  const status = command({ type: "call", tool: "status" });
  cell.episode.lease.revoke(new CellwrightError("collision", "The arm collided."));
  expect(await commands.answer(status)).toMatchObject({ result: { tcp: expect.anything() } });
});

test.each([
  [{ deadline: 99.9 }, "expired"],
  [{ boot: newId() }, "unknown_outcome"],
  [{ epoch: 0 }, "stale_lease"],
  [{ actor: "person:bob" }, "busy"],
  [{ request: { ...nudge, args: { note: "x".repeat(40_000) } } }, "too_large"],
])("a wrong command (%#) is refused, and journalled", async (wrong, code) => {
  const { commands, command, travelled, events } = await underHand();
  expect((await commands.answer(command(nudge, wrong))).error.code).toBe(code);
  expect(events.at(-1)).toMatchObject({ kind: "command.refused", data: { error: { code } } });
  expect(await travelled()).toBeLessThan(1e-4);
});

test("a move that becomes late while the disk is slow does not start", async () => {
  const { commands, command, recorder, clock, travelled } = await underHand();
  recorder.sync = async () => {
    clock.time += 4;
  };
  expect((await commands.answer(command(nudge))).error.code).toBe("expired");
  expect(await travelled()).toBeLessThan(1e-4);
});

test("no move starts while hand control is being judged", async () => {
  const { commands, command, cell, order, travelled } = await underHand({ simulation: { pace: 1 } });
  await cell.episode.finish(ada.actor);
  await commands.answer(command({ type: "start", order: order({ task }) }));
  const ending = cell.episode.finish(ada.actor);
  await new Promise(setImmediate);
  expect((await commands.answer(command(nudge))).error.code).toBe("stale_lease");
  await ending;
  expect(await travelled()).toBeLessThan(1e-4);
});

test("the cloud cannot arm a physical cell unless its profile says so", async () => {
  const { commands, command, cell } = await underHand();
  delete cell.setup.profile.simulation;
  expect((await commands.answer(command({ type: "arm", clears: [] }))).error.code).toBe("forbidden");
  cell.setup.profile.limits.remoteArming = true;
  expect((await commands.answer(command({ type: "arm", clears: [] }))).error).toBeUndefined();
});

test("hand control halts within 2 s of the last heartbeat, and an old heartbeat does not delay that", async () => {
  const { commands, command, cell, clock } = await underHand({ simulation: { pace: 1 } });
  const sent = [];
  const liveness = new Liveness({
    cell,
    boot,
    clock,
    isSynced: () => true,
    health: () => ({}),
    send: (presence) => sent.push(presence),
  });
  liveness.tick();
  const move = commands.answer(command({ ...nudge, args: { position: [0.5, 0, 0.25], speed: 0.01 } }));
  while (!(await cell.robot.status()).moving) await new Promise(setImmediate);
  const pass = (seconds) => {
    for (const end = clock.time + seconds; clock.time < end; clock.time += 0.1) {
      liveness.heartbeat({ boot, echo: sent[0].time });
      liveness.tick();
    }
  };
  pass(1.4);
  expect(cell.safety.halts).toBe(0);
  pass(0.5);
  expect((await move).error.code).toBe("halted");
  const { ended } = cell.episode;
  pass(5);
  expect(await ended).toMatchObject({ outcome: "interrupted", reason: { code: "offline" } });
  liveness.announce();
  expect(sent.at(-1)).toMatchObject({ ready: false, episode: null });
});

test("a person drives their hand episode through any of their tokens", async () => {
  const { commands, command, travelled } = await underHand();
  expect((await commands.answer(command(nudge, { actor: "person:adam/ci" }))).error.code).toBe("busy");
  expect((await commands.answer(command(nudge, { actor: "person:ada/ci" }))).error).toBeUndefined();
  expect(await travelled()).toBeCloseTo(0.01, 4);
});

test("a reset that is asked for just as hand control is finished is refused, and delays no ending", async () => {
  const { commands, command, cell, order, travelled } = await underHand({ simulation: { operator: true } });
  await cell.episode.finish(ada.actor);
  const started = commands.answer(command({ type: "start", order: order({ task }) }));
  await until(() => expect(cell.operator.isAwaited).toBe(true));
  const [{ id: prompt }] = cell.safety.interlock.latch.holds;
  cell.operator.answer({ prompt, ok: true, note: "", onSite: true }, ada);
  await started;
  await commands.answer(command(nudge));

  const asked = commands.answer(command({ type: "call", tool: "request_operator", args: { kind: "reset" } }));
  commands.answer(command({ type: "finish", episode: cell.episode.order.episode }));
  await until(() => expect(cell.operator.isAwaited || !cell.episode).toBe(true));
  expect(cell.operator.isAwaited).toBe(false);
  expect((await asked).error.code).toBe("stale_lease");
  expect(await travelled()).toBeCloseTo(0.01, 4);
});

test("a daemon that is stopping opens no episode by hand, which it could neither watch nor end", async () => {
  const { commands, command, cell, order } = await underHand();
  await cell.episode.finish(ada.actor);
  cell.drain();
  expect(await commands.answer(command({ type: "start", order: order() }))).toMatchObject({
    error: { code: "busy" },
  });
  expect(cell.episode).toBeUndefined();
});

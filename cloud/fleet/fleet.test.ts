import { newPrivateKey } from "@cellwright/protocol/record/signing";
import { expect, test } from "vitest";
import { connect } from "../api/client.ts";
import { disposableCloud, failure, task, until } from "../fixtures/disposable-cloud.ts";

async function withCell(script) {
  const site = await disposableCloud();
  const cell = await site.addCell("a", script);
  const view = () => site.api.cells.get.query({ cell: "a" });
  const call = (tool, args) => site.api.cells.callTool.mutate({ cell: "a", tool, args });
  const shows = (fields) => until(async () => expect(await view()).toMatchObject(fields));
  return { site, cell, view, call, shows };
}
const commands = (cell) => cell.received.filter(({ type }) => type === "command");
const never = () => new Promise(() => {});

test("a cell that departs or falls silent is offline, and a replay does not revive it", async () => {
  const { site, cell, call, shows } = await withCell();
  await shows({ online: true, armed: true, profileName: "sim-xarm6" });
  await cell.vanish();
  await shows({ online: false, armed: false });
  expect(await failure(call("status"))).toMatchObject({ code: "offline" });

  const recorded = cell.sealed(cell.presence());
  await cell.connect();
  await shows({ online: true });
  cell.script.says = () => false;
  cell.report = () => {};
  await site.skip(7);
  await shows({ online: false });
  cell.publish("up", recorded);
  await cell.offer(cell.journal.lines);
  await shows({ online: false });
});

test("a forged presence, and a late one of an earlier boot, change nothing", async () => {
  const { cell, view } = await withCell();
  const earlier = { ...cell.presence(), armed: false };
  await cell.boot().report();
  cell.publish("up", cell.sealed(earlier));
  cell.publish("up", cell.sealed({ type: "goodbye", boot: earlier.boot }));
  cell.publish("up", cell.sealed({ ...cell.presence(), armed: false }, newPrivateKey()));
  cell.script.says = () => false;
  await cell.offer(cell.journal.lines);
  expect(await view()).toMatchObject({ online: true, armed: true, problem: { code: "unauthorized" } });
});

test("calls by hand share one episode, under a deadline on the cell's clock, and status needs none", async () => {
  const { site, cell, call } = await withCell();
  await call("status");
  expect(cell.episode).toBeNull();
  expect(commands(cell)[0].deadline - performance.now() / 1000).toBeLessThanOrEqual(3);
  const results = await Promise.all([call("observe"), call("gripper", { action: "open" })]);
  expect(results[1]).toEqual({ tool: "gripper", args: { action: "open" } });
  expect(await site.api.cells.release.mutate({ cell: "a" })).toMatchObject({ outcome: "unjudged" });
  expect(cell.performed.map(({ type }) => type)).toEqual(["call", "start", "call", "call", "finish"]);
  expect(
    new Set(
      commands(cell)
        .slice(1)
        .map(({ trace }) => trace),
    ).size,
  ).toBe(1);
  await until(async () =>
    expect(await site.episodes()).toMatchObject([{ actor: "person:owner", program: null, state: "ended" }]),
  );
});

test("reset opens a judged hand episode in place of the open one", async () => {
  const { site, cell, call } = await withCell();
  await call("observe");
  const { episode } = await site.api.cells.reset.mutate({ cell: "a", task, seed: 5 });
  expect(cell.episode.order).toMatchObject({ episode, task, seed: 5, program: null });
  expect(await site.api.cells.release.mutate({ cell: "a" })).toMatchObject({
    episode,
    verdict: { success: false },
  });
  expect(await failure(site.api.cells.release.mutate({ cell: "a" }))).toMatchObject({ code: "conflict" });
});

test("a call whose reply is lost is sent again under its id, and runs once", async () => {
  let replies = 0;
  const { site, cell, call } = await withCell({ says: ({ type }) => type !== "reply" || replies++ > 0 });
  const result = call("status");
  await until(() => expect(replies).toBe(1));
  await site.skip(1);
  expect(await result).toMatchObject({ tool: "status" });
  const [first, second] = commands(cell);
  expect(second.id).toBe(first.id);
  expect(cell.performed).toHaveLength(1);
});

test.each([
  ["restarts", (cell) => cell.boot().report()],
  ["vanishes", (cell) => cell.vanish()],
])("a call on a cell that %s has an unknown outcome and is not retried", async (_, mishap) => {
  const { site, cell, call } = await withCell({ call: never });
  const result = failure(call("move_pose"));
  await until(() => expect(cell.performed).toHaveLength(2));
  await mishap(cell);
  expect(await result).toMatchObject({ code: "unknown_outcome" });
  if (!cell.linked) await cell.connect();
  const sent = commands(cell).length;
  await site.skip(2);
  await cell.report();
  expect(commands(cell)).toHaveLength(sent);
});

test("a caller that hangs up has the arm halted, and its call is not sent again", async () => {
  const { site, cell } = await withCell({ call: (tool) => (tool === "hold" ? {} : never()) });
  const caller = new AbortController();
  const asked = { cell: "a", tool: "move_pose" };
  const result = site.api.cells.callTool.mutate(asked, { signal: caller.signal }).catch(() => "hung up");
  await until(() => expect(cell.performed).toHaveLength(2));
  caller.abort();
  expect(await result).toBe("hung up");
  await until(() => expect(cell.performed.map(({ tool }) => tool)).toEqual([undefined, "move_pose", "hold"]));
  const moves = () => commands(cell).filter(({ request }) => request.tool === "move_pose").length;
  const sent = moves();
  await site.skip(1);
  await site.api.cells.release.mutate({ cell: "a" });
  expect(moves()).toBe(sent);
});

test("one cell cannot answer for another", async () => {
  const { site, cell, call } = await withCell({ call: never });
  const other = await site.addCell("b");
  const result = call("status");
  await until(() => expect(commands(cell)).not.toEqual([]));
  const reply = { type: "reply", id: commands(cell)[0].id };
  other.publish("up", other.sealed({ ...reply, result: "other" }));
  await other.report();
  cell.publish("up", cell.sealed({ ...reply, result: "own" }));
  expect(await result).toBe("own");
});

test("a cell in use is busy, except that its hold tool becomes a person's hold", async () => {
  const { site, cell, call } = await withCell({ run: () => undefined });
  const move = { tool: "move_pose", args: {} };
  await site.cloud.fleet.call("a", move, { actor: "person:ada", trace: "a".repeat(32) });
  expect(await failure(call("move_pose"))).toMatchObject({
    code: "busy",
    message: expect.stringContaining("ada"),
  });
  cell.end({ outcome: "unjudged", reason: null, verdict: null, seconds: 1 });

  await site.deploy(1);
  await until(() => expect(cell.episode?.order.program).toBeTruthy());
  await cell.report();
  expect(await failure(call("move_pose"))).toMatchObject({ code: "busy" });
  expect(await call("status")).toMatchObject({ tool: "status" });
  expect(await call("hold")).toMatchObject({ confirmed: true });
  expect(cell.holds).toMatchObject([{ kind: "person", by: "person:owner" }]);
});

test("a hold outlasts an offline cell and a restart, and is unconfirmed until the cell replies", async () => {
  const { site, cell, shows } = await withCell({ hears: ({ type }) => type !== "hold" });
  await cell.vanish();
  await shows({ online: false });
  const { id, confirmed } = await site.api.cells.hold.mutate({ cell: "a", reason: "smoke" });
  expect(confirmed).toBe(false);

  await site.restart();
  await site.deploy(1);
  await cell.connect();
  await until(() => expect(cell.received.filter((message) => message.id === id).length).toBeGreaterThan(2));
  await shows({ holds: [{ id, reason: "smoke", confirmed: false }] });
  const arm = (clears) => site.api.cells.arm.mutate({ cell: "a", clears });
  expect(await failure(arm([id]))).toMatchObject({ code: "held" });
  expect(cell.performed).toEqual([]);

  cell.script.hears = undefined;
  await shows({ armed: false, holds: [{ id, confirmed: true }] });
  expect(await failure(arm([]))).toMatchObject({ code: "held" });
  expect(await arm([id])).toMatchObject({ armed: true, holds: [] });
  await site.restart();
  await shows({ holds: [] });
});

test("a hold reaches the cell even when it cannot be recorded", async () => {
  const { site, cell } = await withCell();
  site.cloud.core.store.write = () => Promise.reject(new Error("The disk is full."));
  expect(await failure(site.api.cells.hold.mutate({ cell: "a" }))).toMatchObject({ code: "internal" });
  await until(() => expect(cell.holds).toHaveLength(1));
});

test("a waiting job takes a cell that has sat under hand control, unless a task is set on it", async () => {
  const { site, cell, call } = await withCell();
  await site.api.cells.reset.mutate({ cell: "a", task });
  const deployment = await site.deploy(1);
  await site.skip(8);
  expect((await site.api.deployments.get.query(deployment)).waiting).toContain("1 under hand control");
  await site.api.cells.release.mutate({ cell: "a" });
  await site.ended(deployment);

  await call("observe");
  const next = await site.deploy(1);
  await site.skip(2);
  await cell.report();
  expect(cell.episode.order.program).toBeNull();
  await site.skip(4);
  expect(await site.ended(next)).toMatchObject({ succeeded: 1 });
});

test("hand control is a person's, whichever of her tokens she uses", async () => {
  const { site } = await withCell();
  const [ada, adam] = await Promise.all(["ada", "adam"].map((name) => site.as("engineer", { name })));
  const { token } = await ada.api.tokens.create.mutate({ name: "ci" });
  const call = { cell: "a", tool: "observe" };
  await connect({ url: site.cloud.url, token }).api.cells.callTool.mutate(call);
  expect(await failure(adam.api.cells.callTool.mutate(call))).toMatchObject({ code: "busy" });
  await ada.api.tokens.revoke.mutate({ name: "ci" });
  expect(await ada.api.cells.release.mutate({ cell: "a" })).toMatchObject({ outcome: "unjudged" });
});

/** A reset by hand on an attended cell, whose start is not answered until its scene is set. */
async function resetting() {
  const script = { attended: true };
  const { site, cell, call } = await withCell(script);
  // The arm is still parking, so nobody has been asked yet.
  cell.ask = never;
  const start = () => commands(cell).find(({ request }) => request.type === "start");
  script.says = ({ id }) => id === undefined || id !== start()?.id;
  const reset = site.api.cells.reset.mutate({ cell: "a", task });
  await until(() => expect(site.cloud.fleet.hands.holderOf("a")).toBeDefined());
  const finishReset = () => {
    cell.publish("up", cell.sealed({ type: "reply", id: start().id, result: {} }));
    return reset;
  };
  return { site, cell, call, finishReset };
}

test("a move is not kept waiting behind a reset, to run whenever the operator is done", async () => {
  const { cell, call, finishReset } = await resetting();
  const look = call("observe");
  expect(await failure(call("move_pose"))).toMatchObject({ code: "busy" });
  await finishReset();
  await look;
  await call("gripper");
  expect(cell.performed.map(({ tool }) => tool)).toEqual([undefined, "observe", "gripper"]);
});

test("a release calls off a reset whose arm is still parking", async () => {
  const { site, cell, finishReset } = await resetting();
  await site.api.cells.release.mutate({ cell: "a" });
  expect(cell.episode).toBeNull();
  await finishReset();
});

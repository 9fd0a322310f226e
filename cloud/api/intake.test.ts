import { expect, onTestFinished, test, vi } from "vitest";
import { Requests } from "../budgets/requests.ts";
import { disposableCloud, failure, task, until } from "../fixtures/disposable-cloud.ts";

const move = ({ api }, options) => api.cells.callTool.mutate({ cell: "a", tool: "move_pose" }, options);
const reset = ({ api }, options) => api.cells.reset.mutate({ cell: "a", task }, options);

/** Makes a request that waits for its turn, as behind its sender's backlog, until `admit`. */
async function waitingInLine(request) {
  const site = await disposableCloud();
  const cell = await site.addCell("a", { attended: true });
  const [turn, counted] = ["turn", "admit"].map((name) => vi.spyOn(Requests.prototype, name));
  onTestFinished(() => [turn, counted].map((spy) => spy.mockRestore()));
  const line = [];
  turn.mockImplementationOnce(() => new Promise((admit) => line.push(admit)));
  const caller = new AbortController();
  const failed = failure(request(site, { signal: caller.signal }));
  await until(() => expect(line).toHaveLength(1));
  const [, response] = counted.mock.calls[0];
  return { site, cell, caller, failed, response, admit: line[0] };
}

test.each([
  ["move", move],
  ["reset", reset],
])("a %s whose caller hangs up while it waits for its turn is not sent", async (_, request) => {
  const { site, cell, caller, response, admit } = await waitingInLine(request);
  caller.abort();
  await until(() => expect(response.closed).toBe(true));
  admit();
  await site.api.cells.callTool.mutate({ cell: "a", tool: "status" });
  expect(cell.performed).toEqual([{ type: "call", tool: "status", args: {} }]);
});

test("a move that waits for its turn is not sent after the hold call that overtook it", async () => {
  const { site, cell, failed, admit } = await waitingInLine(move);
  await site.api.cells.callTool.mutate({ cell: "a", tool: "hold" });
  admit();
  expect(await failed).toMatchObject({ code: "halted" });
  await move(site);
  expect(cell.performed.map(({ tool }) => tool)).toEqual([undefined, "hold", "move_pose"]);
});

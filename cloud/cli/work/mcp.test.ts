import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { pointCommandsAt } from "../../fixtures/commands.ts";
import { disposableCloud, until } from "../../fixtures/disposable-cloud.ts";
import { openCell } from "./mcp.ts";

test.each([
  ["its hold", ({ client }) => client.callTool({ name: "hold" })],
  ["it has left", ({ close }) => close()],
])("a client's move that waits for a heartbeat is not sent after %s", async (_, stop) => {
  const site = await disposableCloud();
  const cell = await site.addCell("a");
  pointCommandsAt(site.cloud);
  const { server, close } = await openCell("a");
  onTestFinished(close);
  const client = new Client({ name: "test", version: "1" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const heartbeats = [];
  vi.spyOn(site.cloud.fleet.hands, "heartbeat").mockImplementationOnce(
    () => new Promise((answer) => heartbeats.push(answer)),
  );

  const move = client.callTool({ name: "gripper", arguments: { action: "open" } });
  await until(() => expect(heartbeats).toHaveLength(1));
  const stopped = stop({ client, close });
  await until(() => expect(cell.performed.at(-1)).toBeDefined());
  heartbeats[0]();
  expect((await move).content[0].text).toContain("Nothing moved");
  expect(cell.performed.map(({ tool }) => tool)).not.toContain("gripper");
  await stopped;
});

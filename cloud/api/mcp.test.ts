import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { until } from "../fixtures/disposable-cloud.ts";
import { office } from "../lab/assignments/fixtures/office.ts";
import { McpRoute } from "./mcp.ts";

const ask = async (client, name, args = {}) =>
  JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);

test("over HTTP an agent gets JSON, marked pictures, errors, notes, files and memory, and closing frees its cell", async () => {
  const desk = await office();
  const { id, token } = await desk.hire();
  const client = await desk.mcp(token);
  await desk.site.api.assignments.note.mutate({ id, text: "Slower." });
  const { content } = await client.callTool({ name: "look" });
  expect(content.map(({ type }) => type)).toEqual(["text", "text", "image", "text"]);
  expect(content[3].text).toBe("A note from person:owner: Slower.");
  const { data, info } = await sharp(Buffer.from(content[2].data, "base64"))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const redOverGreen = (u, v) => data[3 * (v * 64 + u)] - data[3 * (v * 64 + u) + 1];
  expect([info.width, info.height, redOverGreen(14, 30) > 150, redOverGreen(20, 30) < 40]).toEqual([
    64,
    48,
    true,
    true,
  ]);
  expect(await client.callTool({ name: "look", arguments: { zoom: 2 } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("zoom") }],
  });

  await ask(client, "write_memory", { path: "notes.md", text: "Mine." });
  const other = await desk.mcp((await desk.hire()).token);
  expect((await ask(other, "read_file")).files).toEqual(
    expect.arrayContaining(["GUIDE.md", "docs/kit.md", "memory/notes.md"]),
  );
  expect((await ask(other, "write_memory", { path: "notes.md", text: "" })).error.code).toBe("conflict");
  expect((await ask(other, "write_memory", { path: "../x", text: "x" })).error.code).toBe("invalid_input");
  expect((await ask(other, "read_file", { path: "memory/notes.md" })).text).toBe("Mine.");
  expect((await ask(other, "write_memory", { path: "notes.md", text: "Ours." })).remarks).toEqual([]);

  const headers = { authorization: `Bearer ${token}`, "mcp-session-id": other.transport.sessionId };
  expect((await fetch(`${desk.site.cloud.url}/mcp`, { method: "DELETE", headers })).status).toBe(404);
  client.callTool({ name: "linger" }).catch(() => {});
  await until(() => expect(desk.lingering).toBe(1));
  await client.transport.terminateSession();
  expect([desk.vanished, desk.lingering]).toEqual([[id], 0]);
});

test("an engineer's token drives a cell, which is freed when the session closes or falls silent", async () => {
  const desk = await office();
  const { site } = desk;
  const cell = await site.addCell("a");
  const viewer = await site.api.tokens.create.mutate({ name: "v", role: "viewer" });
  await expect(desk.mcp(viewer.token, "?cell=a")).rejects.toThrow("engineer role");
  await expect(desk.mcp(site.cloud.token)).rejects.toThrow("?cell=");

  const client = await desk.mcp(site.cloud.token, "?cell=a");
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools)).not.toMatch(/prefixItems|\$ref|\$schema|exclusiveM|anyOf|"items":false/);
  expect(tools.find(({ name }) => name === "move_pose").inputSchema).toMatchObject({
    required: ["position"],
    properties: { position: { items: { type: "number" }, minItems: 3, maxItems: 3 } },
  });
  expect((await ask(client, "reset", { task: `${site.data}/token.json` })).error.code).toBe("invalid_input");
  expect(await ask(client, "reset", { task: "pick-brick" })).toMatchObject({
    goal: expect.stringContaining("brick"),
  });
  await site.skip(200);
  await ask(await desk.mcp(site.cloud.token, "?cell=a"), "status");
  await site.skip(101);
  // By the second review, whatever the first began has reached the cell.
  const review = vi.spyOn(McpRoute.prototype, "review");
  await until(() => expect(review.mock.calls.length).toBeGreaterThan(1));
  review.mockRestore();
  expect(cell.episode).not.toBeNull();
  await site.skip(200);
  await until(() => expect(cell.episode).toBeNull());
  await until(async () =>
    expect(await ask(client, "gripper", { action: "open" })).toMatchObject({ tool: "gripper" }),
  );
  await client.transport.terminateSession();
  expect([cell.episode, cell.holds]).toEqual([null, []]);
});

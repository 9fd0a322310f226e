import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atLength, eventually } from "@cellwright/host/fixtures/waits";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Lab } from "../fixtures/lab.ts";
import { attachMcp } from "../fixtures/mcp-client.ts";
import { pickByHand } from "../fixtures/pick-by-hand.ts";

const lab = new Lab();
beforeAll(() => lab.up("--sim", 1));
afterAll(() => lab.close());

const cell = () => lab.cellwright("cells", "show", "sim-1");

test("the MCP SDK's client picks the brick by hand through cellwright mcp, and the judge accepts it", async () => {
  const { client, ask } = await attachMcp(lab, "--cell", "sim-1");
  expect((await ask("reset", { task: "pick-brick", seed: 1 })).goal).toContain("in the tray");
  const { content } = await client.callTool({ name: "observe" });
  const pictures = content
    .filter(({ type }) => type === "image")
    .map(({ data }) => sharp(Buffer.from(data, "base64")).metadata());
  expect(await Promise.all(pictures)).toMatchObject(
    Array(3).fill({ format: "jpeg", width: 640, height: 480 }),
  );
  const [first, second] = [JSON.parse(content[0].text), await ask("observe")];
  expect(Object.keys(first.cameras.wrist).sort()).toEqual(["color", "depth_scale", "intrinsics", "pose"]);
  expect(second.cameras.wrist).toEqual({ color: { width: 640, height: 480 }, pose: expect.any(Object) });
  await expect(ask("move_pose", { position: [2, 0, 0.2] })).rejects.toThrow("outside_workspace");
  await pickByHand(ask);
  expect(await ask("release")).toMatchObject({ outcome: "succeeded", verdict: { success: true } });
});

test("a client that leaves during a move halts the arm and frees the cell", async () => {
  const { client, ask } = await attachMcp(lab, "--cell", "sim-1");
  await ask("reset", { task: "pick-brick", seed: 1 });
  ask("move_pose", { position: [0, 0.2, 0], relative: true, speed: 0.008 }).catch(() => {});
  await eventually(async () => expect((await ask("status")).tcp.position[1]).toBeGreaterThan(0.0005));
  await client.close();
  await atLength(async () => expect(await cell()).toMatchObject({ episode: null, holds: [] }));
  expect((await lab.call("sim-1", "status")).tcp.position[1]).toBeLessThan(0.19);
});

test("a cell whose cellwright mcp is killed outright is freed", async () => {
  const { client, ask } = await attachMcp(lab, "--cell", "sim-1");
  await ask("reset", { task: "pick-brick", seed: 1 });
  expect((await cell()).episode).not.toBeNull();
  process.kill(client.transport.pid, "SIGKILL");
  await atLength(async () => expect(await cell()).toMatchObject({ episode: null, holds: [] }));
});

test("a client claims an assignment only when it asks for one, and its death frees the cell", async () => {
  const { client, ask } = await attachMcp(lab);
  const changed = new Promise((resolve) =>
    client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  );
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  expect(await names()).toEqual(["assignment", "use_tool"]);
  await expect(ask("assignment")).rejects.toThrow("No assignment is open");

  await lab.cellwright("explore", "--task", "pick-brick");
  await attachMcp(lab);
  expect((await lab.cellwright("assignments")).items).toMatchObject([{ state: "open" }]);
  const { id, workspace, tools } = await ask("assignment");
  await changed;
  expect(await names()).toEqual(expect.arrayContaining(["observe", "submit"]));
  expect(Object.keys(tools.find(({ name }) => name === "submit").inputSchema.properties)).toContain("folder");
  await ask("use_tool", { tool: "reset", arguments: "{}" });
  expect((await cell()).episode.hand).toBe(`agent:${id}`);
  lab.write({ [`assignment-${id.slice(0, 8)}/memory/notes.md`]: "Grasp across." });
  expect(readFileSync(join(workspace, "memory/notes.md"), "utf8")).toBe("Grasp across.");
  await atLength(async () =>
    expect(JSON.stringify(await lab.cellwright("assignments", "transcript", id))).toContain("memory.saved"),
  );

  process.kill(client.transport.pid, "SIGKILL");
  await atLength(async () => expect((await cell()).episode).toBeNull());

  await lab.cellwright("work", "claim", "--into", ".");
  expect(readFileSync(join(lab.folder, "memory/notes.md"), "utf8")).toBe("Grasp across.");
  await lab.cellwright("work", "do", "reset");
  const { images, result } = await lab.cellwright(
    "work",
    "do",
    "observe",
    '{"cameras":["wrist"]}',
    "--frames",
  );
  expect(await sharp(images[0].path).metadata()).toMatchObject({ format: "jpeg", width: 640 });
  expect(await sharp(result.cameras.wrist.depth.path).metadata()).toMatchObject({ depth: "ushort" });
  await lab.cellwright("work", "leave");
  await atLength(async () => expect((await cell()).episode).toBeNull());
  expect((await lab.cellwright("assignments")).items).toMatchObject([{ id, state: "open" }]);
});

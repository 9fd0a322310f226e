import { once } from "node:events";
import { untilStopped, wantsJson } from "@cellwright/host/command";
import { loadYaml } from "@cellwright/host/shipped";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { taskSchema } from "@cellwright/protocol/tasks/task";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { handDesk, isNotHeld } from "../../lab/assignments/hand-desk.ts";
import { assignmentInstructions, mcpServer } from "../../lab/assignments/mcp.ts";
import type { Offer } from "../../lab/assignments/offered-tools.ts";
import { heartbeatSeconds } from "../../lab/assignments/wire.ts";
import { withCloud } from "../session.ts";
import { Attachment } from "./attachment.ts";

/** While it beats, the cloud frees the cell if this process dies. Neither function rejects. */
function heartFor(cell: string) {
  const beat = (alive: boolean) =>
    withCloud(({ api }) => api.cells.heartbeat.mutate({ cell, alive })).catch(() => {});
  let timer: NodeJS.Timeout | undefined;
  let latest: Promise<unknown> = Promise.resolve();
  const send = (alive: boolean) => (latest = latest.then(() => beat(alive)));
  return {
    start() {
      if (timer) return latest;
      timer = setInterval(() => send(true), heartbeatSeconds * 1000).unref();
      return send(true);
    },
    stop() {
      clearInterval(timer);
      timer = undefined;
      return send(false);
    },
  };
}

/** A cell's tools for the person who is signed in. Each call finds the cloud anew, so it may start later. */
export async function openCell(cell: string) {
  const ask = () =>
    withCloud(({ api }): Promise<Offer> => api.cells.get.query({ cell })).catch((error) => {
      if (toFailure(error).code !== "offline") throw error;
      return void console.error(toFailure(error).message);
    });
  let offer = await ask();
  const heart = heartFor(cell);
  let stops = 0;
  /** A stop waits for no heartbeat, so it can overtake a call that does. */
  async function takeControl(): Promise<void> {
    const before = stops;
    await heart.start();
    if (stops !== before) throw new CellwrightError("halted", "Nothing moved: a stop came first.");
  }
  const desk = handDesk(cell, {
    offer: () => offer,
    async call(call) {
      // A stop waits for nothing, and `status` takes no control.
      if (call.tool === "hold") {
        stops++;
        void heart.start();
      } else if (call.tool !== "status") await takeControl();
      return withCloud(({ api }) => api.cells.callTool.mutate({ cell, ...call }));
    },
    reset: (scene) =>
      takeControl().then(() => withCloud(({ api }) => api.cells.reset.mutate({ cell, ...scene }))),
    release() {
      stops++;
      return withCloud(({ api }) => api.cells.release.mutate({ cell })).then(
        (ending) => heart.stop().then(() => ending),
        // A cell that could not be reached is left for the cloud to free.
        async (error) => {
          if (isNotHeld(error)) await heart.stop();
          throw error;
        },
      );
    },
    task: (nameOrPath) => loadYaml("task", nameOrPath, taskSchema),
    blob: (hash) => withCloud((client) => client.blob(hash)),
  });
  async function tools() {
    if (!offer?.profile) offer = await ask();
    return desk.tools();
  }
  return { server: mcpServer({ ...desk, tools }, desk.instructions), close: desk.close };
}

async function openAssignment(options: { assignment?: string; into?: string }) {
  const attachment = new Attachment(options);
  await attachment.open();
  const instructions = attachment.workspace
    ? `${assignmentInstructions} The workspace is ${attachment.workspace}.`
    : "Cellwright has assignments on robot cells. Only when you are asked to do one, call the assignment tool, which claims it.";
  const server = mcpServer(attachment, instructions);
  attachment.onToolsChanged = () => void server.sendToolListChanged().catch(() => {});
  return { server, close: () => attachment.close() };
}

/** Serves until the client goes. Standard output carries the protocol and nothing else. */
export async function serve(options: { cell?: string; assignment?: string; into?: string }): Promise<void> {
  if (wantsJson()) throw new CellwrightError("invalid_input", "mcp takes no --json.");
  // A client that has gone breaks the pipe, and the arm must still be halted before this process ends.
  process.stdout.removeAllListeners("error");
  const broken = new Promise((resolve) => process.stdout.on("error", resolve));
  process.stderr.on("error", () => {});
  const ended = Promise.race([untilStopped(), broken, once(process.stdin, "end").catch(() => {})]);

  const { server, close } = await (options.cell === undefined
    ? openAssignment(options)
    : openCell(options.cell));
  await server.connect(new StdioServerTransport());
  await ended;
  await close().catch((error) => console.error(toFailure(error).message));
  process.exit(0);
}

import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import type { Log } from "@cellwright/host/log";
import { type ArmAddress, socketPath } from "./address.ts";
import { claimArm } from "./claims.ts";
import { Session } from "./session.ts";

interface Watchdog {
  socket: string;
  /** Stops the arm if a daemon is connected, and resolves once that is confirmed or given up on. */
  close(): Promise<void>;
}

/** Guards one arm. It connects to the control box only while a daemon wants it, and serves one at a time. */
export async function startWatchdog(address: ArmAddress, log: Log): Promise<Watchdog> {
  const path = socketPath(address);
  const sessions = new Set<Session>();
  let turn = Promise.resolve();
  let server: Server | undefined;
  let closed = false;

  function accept(daemon: Socket): void {
    const session = new Session(daemon, { address, turn, log });
    sessions.add(session);
    turn = session.finished.then(() => void sessions.delete(session));
  }

  /** Run for everyone who asks where the socket is, since systemd or a cleaner of /tmp may have removed it. */
  async function listen(): Promise<string> {
    if (closed || (server && existsSync(path))) return path;
    server?.close();
    rmSync(socketPath(address), { force: true });
    // Connecting takes write permission, and this leaves no moment at which another user has it.
    const mask = process.umask(0o177);
    server = createServer(accept).listen(path);
    process.umask(mask);
    await once(server, "listening");
    return path;
  }

  const release = await claimArm("watchdog", address, listen);
  await listen();
  return {
    socket: path,
    async close() {
      closed = true;
      for (const session of sessions) session.end("the watchdog was told to end");
      server?.close();
      release();
      await turn;
    },
  };
}

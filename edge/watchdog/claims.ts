// An arm has at most one daemon and one watchdog on a PC. Each holds a name in Linux's abstract socket
// namespace, which all users share and which the kernel frees however the process ends. Anyone may connect
// to such a name, so it only says who holds it, and reads nothing.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { CellwrightError } from "@cellwright/protocol/errors";
import { type ArmAddress, longestSocketPath } from "./address.ts";

type Role = "daemon" | "watchdog";

/** Both are missing if the holder is too busy or frozen to answer. Only a watchdog has a socket. */
export interface Holder {
  pid?: number;
  socket?: string;
}

const answerSeconds = 2;
const longestAnswer = 1000;

/** Full length, because some versions of Node pad a shorter name with zeros and some do not. */
const nameOf = (role: Role, { host, port }: ArmAddress) =>
  `\0${`cellwright/xarm/${host}:${port}/${role}`.padEnd(longestSocketPath, ".")}`;

/** Holds the arm for this process until the returned function is called. Rejects with `conflict` if it is taken. */
export async function claimArm(
  role: Role,
  address: ArmAddress,
  socket?: () => Promise<string>,
): Promise<() => void> {
  const server = createServer({ pauseOnConnect: true }, async (asker) => {
    asker.on("error", () => asker.destroy());
    const path = await socket?.().catch(() => undefined);
    asker.end(JSON.stringify({ pid: process.pid, socket: path }), () => asker.destroy());
  });
  try {
    await once(server.listen(nameOf(role, address)).unref(), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    const other = `Another ${role} on this PC${describeHolder(await holderOf(role, address))}`;
    throw new CellwrightError("conflict", `${other} has the xArm at ${address.host}. Stop that one first.`);
  }
  return () => void server.close();
}

export const describeHolder = (holder: Holder | undefined) => (holder?.pid ? ` (process ${holder.pid})` : "");

/** Undefined if the arm has nobody in that role. */
export function holderOf(role: Role, address: ArmAddress): Promise<Holder | undefined> {
  return new Promise((resolve) => {
    let answer = "";
    const socket = connect(nameOf(role, address)).setEncoding("utf8");
    const timer = setTimeout(() => socket.destroy(), answerSeconds * 1000);
    socket.on("data", (text) => {
      answer += text;
      if (answer.length > longestAnswer) socket.destroy();
    });
    // A full backlog means a holder that is not accepting. Anything else means that there is none, or none now.
    socket.on("error", ({ code }: NodeJS.ErrnoException) => code === "EAGAIN" || resolve(undefined));
    socket.on("close", () => {
      clearTimeout(timer);
      resolve(parseHolder(answer));
    });
  });
}

function parseHolder(answer: string): Holder {
  try {
    const { pid, socket } = JSON.parse(answer);
    return Number.isInteger(pid) ? { pid, socket: typeof socket === "string" ? socket : undefined } : {};
  } catch {
    return {};
  }
}

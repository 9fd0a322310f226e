// DDS cannot be configured to listen on loopback alone. Cyclone binds its receiving sockets to 0.0.0.0, and Fast DDS
// one to its multicast group, which hears any interface on which another process has joined that group.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";

/** Node cannot set the option, and every ROS has Python. Setting it a second time would need a privilege. */
const tieDescriptors = `import socket, sys
for descriptor in range(3, 3 + int(sys.argv[1])):
    udp = socket.socket(fileno=descriptor)
    if udp.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16) != b"lo\\0":
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")`;

/** In the kernel's tables, the state of a UDP socket that has no one peer. A name lookup's has one. */
const unconnected = "07";

/** The descriptors of this process's UDP sockets that hear anyone. */
function listeningDescriptors(): number[] {
  const tables = ["/proc/self/net/udp", ...["/proc/self/net/udp6"].filter((table) => existsSync(table))];
  const inodes = tables
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .flatMap((fields) => (fields[3] === unconnected ? Number(fields[9]) : []));
  return readdirSync("/proc/self/fd")
    .map(Number)
    .filter((descriptor) => {
      const file = statSync(`/proc/self/fd/${descriptor}`, { throwIfNoEntry: false });
      return file?.isSocket() && inodes.includes(file.ino);
    });
}

/** Ties this process's listening UDP sockets to the loopback device, after which they hear no other. */
export async function tieToLoopback(python = "python3"): Promise<void> {
  try {
    const descriptors = listeningDescriptors();
    const child = spawn(python, ["-I", "-S", "-c", tieDescriptors, String(descriptors.length)], {
      stdio: ["ignore", "ignore", "pipe", ...descriptors],
    });
    const [[code], said] = await Promise.all([once(child, "close"), child.stderr && text(child.stderr)]);
    if (code !== 0) throw new Error(said?.trim().split("\n").at(-1) || `${python} failed`);
  } catch (error) {
    throw new CellwrightError(
      "not_ready",
      `ROS cannot be kept to this machine (${toFailure(error).message}). That needs Linux 5.7 or later, and python3 ` +
        "on the PATH. To open ROS to the network instead, set ros.localhostOnly to false.",
    );
  }
}

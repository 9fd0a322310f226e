import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import type { Server, Socket } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { type Bubblewrap, findBubblewrap, isWithin, spawnConfined } from "@cellwright/host/confine";
import { homeFolder } from "@cellwright/host/data-folder";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError } from "@cellwright/protocol/errors";
import { localDataFolder } from "../local-cloud.ts";
import { allowedHosts, type Host, isLoopback } from "./hosts.ts";
import { locate, nodeInstallation } from "./installation.ts";
import { forwarder, modelProxy, type ProxyEvents } from "./proxy.ts";

/** Where things are, as the agent sees them. They never move, since agents file their sessions by folder. */
export const inside = { workspace: "/workspace", home: "/home/agent", own: "/run/cellwright" };
export const cellwrightInside = `${inside.own}/bin/cellwright`;

const certificates = ["/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"];
const scratch = { "/tmp": 1024, "/dev/shm": 64 };

export interface SandboxOptions {
  command: string[];
  /** The agent's variables, with their values. */
  env?: Record<string, string>;
  /** `HOST[:PORT]` */
  allow?: string[];
  /** More paths that it may read. */
  read?: string[];
  /** A folder to copy into each new home. */
  home?: string;
}

/** What is the same for every assignment. */
export interface SandboxPlan {
  bubblewrap: Bubblewrap;
  command: string[];
  env: Record<string, string>;
  hosts: Host[];
  readOnly: string[];
  hidden: string[];
}

const secretFolders = () => [homeFolder(), localDataFolder() ?? []].flat().filter((path) => existsSync(path));

/** Checks, before any work is claimed, that the agent exists and can be confined. */
export async function planSandbox(options: SandboxOptions): Promise<SandboxPlan> {
  const { env = {}, allow = [], read = [] } = options;
  const bubblewrap = await findBubblewrap("An agent");
  const { command, paths } = locate(options.command);
  const missing = read.find((path) => !existsSync(path));
  if (missing !== undefined) throw new CellwrightError("not_found", `There is no ${missing} to read.`);
  // The package holds the shipped tasks' scenes, and programs that solve them.
  const hidden = [...secretFolders(), packagePath("")];
  if (options.home !== undefined) checkHome(options.home, hidden);
  const wanted = [...paths, ...read.map((path) => realpathSync(path))];
  for (const path of wanted) {
    const isMachine = path === "/" || ["/proc", "/dev", "/sys", "/run"].some((top) => isWithin(top, path));
    if (isMachine || secretFolders().some((folder) => isWithin(realpathSync(folder), path))) {
      throw new CellwrightError("forbidden", `An agent may not read ${path}.`);
    }
  }
  const readOnly = new Set([
    ...nodeInstallation(),
    ...certificates.filter((path) => existsSync(path)),
    ...wanted,
  ]);
  return {
    bubblewrap,
    command,
    env,
    hosts: allowedHosts(allow, Object.keys(env)),
    readOnly: [...readOnly],
    hidden,
  };
}

/** A copy would escape the hiding. */
function checkHome(home: string, hidden: string[]): void {
  if (!statSync(home, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CellwrightError("not_found", `There is no folder ${home} to copy into the agent's home.`);
  }
  const real = realpathSync(home);
  const held = hidden.find((folder) => isWithin(real, realpathSync(folder)));
  if (held)
    throw new CellwrightError("forbidden", `--home ${home} holds ${held}, which an agent may not read.`);
}

export interface Sandbox {
  /** Its standard streams are pipes. */
  child: ChildProcess;
  /** The variables with which `cellwright` inside finds its assignment. */
  work: Record<string, string>;
  /** Kills everything inside and cuts its connections. Resolves once it is gone. */
  close(): Promise<void>;
}

interface SandboxPlace extends ProxyEvents {
  workspace: string;
  home: string;
  /** Serves the assignment's routes. */
  gateway: Server;
  work(url: string): Record<string, string>;
}

/** Starts the agent. Its only ways out are its standard streams and the Unix sockets made here. */
export async function startSandbox(plan: SandboxPlan, place: SandboxPlace): Promise<Sandbox> {
  const own = await mkdtemp(join(tmpdir(), "cellwright-agent-"));
  await writeOwnFiles(own);
  const doors = new Map(plan.hosts.filter(isLoopback).map((host) => [host.port, forwarder(host, place)]));
  const open = (server: Server) => {
    let port = 3128;
    while (doors.has(port)) port++;
    doors.set(port, server);
    return `http://127.0.0.1:${port}`;
  };
  const proxy = open(modelProxy(plan.hosts, place));
  const work = place.work(open(place.gateway));
  const connections = new Set<Socket>();
  for (const [port, server] of doors) {
    server.on("connection", (socket) =>
      connections.add(socket.on("close", () => connections.delete(socket))),
    );
    await once(server.listen(join(own, "ports", `${port}`)), "listening");
  }
  const child = spawnConfined(
    plan.bubblewrap,
    {
      readOnly: [
        ...plan.readOnly,
        { from: own, to: inside.own },
        ...["passwd", "hosts"].map((name) => ({ from: join(own, name), to: `/etc/${name}` })),
        ...["dist", "package.json"].map((name) => ({
          from: packagePath(name),
          to: `/opt/cellwright/${name}`,
        })),
      ],
      writable: [
        { from: place.workspace, to: inside.workspace },
        { from: place.home, to: inside.home },
      ],
      scratch,
      // The cloud may have been started again elsewhere.
      hidden: [...new Set([...plan.hidden, ...secretFolders()])],
      env: { ...environment(proxy), ...plan.env, ...work },
      cwd: inside.workspace,
    },
    [process.execPath, "/opt/cellwright/dist/agent-bridge.js", `${inside.own}/ports`, ...plan.command],
    "pipe",
  );
  const gone = once(child, "close").catch(() => {});
  const shut = async () => {
    child.kill("SIGKILL");
    for (const server of doors.values()) server.close();
    for (const socket of connections) socket.destroy();
    child.stdout?.destroy();
    await gone;
    await rm(own, { recursive: true, force: true });
  };
  let closing: Promise<void> | undefined;
  return { child, work, close: () => (closing ??= shut()) };
}

function environment(proxy: string): Record<string, string> {
  const network = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1,localhost" };
  return {
    PATH: `${inside.own}/bin:/usr/local/bin:/usr/bin:/bin`,
    HOME: inside.home,
    LANG: "C.UTF-8",
    NODE_USE_ENV_PROXY: "1",
    ...network,
    ...Object.fromEntries(Object.entries(network).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

async function writeOwnFiles(own: string): Promise<void> {
  const { uid, gid } = userInfo();
  const script = `#!/bin/sh\nexec ${inside.own}/bin/node /opt/cellwright/dist/cellwright.js "$@"\n`;
  await Promise.all([mkdir(join(own, "bin")), mkdir(join(own, "ports"))]);
  await Promise.all([
    symlink(process.execPath, join(own, "bin/node")),
    writeFile(join(own, "bin/cellwright"), script, { mode: 0o755 }),
    writeFile(join(own, "passwd"), `agent:x:${uid}:${gid}::${inside.home}:/bin/sh\n`),
    writeFile(join(own, "hosts"), "127.0.0.1 localhost confined\n"),
  ]);
}

import { type ChildProcess, execFile, type StdioOptions, spawn } from "node:child_process";
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { delimiter, isAbsolute, join, relative } from "node:path";
import { promisify } from "node:util";
import { CellwrightError } from "@cellwright/protocol/errors";
import { isMissing } from "./files.ts";

/** A path that is the same inside and out, or one that appears inside as `to`. */
type Bind = string | { from: string; to: string };

/** All that a confined process sees, besides the system's programs and libraries. */
export interface Confinement {
  readOnly?: Bind[];
  writable?: Bind[];
  /** Empty folders in memory, by path, each with its size in megabytes. */
  scratch?: Record<string, number>;
  /** Folders that look empty even where they lie inside one that is read-only. */
  hidden?: string[];
  /** The whole environment. */
  env?: Record<string, string>;
  cwd?: string;
  /** Shares the machine's network, its loopback included. */
  network?: boolean;
}

export interface Bubblewrap {
  path: string;
  /** Before 0.8 it can neither forbid user namespaces nor, before 0.7, size a folder in memory. */
  old: boolean;
}

const systemPaths = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"],
  ...["/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"],
];
const networkPaths = [
  ...["/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf"],
  ...["/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"],
];
const isolation = [
  ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL"],
  ...["--new-session", "--die-with-parent", "--hostname", "confined"],
];

const sides = (bind: Bind) => (typeof bind === "string" ? { from: bind, to: bind } : bind);

/** Whether `path` is `folder` or lies in it. */
export const isWithin = (folder: string, path: string) => !/^\.\.(\/|$)/.test(relative(folder, path));

/** The first executable of that name on the `PATH`. */
export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where an old bubblewrap finds its scratch folders, in a mount namespace that only it has. */
const staging = "/dev/shm";

/**
 * Does for an old bubblewrap what `--disable-userns` and `--size` do, by the same means, in a user namespace around
 * it. The sandbox cannot raise a limit set there. Each step replaces the process, so the child is still bubblewrap.
 */
function preparation({ scratch = {} }: Confinement): string[] {
  // Bubblewrap takes one namespace, and a second to become any user but root.
  const namespaces = process.getuid?.() === 0 ? 1 : 2;
  const mounts = Object.values(scratch).map(
    (megabytes, nth) =>
      `mkdir ${staging}/${nth} && mount -t tmpfs -o size=${megabytes * 2 ** 20},mode=755 tmpfs ${staging}/${nth}`,
  );
  const steps = [
    "PATH=/usr/bin:/bin",
    `echo ${namespaces} > /proc/sys/user/max_user_namespaces`,
    `mount -t tmpfs tmpfs ${staging}`,
    ...mounts,
  ];
  const script = `(${steps.join(" && ")}) && exec "$@"`;
  return ["/usr/bin/unshare", "--user", "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh"];
}

/** The whole command line, up to the command to confine. */
function commandLine({ path, old }: Bubblewrap, confinement: Confinement, moreOptions: string[] = []) {
  const user = ["--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
  const start = old ? [...preparation(confinement), path, ...user] : [path, "--disable-userns"];
  return [...start, ...moreOptions, ...confinementArguments(confinement, old)] as [string, ...string[]];
}

function confinementArguments(confinement: Confinement, old: boolean): string[] {
  const { readOnly = [], writable = [], scratch = {}, hidden = [], cwd = "/", network } = confinement;
  const system = systemPaths.filter((path) => existsSync(path));
  const isAlias = (path: string) => !path.startsWith("/etc") && lstatSync(path).isSymbolicLink();
  const shown = [
    ...system.filter((path) => !isAlias(path)),
    ...(network ? networkPaths.filter((path) => existsSync(path)) : []),
    ...readOnly,
  ].map(sides);
  const masks = hidden
    .filter((path) => existsSync(path))
    .flatMap((path) => placesOf(realpathSync(path), shown));
  const mounts = [
    ...Object.entries(scratch).map(([to, megabytes], nth) => ({
      to,
      how: old ? ["--bind", `${staging}/${nth}`] : ["--size", `${megabytes * 2 ** 20}`, "--tmpfs"],
    })),
    ...shown.map(({ from, to }) => ({ to, how: ["--ro-bind", from] })),
    ...masks.map((to) => ({ to, how: ["--tmpfs"] })),
    ...writable.map(sides).map(({ from, to }) => ({ to, how: ["--bind", from] })),
    // A folder is mounted before what lies in it.
  ].sort((a, b) => a.to.length - b.to.length);
  return [
    ...isolation,
    ...(network ? ["--share-net"] : []),
    ...system.filter(isAlias).flatMap((path) => ["--symlink", readlinkSync(path), path]),
    ...["--proc", "/proc", "--dev", "/dev"],
    ...mounts.flatMap(({ how, to }) => [...how, to]),
    // These would otherwise be writable memory of any size, and for root the kernel's settings.
    ...[...masks, "/proc", "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
    ...["--chdir", cwd, "--"],
  ];
}

/** Where a folder would appear inside, through each bind that holds it. */
function placesOf(folder: string, binds: { from: string; to: string }[]): string[] {
  return binds.flatMap(({ from, to }) => {
    const source = realpathSync(from);
    return isWithin(source, folder) ? [join(to, relative(source, folder))] : [];
  });
}

/** Finds bubblewrap and tries it. `purpose` starts the refusal, as in "A Python program". */
export async function findBubblewrap(purpose: string): Promise<Bubblewrap> {
  const refuse = (cause: string) =>
    new CellwrightError("not_ready", `${purpose} runs only when confined by bubblewrap, ${cause}`);
  if (process.platform !== "linux")
    throw refuse("which needs Linux. Use a Linux machine or virtual machine.");
  const install = "Install version 0.6 or later: sudo apt install bubblewrap";
  const path = findOnPath("bwrap");
  if (!path) throw refuse(`which is not on the PATH. ${install}`);
  for (const old of [false, true]) {
    const said = await complaintOf({ path, old });
    if (said === undefined) return { path, old };
    if (/unknown option/i.test(said)) continue;
    throw refuse(
      `which fails here (${said}). It needs unprivileged user namespaces: on Ubuntu 24.04, enable the AppArmor ` +
        "profile bwrap-userns-restrict from apparmor-profiles; in a container, allow them in its security options.",
    );
  }
  throw refuse(`and ${path} is too old. ${install}`);
}

/** Undefined if it confines. Nothing in an old one checks that user namespaces are forbidden, so the trial does. */
function complaintOf(bubblewrap: Bubblewrap): Promise<string | undefined> {
  const [file, ...rest] = commandLine(bubblewrap, { scratch: { "/tmp": 1 } });
  const check = "! /usr/bin/unshare --user /bin/true 2>/dev/null || ! echo user namespaces stay open >&2";
  const trial = [...rest, "/bin/sh", "-c", bubblewrap.old ? check : ":"];
  return promisify(execFile)(file, trial, { env: {}, timeout: 20_000 }).then(
    () => undefined,
    ({ stderr }: { stderr?: string }) => stderr?.trim().split("\n")[0] || "no answer",
  );
}

const closeOnExec = 0o2000000;

function inheritableDescriptors(): number[] {
  const isInheritable = (descriptor: string) => {
    try {
      const [, flags = "0"] =
        readFileSync(`/proc/self/fdinfo/${descriptor}`, "utf8").match(/^flags:\s*(\d+)/m) ?? [];
      return (Number.parseInt(flags, 8) & closeOnExec) === 0;
    } catch (error) {
      // It has been closed since, as the listing's own has.
      if (isMissing(error)) return false;
      throw error;
    }
  };
  return readdirSync("/proc/self/fdinfo").filter(isInheritable).map(Number);
}

/** Starts a command with no view of other processes. Killing the child, or this process, kills all that it started. */
export function spawnConfined(
  bubblewrap: Bubblewrap,
  confinement: Confinement,
  command: string[],
  streams: StdioOptions,
  moreOptions: string[] = [],
): ChildProcess {
  const [file, ...rest] = commandLine(bubblewrap, confinement, moreOptions);
  const given = typeof streams === "string" ? [streams, streams, streams] : streams;
  // Neither Node nor bubblewrap closes what a library has left inheritable, such as DDS's sockets, so each is replaced.
  const [strays, nothing] = [inheritableDescriptors(), openSync("/dev/null", "r")];
  const stdio = Array.from(
    { length: Math.max(given.length, ...strays.map((stray) => stray + 1)) },
    (_, descriptor) => given[descriptor] ?? (strays.includes(descriptor) ? nothing : "ignore"),
  );
  try {
    // The environment goes this way, since arguments are visible to every user. Detached, Ctrl-C is the parent's to handle.
    return spawn(file, [...rest, ...command], {
      env: confinement.env ?? {},
      stdio,
      detached: true,
      serialization: "advanced",
    });
  } finally {
    closeSync(nothing);
  }
}

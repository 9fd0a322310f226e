import { type ChildProcess, execFile, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { findBubblewrap, spawnConfined } from "@cellwright/host/confine";
import { homeFolder } from "@cellwright/host/data-folder";
import { lean } from "@cellwright/host/lean";
import { packagePath } from "@cellwright/host/package-path";
import { toFailure } from "@cellwright/protocol/errors";

/** The operating system's layer around the sandbox process, which stands behind SES and Node's permission model. */
interface Enclosure {
  /** Starts Node with none of this process's environment. */
  startNode(args: string[], stdio: StdioOptions): ChildProcess;
  /** Why there is no such layer on this machine, if there is none. */
  lacking?: string;
}

let found: Promise<Enclosure> | undefined;

/** Bubblewrap where it works, and otherwise a plain process, since simulation needs only Node. Never rejects. */
export function findEnclosure(): Promise<Enclosure> {
  found ??= bubblewrapped().catch(
    (error): Enclosure => ({
      startNode: (args, stdio) =>
        spawn(process.execPath, args, { env: lean.environment, stdio, serialization: "advanced" }),
      lacking: toFailure(error).message,
    }),
  );
  return found;
}

/** Those that lie outside the system's folders, as with a Node from conda. The loader lists them when asked so. */
async function librariesOfNode(): Promise<string[]> {
  const env = { LD_TRACE_LOADED_OBJECTS: "1" };
  const { stdout } = await promisify(execFile)(process.execPath, ["--version"], { env });
  const paths = [...stdout.matchAll(/(\/.+) \(0x/g)].map(([, path = ""]) => resolve(path));
  return paths.filter((path) => !/^\/(usr|lib\d*)\//.test(path));
}

async function bubblewrapped(): Promise<Enclosure> {
  const bubblewrap = await findBubblewrap("A second layer");
  const confinement = {
    readOnly: [process.execPath, ...(await librariesOfNode()), packagePath("dist/sandbox")],
    // Either may be under /usr. The package has the shipped tasks' scenes.
    hidden: [homeFolder(), packagePath("edge")],
    env: lean.environment,
  };
  const startNode: Enclosure["startNode"] = (args, stdio) =>
    spawnConfined(bubblewrap, confinement, [process.execPath, ...args], stdio);
  const [code] = await once(startNode(["--version"], "ignore"), "exit");
  if (code !== 0) throw new Error("This Node does not start under bubblewrap.");
  return { startNode };
}

import { execFile } from "node:child_process";
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { type Bubblewrap, type Confinement, findBubblewrap, isWithin } from "@cellwright/host/confine";
import { homeFolder } from "@cellwright/host/data-folder";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError } from "@cellwright/protocol/errors";

/** How to start the shim, confined. */
export interface Interpreter {
  bubblewrap: Bubblewrap;
  confinement: Confinement;
  command: string[];
}

export const pythonRemedy =
  "Run sudo apt install python3-numpy python3-opencv, or pip install numpy opencv-python-headless. " +
  "CELLWRIGHT_PYTHON names a Python other than the python3 on the PATH.";

/** The first entry of the path is the working folder, whose files must not be imported unconfined. */
const describeYourself = `import sys; del sys.path[0]
import json, site
assert sys.version_info >= (3, 8), "it is older than 3.8"
prefixes = [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix]
user = [path for path in sys.path if path == site.USER_SITE]
print(json.dumps({"executable": sys.executable, "prefixes": prefixes, "user": user}))`;

/** Not the whole prefix: a virtual environment may be the root of someone's project. */
const partsOfPrefix = ["bin", "lib", "lib64", "pyvenv.cfg"];
const alwaysShown = ["/usr", "/bin", "/lib", "/lib64"];

/** Finds bubblewrap and the machine's Python, or says how to get them. */
export async function findInterpreter(dataFolder?: string): Promise<Interpreter> {
  const bubblewrap = await findBubblewrap("A Python program");
  const { executable: found, prefixes, user } = await describe(process.env.CELLWRIGHT_PYTHON || "python3");
  // Only `bin` folders are shown, so a link that lies elsewhere would not exist inside.
  const executable = linksFrom(found).find((path) => basename(dirname(path)) === "bin") ?? found;
  const roots = [...prefixes, ...linksFrom(executable).map((path) => dirname(dirname(path)))];
  const own = new Set([...roots.flatMap((root) => partsOfPrefix.map((part) => join(root, part))), ...user]);
  const shown = [...own].filter(
    (path) => existsSync(path) && !alwaysShown.some((top) => isWithin(top, path)),
  );
  const confinement: Confinement = {
    readOnly: [...shown, { from: packagePath("edge/sandbox/python/shim"), to: "/cellwright" }],
    scratch: { "/scratch": 256, "/tmp": 64 },
    // Any of these may be under /usr. The package has the shipped tasks' scenes.
    hidden: [homeFolder(), packagePath("edge"), ...(dataFolder ? [dataFolder] : [])],
    cwd: "/scratch",
    env: {
      ...{ HOME: "/scratch", LANG: "C.UTF-8", MPLBACKEND: "Agg" },
      ...{ PYTHONPATH: user.join(":"), PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
      // One thread gives the same sums on every run, and leaves the other cores to the daemon.
      ...{
        OMP_NUM_THREADS: "1",
        OPENBLAS_NUM_THREADS: "1",
        MKL_NUM_THREADS: "1",
        OPENCV_FOR_THREADS_NUM: "1",
      },
    },
  };
  return { bubblewrap, confinement, command: [executable, "/cellwright/cellwright_main.py"] };
}

async function describe(python: string): Promise<{ executable: string; prefixes: string[]; user: string[] }> {
  try {
    const { stdout } = await promisify(execFile)(python, ["-E", "-c", describeYourself], { timeout: 20_000 });
    return JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: string };
    const cause =
      code === "ENOENT" ? "is not installed" : `does not run (${stderr?.trim().split("\n").at(-1)})`;
    throw new CellwrightError(
      "not_ready",
      `A Python program needs ${python}, which ${cause}. ${pythonRemedy}`,
    );
  }
}

/** A path, and each one that its chain of symbolic links passes through. */
function linksFrom(path: string): string[] {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? [path, ...linksFrom(resolve(dirname(path), readlinkSync(path)))] : [path];
}

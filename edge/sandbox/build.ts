import { readFile } from "node:fs/promises";
import { SourceMap } from "node:module";
import { posix } from "node:path";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError } from "@cellwright/protocol/errors";
import { entryFiles, type ProgramFiles } from "@cellwright/protocol/programs/program";
import type { BuildFailure, Loader, Plugin } from "esbuild";
import pLimit from "p-limit";
import { bundleName, type GraphOrder } from "./messages.ts";

export const kit = "cellwright/kit";
/** No file of a program starts with a dot. */
const graphEntry = ".graph.js";
const namespace = "program";
const loaders: Record<string, Loader> = { ".ts": "ts", ".js": "js", ".mjs": "js", ".json": "json" };

export interface Script {
  /** A script that leaves the program's exports in `program`. */
  code: string;
  /** The innermost place in the program's own source that a stack trace names, as `FILE:LINE`. */
  locate(stack: string): string | undefined;
  graph?: Pick<GraphOrder, "plan" | "file">;
}

/**
 * Links a program against the kit. The build reads no disk: any other import is refused.
 * A graph has no `main.ts`, and gives `nodes`, a module that exports them.
 */
export const buildProgram = (files: ProgramFiles, nodes?: string) => inTurn(build, files, nodes);

/** A process has one esbuild, and stopping it to free its memory would leave any other build waiting for ever. */
const inTurn = pLimit(1);

async function build(files: ProgramFiles, nodes: string | undefined): Promise<Script> {
  const esbuild = await import("esbuild");
  try {
    const { outputFiles } = await esbuild.build({
      entryPoints: [`./${nodes ? graphEntry : entryFiles.typescript}`],
      plugins: [
        nodes ? onlyOwnFiles({ ...files, [graphEntry]: nodes }, "graph-kit") : onlyOwnFiles(files, "kit"),
      ],
      bundle: true,
      write: false,
      outfile: bundleName,
      format: "iife",
      globalName: "program",
      platform: "neutral",
      target: "es2022",
      sourcemap: "external",
      sourcesContent: false,
      legalComments: "none",
      tsconfigRaw: {},
      logLevel: "silent",
      // esbuild expands a computed import such as import(`../${name}`) over the disk, without asking plugins,
      // unless the importing file has no folder. No file here has one; this refuses the import outright.
      logOverride: { "unsupported-dynamic-import": "error", "unsupported-require-call": "error" },
    });
    const [map = "", code = ""] = outputFiles.map(({ text }) => text);
    return { code, locate: (stack) => locate(stack, map) };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    const place = first.location ? `${ownPath(first.location.file)}:${first.location.line}: ` : "";
    throw new CellwrightError("program_refused", `The program does not build. ${place}${first.text}`);
  } finally {
    await esbuild.stop();
  }
}

const ownPath = (path: string) => path.replace(`${namespace}:`, "");

function onlyOwnFiles(files: ProgramFiles, kitName: string): Plugin {
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: /.*/ }, ({ path, importer }) => {
        if (path === kit) return { path, namespace };
        const target = posix.join(posix.dirname(importer), path);
        if (!path.startsWith(".") || target.startsWith("..")) {
          const text = `"${path}" is outside the program's folder. A program imports only its own files and "${kit}".`;
          return { errors: [{ text }] };
        }
        const spellings = [
          target,
          `${target}.ts`,
          target.replace(/\.js$/, ".ts"),
          `${target}.js`,
          `${target}/index.ts`,
        ];
        const found = spellings.find((spelling) => Object.hasOwn(files, spelling));
        return found
          ? { path: found, namespace }
          : { errors: [{ text: `The program has no file "${path}".` }] };
      });
      build.onLoad({ filter: /.*/, namespace }, async ({ path }) =>
        path === kit
          ? { contents: await readFile(packagePath(`dist/sandbox/${kitName}.js`)) }
          : ownFile(files[path] as string, loaders[posix.extname(path)] ?? "text"),
      );
    },
  };
}

/** esbuild reads any file that a script names as its source map, without asking plugins. Only the last name counts. */
function ownFile(text: string, loader: Loader) {
  const isScript = loader === "ts" || loader === "js";
  return { loader, contents: isScript ? `${text.trimEnd()}\n//# sourceMappingURL=none:` : text };
}

function locate(stack: string, map: string): string | undefined {
  const sourceMap = new SourceMap(JSON.parse(map));
  for (const [, line, column] of stack.matchAll(new RegExp(`${bundleName}:(\\d+):(\\d+)`, "g"))) {
    // Stack lines count from 1, and the guest puts one line of its own above the bundle.
    const entry = sourceMap.findEntry(Number(line) - 2, Number(column) - 1);
    if ("originalSource" in entry && ownPath(entry.originalSource) !== kit) {
      return `${ownPath(entry.originalSource)}:${entry.originalLine + 1}`;
    }
  }
  return undefined;
}

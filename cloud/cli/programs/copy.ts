import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { report } from "@cellwright/host/command";
import { editorFiles } from "@cellwright/host/editor-files";
import { packagePath } from "@cellwright/host/package-path";
import { loadProgram } from "@cellwright/host/program-folder";
import { loadLayout } from "@cellwright/host/program-layout";
import { shippedNames } from "@cellwright/host/shipped";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { isGraphFile, layoutFile } from "@cellwright/protocol/graph/format";
import { writeNewFolder } from "../out-files.ts";
import { openSaved, savedReference } from "./find.ts";
import { helpFolder, writeOrigin } from "./origin.ts";

async function open(text: string) {
  const shipped = shippedNames("program");
  if (shipped.includes(text))
    return { ...(await loadProgram(text)), version: null, layout: await loadLayout(text) };
  return openSaved(savedReference(text) ?? { name: text }).catch((error) => {
    const { code, message } = toFailure(error);
    throw new CellwrightError(code, `${text} is not a shipped program (${shipped.join(", ")}). ${message}`);
  });
}

/** Points a graph or a `program.yaml` at its JSON Schema, unless it names one. The rest of its text is kept. */
function withSchema(path: string, text: string): string {
  if (text.includes("$schema")) return text;
  const schema = (name: string) => posix.relative(`/${posix.dirname(path)}`, `/${helpFolder}/${name}.json`);
  if (path === "program.yaml") return `# yaml-language-server: $schema=${schema("program")}\n${text}`;
  if (!isGraphFile(path)) return text;
  return text.replace(/^\s*\{(\s*)(?=")/, (start, gap) => `${start}"$schema": "${schema("graph")}",${gap}`);
}

export async function copyProgram(text: string, chosen?: string): Promise<void> {
  const { name, version, hash, kind, layout, ...program } = await open(text);
  // A folder with a shipped name could only be reached as ./NAME.
  const folder = chosen ?? (version === null ? `my-${name}` : name);
  const files: Record<string, string> = kind === "python" ? {} : editorFiles(`${helpFolder}/types`);
  for (const schema of kind === "graph" ? ["program", "graph"] : ["program"]) {
    const shipped = packagePath(`firmware-configs/schemas/${schema}.json`);
    files[`${helpFolder}/${schema}.json`] = await readFile(shipped, "utf8");
  }
  if (Object.keys(layout).length > 0) files[layoutFile] = `${JSON.stringify(layout)}\n`;
  for (const [path, source] of Object.entries(program.files)) files[path] = withSchema(path, source);

  await writeNewFolder(folder, files);
  if (version !== null) await writeOrigin(folder, { name, version, hash });
  const copied = version === null ? name : `${name}@${version}`;
  const lines = [
    `Copied ${copied} to ${folder}.`,
    `Run it:  cellwright-edge try ${folder} --task TASK`,
    `Save it: cellwright programs save ${folder}`,
  ];
  report({ name, version, kind, folder, files: Object.keys(program.files) }, lines.join("\n"));
}

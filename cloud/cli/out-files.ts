import { existsSync, statSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { writeNewFiles } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";

/** A file takes its name by renaming, which would replace a device or a pipe rather than write to it. */
export function checkOutFile(path: string, { force = false }): void {
  if (!existsSync(path)) return;
  if (!statSync(path).isFile())
    throw new CellwrightError("invalid_input", `${path} is not a regular file. Name a file to write.`);
  if (!force) throw new CellwrightError("conflict", `${path} exists. Replace it with --force.`);
}

/** Refuses a folder that holds anything. */
export async function writeNewFolder(folder: string, files: Record<string, string>): Promise<void> {
  const taken = new CellwrightError("conflict", `${folder} exists already. Name a new or empty folder.`);
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw error.code === "EEXIST" ? taken : error;
  });
  if ((await readdir(folder)).length > 0) throw taken;
  await writeNewFiles(folder, files);
}

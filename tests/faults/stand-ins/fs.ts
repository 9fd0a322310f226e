import * as real from "node:fs";
import { diskRoot, type File, systemError } from "../world/disk.ts";
import { here } from "../world/loop.ts";

export * from "node:fs";

/** Other paths are files that the product ships, which are really read. */
export const isVirtual = (path: unknown): path is string =>
  typeof path === "string" && path.startsWith(`${diskRoot}/`);

/** A descriptor is the file itself, or a folder's path. */
type Descriptor = File | string;

export function openSync(path: string, flags = "r"): Descriptor {
  const { disk } = here();
  if (flags.startsWith("r")) return disk.folders.has(path) ? path : disk.require(path);
  if (flags.includes("x") && disk.files.has(path)) throw systemError("EEXIST", path);
  return (flags.startsWith("a") && disk.files.get(path)) || disk.create(path);
}

export function closeSync(): void {}

export const writeSync = (file: File, bytes: Buffer) => here().disk.append(file, bytes);

export function fdatasync(target: Descriptor, done: () => void): void {
  void here().disk.sync(target).then(done);
}

export const fdatasyncSync = (target: Descriptor) => here().disk.beginSync(target)();
export { fdatasync as fsync, fdatasyncSync as fsyncSync };

export const mkdirSync = (path: string) => here().disk.makeFolder(path);
export const rmSync = (path: string) => here().disk.remove(path);
export const renameSync = (from: string, to: string) => here().disk.rename(from, to);

export function existsSync(path: string): boolean {
  return isVirtual(path)
    ? here().disk.files.has(path) || here().disk.folders.has(path)
    : real.existsSync(path);
}

export function readFileSync(path: string, encoding?: BufferEncoding) {
  if (!isVirtual(path)) return real.readFileSync(path, encoding);
  const bytes = Buffer.from(here().disk.require(path).data, "latin1");
  return encoding ? bytes.toString(encoding) : bytes;
}

export function readdirSync(path: string, options?: { recursive?: boolean }) {
  if (!isVirtual(path)) return real.readdirSync(path, options);
  const { files, folders } = here().disk;
  if (!folders.has(path)) throw systemError("ENOENT", path);
  return [...folders, ...files.keys()]
    .filter((each) => each.startsWith(`${path}/`))
    .map((each) => each.slice(path.length + 1))
    .filter((name) => options?.recursive || !name.includes("/"));
}

export function utimesSync(path: string, _accessed: number, seconds: number): void {
  here().disk.require(path).writtenAt = seconds * 1000;
}

export function statSync(path: string, options?: { throwIfNoEntry?: boolean }) {
  if (!isVirtual(path)) return real.statSync(path, options);
  if (options?.throwIfNoEntry === false && !existsSync(path)) return undefined;
  const { data, writtenAt } = here().disk.require(path);
  return { size: data.length, mtimeMs: writtenAt, isFile: () => true };
}

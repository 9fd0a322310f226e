import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { BlobFolder } from "@cellwright/host/blobs";
import { readText } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { z } from "zod";

export const databaseFile = "cloud.db";
/** Copied as they are. The owner's token is not among them: a restored cloud makes a new one. */
export const keyFiles = ["keys.json", "models.json"] as const;
export const blobList = "blobs.txt";
export const manifestFile = "manifest.json";

const manifestSchema = z.object({
  version: formatVersion(1),
  at: z.int(),
  software: z.string(),
  /** The fingerprint of the cloud's key. */
  cloud: hashSchema,
  entries: z.int().min(0),
  blobs: z.int().min(0),
  files: z.object({
    [databaseFile]: hashSchema,
    [blobList]: hashSchema,
    "keys.json": hashSchema,
    "models.json": hashSchema.optional(),
  }),
});
type Manifest = z.infer<typeof manifestSchema>;

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** Sorts by time, and is a file's name on any system. */
export const nameOfTime = (at: number) => new Date(at).toISOString().replaceAll(":", "-");

/** A folder of snapshots, which share one folder of blobs. A snapshot gets its name only once it is whole. */
export class BackupFolder {
  readonly root: string;
  readonly blobs: BlobFolder;

  constructor(root: string) {
    this.root = root;
    this.blobs = new BlobFolder(join(root, "blobs"));
  }

  pathOf(snapshot: string, file = ""): string {
    return join(this.root, "snapshots", snapshot, file);
  }

  /** Oldest first. */
  snapshots(): string[] {
    const folder = this.pathOf("");
    return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => /^\d{4}-.*Z$/.test(name)).sort();
  }

  /** A name for one made at that time. It sorts last even if the clock has been set back. */
  nextName(at: number): string {
    const latest = this.snapshots().at(-1);
    const after = Date.parse(latest?.replace(/T(\d\d)-(\d\d)-/, "T$1:$2:") ?? "");
    return nameOfTime(after >= at ? after + 1 : at);
  }

  /** The snapshot of that name, or the latest. */
  choose(named?: string): string {
    const all = this.snapshots();
    const chosen = all.findLast((name) => named === undefined || name === named);
    if (chosen) return chosen;
    const lack =
      all.length > 0 ? `no snapshot ${named}. Its latest are ${all.slice(-5).join(", ")}` : "no backup";
    throw new CellwrightError("not_found", `${this.root} holds ${lack}.`);
  }

  async manifestOf(snapshot: string): Promise<Manifest> {
    const path = this.pathOf(snapshot, manifestFile);
    return parseJson(manifestSchema, await readText(path), path);
  }

  async blobsOf(snapshot: string): Promise<string[]> {
    return (await readFile(this.pathOf(snapshot, blobList), "latin1")).split("\n").filter(Boolean);
  }

  /** As `manifestOf`, having checked every file but the blobs against it. */
  async checkedManifestOf(snapshot: string): Promise<Manifest> {
    const manifest = await this.manifestOf(snapshot);
    for (const [file, hash] of Object.entries(manifest.files)) {
      const path = this.pathOf(snapshot, file);
      if (existsSync(path) && (await hashOfFile(path)) === hash) continue;
      throw new CellwrightError("corrupt_data", `${path} is damaged or missing. Choose another --snapshot.`);
    }
    return manifest;
  }
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { progress, wantsJson } from "@cellwright/host/command";
import { writeDurably } from "@cellwright/host/files";
import { packagePath } from "@cellwright/host/package-path";
import { toFailure } from "@cellwright/protocol/errors";
import type { RunRecord } from "@cellwright/protocol/record/moments";
import { blobsOf, type RecordingHead } from "@cellwright/protocol/record/recording";
import { requireRecording } from "@cellwright/protocol/rules/removal";
import type { Client } from "../api/client.ts";
import { wholeEpisode } from "./episodes.ts";
import { checkOutFile } from "./out-files.ts";
import { localName } from "./programs/find.ts";
import { withCloud } from "./session.ts";

const blobsAtOnce = 8;

interface Options {
  program?: string;
  param?: Record<string, string>;
  save?: string;
  force?: boolean;
}

/** The cloud runs no program, so this fetches the recording and hands it to `cellwright-edge replay`. */
export async function replay(episode: string, { program, param = {}, save, force }: Options): Promise<void> {
  if (save !== undefined) checkOutFile(save, { force });
  const scratch = await mkdtemp(join(tmpdir(), "cellwright-replay-"));
  try {
    const path = save === undefined ? join(scratch, "recording.jsonl") : resolve(save);
    await withCloud((client) => saveRecording(client, episode, path));
    const args = [
      ...[packagePath("dist/cellwright-edge.js"), "replay", path],
      ...(program === undefined ? [] : [`--program=${await localName(program, scratch)}`]),
      ...Object.entries(param).map(([name, value]) => `--param=${name}=${value}`),
      ...(wantsJson() ? ["--json"] : []),
    ];
    const env = { ...process.env, CELLWRIGHT_TOKEN: undefined };
    const [code] = await once(spawn(process.execPath, args, { env, stdio: "inherit" }), "close");
    process.exitCode = code ?? 1;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function saveRecording({ api, blob }: Client, episode: string, path: string): Promise<void> {
  const { entries, episode: row } = await wholeEpisode(api, episode);
  requireRecording(row, "it cannot be replayed");
  const records = entries.flatMap(({ record }) => ("seq" in record ? [record as RunRecord] : []));
  const hashes = Object.values(blobsOf(records)).flat();
  const head = { version: 1, cell: await api.debugging.cellOf.query({ episode }), records: records.length };
  const line = (value: object) => `${JSON.stringify(value)}\n`;

  /** One that the cloud lacks is left out, and the replay says so. */
  const blobLine = (hash: string) =>
    blob(hash).then(
      (bytes) => line({ blob: { hash, base64: bytes.toString("base64") } }),
      (error) => (["not_found", "corrupt_data"].includes(toFailure(error).code) ? "" : Promise.reject(error)),
    );

  async function* lines() {
    yield line(head as RecordingHead) + records.map((record) => line({ record })).join("");
    for (let at = 0; at < hashes.length; at += blobsAtOnce) {
      progress(`Fetching the recording: ${at} of ${hashes.length}`);
      yield* await Promise.all(hashes.slice(at, at + blobsAtOnce).map(blobLine));
    }
    progress("");
  }
  await writeDurably(path, lines());
}

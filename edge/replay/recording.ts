import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { CellwrightError } from "@cellwright/protocol/errors";
import { decodeFirings } from "@cellwright/protocol/graph/firing-parts";
import type { Firing } from "@cellwright/protocol/graph/firings";
import { parseJson } from "@cellwright/protocol/parse";
import {
  dataOf,
  isCutShort,
  programRecords,
  type Run,
  type RunRecord,
} from "@cellwright/protocol/record/moments";
import {
  blobsOf,
  type RecordingHead,
  recordingHeadSchema,
  recordingLineSchema,
} from "@cellwright/protocol/record/recording";
import { sha256 } from "@cellwright/protocol/record/signing";

/** A recording is held in memory. The 1200 frames that an episode may take come to less. */
const maxGigabytes = 3;

export interface Recorded {
  records: RunRecord[];
  blobs: Map<string, Buffer>;
}
export type Recording = Recorded & Pick<RecordingHead, "cell">;

export async function readRecording(path: string): Promise<Recording> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new CellwrightError("not_found", `There is no file ${path}.`);
  if (found.size > maxGigabytes * 2 ** 30) {
    throw new CellwrightError("too_large", `A recording may have at most ${maxGigabytes} GB.`);
  }
  const damaged = (how: string) => new CellwrightError("corrupt_data", `The recording ${path} ${how}.`);
  const { records, blobs }: Recorded = { records: [], blobs: new Map() };
  let head: RecordingHead | undefined;
  for await (const line of createInterface(createReadStream(path))) {
    const subject = `The recording ${path}`;
    const { record, blob } = head ? parseJson(recordingLineSchema, line, subject) : {};
    head ??= parseJson(recordingHeadSchema, line, subject);
    if (record) records.push(record);
    if (!blob) continue;
    const bytes = Buffer.from(blob.base64, "base64");
    if (sha256(bytes) !== blob.hash) throw damaged(`has a damaged blob, ${blob.hash}`);
    blobs.set(blob.hash, bytes);
  }
  if (!head || head.records !== records.length) throw damaged("is cut short");
  return { cell: head.cell, records, blobs };
}

/** Undefined unless the log is whole, since a gap in it would pass for a divergence. */
function firingsOf({ records, blobs }: Recorded): Firing[] | undefined {
  const parts = dataOf(programRecords(records), "firings");
  if (parts.length === 0 || parts.some(({ blob, dropped }) => dropped || !blobs.has(blob))) return undefined;
  return parts.flatMap(({ blob }) => decodeFirings(blobs.get(blob) as Buffer));
}

export function runOf(recorded: Recorded): Run {
  const { records, blobs } = recorded;
  return { records, firings: firingsOf(recorded), textOf: (blob) => blobs.get(blob)?.toString() };
}

/** In sentences, what a recording lacks. */
export function gapsIn({ records, blobs }: Recorded): string[] {
  const { frames, models, firings } = blobsOf(records);
  const lost = (hashes: string[], what: string, more = "") => {
    const count = hashes.filter((hash) => !blobs.has(hash)).length;
    return count > 0 && `It lacks ${count} of its ${hashes.length} ${what}${more}.`;
  };
  const [ending] = dataOf(records, "episode.ended");
  const uncompared = ", so firings are not compared";
  return [
    !ending && "The episode has no ending: it is still running, or its cell was lost.",
    ending &&
      isCutShort(records) &&
      `The episode was stopped before its program ended: ${ending.reason?.message}`,
    lost(frames, "frames"),
    lost(models, "long model requests and replies"),
    lost(firings, "parts of the firing log", uncompared),
    dataOf(records, "firings").some(({ dropped }) => dropped) && `Its firing log was full${uncompared}.`,
  ].filter((gap) => typeof gap === "string");
}

import { z } from "zod";
import { CellwrightError, failureSchema } from "../errors.ts";
import { formatVersion, parse, parseJson } from "../parse.ts";
import { hashSchema } from "../record/ids.ts";
import { compareFirings, type Firing, firingLimits, isSummary, type Logged } from "./firings.ts";

/** The `firings` event. Its blob is one part of the log, and is read on its own. */
export const firingsEventSchema = z.object({
  blob: hashSchema,
  count: z.int().min(0),
  /** The blobs of the images that nodes made. Those from tools are named by their calls. */
  images: z.array(hashSchema),
  /** Firings that were left out, since the log was full. */
  dropped: z.int().min(1).optional(),
});

const count = z.int().min(0);
const levels = z.array(count).min(1).max(16);
const ports = z.custom<Record<string, Logged>>((value) => typeof value === "object" && value !== null);
const moreSchema = z.object({
  status: z.enum(["failed", "stopped"]).optional(),
  error: failureSchema.optional(),
  /** A key of `steps`. */
  step: count.optional(),
  modelCalls: count.optional(),
  cost: z.number().optional(),
});
export type MoreOfFiring = z.infer<typeof moreSchema>;

const blobSchema = z.object({
  version: formatVersion(1),
  nodes: z.record(z.string(), z.object({ path: z.string().max(1000), order: levels })),
  steps: z.record(z.string(), z.object({ step: count, calls: z.array(count) })),
  /** Blobs by fingerprint. */
  images: z.record(z.string(), hashSchema),
  rows: z.custom<unknown[]>(Array.isArray),
});
/** Each is a key of `nodes`, rounds, t, seconds, microseconds, inputs and outputs. */
const rowsSchema = z.array(
  z.tuple([count, levels, z.number(), z.number(), count, ports, ports, moreSchema.optional()]),
);
/** A few milliseconds' work. */
const rowsPerSlice = 500;
export type FiringTables = Pick<z.infer<typeof blobSchema>, "nodes" | "steps" | "images">;

/** `rows` are JSON already. */
export function encodeFirings(tables: FiringTables, rows: string[]): Uint8Array {
  const head = JSON.stringify({ version: 1, ...tables }).slice(0, -1);
  const pieces = [`${head},"rows":[`, ...rows.flatMap((row, at) => (at > 0 ? [",", row] : row)), "]}"];
  // Piece by piece, which takes half as long as joining them first. No character takes over 3 bytes.
  const bytes = new Uint8Array(3 * pieces.reduce((sum, { length }) => sum + length, 0));
  const encoder = new TextEncoder();
  let length = 0;
  for (const piece of pieces) length += encoder.encodeInto(piece, bytes.subarray(length)).written;
  return bytes.slice(0, length);
}

const corrupt = (cause: string) => new CellwrightError("corrupt_data", `A firing log ${cause}.`);

/** One blob's firings, in the plan's order. Sort those of several blobs with `compareFirings`. */
export const decodeFirings = (bytes: Uint8Array): Firing[] =>
  [...slicesOfFirings(bytes)].flat().sort(compareFirings);

/** One blob's firings as they were written, a few at a time, for a reader that must do other things between. */
export function* slicesOfFirings(bytes: Uint8Array): Generator<Firing[]> {
  const { blobMegabytes } = firingLimits;
  if (bytes.length > blobMegabytes * 2 ** 20) {
    throw new CellwrightError("too_large", `A part of a firing log may have at most ${blobMegabytes} MB.`);
  }
  const text = new TextDecoder().decode(bytes);
  const { nodes, steps, images, rows } = parseJson(blobSchema, text, "A firing log");
  const firingOf = (row: z.infer<typeof rowsSchema>[number]): Firing => {
    const [key, rounds, t, seconds, microseconds, inputs, outputs, more = {}] = row;
    const node = nodes[key];
    if (node?.order.length !== rounds.length) throw corrupt("names a node that it does not describe");
    nameImages([inputs, outputs], images, -2);
    const { status = "ok", error, modelCalls = 0, cost = 0 } = more;
    const { step = null, calls = [] } = steps[more.step ?? -1] ?? {};
    const [round, milliseconds] = [rounds.at(-1) as number, microseconds / 1000];
    // One literal, since a spread costs more than all the rest.
    const { path, order } = node;
    const firing: Firing = {
      node: path,
      rounds,
      round,
      order,
      inputs,
      outputs,
      status,
      t,
      seconds,
      milliseconds,
      step,
      calls,
      modelCalls,
      cost,
    };
    if (error) firing.error = error;
    return firing;
  };
  for (let at = 0; at < rows.length; at += rowsPerSlice) {
    yield parse(rowsSchema, rows.slice(at, at + rowsPerSlice), "A firing log").map(firingOf);
  }
}

function nameImages(value: unknown, images: FiringTables["images"], depth: number): void {
  if (typeof value !== "object" || value === null) return;
  // A summary at the deepest level has lists of its own.
  if (depth > firingLimits.valueDepth + 2) throw corrupt("nests too deeply");
  if (isSummary(value) && value.$log === "image") {
    delete value.blob;
    const isKept = typeof value.fingerprint === "string" && Object.hasOwn(images, value.fingerprint);
    if (isKept) value.blob = images[value.fingerprint];
  }
  for (const inner of Object.values(value)) nameImages(inner, images, depth + 1);
}

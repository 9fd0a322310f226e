import type { ServerResponse } from "node:http";
import type { BlobStore } from "@cellwright/host/blobs";
import { CellwrightError } from "@cellwright/protocol/errors";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";

const widths = ["160", "320", "640"];
/** A phone's largest photo. A small file can claim far more. */
export const maxPixels = 50_000_000;
/** About 10 MB of the middle width. */
const maxKept = 1000;
const signatures = [
  { type: "image/png", start: Buffer.from("89504e470d0a1a0a", "hex") },
  { type: "image/jpeg", start: Buffer.from("ffd8ff", "hex") },
];

/** A cell chooses a blob's bytes, so nothing but a PNG or JPEG is ever shown as content, or decoded. */
export const imageType = (bytes: Buffer) =>
  signatures.find(({ start }) => bytes.subarray(0, start.length).equals(start))?.type;

/** Serves a blob, or with a width its thumbnail. */
export function blobRoute(blobs: BlobStore) {
  const kept = new LRUCache<string, Promise<Buffer>>({ max: maxKept });
  // So that a page of them leaves threads for the writing of frames.
  const oneAtATime = pLimit(1);

  async function thumbnail(hash: string, width: string): Promise<Buffer> {
    if (!widths.includes(width)) {
      throw new CellwrightError("invalid_input", `width must be one of ${widths.join(", ")}.`);
    }
    const key = `${hash}/${width}`;
    // Retention may have removed its picture since.
    if (kept.has(key) && !(await blobs.has(hash))) kept.delete(key);
    const made = kept.get(key) ?? oneAtATime(async () => shrink(await blobs.get(hash), Number(width)));
    kept.set(key, made);
    made.catch(() => kept.delete(key));
    return made;
  }

  return async (response: ServerResponse, hash: string, width: string | null) => {
    const bytes = await (width === null ? blobs.get(hash) : thumbnail(hash, width));
    response.writeHead(200, {
      "content-type": imageType(bytes) ?? "application/octet-stream",
      "content-length": bytes.length,
      "cache-control": "private, max-age=31536000, immutable",
    });
    response.end(bytes);
  };
}

async function shrink(bytes: Buffer, width: number): Promise<Buffer> {
  if (!imageType(bytes)) throw new CellwrightError("invalid_input", "Only a PNG or JPEG has a thumbnail.");
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  return sharp(bytes, { limitInputPixels: maxPixels, autoOrient: true })
    .resize({ width, height: 4 * width, fit: "inside", withoutEnlargement: true })
    .jpeg({ quality: 75 })
    .toBuffer()
    .catch((error) => {
      throw new CellwrightError("invalid_input", `The image cannot be read: ${error.message}`);
    });
}

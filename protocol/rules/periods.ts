import { z } from "zod";
import { CellwrightError } from "../errors.ts";

export const bucketMs = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;
/** The widths at which sums are stored. */
export const widths = [bucketMs.minute, bucketMs.hour];
/** More than a chart has pixels for. */
export const maxBuckets = 1000;
/** A bucket is chosen to give no more points than this, if any can. */
const comfortableBuckets = 240;

const time = z.int().min(0).max(8.64e15);

export const rangeSchema = z.object({
  /** Milliseconds since 1970. By default, from the first figure until now. */
  from: time.optional(),
  to: time.optional(),
  /** Days count from the hour of `from`, so pass a local midnight for local days. Without it they are UTC's. */
  bucket: z.enum(["minute", "hour", "day"]).optional(),
});

export interface Range {
  from: number;
  to: number;
  bucket: keyof typeof bucketMs;
  /** Of a bucket, and of the stored sums that fill it. */
  step: number;
  width: number;
}

export const floorTo = (time: number, width: number) => Math.floor(time / width) * width;

/** Settles what a query covers. `first` is the time of the earliest figure. */
export function rangeOf(asked: z.infer<typeof rangeSchema>, first: number | undefined, now: number): Range {
  const to = asked.to ?? now + 1;
  if (asked.from !== undefined && asked.from >= to)
    throw new CellwrightError("invalid_input", "The range ends before it starts.");
  const since = asked.from ?? Math.min(first ?? to, to - 1);
  const fits = (bucket: Range["bucket"]) => to - since <= comfortableBuckets * bucketMs[bucket];
  const bucket = asked.bucket ?? (["minute", "hour"] as const).find(fits) ?? "day";
  const step = bucketMs[bucket];
  const width = Math.min(step, bucketMs.hour);
  if (asked.from === undefined) {
    const from = Math.max(floorTo(since, step), floorTo(to, step) - (maxBuckets - 1) * step);
    return { from, to, bucket, step, width };
  }
  if (to - since > maxBuckets * step) {
    const message = `That range has over ${maxBuckets} ${bucket}s. Shorten it, or choose a longer bucket.`;
    throw new CellwrightError("too_large", message);
  }
  return { from: floorTo(since, width), to, bucket, step, width };
}

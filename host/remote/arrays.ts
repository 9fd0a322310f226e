import { CellwrightError } from "@cellwright/protocol/errors";
import { type ArrayType, arrayTypes, type TypedArray } from "@cellwright/protocol/models/values";
import { ExtData, encode } from "@msgpack/msgpack";
import { z } from "zod";
import { decodeWithinLimits } from "./msgpack-size.ts";

/** Its bytes are a tag, the header's length as a big-endian uint32, the header, and the elements. */
export const arrayExtension = 1;
const prefixBytes = 5;

const headerSchema = z.object({ dtype: z.string().max(40), shape: z.array(z.int().min(0)).max(32) });

interface Shaped {
  shape: number[];
  data: TypedArray;
}

export const unreadable = (message: string) => new CellwrightError("model_refused", message);
export const sizeOf = (shape: number[]) => shape.reduce((size, side) => size * side, 1);

export function encodeArray({ shape, data }: Shaped): ExtData {
  const dtype = Object.entries(arrayTypes).find(([, type]) => data instanceof type)?.[0];
  const header = encode({ dtype, shape });
  const prefix = Buffer.alloc(prefixBytes);
  prefix.writeUint32BE(header.length, 1);
  const elements = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return new ExtData(arrayExtension, Buffer.concat([prefix, header, elements]));
}

export function exactNumber(whole: bigint): number {
  if (Number.isSafeInteger(Number(whole))) return Number(whole);
  throw unreadable(`${whole} is too large to be a number without loss. Send it as text.`);
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

/** Types that programs do not have, each as one that holds its values exactly. */
const widened = new Map<string, (bytes: ArrayBuffer) => TypedArray>([
  ["bool", (bytes) => new Uint8Array(bytes)],
  ["float16", (bytes) => Float32Array.from(new Uint16Array(bytes), fromHalf)],
  ["int64", (bytes) => Float64Array.from(new BigInt64Array(bytes), exactNumber)],
  ["uint64", (bytes) => Float64Array.from(new BigUint64Array(bytes), exactNumber)],
]);

export function decodeArray(bytes: Uint8Array): Shaped {
  if (bytes.length < prefixBytes) throw unreadable("An array must start with the length of its header.");
  const start = prefixBytes + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(1);
  const header = headerSchema.safeParse(decodeWithinLimits(bytes.subarray(prefixBytes, start)));
  if (!header.success) throw unreadable("An array's header must have a dtype and a shape.");
  const { dtype, shape } = header.data;
  // Copied, so that it is aligned and does not keep the whole batch alive.
  const { buffer } = new Uint8Array(bytes.subarray(start));
  const width = Number(/\d+$/.exec(dtype)?.[0] ?? 8) / 8;
  if (buffer.byteLength % width > 0)
    throw unreadable(`${buffer.byteLength} bytes are not whole elements of ${dtype}.`);
  const data = Object.hasOwn(arrayTypes, dtype)
    ? new arrayTypes[dtype as ArrayType](buffer)
    : widened.get(dtype)?.(buffer);
  if (!data) throw unreadable(`An array of ${dtype} cannot be read.`);
  if (data.length !== sizeOf(shape)) {
    throw unreadable(`An array of shape [${shape}] has ${data.length} elements.`);
  }
  return { shape, data };
}

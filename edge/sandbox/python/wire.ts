import { CellwrightError } from "@cellwright/protocol/errors";
import { parseJson } from "@cellwright/protocol/parse";
import { z } from "zod";
import { fitsInRecord, tooLargeForRecord } from "../record-size.ts";

const count = z.int().min(0);
const step = count.nullable();
/** Twice the shim's cut, since Python counts an emoji as one character and JavaScript as two. */
const text = (length: number) => z.string().max(2 * length);

/** How a result is wanted: as RAX's content blocks, as their JSON alone, or as the cell gives it, with pixels. */
const formSchema = z.enum(["content", "value", "arrays"]);
export type Form = z.infer<typeof formSchema>;

const requestSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("call"),
    tool: text(200),
    args: z.record(z.string(), z.unknown()),
    step,
    form: formSchema,
  }),
  z.object({ type: z.literal("sleep"), seconds: z.number().min(0) }),
  z
    .object({
      type: z.literal("check"),
      name: text(200),
      // JSON has no NaN or infinity, so they come as text.
      measured: z.union([z.number(), z.string().transform(() => Number.NaN)]),
      min: z.number().optional(),
      max: z.number().optional(),
      step,
    })
    .refine(({ min, max }) => min !== undefined || max !== undefined, "a check needs a limit"),
  z.object({ type: z.literal("step.started"), step: count, name: text(200), parent: step }),
  z.object({ type: z.literal("step.ended"), step: count, ok: z.boolean() }),
  z.object({ type: z.literal("log"), message: text(2000) }),
]);

const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("request"), request: requestSchema, id: count.optional() }),
  z.object({ type: z.literal("returned"), claim: z.unknown().optional() }),
  z.object({
    type: z.literal("raised"),
    message: text(2000),
    place: text(400).nullable(),
    /** The request whose refusal this is. */
    request: count.nullable(),
  }),
]);
export type FromPython = z.infer<typeof messageSchema>;

/** Reads one line from Python. A program can write to the channel itself, so nothing in it is trusted. */
export function decode(line: string): FromPython {
  let message: FromPython;
  try {
    message = parseJson(messageSchema, line, "The program sent a message that ctx never would");
  } catch (error) {
    throw new CellwrightError("program_crashed", (error as Error).message);
  }
  if (fitsInRecord(message)) return message;
  if (message.type === "returned") return { type: "returned" };
  throw tooLarge();
}

export const tooLarge = () => new CellwrightError("program_limit", tooLargeForRecord);

/** A line of JSON, then the raw bytes of each image and file in it, in order. */
export function encode(message: object): Uint8Array[] {
  const parts: Uint8Array[] = [];
  const line = JSON.stringify(message, (_key, value) => {
    const data = value?.data;
    if (!ArrayBuffer.isView(data)) return value;
    parts.push(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    const isDepth = data instanceof Uint16Array;
    const shape = value.width ? [value.height, value.width, ...(isDepth ? [] : [3])] : [data.byteLength];
    return { $array: isDepth ? "uint16" : "uint8", shape };
  });
  return [Buffer.from(`${line}\n`), ...parts];
}

import { CellwrightError } from "@cellwright/protocol/errors";
import { type Ask, modelLimits } from "@cellwright/protocol/models/calls";
import { hashOfAsk } from "@cellwright/protocol/models/values";
import { modelRequestSchema, remoteCallSchema } from "@cellwright/protocol/models/wire";
import { parse } from "@cellwright/protocol/parse";
import type { Image } from "@cellwright/protocol/tools/results";
import { isPixels } from "../sandbox/graph/fingerprint.ts";

export type Picture = Image<Uint8Array | Uint16Array>;

const longestSide = 8000;

const isPicture = (value: object): value is Picture =>
  isPixels(value) && Math.max(value.width, value.height) <= longestSide;

/** A copy with `replace` in place of each colour or depth image, in order. */
export function withPictures(value: unknown, replace: (picture: Picture) => unknown): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => withPictures(item, replace));
  if (isPicture(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withPictures(inner, replace)]));
}

/** Checks what a program asks, and finds what the record needs of it. */
export function readAsk(ask: Ask) {
  // First, since it refuses what is too large or too deep to walk.
  const hash = hashOfAsk(ask);
  const model =
    ask.type === "model"
      ? parse(modelRequestSchema, ask.request, "ctx.model").model
      : parse(remoteCallSchema, ask, "ctx.remote").name;
  const content = ask.type === "model" ? ask.request : ask.inputs;
  const pictures: Picture[] = [];
  withPictures(content, (picture) => pictures.push(picture));
  if (pictures.length > modelLimits.images) {
    throw new CellwrightError(
      "too_large",
      `A call may have ${modelLimits.images} images, not ${pictures.length}.`,
    );
  }
  return { hash, model: model ?? null, content, pictures };
}
export type ReadAsk = ReturnType<typeof readAsk>;

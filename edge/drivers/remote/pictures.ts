import type { Image } from "@cellwright/protocol/tools/results";
import { z } from "zod";

type Size = { width: number; height: number };

export const colourSchema = z.object({
  width: z.int().min(1),
  height: z.int().min(1),
  data: z.custom<Uint8Array>((data) => data instanceof Uint8Array),
});

/** Depth in metres, as an image. What is too far, or not a number, becomes 0, which means none. */
export function millimetres({
  shape,
  data,
}: {
  shape: number[];
  data: ArrayLike<number>;
}): Image<Uint16Array> {
  const [height = 0, width = 0] = shape;
  const depth = new Uint16Array(data.length);
  for (let pixel = 0; pixel < depth.length; pixel++) {
    const value = Math.round(1000 * (data[pixel] as number));
    if (value > 0 && value <= 0xffff) depth[pixel] = value;
  }
  return { width, height, data: depth };
}

/** By the nearest pixel, since a blend of two depths is a surface that is not there. */
export function resized<Data extends Uint8Array | Uint16Array>(image: Image<Data>, { width, height }: Size) {
  const channels = image.data.length / (image.width * image.height);
  const data = new (image.data.constructor as new (length: number) => Data)(width * height * channels);
  for (let v = 0, to = 0; v < height; v++) {
    const row = Math.floor(((v + 0.5) * image.height) / height) * image.width;
    for (let u = 0; u < width; u++) {
      const from = (row + Math.floor(((u + 0.5) * image.width) / width)) * channels;
      for (let channel = 0; channel < channels; channel++) data[to++] = image.data[from + channel] as number;
    }
  }
  return { width, height, data };
}

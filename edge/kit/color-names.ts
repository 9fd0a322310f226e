// Two vocabularies of colour. Their bounds differ since each was set for its own paints and light.
import type { Vec3 } from "@cellwright/protocol/geometry/vector";
import { type Color, describeColor } from "./color.ts";

interface Palette {
  /** Each hue's name, up to this many degrees round from red. */
  hues: Record<string, number>;
  /** Each grey's name, up to this brightness. */
  greys: Record<string, number>;
  isGrey(color: Color): boolean;
  /** Asked of an orange. */
  isBrown(color: Color): boolean;
}

/** For single pixels of furniture. Grey is black or white, whichever is nearer, since shade hides the difference. */
export const housePalette: Palette = {
  hues: { red: 14, orange: 42, yellow: 72, green: 170, blue: 255, purple: 335 },
  greys: { black: 0.33, white: Infinity },
  isGrey: ({ saturation, brightness }) => saturation < 0.28 || brightness < 0.12,
  isBrown: ({ saturation, brightness }) => brightness < 0.5 || saturation < 0.72,
};

/** For the median colour of a thing on a table. Tinted light gives grey a saturation of up to 0.2. */
export const tablePalette: Palette = {
  hues: { red: 14, orange: 38, yellow: 75, green: 160, cyan: 200, blue: 250, purple: 310, pink: 348 },
  greys: { black: 0.18, gray: 0.52, white: Infinity },
  isGrey: ({ saturation }) => saturation < 0.3,
  isBrown: ({ saturation }) => saturation < 0.78,
};

export const namesIn = ({ hues, greys }: Palette) => [...Object.keys(hues), "brown", ...Object.keys(greys)];

const firstAbove = (bounds: Record<string, number>, value: number) =>
  Object.keys(bounds).find((name) => value < (bounds[name] as number));

export function nameColor(rgb: Vec3, { hues, greys, isGrey, isBrown }: Palette): string {
  const color = describeColor(rgb);
  if (isGrey(color)) return firstAbove(greys, color.brightness) as string;
  const name = firstAbove(hues, ((color.hue * 180) / Math.PI + 360) % 360) ?? "red";
  return name === "orange" && isBrown(color) ? "brown" : name;
}

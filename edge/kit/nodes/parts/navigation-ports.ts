import { opaque } from "../../graph/node.ts";
import type { PlaceMap } from "../../navigation/place-map.ts";

export const mapPort = opaque<PlaceMap>("map");
export const picturePort = { caption: "text", image: "image" } as const;
/** `kind` is `move`, `back` or `stop`. `place` and `viewpoint` are the number and id of where it ends. */
export const optionPort = {
  kind: "text",
  text: "text",
  place: "number",
  viewpoint: "text",
  turn: "number",
  distance: "number",
} as const;

/** Throws unless each list has one item for each way. */
export function checkAligned(ways: readonly unknown[], lists: Record<string, readonly unknown[]>): void {
  for (const [name, { length }] of Object.entries(lists)) {
    if (length !== ways.length) throw new RangeError(`It has ${ways.length} ways and ${length} ${name}.`);
  }
}

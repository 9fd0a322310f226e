import { sandboxLimits } from "./messages.ts";

export const tooLargeForRecord = `A request must fit in ${sandboxLimits.requestBytes} bytes of JSON, at most ${sandboxLimits.nesting} levels deep.`;

/**
 * Whether a value is small and shallow enough to journal. Its size between processes does not tell: the holes
 * of an array and an object that is named twice cost nothing there, and JSON spells each out.
 */
export function fitsInRecord(value: unknown): boolean {
  let room = sandboxLimits.requestBytes;

  function fits(part: unknown, depth: number): boolean {
    const isLeaf = typeof part !== "object" || part === null;
    room -= isLeaf ? String(part).length + 1 : 2;
    if (room < 0 || depth > sandboxLimits.nesting) return false;
    if (isLeaf) return true;
    if (part instanceof Date) return fits(part.toJSON(), depth);
    for (const inner of Array.isArray(part) ? part : Object.entries(part).flat()) {
      if (!fits(inner, depth + 1)) return false;
    }
    return true;
  }

  return fits(value, 0);
}

import { printable, table } from "@cellwright/host/command";

export interface Paging {
  cursor?: number;
  limit?: number;
}

/** A table whose first row is its heading, or `empty` if it has no other. */
export const listText = (rows: string[][], empty = "There are none.") =>
  rows.length > 1 ? table(rows) : empty;

/** A page as a table, with the way to the next. */
export const pageText = (rows: string[][], nextCursor: number | null) =>
  listText(rows) + (nextCursor === null ? "" : `\nOlder ones: --cursor ${nextCursor}`);

/** On one line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

export const iso = (milliseconds: number) => new Date(milliseconds).toISOString();
export const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
export const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
export const programText = ({ name, hash }: { name: string; hash: string }) => `${name}@${hash.slice(0, 8)}`;

/** A gain, from -1 to 1, in points. */
export const points = (gain: number) => `${gain > 0 ? "+" : ""}${(100 * gain).toFixed(1)}`;
export const pointsBetween = ({ low, high }: { low: number; high: number }) =>
  `${points(low)} to ${points(high)}`;

export function duration(seconds: number | null): string {
  if (seconds === null) return "-";
  if (seconds < 120) return `${Math.max(0, seconds).toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Goes to standard error, so that a script reads only the result. */
export const warn = (text: string) => console.error(`warning: ${printable(text)}`);

import { CellwrightError } from "@cellwright/protocol/errors";
import { readEntryLine, readHeadLine } from "../format.ts";
import { cutOff, damaged, disowned, misplacedEntry, misplacedHead } from "./diagnose.ts";
import { finding } from "./finding.ts";
import { readHeader } from "./header.ts";
import type { KeptHead } from "./kept-heads.ts";
import type { Line } from "./lines.ts";
import { Progress } from "./progress.ts";
import { type Restore, readRestore, unaccepted, wasLeftBehind } from "./restores.ts";

interface Trust {
  /** The file's name, for messages. */
  name: string;
  /** The fingerprint that the cloud's key must have. */
  key?: string;
  kept?: KeptHead[];
  /** The leaves of the restores that the reader knows of. */
  accepted?: string[];
}

/** Checks an export in one pass, and throws at the first thing wrong, with `problem`, `line` and `position`. */
export async function verifyExport(
  rest: AsyncGenerator<Line>,
  { name, key, kept = [], accepted = [] }: Trust,
) {
  const header = await readHeader(rest, name);
  const { entries, heads, root, fingerprint } = header;
  const pins = [...(key ? [{ fingerprint: key, origin: "--key" }] : []), ...kept];
  const other = pins.find((pin) => pin.fingerprint !== fingerprint);
  if (other) {
    const keys = `${name} is signed by the key ${fingerprint}, but ${other.origin} names ${other.fingerprint}`;
    const message = `${keys}. It is from another cloud, or was rewritten and signed with a new key.`;
    throw new CellwrightError("corrupt_data", message, { problem: "rewritten", line: 1, position: null });
  }

  const progress = new Progress(header, kept);
  const restores: Restore[] = [];
  let lastLine = 1;
  for await (const line of rest) {
    if (progress.complete) {
      if (line.text.trim() === "") continue;
      const place = { line: line.number, position: null };
      throw finding("inserted", place, { subject: "A line", cause: "it comes after the last signed head" });
    }
    lastLine = line.number;
    const misfit = { line, progress, rest };
    const { position, leaf } = progress.last;
    const entry = readEntryLine(line.text);
    if (entry) {
      if (entry.position !== position + 1 || entry.prev !== leaf) throw await misplacedEntry(entry, misfit);
      try {
        progress.journals.add(entry, { line: line.number, position: entry.position });
      } catch (error) {
        throw (await disowned(entry, misfit)) ?? error;
      }
      const restore = readRestore(entry, line.number);
      if (restore)
        restores.push({ ...restore, lost: (progress.leaveBehind(restore) ?? position) - position });
      progress.addEntry(entry, line.number);
      continue;
    }
    const head = readHeadLine(line.text);
    if (!head || !progress.isGenuine(head)) throw await damaged(misfit);
    if (head.head.size !== position || head.number !== progress.heads + 1)
      throw await misplacedHead(head, misfit);
    progress.addHead(head, line.number);
  }
  if (!progress.complete) throw cutOff(progress, lastLine + 1);
  progress.journals.requireSealed();

  const [longest] = progress.awaited;
  if (longest) {
    const sizes = `the file has ${entries} records, but the head on ${longest.origin} covers ${longest.size}`;
    const cause = `${sizes}. If that head is newer than this export, export again`;
    throw finding("cut off", { line: lastLine, position: entries + 1 }, { cause });
  }
  const doubtful = restores.find(({ leaf, lost }) => lost > 0 && !accepted.includes(leaf));
  if (doubtful) throw unaccepted(doubtful);
  const { cells, seals } = progress.journals;
  const standing = kept.filter((head) => !restores.some((restore) => wasLeftBehind(head, restore)));
  const witnessed = standing.reduce((most, { size }) => Math.max(most, size), 0);
  return { entries, heads, root, fingerprint, cells, seals, keyPinned: pins.length > 0, witnessed, restores };
}

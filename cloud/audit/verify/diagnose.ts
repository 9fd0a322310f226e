// Once a line does not fit, these read on to tell what was done to the file.
import type { CellwrightError } from "@cellwright/protocol/errors";
import { type EntryLine, type HeadLine, readEntryLine, readHeadLine, readJson } from "../format.ts";
import { finding } from "./finding.ts";
import type { Line } from "./lines.ts";
import type { Progress } from "./progress.ts";

interface Misfit {
  line: Line;
  progress: Progress;
  /** The lines after it. */
  rest: AsyncGenerator<Line>;
}

async function peek(rest: Misfit["rest"]) {
  const text: string = (await rest.next()).value?.text ?? "";
  return { entry: readEntryLine(text), head: readHeadLine(text) };
}

/** A line that is neither an entry that matches its own leaf nor a head that the cloud signed. */
export async function damaged({ line, progress, rest }: Misfit): Promise<CellwrightError> {
  if (!line.ended && readJson(line.text) === undefined) return cutOff(progress, line.number);
  const { position: size, leaf } = progress.last;
  const here = { line: line.number, position: size + 1 };
  const { entry, head } = await peek(rest);
  const likeHead =
    /^.{0,3}head\b|"signature":"[^"]*"\},"number":/.test(line.text) && !line.text.includes('"record":');
  const headIsDue = size === progress.header.entries || likeHead;
  const fitsWithout = head ? head.head.size === size : entry?.prev === leaf && !likeHead;
  if (fitsWithout) {
    return finding("inserted", here, { subject: "A line", cause: "the ledger is whole without it" });
  }
  if (headIsDue) {
    const cause = "it is not as the cloud signed it";
    return finding("changed", { ...here, position: null }, { subject: "A signed head", cause });
  }
  return finding("changed", here, { cause: "it does not match its hash" });
}

/** A sound entry that does not follow the last. */
export async function misplacedEntry(entry: EntryLine, misfit: Misfit): Promise<CellwrightError> {
  const { line, progress, rest } = misfit;
  const { last } = progress;
  const here = { line: line.number, position: entry.position };
  if (entry.position > last.position + 1) return missing(misfit, `record ${entry.position}`);

  const after = await peek(rest);
  const vouchedFor = (after.entry ?? after.head)?.prev === entry.leaf;
  if (entry.position <= last.position) {
    // Of two versions of one record, the real one is that which the next line names.
    const displaced = entry.position === last.position && entry.leaf !== last.leaf && vouchedFor;
    const cause = "another line holds that position";
    return finding("inserted", displaced ? last : here, { cause });
  }
  if (after.entry?.prev === last.leaf)
    return finding("inserted", here, { cause: "the ledger is whole without it" });
  if (progress.signed || !vouchedFor)
    return finding("changed", here, { cause: "it names the wrong leaf before it" });
  return finding("changed", last, { cause: "it was hashed again, and the next record names its old hash" });
}

/** An entry that its cell's journal rejects. If the next line rejects it too, the fault is this entry's alone. */
export async function disowned({ position, leaf, prev }: EntryLine, { line, progress, rest }: Misfit) {
  const here = { line: line.number, position };
  const { entry, head } = await peek(rest);
  if (entry?.prev === prev) return finding("inserted", here, { cause: "the ledger is whole without it" });
  const next = entry?.position === position + 1 ? entry : head && progress.wouldHold(head) ? head : undefined;
  if (!next || next.prev === leaf) return undefined;
  return finding("changed", here, { cause: "it was hashed again, and the next line names its old hash" });
}

/** A genuine head with the wrong size or number. */
export async function misplacedHead({ head, number }: HeadLine, misfit: Misfit): Promise<CellwrightError> {
  const { line, progress } = misfit;
  const { position: size } = progress.last;
  if (head.size > size) return missing(misfit, `a head that covers ${head.size} records`);
  const place = { line: line.number, position: null };
  const subject = "A signed head";
  if (head.size < size || (progress.signed && progress.heads > 0)) {
    const cause = `it covers ${head.size} records, and belongs after that many, once`;
    return finding(number > progress.heads ? "reordered" : "inserted", place, { subject, cause });
  }
  const cause = `it is numbered ${number} where ${progress.heads + 1} belongs, or an earlier head is gone`;
  return finding("changed", place, { subject, cause });
}

async function missing({ line, progress, rest }: Misfit, instead: string): Promise<CellwrightError> {
  const position = progress.last.position + 1;
  const here = { line: line.number, position };
  for await (const { text, number } of rest) {
    if (text.startsWith(`{"v":1,"position":${position},`)) {
      return finding("reordered", here, {
        cause: `${instead} stands in its place, and it is on line ${number}`,
      });
    }
  }
  return finding("dropped", here, { cause: `${instead} stands in its place` });
}

/** The file ends before `line` is whole. */
export function cutOff({ last, header }: Progress, line: number): CellwrightError {
  if (last.position < header.entries) {
    const cause = `the file ends after ${last.position} of its ${header.entries} records`;
    return finding("cut off", { line, position: last.position + 1 }, { cause });
  }
  return finding(
    "cut off",
    { line, position: null },
    { subject: "The last signed head", cause: "the file ends without it" },
  );
}

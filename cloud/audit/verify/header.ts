import { CellwrightError } from "@cellwright/protocol/errors";
import { parse } from "@cellwright/protocol/parse";
import { publicPem, verifyStatement } from "@cellwright/protocol/record/signing";
import { z } from "zod";
import {
  fingerprintOf,
  formatName,
  headerLine,
  headerSchema,
  headerStatement,
  readEntryLine,
  readJson,
  readKey,
} from "../format.ts";
import { finding, type Problem } from "./finding.ts";
import type { Line } from "./lines.ts";

const versionSchema = headerSchema.pick({ v: true });
const newerSchema = z.object({ format: z.literal(formatName), v: z.int().min(2) });

/** Takes the first line and checks its signature. */
export async function readHeader(lines: AsyncIterator<Line>, name: string) {
  const first: Line | undefined = (await lines.next()).value;
  if (!first) throw new CellwrightError("invalid_input", `${name} is empty, so it is not a ledger export.`);
  const value = readJson(first.text);
  if (newerSchema.safeParse(value).success) parse(versionSchema, value, name);

  const header = headerSchema.safeParse(value).data;
  const key = readKey(header?.cloudKey);
  if (header && key && first.text === headerLine({ ...header, cloudKey: publicPem(key) })) {
    if (verifyStatement(headerStatement(header), header.signature, key)) {
      return { ...header, key, fingerprint: fingerprintOf(key) };
    }
  }

  const found = (problem: Problem, cause: string, subject = "The header") =>
    finding(problem, { line: 1, position: null }, { subject, cause });
  const second: string = (await lines.next()).value?.text ?? "";
  if (readEntryLine(first.text)) {
    const moved = second.includes(`"format":"${formatName}"`);
    throw found(moved ? "reordered" : "dropped", "the file begins with a record");
  }
  if (second.startsWith(`{"format":"${formatName}"`))
    throw found("inserted", "the header follows it", "A line");
  if (first.text.includes(formatName) || readEntryLine(second)) {
    throw found(
      first.ended ? "changed" : "cut off",
      "it is not as the cloud wrote it; reformatting counts too",
    );
  }
  const remedy = "One is UTF-8 text, written by: cellwright audit export FILE";
  throw new CellwrightError("invalid_input", `${name} is not a ledger export. ${remedy}`);
}

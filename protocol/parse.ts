import { z } from "zod";
import { CellwrightError } from "./errors.ts";

/** A name that is safe in a path, an MQTT topic and a command line. */
export const nameSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, "use 1 to 63 lower-case letters, digits, - and _");

export function describeIssue(issue: z.core.$ZodIssue): string {
  const path = z.core.toDotPath(issue.path);
  const message = issue.code === "invalid_key" ? (issue.issues[0] ?? issue).message : issue.message;
  // An issue does not keep its input, so only zod's wording tells a missing field from a wrong one.
  if (path && message.endsWith("received undefined")) return `${path}: it is missing`;
  return path ? `${path}: ${message}` : message;
}

/** Validates a value, or throws `invalid_input` naming `subject` and each field at fault. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const causes = result.error.issues.slice(0, 5).map(describeIssue);
  throw new CellwrightError("invalid_input", `${subject}: ${causes.join("; ")}`);
}

export function parseJson<Schema extends z.ZodType>(schema: Schema, text: string, subject: string) {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new CellwrightError("invalid_input", `${subject} is not JSON: ${(error as Error).message}`);
  }
  return parse(schema, value, subject);
}

/** The `version` field of a stored format. */
export function formatVersion<const Version extends number>(version: Version) {
  return z.literal(version, {
    error: ({ input }) =>
      typeof input === "number" && input > version
        ? `format ${input} is newer than this Cellwright reads (${version}); upgrade Cellwright`
        : `expected format version ${version}`,
  });
}

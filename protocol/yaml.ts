import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, stringify } from "yaml";
import type { z } from "zod";
import { CellwrightError } from "./errors.ts";
import { describeIssue } from "./parse.ts";
import { checkYamlSize, tooDeep } from "./yaml-size.ts";

const maxYamlLength = 256 * 1024;

/** Stands for the parser's own message, which quotes a value that begins with `*`, `|` or `>`. */
const unquoted = "It is not valid YAML. Put each password or key in single quotes.";

/** Reads a user's YAML file. Each error names the file, the line and the key. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
  { hasSecrets = false } = {},
) {
  if (text.length > maxYamlLength) {
    throw new CellwrightError("too_large", `${file} is over the limit of ${maxYamlLength / 1024} KiB.`);
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(withLineFeeds(text), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
  });
  const place = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;

  const [syntax] = document.errors;
  const invalid = (offset: number, cause: string) =>
    new CellwrightError("invalid_input", `${place(offset)}: ${cause}`);
  const slip = syntax && slipIn(text);
  if (slip) throw invalid(slip.at, slip.cause);
  if (syntax && hasSecrets) throw invalid(syntax.pos[0], unquoted);
  if (syntax) throw invalid(syntax.pos[0], syntax.code === "RESOURCE_EXHAUSTION" ? tooDeep : syntax.message);
  checkYamlSize(document, (node, cause) => invalid(node.range?.[0] ?? 0, cause));

  const result = schema.safeParse(plainValue(document, file, hasSecrets));
  if (result.success) return result.data;
  if (!document.contents) throw invalid(0, "The file is empty.");
  // A misspelt key also makes the right key missing; the misspelling is the cause, so it comes first.
  const unknownFirst = result.error.issues.toSorted(
    (a, b) => Number(b.code === "unrecognized_keys") - Number(a.code === "unrecognized_keys"),
  );
  const lines = unknownFirst.slice(0, 5).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${place(offsetOf(document, path))}: ${describeIssue(issue)}`;
  });
  throw new CellwrightError("invalid_input", lines.join("\n"));
}

/** YAML lets lines end in CR alone, and the library does not. */
const withLineFeeds = (text: string) => (text.includes("\n") ? text : text.replaceAll("\r", "\n"));

/** What pasting from a page or a chat leaves behind, for which the parser's own message names something else. */
function slipIn(text: string): { at: number; cause: string } | undefined {
  const slips = [
    { at: text.search(/^```/m), cause: "Remove the ``` lines around the YAML." },
    { at: text.search(/^[ \w-]*:?\u00a0/m), cause: "This line has a no-break space. Type a plain one." },
  ];
  return slips.find(({ at }) => at >= 0);
}

export type YamlEdit = [path: string[], value: string | Record<string, string> | undefined];

/** Sets each value that is given, and keeps the comments. */
export function editYaml(text: string, edits: readonly YamlEdit[]): string {
  const document = parseDocument(withLineFeeds(text));
  for (const [path, value] of edits) if (value !== undefined) document.setIn(path, value);
  return document.toString({ lineWidth: 0 });
}

/** Whatever a string holds, it reads back as that string. */
export const toYaml = (value: object): string => stringify(value, { lineWidth: 0 });

function plainValue(document: Document, file: string, hasSecrets: boolean): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new CellwrightError(
      "invalid_input",
      `${file}: ${hasSecrets ? unquoted : (error as Error).message}`,
    );
  }
}

/** Where the key at `path` is written, or its nearest written ancestor. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parentPath = path.slice(0, -1);
  const parent = document.getIn(parentPath, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, parentPath);
}

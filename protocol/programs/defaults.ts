import { type Document, isScalar, type Node, parseDocument, visit } from "yaml";
import type { Params } from "./declaration.ts";
import type { ProgramFiles } from "./program.ts";

/** The same program, with these values of its declared parameters as their defaults. Comments are kept. */
export function withDefaults(files: ProgramFiles, params: Params): ProgramFiles {
  const declared = parseDocument(files["program.yaml"] ?? "");
  writeOutAliases(declared);
  const changed = Object.entries(params).filter(
    ([name, value]) => declared.getIn(["params", name, "default"]) !== value,
  );
  for (const [name, value] of changed) {
    const path = ["params", name, "default"];
    const old = declared.getIn(path, true);
    // Under `!!int`, a fraction would be read back as text.
    if (isScalar(old)) old.tag = undefined;
    declared.setIn(path, value);
  }
  return changed.length > 0 ? { ...files, "program.yaml": declared.toString() } : files;
}

/** An alias would carry a new default to every place that shares the old one. */
function writeOutAliases(document: Document): void {
  const anchored = new Map<string, Node>();
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchored.set(node.anchor, node);
      node.anchor = undefined;
    },
    Alias: (_, { source }) => anchored.get(source)?.clone() as Node | undefined,
  });
}

import { textOf } from "../nodes/parts/template.ts";

interface Reply {
  thought: string | undefined;
  plan: string | undefined;
  /** A capital letter, which may be none of those offered. */
  letter: string | undefined;
}

/** A letter on its own, as in `b`, `(B)` or `B. turn left`, but not the article in `A door`. */
const lone = /^\W*([A-Za-z])[ \t]*(?:$|[.):*\]])/;
/** In prose, or in JSON that was cut off or is malformed. */
const labelled = /\b(?:action|Action|ACTION)\W+([A-Z])(?![ \t]*[a-z]|\w)/g;
const listed = /^[ \t*]*([A-Z])(?:[.)*]|[ \t]*$)/m;

/** The outermost braces as JSON, with its keys in lower case. Models often put a fence or prose around it. */
function fieldsOf(text: string): Map<string, unknown> {
  try {
    const fields = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
    return new Map(Object.entries(fields).map(([name, value]) => [name.toLowerCase(), value]));
  } catch {
    return new Map();
  }
}

/** What can be read from a reply that should be `{ "thought", "plan", "action" }`. It never throws. */
export function readReply(text: string): Reply {
  const fields = fieldsOf(text);
  const field = (name: string) => textOf(fields.get(name) ?? "").trim() || undefined;
  const action = field("action");
  const found = action ? lone.exec(action) : ([...text.matchAll(labelled)].at(-1) ?? listed.exec(text));
  return { thought: field("thought"), plan: field("plan"), letter: found?.[1]?.toUpperCase() };
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { CellwrightError } from "@cellwright/protocol/errors";
import { checkJsonSize } from "@cellwright/protocol/json-size";
import { z } from "zod";
import { isSmall, type Requests } from "../budgets/requests.ts";
import { mayMove } from "../fleet/hands.ts";
import { bodyLimits } from "./body-limits.ts";
import { readBody } from "./http.ts";

const call = z.object({ tool: z.string() }).transform(({ tool }) => tool);
const trpcCall = z.union([call, z.object({ 0: call }).transform((batch) => batch[0])]);
const toolSchemas: Record<string, z.ZodType<string>> = {
  "trpc/cells.callTool": trpcCall,
  "trpc/cells.reset": z.unknown().transform(() => "reset"),
  "agent/callTool": trpcCall,
  "mcp/": z
    .object({ method: z.literal("tools/call"), params: z.object({ name: z.string() }) })
    .transform(({ params }) => params.name),
};

/** `path` names one call, or a batch of them. */
export const isHoldPath = (path: string) => /^trpc\/cells\.hold((,|%2C)cells\.hold)*$/.test(path);

/** The tool that a request calls, or "" if it calls none. */
function toolOf(path: string, body: string): string {
  try {
    return toolSchemas[path]?.parse(JSON.parse(body)) ?? "";
  } catch {
    return "";
  }
}

const callsHold = (path: string, body: string) => body.includes('"hold"') && toolOf(path, body) === "hold";

/**
 * Resolves at the request's turn, with its body if it has one. The sender must have shown credentials. A hold
 * takes no turn and counts against nothing, so it gets through even from a client that is over its budget. A call
 * that could move a robot is refused if the `hold` tool overtook it in the line, or its caller hung up there.
 */
export async function takeIn(requests: Requests, sender: string, path: string, response: ServerResponse) {
  const request: IncomingMessage = response.req;
  if (request.method !== "POST") return void (await requests.admit(sender, response));
  let body: Buffer;
  let holds: number;
  if (isSmall(request)) {
    body = await readBody(request, bodyLimits.bytes);
    if (isHoldPath(path)) return body.toString();
    holds = requests.holdsOf(sender);
    if (callsHold(path, body.toString())) requests.noteHold(sender);
    else await requests.admit(sender, response);
  } else {
    holds = requests.holdsOf(sender);
    await requests.admit(sender, response);
    body = await requests.read(sender, request, bodyLimits.bytes);
  }
  const text = body.toString();
  checkJsonSize(text, bodyLimits, "A request");
  const tool = response.closed || requests.holdsOf(sender) !== holds ? toolOf(path, text) : "";
  if (tool === "reset" || mayMove(tool))
    throw new CellwrightError("halted", "Nothing moved: a stop came first.");
  return text;
}

import { clamp } from "@cellwright/protocol/geometry/vector";
import type { Cause } from "@cellwright/protocol/record/ids";
import { toolArguments } from "@cellwright/protocol/tools/arguments";
import { storedImages, viewName } from "@cellwright/protocol/tools/images";
import type { Stored, ToolResults } from "@cellwright/protocol/tools/results";
import { z } from "zod";
import { type AgentImage, type AgentTool, agentTool, type Toolbox } from "./employer.ts";

/** Makes one hand call, and resolves with the cell's result. */
type HandCall = (
  call: { tool: string; args: unknown },
  context: { cause: Cause; signal: AbortSignal },
) => Promise<unknown>;

/** The colour images of a cell's result, with the points of `project` to mark. */
function imagesOf(result: unknown): AgentImage[] {
  const { cameras } = (result ?? {}) as Partial<ToolResults<Stored>["observe"]>;
  return storedImages(result)
    .filter(({ image }) => image.kind === "color")
    .map(({ path, image: { blob } }) => {
      const label = viewName(path) ?? path.join(" ");
      const marks = cameras?.[label]?.projected;
      return { label, blob, ...(marks && { marks }) };
    });
}

/** A model places a pixel in a whole image to a few pixels, and a small part is only tens across. */
const zoom = { side: 160, times: 5 };

/** Each camera's image around one pixel, enlarged. Its label says how to get back to the image's own pixels. */
function closeUps(result: unknown, [u = 0, v = 0]: readonly number[]): AgentImage[] {
  return Object.entries((result as ToolResults<Stored>["observe"]).cameras).map(([camera, { color }]) => {
    const [side, times] = [Math.min(zoom.side, color.width, color.height), zoom.times];
    const start = (middle: number, size: number) => clamp(Math.round(middle - side / 2), 0, size - side);
    const [left, top] = [start(u, color.width), start(v, color.height)];
    // Pixels are numbered by their middles.
    const back = (edge: number, axis: string) =>
      `${(edge + 0.5 / times - 0.5).toFixed(1)} + ${axis}/${times}`;
    const label = `${camera} zoomed, where (x, y) is pixel (${back(left, "x")}, ${back(top, "y")})`;
    return { label, blob: color.blob, closeUp: { left, top, side, times } };
  });
}

/** A cell's tools: an arm's, unless others are `offered`. */
export function cellToolbox(call: HandCall, offered: Record<string, z.ZodType> = toolArguments): Toolbox {
  const offer = (tool: string, input: z.ZodType): AgentTool => ({
    description: input.description || tool,
    input,
    async run(args, context) {
      const result = (await call({ tool, args }, context)) ?? null;
      return { result, images: imagesOf(result) };
    },
  });
  const tools = Object.fromEntries(
    Object.entries(offered).map(([name, input]) => [name, offer(name, input)]),
  );
  const plain = tools.observe;
  if (!plain) return tools;
  const observe = agentTool({
    description: plain.description,
    input: toolArguments.observe.extend({
      zoom: z
        .array(z.number())
        .length(2)
        .optional()
        .describe("A pixel, [u, v], to show enlarged as well. By hand only."),
    }),
    async run({ zoom: pixel, ...args }, context) {
      const { result, images = [] } = await plain.run(args, context);
      return { result, images: pixel ? [...images, ...closeUps(result, pixel)] : images };
    },
  });
  return { ...tools, observe };
}

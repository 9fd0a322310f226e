import { shippedNames } from "@cellwright/host/shipped";
import { toFailure } from "@cellwright/protocol/errors";
import type { Ending } from "@cellwright/protocol/record/events";
import { newId } from "@cellwright/protocol/record/ids";
import { seedSchema, type Task } from "@cellwright/protocol/tasks/task";
import { motionTools } from "@cellwright/protocol/tools/robot-state";
import { z } from "zod";
import { cellToolbox } from "./cell-toolbox.ts";
import { agentTool, type Toolbox } from "./employer.ts";
import { type Offer, offeredTools } from "./offered-tools.ts";
import { showImages } from "./pictures.ts";
import { listTools, runTool } from "./toolbox.ts";
import type { Desk } from "./wire.ts";

/** Whether a release failed because the cell is not this person's any more. */
export const isNotHeld = (error: unknown) => ["conflict", "busy"].includes(toFailure(error).code);

/** One person's hand control of one cell. */
interface HandControl {
  /** What the cell is, so far as is known now. */
  offer(): Offer | undefined;
  call(call: { tool: string; args: unknown }): Promise<unknown>;
  reset(scene: { task: Task; seed?: number }): Promise<{ episode: string }>;
  release(): Promise<Pick<Ending, "outcome">>;
  task(name: string): Promise<Task>;
  blob(hash: string): Promise<Buffer>;
}

/** A cell's tools for a person, with `reset` and `release`. `close` halts and frees the cell, if it was used. */
export function handDesk(
  cell: string,
  control: HandControl,
): Desk & { instructions: string; close(): Promise<void> } {
  let used = false;
  const underWay = new Map<Promise<unknown>, string>();
  const using = <Result>(tool: string, call: Promise<Result>) => {
    used ||= tool !== "status";
    underWay.set(call, tool);
    return call.finally(() => underWay.delete(call));
  };
  const toolbox = () => ({
    ...cellToolbox((call) => using(call.tool, control.call(call)), offeredTools(control.offer())),
    ...own,
  });
  const own: Toolbox = {
    reset: agentTool({
      description: "Sets the cell up for a task, and says its goal. It may wait for an operator.",
      input: z.strictObject({
        task: z
          .string()
          .max(1000)
          .describe(`Such as ${shippedNames("task").join(", ")}.`),
        seed: seedSchema.optional().describe("Picks a simulated scene. A random one if left out."),
      }),
      async run({ task: name, seed }) {
        const task = await control.task(name);
        const { episode } = await using("reset", control.reset({ task, seed }));
        return { result: { episode, task: task.name, goal: task.goal.trim() } };
      },
    }),
    release: agentTool({
      description: "Ends hand control and frees the cell. After a reset, the task's judge gives its verdict.",
      input: z.strictObject({}),
      async run() {
        const result = await control.release();
        used = false;
        return { result };
      },
    }),
  };

  const free = () =>
    control.release().catch((error) => {
      if (!isNotHeld(error)) throw error;
    });

  return {
    instructions: `These tools drive the robot cell ${cell}. Units are metres, radians, seconds and [x, y, z, w] quaternions, in the robot's base frame.`,
    tools: async () => listTools(toolbox()),
    async call(tool, args, signal) {
      // `control` acts in the person's own name, and takes no cause from here.
      const cause = { actor: "person:mcp", trace: newId() };
      const { result, images = [] } = await runTool(toolbox(), { tool, args }, { cause, signal });
      return { result, ...(await showImages(images, control.blob)), notes: [] };
    },
    async close() {
      if (!used) return;
      used = false;
      const calls = [...underWay.keys()];
      // A release waits for a motion to end. With none under way, `hold` could stop whoever has the cell by now.
      const moves = [...underWay.values()].some((tool) => motionTools.includes(tool));
      if (moves) await control.call({ tool: "hold", args: {} });
      await free();
      // A call that was overtaken by the release may have opened an episode of its own.
      if ((await Promise.allSettled(calls)).length > 0) await free();
    },
  };
}

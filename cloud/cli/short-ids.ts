import type { Command } from "commander";

/** The placeholders, such as `<id>`, that stand for an episode, job, schedule or prompt. */
const placeholders = ["id", "episode", "deployment"];

async function whole(given: unknown): Promise<unknown> {
  if (typeof given !== "string" || !/^[0-9a-f]{8,31}$/.test(given)) return given;
  const { withCloud } = await import("./session.ts");
  return withCloud(({ api }) => api.wholeId.query({ start: given }));
}

/** Lets every command take the start of an id, which is all that the console shows. */
export function takeShortIds(root: Command): void {
  root.hook("preAction", async (_, command) => {
    for (const [at, argument] of command.registeredArguments.entries()) {
      if (placeholders.includes(argument.name()))
        command.processedArgs[at] = await whole(command.processedArgs[at]);
    }
    for (let owner: Command | null = command; owner; owner = owner.parent) {
      for (const option of owner.options) {
        const key = option.attributeName();
        if (key in owner.opts() && placeholders.some((name) => option.flags.endsWith(`<${name}>`)))
          owner.setOptionValue(key, await whole(owner.getOptionValue(key)));
      }
    }
  });
}

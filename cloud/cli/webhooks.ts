import { report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { ask } from "./ask.ts";
import { withCloud } from "./session.ts";
import { iso, listText } from "./text.ts";

export async function list(): Promise<void> {
  const webhooks = await withCloud(({ api }) => api.prompts.webhooks.list.query());
  const rows = webhooks.map(({ name, addedBy, waiting, lastTriedAt, problem }) => [
    name,
    addedBy,
    String(waiting),
    lastTriedAt === null ? "-" : `${iso(lastTriedAt)} ${problem ?? "Delivered."}`,
  ]);
  report(webhooks, listText([["WEBHOOK", "ADDED BY", "QUEUED", "LAST TRY"], ...rows]));
}

/** Asking for the address keeps it out of the shell's history and the list of processes. */
export async function add(name: string, given?: string): Promise<void> {
  const url = given ?? (await ask("Address")).trim();
  const added = await withCloud(({ api }) => api.prompts.webhooks.add.mutate({ name, url }));
  report(added, `Added ${name}. Its signing secret, which is not shown again:\n${added.secret}`);
}

export async function test(name: string): Promise<void> {
  const result = await withCloud(({ api }) => api.prompts.webhooks.test.mutate({ name }));
  if (result.problem)
    throw new CellwrightError("offline", `${name} did not take the test message. ${result.problem}`);
  report(result, `${name} took the test message.`);
}

export async function remove(name: string): Promise<void> {
  report(await withCloud(({ api }) => api.prompts.webhooks.remove.mutate({ name })), `Removed ${name}.`);
}

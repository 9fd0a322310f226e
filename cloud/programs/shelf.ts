import { loadProgram } from "@cellwright/host/program-folder";
import { loadLayout } from "@cellwright/host/program-layout";
import { loadYaml, type ShippedKind, shippedNames } from "@cellwright/host/shipped";
import { taskSchema } from "@cellwright/protocol/tasks/task";

async function readProgram(name: string) {
  const program = await loadProgram(name);
  return { ...program, layout: program.kind === "graph" ? await loadLayout(name) : {} };
}

/** Reads every name at the first call. Calls meanwhile share that reading, and one that fails is not kept. */
function shelf<Item>(kind: ShippedKind, read: (name: string) => Promise<Item>): () => Promise<Item[]> {
  let items: Promise<Item[]> | undefined;
  return () => {
    items ??= Promise.all(shippedNames(kind).map(read)).catch((error) => {
      items = undefined;
      throw error;
    });
    return items;
  };
}

export const shippedPrograms = shelf("program", readProgram);
export const shippedTasks = shelf("task", (name) => loadYaml("task", name, taskSchema));

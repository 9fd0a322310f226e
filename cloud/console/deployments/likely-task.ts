import type { Task } from "@cellwright/protocol/tasks/task";

/** The task that a program is named after, or else the first of the kind that its house nodes need. */
export function likelyTask<Choice extends { task: Pick<Task, "name" | "house"> }>(
  choices: Choice[],
  { name, files }: { name: string; files: Record<string, string> },
): Choice | undefined {
  const uses = (node: string) => Object.values(files).some((source) => source.includes(`"house/${node}`));
  const [inHouse, answers, jumps] = [uses(""), uses("answer"), uses("goTo")];
  const suitable = choices.filter(({ task: { house } }) =>
    house
      ? inHouse && answers === (house.asks === "question") && jumps === (house.moves === "viewpoints")
      : !inHouse,
  );
  return suitable.find(({ task }) => name.startsWith(task.name)) ?? suitable[0] ?? choices[0];
}

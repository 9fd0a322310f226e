import { shippedPrograms, shippedTasks } from "../programs/shelf.ts";

/** A form starts on the first of each list, and these two run together on the default cell. */
const demoFirst = (a: { name: string }, b: { name: string }) =>
  Number(b.name === "pick-brick") - Number(a.name === "pick-brick");

/** The programs and tasks that come with Cellwright, for a client that cannot read them from disk. */
export async function readShipped() {
  const programs = (await shippedPrograms()).toSorted(demoFirst);
  return {
    programs: programs.map(({ name, hash, files, declaration }) => ({ name, hash, files, declaration })),
    tasks: (await shippedTasks()).toSorted(demoFirst),
  };
}

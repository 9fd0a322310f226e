import type { Params } from "@cellwright/protocol/programs/declaration";
import { useQuery } from "@tanstack/react-query";
import { client, type Deployment, type Outputs, trpc } from "../api/trpc.ts";
import { shortId } from "../parts/format.ts";
import { likelyTask } from "./likely-task.ts";
import type { Work } from "./request.ts";

export interface Catalogue {
  /** A saved one is known only by its hash until it is chosen. */
  programs: (Partial<Outputs["shipped"]["programs"][number]> & {
    name: string;
    hash: string;
    label: string;
    params: Params;
  })[];
  /** Each with the programs and photos that it names. */
  tasks: {
    label: string;
    task: Deployment["task"];
    named: Pick<Work, "resetProgram" | "judgeProgram" | "photos">;
  }[];
  /** The deployment that is being run again. */
  earlier?: Deployment;
}

/** What a form starts from: an earlier deployment, or a program. With no version, that is the shipped one. */
export type Start = Partial<Record<"like" | "program" | "version", string | null>>;

const labelOf = (name: string, version: number | null) => (version ? `${name}, version ${version}` : name);

function tasksOf({ programs, tasks }: Outputs["shipped"]): Catalogue["tasks"] {
  const find = (wanted?: string) => programs.find(({ name }) => name === wanted);
  return tasks.map((task) => ({
    label: task.name,
    task,
    named: { resetProgram: find(task.resetProgram), judgeProgram: find(task.judgeProgram) },
  }));
}

async function readCatalogue({ like, program: name, ...chosen }: Start): Promise<Catalogue> {
  const [shipped, listed] = await Promise.all([client.shipped.query(), client.programs.list.query()]);
  const programs = [
    ...shipped.programs.map((program) => ({ ...program, label: program.name, params: {} })),
    ...listed
      .filter(({ version, problems }) => version !== null && problems === 0)
      .map(({ name, version, hash }) => ({ name, hash, label: labelOf(name, version), params: {} })),
  ];
  const tasks = tasksOf(shipped);
  if (name) {
    const version = Number(chosen.version) || null;
    const label = labelOf(name, version);
    const opened = { ...(await client.programs.open.query({ name, version })), label, params: {} };
    const likely = likelyTask(tasks, opened);
    return {
      programs: [opened, ...programs.filter((each) => each.label !== label)],
      tasks: tasks.toSorted((a, b) => Number(b === likely) - Number(a === likely)),
    };
  }
  if (!like) return { programs, tasks };

  const earlier = await client.deployments.get.query({ id: like });
  const { program, task, resetProgram, judgeProgram, photos } = earlier;
  const stored = await client.programs.get.query({ hash: program.hash });
  const label = (name: string) => `${name}, as in ${shortId(like)}`;
  return {
    programs: [{ ...stored, ...program, label: label(program.name) }, ...programs],
    tasks: [{ task, label: label(task.name), named: { resetProgram, judgeProgram, photos } }, ...tasks],
    earlier,
  };
}

/** What can be deployed: what is shipped or saved, led by what the form starts from. */
export function useCatalogue(start: Start = {}) {
  // Not kept, since a list that changed under an open form would leave it showing another program than it sends.
  return useQuery({
    queryKey: ["catalogue", start],
    queryFn: () => readCatalogue(start),
    gcTime: 0,
  });
}

export const useShippedTasks = () =>
  useQuery(trpc.shipped.queryOptions(undefined, { staleTime: "static", select: tasksOf }));

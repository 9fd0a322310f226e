"use client";

import { capsSchema } from "@cellwright/protocol/rules/exploration-caps";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { client } from "../api/trpc.ts";
import { CapFields, promptsCap } from "../deployments/cap-fields.tsx";
import { JobForm, NewJobPage } from "../deployments/job-form.tsx";
import type { Catalogue } from "../deployments/use-catalogue.ts";
import { useCells } from "../fleet/use-cells.ts";
import { Field, Picker, Select } from "../parts/form.tsx";
import { count, shortId } from "../parts/format.ts";
import { Empty } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";

export function NewExplorationPage() {
  const from = useSearchParams().get("from");
  const head = from
    ? { title: "Repair with an agent" }
    : { title: "New exploration", about: "To explore a task of your own, use `cellwright explore`." };
  return <NewJobPage {...head} to="start an exploration" start={{ like: from }} form={ExplorationForm} />;
}

function ExplorationForm({ tasks, earlier }: Catalogue) {
  const { cells } = useCells();
  const [task, setTask] = useState(tasks[0]);

  if (!task) return <Empty title="No task is installed" />;

  const create = async (id: string, form: FormData) => {
    await client.explorations.create.mutate({
      id,
      ...(earlier ? { from: earlier.id } : { task: task.task, ...task.named }),
      cell: String(form.get("cell")) || undefined,
      deployEpisodes: Number(form.get("deployEpisodes")),
      caps: Object.fromEntries(caps.map(({ name }) => [name, Number(form.get(name))])),
    });
    return routes.exploration(id);
  };

  return (
    <JobForm action="Start exploration" create={create}>
      <div className="form-part">
        {earlier && (
          <p>
            The agent starts from <strong>{earlier.program.name}</strong> and its failures:{" "}
            {count(earlier.failed, "episode")} of{" "}
            <Link href={routes.deployment(earlier.id)}>deployment {shortId(earlier.id)}</Link>. The task stays{" "}
            {earlier.task.name}.
          </p>
        )}
        <div className="fields">
          {!earlier && <Picker label="Task" options={tasks} onPick={setTask} hint={task.task.goal} />}
          <Select label="Cell" name="cell">
            <option value="">Any that suits the task</option>
            {cells.map((cell) => !cell.revoked && <option key={cell.id}>{cell.id}</option>)}
          </Select>
          <Field
            label="Episodes to deploy on"
            hint="Fresh scenes for the frozen controller, which give the result."
            name="deployEpisodes"
            type="number"
            min={1}
            required
            defaultValue={20}
          />
        </div>
      </div>
      <CapFields caps={caps.map((cap) => ({ ...cap, defaultValue: defaults[cap.name] }))} />
    </JobForm>
  );
}

const defaults = capsSchema.parse({});
const caps = [
  { name: "hours", label: "Most hours", hint: "From now, waits and pauses included.", step: "any" },
  { name: "episodes", label: "Most episodes", hint: "In all three phases, replays included." },
  promptsCap,
  {
    name: "spend",
    label: "Most model spend",
    hint: "In US dollars, if the agent reports its cost.",
    step: "any",
  },
] as const;

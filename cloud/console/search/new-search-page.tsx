"use client";

import { searchSelector } from "@cellwright/protocol/rules/fit";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { client, trpc } from "../api/trpc.ts";
import { MetricField } from "../comparison/metric-field.tsx";
import { CapFields, promptsCap } from "../deployments/cap-fields.tsx";
import { CellFields } from "../deployments/cell-fields.tsx";
import { JobForm, NewJobPage } from "../deployments/job-form.tsx";
import { useProgramChoice } from "../deployments/program-choice.tsx";
import { allowanceOf, optionsOf } from "../deployments/request.ts";
import type { Catalogue } from "../deployments/use-catalogue.ts";
import { ModelFields } from "../models/model-fields.tsx";
import { Field, Fold, Picker, Select } from "../parts/form.tsx";
import { Empty, Problem } from "../parts/states.tsx";
import { routes } from "../shell/routes.ts";
import type { Search } from "./standing.tsx";

export function NewSearchPage() {
  const about = "To start from your own folder, or to estimate the cost first, use `cellwright search`.";
  return <NewJobPage title="New search" about={about} to="start a search" form={SearchForm} />;
}

function SearchForm({ programs, tasks }: Catalogue) {
  const program = useProgramChoice("Program", programs);
  const [task, setTask] = useState(tasks[0]);
  const [selector, setSelector] = useState<Search["selector"]>({ labels: {}, cells: [] });

  if (!task) return <Empty title="No task is installed" />;

  const create = async (id: string, form: FormData) => {
    const field = (name: string) => String(form.get(name));
    const { episodes, seed, caps } = optionsOf(form);
    await client.searches.create.mutate({
      ...{ id, selector, episodes, seed, ...caps, task: task.task, ...task.named },
      ...{ program: program.read(form), optimizer: field("optimizer"), metric: field("metric") },
      protocol: field("protocol") as Search["protocol"],
      goal: Number(field("goal")) / 100 || null,
      spend: Number(field("spend")),
      models: allowanceOf(form)?.names,
    });
    return routes.search(id);
  };

  return (
    <JobForm action="Start search" ready={program.ready} create={create}>
      {program.fields()}
      <div className="form-part">
        <div className="fields">
          <Picker label="Task" options={tasks} onPick={setTask} hint={task.task.goal} />
          <OptimizerField />
          <MetricField task={task.task} />
        </div>
      </div>
      <CapFields caps={caps} />
      <CellFields task={task.task} selector={searchSelector(selector)} onChange={setSelector} />
      <div className="form-part">
        {program.isGraph && <ModelFields capped />}
        <RareFields />
      </div>
    </JobForm>
  );
}

const caps = [
  {
    name: "episodes",
    label: "Most episodes",
    hint: "The confirmation's share is kept first.",
    defaultValue: 1000,
  },
  { name: "hours", label: "Most hours", hint: "From now.", step: "any", defaultValue: 24 },
  {
    name: "spend",
    label: "Most spend",
    hint: "US dollars, by agents and graphs together.",
    step: "any",
    defaultValue: 20,
  },
  { ...promptsCap, placeholder: "No cap" },
];

function OptimizerField() {
  const { data: optimizers = [], error } = useQuery(trpc.searches.optimizers.queryOptions());
  const [name, choose] = useState("mutate");
  const chosen = optimizers.find((each) => each.name === name);
  const hint = chosen && `${chosen.description}${chosen.needsAgent ? " You attach its agent next." : ""}`;
  if (error) return <Problem error={error} />;
  return (
    <Select
      label="Optimizer"
      name="optimizer"
      required
      hint={hint}
      value={name}
      onChange={({ target }) => choose(target.value)}
    >
      {optimizers.map((each) => (
        <option key={each.name}>{each.name}</option>
      ))}
    </Select>
  );
}

function RareFields() {
  return (
    <Fold title="Protocol, goal and seed">
      <div className="fields">
        <Select
          label="Protocol"
          name="protocol"
          hint="Three passes use no unseen scenes, so they never confirm."
        >
          <option value="race">Race, then confirm</option>
          <option value="three-pass">Three passes</option>
        </Select>
        <Field
          label="Goal"
          hint="The gain, in points, at which it may stop."
          name="goal"
          type="number"
          min={0}
          max={100}
          step="any"
          placeholder="None"
        />
        <Field
          label="Seed"
          hint="Fixes the search's scenes, never the confirmation's."
          name="seed"
          type="number"
          min={0}
          defaultValue={0}
        />
      </div>
    </Fold>
  );
}

"use client";

import { useState } from "react";
import { client } from "../api/trpc.ts";
import { CapField, promptsCap } from "../deployments/cap-fields.tsx";
import { CellFields } from "../deployments/cell-fields.tsx";
import { JobForm, NewJobPage } from "../deployments/job-form.tsx";
import { useProgramChoice } from "../deployments/program-choice.tsx";
import { allowanceOf, optionsOf } from "../deployments/request.ts";
import type { Catalogue } from "../deployments/use-catalogue.ts";
import { ModelFields } from "../models/model-fields.tsx";
import { Field, Picker } from "../parts/form.tsx";
import { Empty } from "../parts/states.tsx";
import { routes } from "../shell/routes.ts";
import { MetricField } from "./metric-field.tsx";
import type { Comparison } from "./standing.tsx";

export function NewComparisonPage() {
  const about = "To compare programs from your own folders, use `cellwright compare`.";
  return <NewJobPage title="New comparison" about={about} to="start a comparison" form={ComparisonForm} />;
}

function ComparisonForm({ programs, tasks }: Catalogue) {
  const baseline = useProgramChoice("Baseline", programs);
  const candidate = useProgramChoice("Candidate", programs);
  const [task, setTask] = useState(tasks[0]);
  const [selector, setSelector] = useState<Comparison["selector"]>({ labels: {}, cells: [] });

  if (!task) return <Empty title="No task is installed" />;

  const create = async (id: string, form: FormData) => {
    const { episodes, caps } = optionsOf(form);
    await client.comparisons.create.mutate({
      ...{ id, selector, episodes, caps, task: task.task, ...task.named },
      ...{ baseline: baseline.read(form), candidate: candidate.read(form) },
      ...{ metric: String(form.get("metric")), models: allowanceOf(form) },
    });
    return routes.comparison(id);
  };

  return (
    <JobForm action="Start comparison" ready={baseline.ready && candidate.ready} create={create}>
      {baseline.fields()}
      {candidate.fields()}
      <div className="form-part">
        <div className="fields">
          <Picker label="Task" options={tasks} onPick={setTask} hint={task.task.goal} />
          <MetricField task={task.task} />
          <Field
            label="Most episodes"
            hint="Of both programs together. It stops sooner once it has an answer."
            name="episodes"
            type="number"
            min={2}
            step={2}
            required
            defaultValue={400}
          />
          <CapField {...promptsCap} placeholder="No cap" />
        </div>
      </div>
      <CellFields task={task.task} selector={selector} onChange={setSelector} />
      {(baseline.isGraph || candidate.isGraph) && (
        <div className="form-part">
          <ModelFields />
        </div>
      )}
    </JobForm>
  );
}

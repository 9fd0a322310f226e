"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { client, type Deployment } from "../api/trpc.ts";
import { ModelFields } from "../models/model-fields.tsx";
import { Field, Fold, Picker } from "../parts/form.tsx";
import { Empty } from "../parts/states.tsx";
import { routes } from "../shell/routes.ts";
import { CapField, promptsCap } from "./cap-fields.tsx";
import { CellFields } from "./cell-fields.tsx";
import { JobForm, NewJobPage } from "./job-form.tsx";
import { useProgramChoice } from "./program-choice.tsx";
import { allowanceOf, optionsOf, type Work } from "./request.ts";
import { RolloutFields } from "./rollout-fields.tsx";
import { type Timing, TimingFields } from "./timing-fields.tsx";
import type { Catalogue } from "./use-catalogue.ts";

export function NewDeploymentPage() {
  const address = useSearchParams();
  const start = {
    like: address.get("like"),
    program: address.get("program"),
    version: address.get("version"),
  };
  const about = "To deploy a program from your own folder, use `cellwright deploy`.";
  return <NewJobPage title="New deployment" about={about} to="deploy" start={start} form={DeploymentForm} />;
}

/** Makes the deployment or the schedule, and resolves to the page that shows it. */
async function send(work: Work, form: FormData): Promise<string> {
  const [cron, tz, at] = ["cron", "tz", "at"].map((name) => form.get(name)?.toString());
  if (cron) {
    await client.deployments.schedules.create.mutate({ ...work, cron, tz });
    return routes.deployments;
  }
  const { id } = await client.deployments.create.mutate({ ...work, at: at ? Date.parse(at) : undefined });
  return routes.deployment(id);
}

function DeploymentForm({ programs, tasks, earlier }: Catalogue) {
  const program = useProgramChoice("Program", programs);
  const [task, setTask] = useState(tasks[0]);
  const [timing, setTiming] = useState<Timing>("now");
  const [selector, setSelector] = useState(earlier?.selector ?? { labels: {}, cells: [] });
  if (!task) return <Empty title="No task is installed" />;
  const from = earlier?.rollout?.from;
  const incumbents = [
    ...(from ? [{ ...from, label: `${from.name}, the earlier incumbent` }] : []),
    ...programs,
  ];

  const create = (id: string, form: FormData) => {
    const { stages, ...options } = optionsOf(form);
    const incumbent = incumbents.find(({ label }) => label === form.get("incumbent"));
    const work = {
      ...{ id, selector, task: task.task, ...task.named, ...options },
      program: program.read(form),
      models: allowanceOf(form),
      rollout: stages.length > 0 ? { stages, from: incumbent } : null,
    };
    return send(work, form);
  };

  return (
    <JobForm action={timing === "now" ? "Deploy" : "Schedule"} ready={program.ready} create={create}>
      {program.fields(
        <>
          <Picker label="Task" options={tasks} onPick={setTask} hint={task.task.goal} />
          <Field
            label="Episodes"
            name="episodes"
            type="number"
            min={1}
            required
            defaultValue={earlier?.episodes ?? 20}
          />
        </>,
      )}
      <TimingFields timing={timing} onChange={setTiming} />
      <CellFields task={task.task} selector={selector} onChange={setSelector} />
      <RolloutFields earlier={earlier?.rollout} incumbents={incumbents} />
      {program.isGraph && (
        <div className="form-part">
          <ModelFields earlier={earlier?.models} />
        </div>
      )}
      <RareFields earlier={earlier} />
    </JobForm>
  );
}

function RareFields({ earlier }: { earlier: Deployment | undefined }) {
  const { priority = 0, seed = 0, caps = {} } = earlier ?? {};
  return (
    <div className="form-part">
      <Fold title="Priority, caps and seed" open={priority !== 0 || Object.keys(caps).length > 0}>
        <div className="fields">
          <Field
            label="Priority"
            hint="From -100 to 100. The highest gets free cells first."
            name="priority"
            type="number"
            min={-100}
            max={100}
            defaultValue={priority}
          />
          <Field
            label="Seed"
            hint="The same seed gives the same scenes."
            name="seed"
            type="number"
            min={0}
            defaultValue={seed}
          />
          <Field
            label="Most hours"
            hint="From its start, waits and pauses included."
            name="hours"
            type="number"
            min={0}
            max={8760}
            step="any"
            placeholder="No cap"
            defaultValue={caps.hours}
          />
          <CapField {...promptsCap} placeholder="No cap" defaultValue={caps.prompts} />
        </div>
      </Fold>
    </div>
  );
}

import { useMemo, useState } from "react";
import { likelyTask } from "../../deployments/likely-task.ts";
import { allowanceOf } from "../../deployments/request.ts";
import { useShippedTasks } from "../../deployments/use-catalogue.ts";
import { ModelFields } from "../../models/model-fields.tsx";
import { Field, Select } from "../../parts/form.tsx";
import { Problem } from "../../parts/states.tsx";
import type { Files } from "../view/scene.ts";
import type { RunRequest } from "./use-run.ts";

interface StartFormProps {
  name: string;
  files: Files;
  /** It stays mounted through a run, so that the next one has the same choices. */
  hidden: boolean;
  disabled: boolean;
  onStart(request: RunRequest): void;
}

export function StartForm({ name, files, hidden, disabled, onStart }: StartFormProps) {
  const { data: tasks = [], error } = useShippedTasks();
  const [chosen, choose] = useState<string>();
  const likely = useMemo(() => likelyTask(tasks, { name, files }), [tasks, name, files]);
  const task = tasks.find(({ label }) => label === chosen) ?? likely;

  function start(form: HTMLFormElement | null, paused: boolean) {
    if (!task || !form?.reportValidity()) return;
    const fields = new FormData(form);
    const terms = { seed: Number(fields.get("seed")), models: allowanceOf(fields), paused };
    onStart({ program: { name, files }, task: task.task, ...task.named, ...terms });
  }

  return (
    <div hidden={hidden}>
      <form className="run-form" onSubmit={(event) => event.preventDefault()}>
        <div className="row">
          <Select label="Task" value={task?.label ?? ""} onChange={({ target }) => choose(target.value)}>
            {tasks.map(({ label }) => (
              <option key={label}>{label}</option>
            ))}
          </Select>
          <Field label="Seed" name="seed" type="number" min={0} defaultValue={0} />
          {[false, true].map((paused) => (
            <button
              key={String(paused)}
              type="button"
              className={paused ? undefined : "primary"}
              disabled={disabled || !task}
              onClick={({ currentTarget }) => start(currentTarget.form, paused)}
            >
              {paused ? "Start paused" : "Run"}
            </button>
          ))}
          <small>On an idle simulated cell, saved or not.</small>
        </div>
        <ModelFields />
        <Problem error={error} />
      </form>
    </div>
  );
}

import { commonMetrics, simulatorMetrics } from "@cellwright/protocol/tasks/scores";
import type { Task } from "@cellwright/protocol/tasks/task";
import { useId } from "react";
import { Field } from "../parts/form.tsx";

export function MetricField({ task }: { task: Task }) {
  const list = useId();
  const metrics = [...commonMetrics, ...simulatorMetrics(task)];
  return (
    <>
      <Field
        label="Metric"
        hint={`${metrics.join(", ")}, or a score that the task's judge program gives.`}
        name="metric"
        list={list}
        required
        defaultValue="success"
      />
      <datalist id={list}>
        {metrics.map((metric) => (
          <option key={metric} value={metric} />
        ))}
      </datalist>
    </>
  );
}

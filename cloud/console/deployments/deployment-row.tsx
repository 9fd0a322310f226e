import type { Deployment } from "../api/trpc.ts";
import { routes } from "../shell/routes.ts";
import { JobRow } from "./job-list.tsx";
import { Progress, SuccessRate, whyWaiting } from "./progress.tsx";

export function DeploymentRow(deployment: Deployment) {
  const { id, program, task, rollout, reason } = deployment;
  return (
    <JobRow
      job={deployment}
      href={routes.deployment(id)}
      title={program.name}
      facts={[`Task ${task.name}`, rollout && `Stage ${rollout.stage + 1} of ${rollout.stages.length}`]}
      remark={reason?.message ?? rollout?.rolledBack?.message ?? whyWaiting(deployment)}
    >
      <Progress deployment={deployment} />
      <SuccessRate {...deployment} />
    </JobRow>
  );
}

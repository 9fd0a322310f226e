import { CellwrightError } from "@cellwright/protocol/errors";
import type { Deployment } from "../jobs/deployments.ts";
import {
  checkCombination,
  type DeployOptions,
  localZone,
  stagesOf,
  startTime,
  termsOf,
} from "./deploy-options.ts";
import { describeProgress, reportDeployment } from "./deployments.ts";
import { follow } from "./follow.ts";
import { chooseCloud } from "./local-cloud.ts";
import { reportSchedule } from "./schedules.ts";
import { withCloud } from "./session.ts";
import { readProgram, readTask } from "./task-files.ts";

export async function readDeployment(nameOrPath: string, options: DeployOptions) {
  checkCombination(options);
  const { seed, from } = options;
  const incumbent = from === undefined ? null : await readProgram(from, options.fromParam);
  return {
    program: await readProgram(nameOrPath, options.param),
    ...(await readTask(options.task)),
    ...termsOf(options),
    seed,
    rollout: options.rollout ? { stages: stagesOf(options), from: incumbent } : null,
  };
}

export async function deploy(nameOrPath: string, options: DeployOptions): Promise<void> {
  const request = await readDeployment(nameOrPath, options);
  const { cron, tz = localZone() } = options;
  if (cron !== undefined) {
    return reportSchedule(
      await withCloud(({ api }) => api.deployments.schedules.create.mutate({ ...request, cron, tz })),
    );
  }
  const at = options.at === undefined ? undefined : await startTime(options.at, tz);
  const cloud = chooseCloud();
  const created = await withCloud(({ api }) => api.deployments.create.mutate({ ...request, at }), cloud);
  if (!options.wait) return reportDeployment(created);

  const ended = await waitFor(created.id, cloud.token);
  const trouble = troubleWith(ended);
  const { id, state, status, reason, rollout, episodes, done, succeeded } = ended;
  // A rollout's `done` also counts the incumbent's successes.
  if (!trouble) return reportDeployment(ended, !rollout && succeeded < done ? findFailures(id) : undefined);
  const message = `Deployment ${id} ${trouble}: ${describeProgress(ended)}`;
  const code = (rollout?.rolledBack ?? reason)?.code ?? "halted";
  throw new CellwrightError(code, message, { id, state, status, episodes, succeeded });
}

const findFailures = (id: string) =>
  `List the failures: cellwright episodes --deployment ${id} --outcome failed\n` +
  "See why one failed: cellwright episodes report EPISODE";

function troubleWith({ state, rollout }: Pick<Deployment, "state" | "rollout">): string | undefined {
  if (rollout?.rolledBack) return "was rolled back";
  if (state !== "finished") return state === "failed" ? "failed" : "was cancelled";
  return rollout && !rollout.passed ? "ended before its last stage" : undefined;
}

function waitFor(id: string, token: string) {
  return follow({
    ...{ what: "Deployment", id, token, pollMs: 100 },
    read: ({ api }) => api.deployments.get.query({ id }),
    isOver: ({ state, rollout }) => state !== "running" || Boolean(rollout?.rolledBack),
    describe: describeProgress,
  });
}

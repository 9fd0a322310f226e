import { report, table } from "@cellwright/host/command";
import { money } from "@cellwright/protocol/models/settings";
import type { Deployment, DeploymentCell } from "../jobs/deployments.ts";
import type { Tally } from "../jobs/rollout.ts";
import { withCloud } from "./session.ts";
import { type Paging, pageText, programText } from "./text.ts";

type Progress = Pick<
  Deployment,
  "id" | "state" | "status" | "episodes" | "done" | "succeeded" | "waiting" | "reason" | "seed" | "rollout"
> &
  Partial<Pick<Deployment, "models" | "spent">>;

const tallyText = ({ succeeded, failed }: Tally) => `${succeeded} of ${succeeded + failed}`;
const words = (name: string) => name.replace("_", " ");

export function describeProgress({
  state,
  episodes,
  done,
  succeeded,
  waiting,
  reason,
  rollout,
  models,
  spent,
}: Progress): string {
  const counts = `${done} of ${episodes} episodes done, ${succeeded} succeeded${rollout ? " with the candidate" : ""}.`;
  const parts = new Set([
    counts,
    ...(rollout ? describeRollout(rollout, state) : []),
    models && spent && `Models have cost ${money(spent.cost)} of ${money(models.spend)}.`,
    waiting,
    reason?.message,
  ]);
  return [...parts].filter(Boolean).join(" ");
}

function describeRollout(rollout: NonNullable<Progress["rollout"]>, state: Progress["state"]): string[] {
  const { stage, stages, passed, rolledBack, from } = rollout;
  if (!rolledBack) {
    const incumbent = from ? `The incumbent is ${programText(from)}.` : "There is no incumbent.";
    return passed ? ["It passed every stage."] : [`Stage ${stage + 1} of ${stages.length}.`, incumbent];
  }
  if (!from) return [rolledBack.message, "There is no incumbent, so it stops."];
  return [rolledBack.message, `The rest ${state === "running" ? "go" : "went"} to ${programText(from)}.`];
}

function headline(deployment: Progress): string {
  const { id, status, seed } = deployment;
  return `Deployment ${id} (seed ${seed}) ${words(status)}: ${describeProgress(deployment)}`;
}

export function reportDeployment(deployment: Progress, advice?: string): void {
  report(deployment, [headline(deployment), advice].filter(Boolean).join("\n"));
}

export async function list(filter: Paging & { schedule?: string; parent?: string }): Promise<void> {
  const page = await withCloud(({ api }) => api.deployments.list.query(filter));
  const rows = page.items.map((each) => [
    each.id,
    each.program.name,
    each.task.name,
    words(each.status),
    describeProgress(each),
  ]);
  report(page, pageText([["DEPLOYMENT", "PROGRAM", "TASK", "STATUS", "PROGRESS"], ...rows], page.nextCursor));
}

function stageTable({ stages, results }: NonNullable<Progress["rollout"]>): string {
  const rows = stages.map(({ cells, episodes, minSuccess }, index) => {
    const result = results[index];
    return [
      index + 1,
      cells,
      episodes,
      minSuccess,
      ...(result ? [tallyText(result), words(result.state)] : []),
    ].map(String);
  });
  return table([["STAGE", "CELLS", "EPISODES", "MINIMUM", "SUCCEEDED", "STATE"], ...rows]);
}

function cellTable(cells: DeploymentCell[], staged: boolean): string {
  const rows = cells.map((each) => [
    each.cell,
    each.program ? programText(each.program) : "-",
    tallyText(each),
    ...(staged
      ? [each.role ?? "-", each.stage === null ? "-" : `${each.stage + 1}`, tallyText(each.incumbent)]
      : []),
    each.note ?? "",
  ]);
  return table([
    ["CELL", "PROGRAM", "SUCCEEDED", ...(staged ? ["ROLE", "REACHED IN", "INCUMBENT"] : []), "NOTE"],
    ...rows,
  ]);
}

export async function show(id: string): Promise<void> {
  const [deployment, cells] = await withCloud(({ api }) =>
    Promise.all([api.deployments.get.query({ id }), api.deployments.cells.query({ id })]),
  );
  const { rollout } = deployment;
  const parts = [
    headline(deployment),
    rollout && stageTable(rollout),
    cells.length > 0 && cellTable(cells, !!rollout),
  ];
  report({ ...deployment, cells }, parts.filter(Boolean).join("\n\n"));
}

export async function change(verb: "pause" | "resume" | "cancel", id: string): Promise<void> {
  reportDeployment(await withCloud(({ api }) => api.deployments[verb].mutate({ id })));
}

/** Deploys the same stored programs and task again, now, and with the incumbent that a new rollout would have. */
export async function rerun(id: string, { seed }: { seed?: number }): Promise<void> {
  const created = await withCloud(async ({ api }) => {
    const was = await api.deployments.get.query({ id });
    const rollout = was.rollout && { stages: was.rollout.stages };
    return api.deployments.create.mutate({ ...was, id: undefined, seed: seed ?? was.seed, rollout });
  });
  reportDeployment(created);
}

import { CellwrightError } from "@cellwright/protocol/errors";
import { z } from "zod";

export interface DeployOptions {
  task: string;
  episodes: number;
  seed?: number;
  param?: Record<string, string>;
  wait?: boolean;
  at?: string;
  cron?: string;
  tz?: string;
  label?: Record<string, string>;
  cell?: string[];
  priority?: number;
  maxHours?: number;
  maxPrompts?: number;
  model?: string[];
  spend?: number;
  rollout?: boolean;
  stages?: string;
  stageEpisodes?: string;
  minSuccess?: string;
  from?: string;
  fromParam?: Record<string, string>;
}

const invalid = (message: string) => new CellwrightError("invalid_input", message);

export const localZone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Refuses an option that would otherwise be ignored. */
export function checkCombination(options: DeployOptions): void {
  const { at, cron, tz, wait, rollout, stages, stageEpisodes, minSuccess, from, fromParam } = options;
  if (cron !== undefined && (at !== undefined || wait))
    throw invalid("--cron goes with neither --at nor --wait.");
  if (tz !== undefined && (at ?? cron) === undefined) throw invalid("--tz needs --at or --cron.");
  if (!rollout && (stages ?? stageEpisodes ?? minSuccess ?? from) !== undefined) {
    throw invalid("--stages, --stage-episodes, --min-success and --from need --rollout.");
  }
  if (fromParam && from === undefined) throw invalid("--from-param needs --from.");
}

/** Where a deployment or a comparison runs, and what it may use. */
export function termsOf(options: DeployOptions) {
  return {
    episodes: options.episodes,
    priority: options.priority,
    selector: { labels: options.label, cells: options.cell },
    caps: { hours: options.maxHours, prompts: options.maxPrompts },
    models: modelsOf(options),
  };
}

export function modelsOf({ model, spend }: Pick<DeployOptions, "model" | "spend">) {
  if (spend !== undefined && !model) throw invalid("--spend needs --model.");
  return model && { names: model, spend };
}

/** Milliseconds since 1970. A time with no offset is read in `tz`. */
export async function startTime(text: string, tz: string): Promise<number> {
  const time = text
    .trim()
    .replace(" ", "T")
    .replace(/(T\d\d:\d\d)(?!:)/, "$1:00");
  if (!z.iso.datetime({ offset: true, local: true }).safeParse(time).success) {
    throw invalid(`"${text}" is not a time. Give one such as 2030-05-17T22:00, or 2030-05-17T22:00+02:00.`);
  }
  const { checkZone, localTime } = await import("../jobs/cron.ts");
  checkZone(tz);
  return /(Z|[+-]\d\d:\d\d)$/.test(time) ? Date.parse(time) : localTime(time, tz);
}

export function stagesOf({ stages = "1,50%,all", stageEpisodes, minSuccess }: Partial<DeployOptions>) {
  const sizes = stages.split(",").map((size) => size.trim());
  const perStage = (option: string, text: string | undefined) => {
    const values = text?.split(",").map((value) => value.trim()) ?? [];
    if (values.some((value) => !/^\d*\.?\d+$/.test(value)))
      throw invalid(`${option} takes numbers, not "${text}".`);
    if (values.length > 1 && values.length !== sizes.length) {
      throw invalid(`${option} takes one number, or one for each of the ${sizes.length} stages.`);
    }
    return (stage: number) => (text === undefined ? undefined : Number(values[stage] ?? values[0]));
  };
  const [episodes, minimum] = [
    perStage("--stage-episodes", stageEpisodes),
    perStage("--min-success", minSuccess),
  ];
  return sizes.map((size, stage) => ({
    cells: /^\d+$/.test(size) ? Number(size) : size,
    episodes: episodes(stage),
    minSuccess: minimum(stage),
  }));
}

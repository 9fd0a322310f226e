import { pairs, positiveNumber, wholeNumber } from "@cellwright/host/command";
import { usualSpend } from "@cellwright/protocol/models/settings";
import { type Command, InvalidArgumentError } from "commander";

export const port = wholeNumber(0, 65535);
export const seed = wholeNumber(0, 2 ** 32 - 1);
export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];
export const paged = (command: Command) =>
  command
    .option("--limit <n>", "how many to list (default: 50)", wholeNumber(1, 500))
    .option("--cursor <n>", "where the page before ended", wholeNumber(0, Number.MAX_SAFE_INTEGER));

export function dollars(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give US dollars as a number, such as 2.50.");
}

const unitMs: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

/** An age, or a date or time, which is local unless it has a zone. In milliseconds since 1970. */
export function pastTime(text: string): number {
  const [, amount, unit = ""] = /^(\d+)([mhd])$/.exec(text) ?? [];
  if (amount) return Math.max(0, Date.now() - Number(amount) * (unitMs[unit] ?? 0));
  const [, date, clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(text) ?? [];
  // Left to itself, JavaScript takes 30 February for a day in March.
  const exists = date !== undefined && new Date(date).toJSON()?.startsWith(date);
  const time = exists ? Date.parse(`${date}T${clock ?? "00:00"}`) : NaN;
  if (time >= 0) return time;
  throw new InvalidArgumentError("It is not a time. Try 2026-03-01, 2026-03-01T14:30 or 7d.");
}

function priority(text: string): number {
  if (/^-?\d+$/.test(text) && Math.abs(Number(text)) <= 100) return Number(text);
  throw new InvalidArgumentError("Give a whole number from -100 to 100.");
}

/** The cells and caps of a deployment or a comparison. */
export const withCellsAndCaps = (command: Command) =>
  command
    .optionsGroup("Where:")
    .option("--label <key=value>", "only cells with this label; repeatable", pairs)
    .option("--cell <name>", "only this cell; repeatable", repeated)
    .option("--priority <n>", "the highest gets free cells first (default: 0)", priority)
    .optionsGroup("Caps:")
    .option("--max-hours <h>", "start no episode later than this after the start", positiveNumber)
    .option("--max-prompts <n>", "ask operators at most this often", wholeNumber(0, 1_000_000));

export const withModels = (command: Command) =>
  command
    .optionsGroup("Models, for a graph:")
    .option("--model <name>", "let it call this model; repeatable, and the first is its default", repeated)
    .option("--spend <usd>", `the most to spend on models, in all (default: ${usualSpend})`, dollars);

export const withStages = (command: Command) =>
  command
    .option("--stages <sizes>", "cells in each stage (default: 1,50%,all)")
    .option("--stage-episodes <n,...>", "episodes that a stage needs (default: 10, or as many as fit)")
    .option("--min-success <share,...>", "least success in a stage, from 0 to 1 (default: 0.8)");

const verbs = ["pause", "resume", "cancel"] as const;
type Verb = (typeof verbs)[number];

/** Adds `pause`, `resume` and `cancel` under a list of jobs or schedules. */
export function addSteering(
  list: Command,
  load: () => Promise<{ change(verb: Verb, id: string): Promise<void> }>,
  descriptions: Record<Verb, string>,
): void {
  for (const verb of verbs) {
    list
      .command(`${verb} <id>`)
      .description(descriptions[verb])
      .action(async (id) => (await load()).change(verb, id));
  }
}

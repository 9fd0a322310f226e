import { readFileSync } from "node:fs";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { packagePath } from "./package-path.ts";

export const packageVersion: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;

export const wantsJson = () => process.argv.includes("--json");

/** The root of a command line. Every subcommand takes `--json`. */
export function commandLine(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(packageVersion)
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
}

/** Runs a command line, and turns any error into a message and exit code 1. */
export async function runCommandLine(root: Command): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  try {
    await root.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) return fail(toFailure(error));
    if (error.exitCode === 0 || error.code === "commander.help") process.exitCode = error.exitCode;
    else fail({ code: "invalid_input", message: error.message.replace(/^error: /, "") });
  }
}

/** Exits once the message is out, since a command that failed part-way may have left servers or children. */
function fail(error: Failure): void {
  const exit = () => process.exit(1);
  if (wantsJson()) process.stdout.write(`${JSON.stringify({ error })}\n`, exit);
  else process.stderr.write(`error: ${printable(error.message)}\n`, exit);
}

/** Keeps text that a program or another user wrote from driving the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

/** Prints a result: one line of JSON under `--json`, otherwise `text` for people. */
export function report(value: unknown, text: string): void {
  console.log(wantsJson() ? JSON.stringify(value) : printable(text));
}

/** Rewrites one status line on a terminal, cut so that it never wraps. Empty text clears it. */
export function progress(text: string): void {
  const { isTTY, columns } = process.stderr;
  const line = printable(text.replace(/\s/g, " ")).slice(0, (columns || 80) - 1);
  if (isTTY) process.stderr.write(`\r\x1b[K${line}`);
}

/** Aligned columns; the first row is the heading. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: readonly string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => line(row).join("  ").trimEnd()).join("\n");
}

/** An option parser for whole numbers within a range. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

/** An option parser that gathers repeated `NAME=VALUE` pairs. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = text.indexOf("=");
  if (split < 1) throw new CellwrightError("invalid_input", `"${text}" is not NAME=VALUE.`);
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
}

/** Resolves when the process is asked to end: by a signal, or by losing the parent that forked it. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => resolve());
    // Listening for the parent would otherwise keep a finished process alive.
    process.channel?.unref();
  });
}

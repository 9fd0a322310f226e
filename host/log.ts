import { printable } from "./command.ts";

interface LogFields {
  /** The trace that the line belongs to, wherever there is one. */
  trace?: string;
  cell?: string;
  [field: string]: unknown;
}

export type Log = (level: "info" | "warn" | "error", message: string, fields?: LogFields) => void;

/** Writes to standard error: JSON lines, or on a terminal only warnings and errors, as plain text. */
export const standardLog: Log = (level, message, fields = {}) => {
  if (!process.stderr.isTTY) {
    console.error(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
  } else if (level !== "info") {
    console.error(printable(`${level}: ${fields.cell ? `${fields.cell}: ` : ""}${message}`));
  }
};

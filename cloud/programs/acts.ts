import type { ProgramKind } from "@cellwright/protocol/programs/program";
import type { ActOf } from "../ledger/entry.ts";

interface Saved {
  name: string;
  /** From 1. Each was made from the one before. */
  version: number;
  hash: string;
  kind: ProgramKind;
  description: string;
  /** The blob of a graph's layout. */
  layout: string | null;
  message: string;
  /** How many the checker found when it was saved. With any, it is a draft. */
  problems: number;
}

export type ProgramAct = ActOf<"program.saved", Saved, unknown>;

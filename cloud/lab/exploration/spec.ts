import type { Failure } from "@cellwright/protocol/errors";
import type { Caps } from "@cellwright/protocol/rules/exploration-caps";
import type { Setting } from "../../jobs/spec.ts";

export type Phase = "hand" | "repair" | "deploy";

/** All that an exploration was asked to do. It never changes. */
export interface ExplorationSpec {
  setting: Setting;
  cell: string;
  caps: Caps;
  deployEpisodes: number;
  /** The prompts that one episode risks on its cell. */
  risk: { reset: number; verdict: number };
  /** Whether a scene can be set again exactly, and whether it can then be judged with nobody asked. */
  repeatable: boolean;
  replays: boolean;
  /** The deployment whose program it repairs, and the latest of its episodes that failed. */
  from: { deployment: string; failures: string[] } | null;
}

export interface ExplorationEnd {
  state: "finished" | "capped" | "failed" | "cancelled";
  reason: Failure | null;
  cap?: keyof Caps;
}

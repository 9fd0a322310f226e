import type { Failure } from "@cellwright/protocol/errors";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Reuse } from "@cellwright/protocol/tasks/benchmark";
import type { Cap, DeploymentSpec, Setting } from "../../jobs/spec.ts";
import type { Confirmation, Ending } from "../statistics/confirmation.ts";

/** Enough to confirm a gain of two points. Each pair's scene is drawn and stored beforehand. */
export const maxPairs = 10_000;

/** What a person or a search asks for. Its programs and the setting's blobs must be stored already. */
export interface ComparisonOrder
  extends Pick<DeploymentSpec, "selector">,
    Partial<Pick<DeploymentSpec, "priority" | "caps" | "models">> {
  id?: string;
  /** The search whose confirmation it is. That one's prompts count against its cap too. */
  parent?: string;
  setting: Setting;
  baseline: ProgramRef;
  /** The baseline's, from `identityOf`. */
  identity: string;
  candidate: ProgramRef;
  metric: string;
  /** The most that it may run, of both programs together. */
  episodes: number;
  /** Once a gain is confirmed, go on until its standard error is this small. */
  precision?: number;
  /** Whether to give up when confirming has become unlikely. The default is true. */
  futility?: boolean;
  /** Seeds that the candidate may have seen. */
  exclude?: Iterable<number>;
}

/** The test's terms. They never change. Its run holds the rest. */
export interface ComparisonSpec
  extends Pick<ComparisonOrder, "baseline" | "candidate" | "metric" | "precision" | "futility"> {
  /** From `familyOf`. */
  family: string;
  /** Its place in its family, from 1. */
  attempt: number;
  /** Only on a benchmark. */
  reuse?: Reuse;
}

export interface Result extends Confirmation {
  /** Each program's mean score over the pairs. */
  means: { baseline: number; candidate: number };
}

export interface ComparisonEnd {
  state: "finished" | "failed" | "cancelled";
  reason: Failure | null;
  /** Why the test stopped, or else the cap that cut it short. */
  ending: Ending | null;
  cap?: Cap;
  result: Result;
}

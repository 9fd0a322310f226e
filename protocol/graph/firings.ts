// What a firing is. The sandbox loads this, so the schemas that store one are in firing-parts.ts.
import type { Failure } from "../errors.ts";

export const firingLimits = {
  /** Characters of JSON in one value. A longer one is summarised. */
  valueLength: 16_384,
  /** Levels of lists and records in one value. */
  valueDepth: 24,
  /** Of one episode's firings. Past it, only those that fail or make a call are kept, without their values. */
  megabytes: 64,
  /** The pixels of the images that one episode's nodes make. Past it, an image has no blob. */
  imageMegabytes: 64,
  images: 500,
  /** The most that a reader takes in one blob. */
  blobMegabytes: 16,
};

/** Stands for what JSON should not or cannot spell. Equal values have equal fingerprints, on any cell. */
export type Summary = { fingerprint: string } & (
  | {
      $log: "image";
      kind: "color" | "depth";
      width: number;
      height: number;
      /** Metres per unit of depth. */
      scale?: number;
      /** A lossless PNG. With it, this is a `StoredImage`. */
      blob?: string;
    }
  | { $log: "cloud"; count: number; min: (number | null)[]; max: (number | null)[] }
  | { $log: "array"; type: string; length: number }
  /** `preview` is the start of its JSON, or a word such as `NaN`. */
  | { $log: "other"; preview: string }
);
export type Logged = Summary | string | number | boolean | null | Logged[] | { [field: string]: Logged };

export const isSummary = (value: unknown): value is Summary =>
  typeof value === "object" && value !== null && "$log" in value;

/** One firing of one node. */
export interface Place {
  /** Its id, after those of the subgraphs around it: `pick/grasp`. */
  node: string;
  /** For each part of that path, the rounds that its graph's loop had begun: 0 before the loop, then from 1. */
  rounds: number[];
}

/** A skipped node has no firing. A subgraph has one of its own, after those of its nodes. */
export interface Firing extends Place {
  /** The last of `rounds`. */
  round: number;
  /** For each part of the path, its index in its graph's plan. */
  order: number[];
  /** By port. An empty port is absent. */
  inputs: Record<string, Logged>;
  outputs: Record<string, Logged>;
  /** `stopped` was still running when the program ended. */
  status: "ok" | "failed" | "stopped";
  error?: Failure;
  /** Its start in the episode, and its length, by the cell's clock. Computing takes none of that. */
  t: number;
  seconds: number;
  /** By the wall clock, so no two runs agree on it. */
  milliseconds: number;
  /** The episode's step that holds its calls, checks and model calls, if it made any. */
  step: number | null;
  /** The numbers of its tool calls. */
  calls: number[];
  modelCalls: number;
  /** US dollars. A subgraph's is in its nodes' firings. */
  cost: number;
}

type Ordered = Pick<Firing, "rounds" | "order">;

/** The order in which they would have ended one at a time, whichever really ended first. */
export function compareFirings(a: Ordered, b: Ordered): number {
  for (let level = 0; level < Math.min(a.order.length, b.order.length); level++) {
    const gap =
      (a.rounds[level] ?? 0) - (b.rounds[level] ?? 0) || (a.order[level] ?? 0) - (b.order[level] ?? 0);
    if (gap !== 0) return gap;
  }
  return b.order.length - a.order.length;
}

/** Such as `pick/grasp.pose in round 3`. Nested loops give `round 3.1`. */
export function describePlace({ node, rounds }: Place, port?: string): string {
  const looping = rounds.filter((round) => round > 0);
  const name = [node, port].filter(Boolean).join(".");
  return looping.length > 0 ? `${name} in round ${looping.join(".")}` : name;
}

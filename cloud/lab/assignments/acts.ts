import type { Failure } from "@cellwright/protocol/errors";
import type { ActOf } from "../../ledger/entry.ts";
import type { AgentImage, Posting } from "./employer.ts";

/** Text, or with `blob` the start of a text whose whole is that blob. */
export interface Part {
  text: string;
  blob?: string;
}

/** `prompt` is what a runner told the agent, and `activity` what the agent did with tools of its own. */
export const voices = ["message", "thought", "prompt", "activity"] as const;
export type Voice = (typeof voices)[number];

type Of<Kind, Data> = ActOf<Kind, { assignment: string } & Data, unknown>;

/** What a transcript shows. */
export type TranscriptAct =
  | Of<"assignment.claimed", { agent: string }>
  | Of<"assignment.left", { why: "left" | "silent" | "replaced" }>
  /** An agent that had left, or gone silent, is at work again. */
  | Of<"assignment.resumed", unknown>
  | Of<"assignment.closed", { reason: string }>
  | Of<"assignment.noted", { text: string }>
  /** `args` is JSON. `bytes`, here and below, is what the entry adds to the transcript's size. */
  | Of<"agent.called", { call: string; tool: string; args: Part; bytes: number }>
  | Of<"agent.answered", Answered>
  | Of<"agent.said", Part & { voice: Voice; bytes: number }>
  /** Null removes a file. */
  | Of<"memory.saved", { memory: string; files: Record<string, MemoryFile | null>; bytes: number }>;

export interface MemoryFile {
  blob: string;
  bytes: number;
}

interface Answered {
  call: string;
  tool: string;
  seconds: number;
  /** JSON. Null after an error. */
  result: Part | null;
  error: Failure | null;
  images: AgentImage[];
  /** The lossless colour and depth images that the result names. */
  frames: string[];
  bytes: number;
}

export type AssignmentAct =
  | TranscriptAct
  | ActOf<"assignment.posted", Posting, unknown>
  /** The notes up to this ledger position have reached the agent. */
  | Of<"notes.delivered", { through: number }>
  /** What one session of the agent has cost so far, in US dollars, by its own account. */
  | Of<"agent.spent", { session: string; usd: number }>;

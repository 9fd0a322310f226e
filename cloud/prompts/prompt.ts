import type { Answer } from "@cellwright/protocol/record/events";

export interface GivenAnswer extends Answer {
  by: string;
  at: number;
}

interface Part {
  episode: string | null;
  job: string | null;
  trace: string;
  askedAt: number;
  answer: GivenAnswer | null;
}

/** Did this episode succeed? The answer's `ok` says so. */
export interface VerdictPart extends Part {
  episode: string;
}

/** What a cell waits for. */
export interface RequestPart extends Part {
  /** As the cell names it, and its hold. */
  id: string;
  kind: "reset" | "help" | "arm";
  handsOn: boolean;
  message: string;
  /** It is `delivering` from a person's answer until the cell journals it. */
  state: "open" | "delivering" | "closed";
  /** Whether that person was on site. */
  onSite: boolean;
  /** The last answer that did not reach the cell in time. */
  expired: GivenAnswer | null;
  /** An earlier episode of the task, whose first frame shows a set scene. */
  example: string | null;
}

export interface Claim {
  holder: string;
  /** Differs from `holder` after a hand-over. */
  by: string;
  at: number;
}

/** A prompt has a verdict, a request, or a verdict and the reset that came next. */
interface Parts {
  verdict: VerdictPart | null;
  request: RequestPart | null;
}

export const awaitsVerdict = ({ verdict }: Parts) => verdict !== null && verdict.answer === null;

export function stateOf(parts: Parts): RequestPart["state"] {
  return awaitsVerdict(parts) ? "open" : (parts.request?.state ?? "closed");
}

/** The episode and trace under which acts on the prompt are recorded: those of the part that holds the cell up. */
export function subjectOf({ id, verdict, request }: Parts & { id: string }) {
  const part = request && request.state !== "closed" ? request : (verdict ?? request);
  return { episode: part?.episode ?? undefined, trace: part?.trace ?? id };
}

/** What is asked, in a few words that hold no user's text. An open prompt names only what is left. */
export function titleOf(parts: Parts & { cell: string }): string {
  const { cell, verdict, request } = parts;
  const open = stateOf(parts) === "open";
  const asked = [
    verdict && (!open || awaitsVerdict(parts)) && "judge the last episode",
    request && (!open || request.state === "open") && describeRequest(request),
  ];
  return `${cell}: ${asked.filter(Boolean).join(", then ")}`;
}

function describeRequest({ kind, handsOn }: RequestPart): string {
  if (kind === "arm") return "arm the cell";
  if (kind === "help") return "help the program";
  return handsOn ? "reset the scene by hand" : "confirm the reset";
}

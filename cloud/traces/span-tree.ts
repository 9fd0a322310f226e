import { sha256 } from "@cellwright/protocol/record/signing";
import { episodeTime, type Moment } from "./history.ts";

type Attributes = Record<string, string | number | boolean>;
type Given = Record<string, unknown>;

export interface SpanEvent {
  name: string;
  time: number;
  t: number | null;
  attributes: Attributes;
}

export interface Span {
  /** 16 hex digits, the same each time that the trace is derived. */
  id: string;
  parent: string | null;
  depth: number;
  kind:
    | "episode"
    | "schedule"
    | "reset"
    | "prompt"
    | "step"
    | "firing"
    | "call"
    | "model"
    | "frame"
    | "verdict";
  name: string;
  /** Milliseconds on the cloud's wall clock. */
  start: number;
  end: number;
  /** Seconds into the episode, which on a simulated cell pass faster. Null for what the cloud did. */
  tStart: number | null;
  tEnd: number | null;
  /** An `unfinished` span has no record of its end: it is under way, or was cut off. */
  status: "ok" | "error" | "unfinished";
  message: string | null;
  attributes: Attributes;
  events: SpanEvent[];
}

/** Enough for any pose or error. The ledger has the whole value. */
const maxText = 2000;

export function clip(text: string): string {
  return text.length > maxText ? `${text.slice(0, maxText - 1)}…` : text;
}

/** Flat, prefixed and bounded, with nested values as JSON and absent ones left out. */
export function toAttributes(given: Given): Attributes {
  const attributes: Attributes = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === null || value === undefined) continue;
    const plain = typeof value === "number" || typeof value === "boolean";
    attributes[`cellwright.${name}`] = plain
      ? value
      : clip(typeof value === "string" ? value : JSON.stringify(value));
  }
  return attributes;
}

/** The spans of one episode while they are gathered. Whatever it is told, it yields one connected tree. */
export class SpanTree {
  readonly root: Span;
  readonly #episode: string;
  /** Parents come before their children. */
  readonly #spans = new Map<string, Span>();

  constructor(episode: string, name: string, first: Moment) {
    this.#episode = episode;
    this.root = this.open({ kind: "episode", name, parent: null }, first);
  }

  /** `part` tells apart the spans of one kind that one entry opens. */
  open(
    what: Pick<Span, "kind" | "name"> & { parent: Span | null; part?: string },
    at: Moment,
    more: Given = {},
  ) {
    const { kind, name, parent, part = "" } = what;
    const t = episodeTime(at);
    const span: Span = {
      id: sha256(`${this.#episode} ${at.position} ${kind} ${part}`).slice(0, 16),
      parent: parent?.id ?? null,
      depth: parent ? parent.depth + 1 : 0,
      kind,
      name: clip(name),
      start: at.time,
      end: at.time,
      tStart: t,
      tEnd: t,
      status: "unfinished",
      message: null,
      attributes: toAttributes(more),
      events: [],
    };
    this.#spans.set(span.id, span);
    return span;
  }

  /** The first ending stands. */
  close(span: Span | undefined, at: Moment, error?: string, more: Given = {}): void {
    if (span?.status !== "unfinished") return;
    this.extend(span, at);
    span.status = error === undefined ? "ok" : "error";
    span.message = error === undefined ? null : clip(error);
    Object.assign(span.attributes, toAttributes(more));
  }

  extend(span: Span, at: Moment): void {
    span.end = Math.max(span.end, at.time);
    if (span.tStart !== null) span.tEnd = episodeTime(at) ?? span.tEnd;
  }

  note(span: Span, name: string, at: Moment, more: Given): void {
    span.events.push({ name, time: at.time, t: episodeTime(at), attributes: toAttributes(more) });
  }

  unfinished(): Span[] {
    return [...this.#spans.values()].filter(({ status }) => status === "unfinished");
  }

  /** In the order of a waterfall, with each span stretched over its events and children. */
  finish(): Span[] {
    const children = new Map<string | null, Span[]>();
    for (const span of [...this.#spans.values()].reverse()) {
      const below = children.get(span.id) ?? [];
      for (const { time } of span.events) cover(span, time, time);
      for (const { start, end } of below) cover(span, start, end);
      const siblings = children.get(span.parent) ?? [];
      siblings.push(span);
      children.set(span.parent, siblings);
    }

    const ordered: Span[] = [];
    const stack = [this.root];
    for (let span = stack.pop(); span; span = stack.pop()) {
      ordered.push(span);
      for (const child of children.get(span.id)?.sort((a, b) => b.start - a.start) ?? []) stack.push(child);
    }
    return ordered;
  }
}

function cover(span: Span, start: number, end: number): void {
  span.start = Math.min(span.start, start);
  span.end = Math.max(span.end, end);
}

import { performance } from "node:perf_hooks";
import type { MoreOfFiring } from "@cellwright/protocol/graph/firing-parts";
import { firingLimits } from "@cellwright/protocol/graph/firings";
import type { NodeInstance, Output, Values } from "../../kit/graph/instance.ts";
import type { FiringBatch } from "../messages.ts";
import type { Pixels } from "./fingerprint.ts";
import { Speller } from "./speller.ts";
import { TextBuffer } from "./text-buffer.ts";

/**
 * What is not yet sent dies with a process that the meter kills. So each firing is sent before the next starts,
 * for this many, and one more each few milliseconds. Only a loop that is faster than that can lose any.
 */
const eagerBatches = 500;
const millisecondsPerBatch = 5;
const batchLength = 256 * 1024;
/** About what a row has beside its values. */
const rowHeadLength = 20;

const [comma, openList, closeList, openRecord, closeRecord] = [0x2c, 0x5b, 0x5d, 0x7b, 0x7d] as const;

/** A finite number, or JSON. Undefined for an empty port. */
type Spelled = number | string | undefined;

interface LoggedPort {
  readonly name: string;
  /** `"name":`, as bytes. */
  readonly key: Uint8Array;
  value: Spelled;
}

const portOf = ({ name }: { name: string }): LoggedPort => ({
  name,
  key: Buffer.from(`"${name}":`),
  value: undefined,
});

interface Entry {
  readonly key: number;
  /** The batch that last described it. */
  batch: number;
  /** The rest is of its current firing. */
  round: number;
  /** The rounds of the graphs around its own, each with a comma. */
  outerRounds: string;
  readonly inputs: LoggedPort[];
  readonly outputs: LoggedPort[];
  t: number;
  began: number;
}

/** Writes the firing log inside the sandbox's process. It is outside the compartment, as its clock must be. */
export class FiringWriter {
  /** The episode's time at the host's latest answer. */
  t = 0;
  readonly #send: (batch: FiringBatch) => void;
  readonly #speller = new Speller((image, fingerprint) => this.#keep(image, fingerprint));
  readonly #entries = new Map<NodeInstance, Entry>();
  readonly #fromTools = new WeakSet<object>();
  readonly #kept = new Set<string>();
  readonly #rows = new TextBuffer();
  #batch = emptyBatch();
  #batches = 0;
  #room = firingLimits.megabytes * 2 ** 20;
  #imageRoom = firingLimits.imageMegabytes * 2 ** 20;
  #nextEager = performance.now() - eagerBatches * millisecondsPerBatch;

  constructor(send: (batch: FiringBatch) => void) {
    this.#send = send;
  }

  /** The host has these images already. */
  noteToolResult(result: unknown): void {
    if (typeof result !== "object" || result === null || Array.isArray(result)) return;
    if (ArrayBuffer.isView(result)) this.#fromTools.add(result);
    else for (const inner of Object.values(result)) this.noteToolResult(inner);
  }

  started(node: NodeInstance, inputs: Values): void {
    const entry = this.#entries.get(node) ?? this.#enter(node);
    const { graph } = node;
    // Indexed loops, since SES makes an array's iterator several times slower.
    for (let at = 0; at < entry.inputs.length; at++) {
      const port = entry.inputs[at] as LoggedPort;
      port.value = this.#spell(inputs[port.name], false);
    }
    entry.round = graph.round;
    if (graph.owner) entry.outerRounds = `${graph.owner.graph.rounds},`;
    entry.t = this.t;
    entry.began = performance.now();
    if (entry.began < this.#nextEager) return;
    const earliest = entry.began - eagerBatches * millisecondsPerBatch;
    this.#nextEager = Math.max(this.#nextEager, earliest) + millisecondsPerBatch;
    this.#batch.starting = this.#nextEager <= entry.began ? { node: node.path, rounds: graph.rounds } : null;
    this.flush();
    entry.began = performance.now();
  }

  ended(node: NodeInstance, more: MoreOfFiring | undefined): void {
    const entry = this.#entries.get(node) as Entry;
    const batch = this.#batch;
    if (this.#room <= 0 && !more) return void batch.dropped++;
    const microseconds = Math.round((performance.now() - entry.began) * 1000);
    for (let at = 0; at < entry.outputs.length; at++) {
      const { value } = (node.outputs[at] as Output).now;
      (entry.outputs[at] as LoggedPort).value = more?.status ? undefined : this.#spell(value, true);
    }
    if (entry.batch !== this.#batches) batch.nodes[entry.key] = { path: node.path, order: node.order };
    entry.batch = this.#batches;
    if (more?.step) batch.steps.push(more.step);

    const rows = this.#rows;
    if (batch.count++ > 0) rows.char(comma);
    rows.char(openList).number(entry.key).char(comma).char(openList);
    if (entry.outerRounds) rows.short(entry.outerRounds);
    rows.number(entry.round).char(closeList).char(comma).number(entry.t).char(comma);
    rows
      .number(Math.round((this.t - entry.t) * 1e6) / 1e6)
      .char(comma)
      .number(microseconds);
    const valuesAt = rows.length;
    this.#writePorts(entry.inputs);
    this.#writePorts(entry.outputs);
    // Not the whole row's length, which would make the cut depend on the clock.
    this.#room -= rowHeadLength + rows.length - valuesAt;
    if (more) rows.text(`,${JSON.stringify(more)}`);
    if (rows.char(closeList).length > batchLength) this.flush();
  }

  /** The nodes that have started and not ended, innermost first. */
  get running(): NodeInstance[] {
    const nodes = [...this.#entries.keys()].filter(({ isRunning }) => isRunning);
    return nodes.sort((a, b) => b.order.length - a.order.length);
  }

  flush(): void {
    const { count, dropped, starting, images } = this.#batch;
    if (count + dropped + images.length === 0 && starting === undefined) return;
    this.#send({ ...this.#batch, rows: this.#rows.take() });
    this.#batch = emptyBatch();
    this.#batches++;
  }

  #enter(node: NodeInstance): Entry {
    const key = this.#entries.size;
    const [inputs, outputs] = [node.inputs.map(portOf), node.outputs.map(portOf)];
    const entry = { key, batch: -1, round: 0, outerRounds: "", inputs, outputs, t: 0, began: 0 };
    this.#entries.set(node, entry);
    return entry;
  }

  #spell(value: unknown, isNew: boolean): Spelled {
    if (value === undefined || this.#room <= 0) return undefined;
    return Number.isFinite(value) ? (value as number) : this.#speller.spell(value, isNew);
  }

  /** A node with very many large ports has the last ones left out. */
  #writePorts(ports: LoggedPort[]): void {
    const rows = this.#rows.char(comma).char(openRecord);
    const start = rows.length;
    for (let at = 0; at < ports.length; at++) {
      const { key, value } = ports[at] as LoggedPort;
      if (value === undefined || rows.length - start > 4 * batchLength) continue;
      if (rows.length > start) rows.char(comma);
      rows.bytes(key);
      if (typeof value === "number") rows.number(value);
      else rows.text(value);
    }
    rows.char(closeRecord);
  }

  #keep(image: Pixels, fingerprint: string): void {
    const isFull = this.#kept.size >= firingLimits.images || image.data.byteLength > this.#imageRoom;
    if (isFull || this.#fromTools.has(image.data) || this.#kept.has(fingerprint)) return;
    this.#kept.add(fingerprint);
    this.#imageRoom -= image.data.byteLength;
    // A copy, since its node may draw on it again before it is sent.
    const data = image.data instanceof Uint8Array ? new Uint8Array(image.data) : new Uint16Array(image.data);
    this.#batch.images.push({ ...image, data });
  }
}

const emptyBatch = (): Omit<FiringBatch, "rows"> => ({
  count: 0,
  dropped: 0,
  nodes: {},
  steps: [],
  images: [],
});

import { EventEmitter, once } from "node:events";
import type { Optics } from "@cellwright/protocol/cells/camera";
import type { CameraSource } from "@cellwright/protocol/cells/ros";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { RosNode } from "../../drivers/ros/node.ts";
import { Aligner } from "../aligner.ts";
import { type CameraReport, describeProblem, type RawFrame } from "../cameras.ts";
import { diagnose, type Heard, staleSeconds } from "./diagnosis.ts";
import { askSerial, topicsOf } from "./drivers.ts";
import { type ImageMessage, imageType, requireReadable, toColor, toDepth } from "./images.ts";
import { extrinsicsType, infoType, type LensMessages, requireSize, toOptics } from "./lenses.ts";
import { type Pair, Pairing } from "./pairing.ts";

const rateSeconds = 2;

interface FeedOptions {
  name: string;
  source: CameraSource;
  described: Optics;
  node: RosNode;
  /** The wall clock, in seconds. */
  now(): number;
}

/** A pair that may be trusted. Its pixels are converted only on demand, since most are never looked at. */
interface GoodPair extends Pair {
  optics: Optics;
  alignedDepth(): RawFrame["depth"];
}

export type TimedFrame = RawFrame & { time: number };

/** One camera's topics. Emits `pair` for each that is fresh, readable and from the right camera. */
export class Feed extends EventEmitter<{ pair: [GoodPair] }> {
  readonly #options: FeedOptions;
  readonly #pairing = new Pairing();
  readonly #heard: Heard = { lacking: [] };
  readonly #lenses: Partial<LensMessages> = {};
  readonly #lensTopics = new Map<keyof LensMessages, string>();
  #calibration: { key: string; optics: Optics; aligner?: Aligner } | undefined;
  #arrivals: number[] = [];
  #size: CameraReport["size"] = null;
  #asking = false;

  constructor(options: FeedOptions) {
    super();
    this.#options = options;
    const { node, source } = options;
    const { color, colorInfo, depth, unaligned } = topicsOf(source);
    const qos = source.qos ?? "reliable";
    const hearImage = (stream: "color" | "depth", name: string) =>
      node.subscribe<ImageMessage>({ name, type: imageType, qos }, (image) => this.#receive(stream, image));
    const hearLens = (lens: keyof LensMessages, name: string) => {
      if (!this.#lensTopics.has(lens)) this.#lensTopics.set(lens, name);
      // Extrinsics are sent once. camera_info comes with every frame, and best effort hears any publisher.
      const how = lens === "extrinsics" ? latchedExtrinsics : anyInfo;
      node.subscribe({ name, ...how }, (message) => Object.assign(this.#lenses, { [lens]: message }));
    };
    for (const name of color) hearImage("color", name);
    for (const name of colorInfo) hearLens("color", name);
    hearImage("depth", depth);
    if (!unaligned) return;
    hearLens("depth", unaligned.depthInfo);
    hearLens("extrinsics", unaligned.extrinsics);
  }

  report(): CameraReport {
    const now = this.#options.now();
    const { pair } = this.#heard;
    const recent = this.#arrivals.filter((time) => now - time < rateSeconds);
    const span = (recent.at(-1) ?? 0) - (recent[0] ?? 0);
    return {
      hertz: span > 0 ? Number(((recent.length - 1) / span).toFixed(1)) : 0,
      ageSeconds: pair ? Number((now - pair.stamp).toFixed(3)) : null,
      size: this.#size,
      fault: diagnose(this.#options.source, this.#heard, now),
    };
  }

  /** The first good frame exposed at or after `after`. Rejects with the camera's problem once `signal` aborts. */
  async capture(after: number, signal: AbortSignal): Promise<TimedFrame> {
    while (!signal.aborted) {
      const [pair]: GoodPair[] = await once(this, "pair", { signal }).catch(() => []);
      if (!pair || pair.earliest < after) continue;
      const { time, optics } = pair;
      return { color: toColor(pair.color), depth: pair.alignedDepth(), optics, aligned: true, time };
    }
    const late = { problem: "No new frame came in time.", remedy: "Check its rate, and the machine's load." };
    throw new CellwrightError(
      "camera_fault",
      describeProblem(this.#options.name, this.report().fault ?? late),
    );
  }

  #receive(stream: "color" | "depth", image: ImageMessage): void {
    const now = this.#options.now();
    const heard = this.#heard;
    // A driver that went quiet may have come back with another camera.
    if (now - (heard[stream] ?? now) > staleSeconds) heard.serial = undefined;
    heard[stream] = now;
    const pair = this.#pairing.add(stream, image);
    if (!pair) return;
    heard.pair = { stamp: pair.time, arrived: now };
    heard.lacking = [...this.#lensTopics].flatMap(([lens, topic]) => (this.#lenses[lens] ? [] : [topic]));
    this.#arrivals = [...this.#arrivals.filter((time) => now - time < rateSeconds), now];
    this.#size = { width: pair.color.width, height: pair.color.height };
    void this.#checkSerial();
    if (heard.lacking.length > 0) return;
    const good = this.#vet(pair);
    if (good && !diagnose(this.#options.source, heard, now)) this.emit("pair", good);
  }

  #vet(pair: Pair): GoodPair | undefined {
    try {
      const { optics, aligner } = this.#calibrate();
      requireReadable(pair.color, pair.depth);
      requireSize("colour", pair.color, optics.colorIntrinsics);
      requireSize("depth", pair.depth, optics.depthIntrinsics);
      this.#heard.unusable = undefined;
      const { width, height } = pair.color;
      const alignedDepth = () => {
        const { data } = toDepth(pair.depth);
        return { width, height, data: aligner ? aligner.align(data) : data };
      };
      return { ...pair, optics, alignedDepth };
    } catch (error) {
      this.#heard.unusable = toFailure(error).message;
      return undefined;
    }
  }

  /** An aligner is costly to make, so it is kept until the driver says something else. */
  #calibrate() {
    const { color, depth, extrinsics } = this.#lenses as LensMessages;
    const numbers = [color, depth].map(
      (info) => info && [info.width, info.height, info.distortion_model, info.k, info.d],
    );
    const key = [numbers, extrinsics?.rotation, extrinsics?.translation].join();
    if (this.#calibration?.key !== key) {
      const optics = toOptics({ color, depth, extrinsics }, this.#options.described);
      this.#calibration = { key, optics, aligner: extrinsics && new Aligner(optics) };
    }
    return this.#calibration;
  }

  /** Asks with each pair until the answer is right, one question at a time. */
  async #checkSerial(): Promise<void> {
    const { node, source } = this.#options;
    if (this.#asking || source.serial === undefined || source.serial === this.#heard.serial) return;
    this.#asking = true;
    this.#heard.serial = await askSerial(node, source).catch(() => undefined);
    this.#asking = false;
  }
}

const latchedExtrinsics = { type: extrinsicsType, qos: "latched" } as const;
const anyInfo = { type: infoType, qos: "best effort" } as const;

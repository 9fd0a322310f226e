import { CellwrightError } from "@cellwright/protocol/errors";
import type { MqttClient } from "../stand-ins/mqtt.ts";
import type { CellMachine } from "./cell-machine.ts";
import type { CloudMachine } from "./cloud-machine.ts";
import { describeMessage } from "./describe.ts";
import type { Loop } from "./loop.ts";

/** The chance that each befalls a message. */
interface Weather {
  lost: number;
  duplicated: number;
  delayed: number;
}
export const calm: Weather = { lost: 0, duplicated: 0, delayed: 0 };

type Direction = "up" | "down";

/** One and a half of the client's keep-alives, and the silence after which an HTTPS request gives up. */
const patienceSeconds = 15;

/** All that lies between one cell and the cloud, with a broker that deserves no trust. */
export class Line {
  weather = calm;
  /** Seconds by which every message to the cell is late. */
  lag = 0;
  /** How many partitions cut each direction. */
  readonly cuts = { up: 0, down: 0 };
  readonly #loop: Loop;
  readonly #cell: CellMachine;
  readonly #cloud: CloudMachine;
  readonly #latency: number;
  readonly #sent = { up: 0, down: 0 };
  readonly #latestArrived = { up: 0, down: 0 };
  #client: MqttClient | undefined;
  #isSubscribed = false;

  constructor(cell: CellMachine, cloud: CloudMachine) {
    this.#loop = cell.loop;
    this.#cell = cell;
    this.#cloud = cloud;
    this.#latency = cell.loop.pick([0.0002, 0.002, 0.02, 0.06]);
  }

  /** Whether a message could get to the cloud's logic and an answer come back. */
  get works(): boolean {
    return this.#isSubscribed && !this.#isCut && this.#cloud.isServing;
  }

  get #isCut(): boolean {
    return this.cuts.up + this.cuts.down > 0;
  }

  dial(client: MqttClient): void {
    this.#cell.after(2 * this.#latency, () => {
      if (this.#isCut || !this.#cloud.brokerIsUp) return this.#closed(client);
      this.#client = client;
      client.connected = true;
      client.emit("connect");
    });
  }

  subscribe(client: MqttClient, done: () => void): void {
    this.#cell.after(2 * this.#latency, () => {
      if (this.#client !== client) return;
      this.#isSubscribed = true;
      this.#loop.note(this.#cell.name, () => "is connected");
      done();
    });
  }

  /** Ends the connection. The broker sends the will at once, and the cell hears of it if it is alive. */
  hangUp(): void {
    const client = this.#client;
    if (!client) return;
    this.#client = undefined;
    this.#isSubscribed = false;
    this.#loop.note(this.#cell.name, () => "is disconnected");
    this.#carryUp(client.options.will.topic, client.options.will.payload);
    this.#cell.after(this.#latency, () => this.#closed(client));
  }

  /** A cell that lost power sends nothing, so the broker misses it only by its keep-alive. */
  vanish(): void {
    this.#client = undefined;
    this.#isSubscribed = false;
  }

  partition(directions: readonly Direction[], seconds: number): void {
    for (const direction of directions) this.cuts[direction]++;
    if (seconds > patienceSeconds) this.#loop.after(patienceSeconds, () => this.hangUp());
    this.#loop.after(seconds, () => {
      for (const direction of directions) this.cuts[direction]--;
      this.#loop.note("FAULT", () => `a partition of ${this.#cell.name} heals`);
    });
  }

  sendUp(topic: string, payload: string): void {
    if (this.#cell.survives("message") && this.#client) this.#carryUp(topic, payload);
  }

  sendDown(topic: string, payload: Buffer): void {
    const { checker } = this.#cell;
    const text = payload.toString();
    const message = JSON.parse(text.slice(text.indexOf("\n")));
    const sentAt = this.#loop.now;
    checker.sent(message);
    this.#carry("down", text, (arrive) => {
      const client = this.#client;
      if (!client || !this.#isSubscribed) return;
      this.#cell.after(0, () => {
        arrive();
        checker.received(message, sentAt);
        client.emit("message", topic, payload);
      });
    });
  }

  /** An HTTPS request. It or its answer may be lost, which the cell learns after a while. */
  request(method: string, path: string, body?: string | Buffer): Promise<Buffer> {
    const [loop, cell, cloud] = [this.#loop, this.#cell, this.#cloud];
    const { life } = cell;
    const gets = () => !this.#isCut && cloud.isServing && !loop.chance(this.weather.lost);
    return new Promise((resolve, reject) => {
      if (!cell.survives("request")) return;
      const offline = () => reject(new CellwrightError("offline", "Cannot reach the cloud."));
      const timeout = cell.after(loop.chance(0.9) ? 1 : patienceSeconds, offline);
      const answer = (settle: () => void) => {
        if (!gets() || cell.life !== life) return;
        timeout.run = undefined;
        cell.after(this.#latency, settle);
      };
      if (!gets()) return;
      cloud.after(this.#latency, () =>
        cloud.route(cell.name, method, path, body).then(
          (bytes) => answer(() => resolve(bytes)),
          (error) => answer(() => reject(error)),
        ),
      );
    });
  }

  #closed(client: MqttClient): void {
    client.connected = false;
    client.emit("close");
    this.#cell.after(client.options.reconnectPeriod / 1000, () => this.dial(client));
  }

  #carryUp(topic: string, payload: string): void {
    this.#carry("up", payload, (arrive) =>
      this.#cloud.after(0, () => {
        arrive();
        this.#cloud.receive(topic, Buffer.from(payload));
      }),
    );
  }

  /** A late copy may come on a later connection, or to a later boot. */
  #carry(direction: Direction, payload: string, hand: (arrive: () => void) => void): void {
    const loop = this.#loop;
    const { lost, duplicated, delayed } = this.weather;
    const number = ++this.#sent[direction];
    const note = (fate: string) =>
      loop.note(
        this.#cell.name,
        () => `${direction === "up" ? "->" : "<-"} ${describeMessage(payload)}${fate}`,
      );
    const travel = (delay: number) =>
      loop.after(this.#latency + delay, () => {
        if (this.cuts[direction] > 0) return note(" CUT OFF");
        hand(() => {
          if (number < this.#latestArrived[direction]) loop.count("faults.message reordered");
          else this.#latestArrived[direction] = number;
          note(delay > 0 ? ` LATE by ${delay.toFixed(3)} s` : "");
        });
      });
    const befalls = (what: string, chance: number) => {
      const does = chance > 0 && loop.chance(chance);
      if (does) loop.count(`faults.message ${what}`);
      return does;
    };
    const delay = () => loop.random.next() * loop.pick([0.05, 0.5, 2, 5, 12]);
    if (befalls("lost", lost)) note(" LOST");
    else travel(befalls("delayed", delayed) ? delay() : direction === "down" ? this.lag : 0);
    if (befalls("duplicated", duplicated)) travel(delay());
  }
}

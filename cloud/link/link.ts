import type { KeyObject } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Down } from "@cellwright/protocol/messages/down";
import type { Up } from "@cellwright/protocol/messages/up";
import { protocolName, protocolRevision } from "@cellwright/protocol/messages/versions";
import { maxMessageBytes, seal, topicOf, unseal } from "@cellwright/protocol/messages/wire";
import { type Batch, openBatch } from "@cellwright/protocol/record/journal";
import { pairKey } from "@cellwright/protocol/record/signing";

/** All that the cloud asks of an MQTT broker. It may drop, repeat, reorder or invent messages. */
export interface Broker {
  publish(topic: string, payload: Buffer): void;
  /** A broker that passes `done` reads little more from that sender until it is called. */
  subscribe(filter: string, receive: (topic: string, payload: Buffer, done?: () => void) => void): void;
  /** Whether the cloud is connected to it, where it may not be. */
  isUp?(): boolean;
  /** Where the cell's latest message came from, if the broker can tell. */
  addressOf?(cell: string): string | undefined;
  /** Reports what the broker itself refused from a cell, if it can. */
  onRefusal?(listener: (cell: string, error: unknown) => void): void;
}

interface Listener {
  message(cell: string, message: Up): void;
  batch(cell: string, batch: Batch): void;
  refused(cell: string, error: unknown): void;
}

interface Keys {
  signingKey: KeyObject;
  keyOf(cell: string): KeyObject | undefined;
}

/** Signs what goes to cells, and lets through only what an enrolled cell signed. */
export class Link {
  readonly #broker: Broker;
  readonly #keys: Keys;

  constructor(broker: Broker, keys: Keys) {
    this.#broker = broker;
    this.#keys = keys;
  }

  send(cell: string, message: Down): void {
    const payload = Buffer.from(seal({ direction: "down", cell, key: this.#keys.signingKey }, message));
    if (payload.length > maxMessageBytes) {
      const size = `The request takes ${payload.length} bytes, and a cell accepts ${maxMessageBytes}`;
      throw new CellwrightError("too_large", `${size}. Nothing was sent.`);
    }
    this.#broker.publish(topicOf(cell, "down"), payload);
  }

  /** Every daemon logs the version of a message that it refuses, even one too old to compare versions itself. */
  announceProtocol(cell: string): void {
    const route = { direction: "down", cell, key: this.#keys.signingKey } as const;
    const notice = seal(route, { type: "watch", seconds: 1 }, protocolName(protocolRevision));
    this.#broker.publish(topicOf(cell, "down"), Buffer.from(notice));
  }

  addressOf(cell: string): string {
    return this.#broker.addressOf?.(cell) ?? "an unknown address";
  }

  listen(listener: Listener): void {
    this.#broker.onRefusal?.(listener.refused);
    const on = (channel: "up" | "journal", open: (cell: string, key: KeyObject, payload: Buffer) => void) =>
      this.#broker.subscribe(topicOf("+", channel), (topic, payload, done) => {
        const cell = topic.split("/")[1] ?? "";
        const key = this.#keys.keyOf(cell);
        try {
          if (key) open(cell, key, payload);
        } catch (error) {
          listener.refused(cell, error);
        }
        done?.();
      });
    on("up", (cell, key, payload) =>
      listener.message(
        cell,
        unseal({ direction: "up", cell, key: pairKey(this.#keys.signingKey, key) }, payload),
      ),
    );
    on("journal", (cell, publicKey, payload) =>
      listener.batch(cell, openBatch(payload.toString(), { cell, publicKey })),
    );
  }
}

import { isDeepStrictEqual } from "node:util";
import type { Clock } from "@cellwright/protocol/clock";
import { type Failure, toFailure } from "@cellwright/protocol/errors";
import { cellRoutes, directionsSchema } from "@cellwright/protocol/messages/enrolment";
import { parseJson } from "@cellwright/protocol/parse";
import type { CloudRoutes } from "./cloud-routes.ts";
import { type Identity, loadIdentity, saveIdentity } from "./identity.ts";

/** Seconds without a link before the first question, and between questions. */
const patience = { first: 3, later: 10 };

interface DirectionsParts {
  folder: string;
  identity: Identity;
  routes: Pick<CloudRoutes, "send">;
  clock: Clock;
  isLinked(): boolean;
  /** Drops the MQTT connection, so that the next URL is tried. */
  redial(): void;
  /** The cloud no longer knows this key. An outside broker would never say so. */
  onRefused(failure: Failure): void;
}

/** Asks the cloud, over HTTPS, where a cell that hears no heartbeat should be connected. */
export class Directions {
  readonly #parts: DirectionsParts;
  #dueAt: number;
  #refused = false;

  constructor(parts: DirectionsParts) {
    this.#parts = parts;
    this.#dueAt = parts.clock.now() + patience.first;
  }

  /** To be called about once a second. */
  async tick(): Promise<void> {
    const { clock, isLinked } = this.#parts;
    if (isLinked()) this.#dueAt = clock.now() + patience.first;
    if (clock.now() < this.#dueAt) return;
    this.#dueAt = clock.now() + patience.later;
    await this.#ask();
  }

  async #ask(): Promise<void> {
    const { folder, identity, routes, isLinked, redial, onRefused } = this.#parts;
    const answer = await routes.send("GET", cellRoutes.broker).catch((error) => {
      const failure = toFailure(error);
      if (failure.code !== "unauthorized" || this.#refused) return;
      this.#refused = true;
      onRefused(failure);
    });
    if (!answer) return;
    const { broker } = parseJson(directionsSchema, answer.toString(), "The cloud's answer");
    const moved = !isDeepStrictEqual(broker, identity.broker);
    identity.broker = broker;
    // The cloud is up, so a silent node is cut off from it.
    if (moved || (broker && broker.urls.length > 1 && !isLinked())) redial();
    if (moved) await saveIdentity(folder, { ...((await loadIdentity(folder)) ?? identity), broker });
  }
}

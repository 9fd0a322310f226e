import type { KeyObject } from "node:crypto";
import { Audit } from "@cellwright/cloud/audit/audit";
import { type Core, openCore } from "@cellwright/cloud/core";
import { wasSent } from "@cellwright/cloud/episodes/queries";
import { Cells } from "@cellwright/cloud/fleet/cells";
import type { Enrolments } from "@cellwright/cloud/fleet/enrolments";
import { Fleet } from "@cellwright/cloud/fleet/fleet";
import { Deployments } from "@cellwright/cloud/jobs/deployments";
import { Scheduler } from "@cellwright/cloud/jobs/scheduler";
import { type Broker, Link } from "@cellwright/cloud/link/link";
import { Prompts } from "@cellwright/cloud/prompts/prompts";
import { systemClock } from "@cellwright/host/clock";
import { CellwrightError } from "@cellwright/protocol/errors";
import { cellRoutes } from "@cellwright/protocol/messages/enrolment";
import { LedgerChecker } from "../checker/ledger.ts";
import type { Line } from "./line.ts";
import type { Loop } from "./loop.ts";
import { Machine } from "./machine.ts";
import { keys } from "./setting.ts";

export interface CloudServices {
  core: Core;
  fleet: Fleet;
  deployments: Deployments;
  prompts: Prompts;
}

/** The cloud's own parts, put together as `startCloud` does, less its servers, its lab and its models. */
export class CloudMachine extends Machine {
  readonly lines = new Map<string, Line>();
  readonly checker = new LedgerChecker(this.loop);
  /** An outside broker keeps its connections when the cloud dies. */
  readonly hasOwnBroker = this.loop.chance(0.6);
  /** Prompts are minded only where a deployment can raise one. */
  hasOperators = false;
  services: CloudServices | undefined;
  #subscriptions: { channel: string; receive(topic: string, payload: Buffer): void }[] = [];

  constructor(loop: Loop) {
    super("cloud", loop);
  }

  get isServing(): boolean {
    return this.services !== undefined && this.frozenUntil <= this.loop.now;
  }

  get brokerIsUp(): boolean {
    return !this.hasOwnBroker || this.isServing;
  }

  receive(topic: string, payload: Buffer): void {
    for (const { channel, receive } of this.#subscriptions)
      if (topic.endsWith(channel)) receive(topic, payload);
  }

  async route(cell: string, method: string, path: string, body: string | Buffer = ""): Promise<Buffer> {
    const { store, blobs } = (this.services as CloudServices).core;
    if (path === cellRoutes.broker) return Buffer.from("{}");
    if (!path.startsWith(cellRoutes.blobs)) throw new CellwrightError("not_found", "There is no such route.");
    if (method === "PUT") return Buffer.from(await blobs.put(body));
    const hash = path.slice(cellRoutes.blobs.length);
    if (!wasSent(store.db, cell, hash)) throw new CellwrightError("forbidden", "It was never sent that.");
    return blobs.get(hash);
  }

  protected async boot(): Promise<void> {
    const core = await openCore({ data: this.folder, clock: systemClock, log: this.log });
    if (!this.alive) return;
    const signingKey = keys.get("cloud") as KeyObject;
    const cells = new Cells(core);
    const link = new Link(this.#broker(), { signingKey, keyOf: (cell) => cells.keyOf(cell) });
    const fleet = new Fleet(core, { cells, link, enrolments: {} as Enrolments });
    const scheduler = new Scheduler(core, fleet);
    const prompts = new Prompts({ core, fleet, scheduler, consoleUrl: () => "" });
    const audit = new Audit({ core, fleet, link, signingKey });
    for (const part of [fleet, audit, ...(this.hasOperators ? [prompts] : [])])
      setInterval(() => part.tick(), 250);
    setInterval(() => scheduler.sweep(), 1000);
    this.services = { core, fleet, prompts, deployments: new Deployments(core, fleet) };
  }

  protected died(): void {
    this.services = undefined;
    this.#subscriptions = [];
    if (this.hasOwnBroker) for (const line of this.lines.values()) line.hangUp();
  }

  #broker(): Broker {
    return {
      publish: (topic, payload) => {
        if (this.survives("message")) this.lines.get(topic.split("/")[1] ?? "")?.sendDown(topic, payload);
      },
      subscribe: (filter, receive) => {
        this.#subscriptions.push({ channel: filter.slice(filter.lastIndexOf("/")), receive });
      },
    };
  }
}

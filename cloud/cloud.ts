import { join } from "node:path";
import { systemClock } from "@cellwright/host/clock";
import { claimFolder } from "@cellwright/host/data-folder";
import { standardLog } from "@cellwright/host/log";
import { type ProbeOptions, serveProbes } from "@cellwright/host/probes";
import { CellwrightError } from "@cellwright/protocol/errors";
import { isEverywhere } from "@cellwright/protocol/loopback";
import { type ApiOptions, serveApi } from "./api/server.ts";
import type { Services } from "./api/trpc.ts";
import { Audit } from "./audit/audit.ts";
import { HighWater } from "./backup/high-water.ts";
import { refuseIncomplete } from "./backup/incomplete.ts";
import { openBucket } from "./blobs/open.ts";
import { fairBroker } from "./budgets/fair-broker.ts";
import { Requests } from "./budgets/requests.ts";
import { Turns } from "./budgets/turns.ts";
import { type CoreOptions, openCore } from "./core.ts";
import { Cells } from "./fleet/cells.ts";
import { Enrolments } from "./fleet/enrolments.ts";
import { Fleet } from "./fleet/fleet.ts";
import { Deployments } from "./jobs/deployments.ts";
import { Scheduler } from "./jobs/scheduler.ts";
import { Assignments } from "./lab/assignments/assignments.ts";
import { Comparisons } from "./lab/comparison/comparisons.ts";
import { Explorations } from "./lab/exploration/explorations.ts";
import { Searches } from "./lab/search/searches.ts";
import { openAuthority } from "./link/authority.ts";
import { Link } from "./link/link.ts";
import { openBroker } from "./link/open-broker.ts";
import { serveLink } from "./link/server.ts";
import { Gateway } from "./models/gateway.ts";
import { Models } from "./models/models.ts";
import { Pools } from "./pools/pools.ts";
import { Prompts } from "./prompts/prompts.ts";
import { Retention } from "./retention/retention.ts";
import { startTelemetry } from "./traces/telemetry.ts";

/** How often holds and commands are repeated, and how often the scheduler checks for time running out. */
const tickMs = 250;
const sweepMs = 1000;

export interface ScaleOptions extends ProbeOptions {
  /** Paths of YAML files. */
  broker?: string;
  bucket?: string;
  moveBlobs?: boolean;
}

interface CloudOptions extends ApiOptions, ScaleOptions, Partial<Omit<CoreOptions, "data">> {
  mqttPort: number;
  mqttHost?: string;
}

export interface Cloud extends Services {
  url: string;
  token: string;
  /** Where cells connect. */
  link: { host: string; port: number };
  gateway: Gateway;
  healthPort: number | undefined;
  close(): Promise<void>;
}

/** Starts the whole control plane on one data folder. A start that fails leaves nothing open. */
export async function startCloud(options: CloudOptions): Promise<Cloud> {
  const { data, mqttHost = "127.0.0.1", clock = systemClock, log = standardLog } = options;
  if (options.moveBlobs && !options.bucket)
    throw new CellwrightError("invalid_input", "--move-blobs needs --bucket, to say where they go.");
  const undo: (() => unknown)[] = [await claimFolder(data)];
  const close = async () => {
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    refuseIncomplete(data);
    // These answer first, so that a long migration or rebuild is not taken for a hang.
    let isReady = () => false;
    const probes = await serveProbes(options, () => isReady());
    undo.push(() => probes?.close());
    const bucket = await openBucket(data, options.bucket);
    const core = await openCore({
      data,
      clock,
      log,
      blobs: bucket ?? options.blobs,
      rebuild: options.rebuild,
    });
    undo.push(core.close);
    const highWater = await HighWater.open(core, data);
    undo.push(() => highWater.mark());
    const authority = await openAuthority(join(data, "keys.json"));
    const { broker, embedded, settings } = await openBroker(options.broker, authority, log);
    undo.push(() => broker.close());

    const cells = new Cells(core);
    // On the machine's clock, since it is the machine's time that is shared.
    const turns = new Turns(systemClock);
    const requests = new Requests(turns);
    const fair = fairBroker(broker, turns);
    undo.push(fair.close);
    const signed = new Link(fair, { signingKey: authority.signingKey, keyOf: (id) => cells.keyOf(id) });
    const enrolments = new Enrolments(
      core,
      cells,
      authority,
      () => ({
        host: mqttHost,
        port: linkServer.port,
      }),
      settings,
    );
    const fleet = new Fleet(core, { cells, enrolments, link: signed });
    const isLinked = () => broker.isUp?.() ?? true;
    const pools = new Pools({ core, fleet, authority, isLinked });
    // It hears of a score before the scheduler does, which then orders nothing for a test that has decided.
    const comparisons = new Comparisons({ core, fleet });
    const scheduler = new Scheduler(core, fleet);
    const models = await Models.open(core, data);
    const gateway = new Gateway(core, models);
    undo.push(() => gateway.close());
    const linkServer: Awaited<ReturnType<typeof serveLink>> = await serveLink({
      core,
      fleet,
      gateway,
      pools,
      authority,
      requests,
      broker: embedded,
      host: mqttHost,
      port: options.mqttPort,
    });
    undo.push(linkServer.close, () => fleet.close());

    const prompts = new Prompts({ core, fleet, scheduler, consoleUrl: () => api.url });
    const audit = new Audit({ core, fleet, link: signed, signingKey: authority.signingKey });
    const assignments = new Assignments(core);
    const explorations = new Explorations({ core, fleet, assignments });
    const searches = new Searches({ core, fleet, assignments, comparisons });
    const retention = new Retention(core);
    const telemetry = await startTelemetry({ core, fleet });
    undo.push(
      () => prompts.close(),
      () => audit.close(),
      () => retention.close(),
      telemetry.close,
    );

    const link = { host: isEverywhere(mqttHost) ? "127.0.0.1" : mqttHost, port: linkServer.port };
    const services: Services = {
      core,
      fleet,
      scheduler,
      prompts,
      audit,
      models,
      comparisons,
      searches,
      explorations,
      assignments,
      pools,
      retention,
      authority,
      deployments: new Deployments(core, fleet),
      invite: (invitation, cause) => fleet.enrolments.invite(invitation, cause),
    };
    const api: Awaited<ReturnType<typeof serveApi>> = await serveApi(services, requests, options);
    const timers = [
      ...[fleet, prompts, audit, assignments, comparisons, explorations, searches].map((part) =>
        setInterval(() => part.tick(), tickMs),
      ),
      ...[pools, highWater].map((part) => setInterval(() => part.tick(), sweepMs)),
      setInterval(() => core.background("Retention", retention.tick()), sweepMs),
      setInterval(() => scheduler.sweep(), sweepMs),
      setInterval(() => core.background("Probing models", gateway.tick()), sweepMs),
    ];
    undo.push(api.close, () => timers.map(clearInterval));
    const closing = new AbortController();
    undo.push(() => closing.abort());
    if (bucket && options.moveBlobs) core.background("Moving blobs", bucket.move(log, closing.signal));
    isReady = () => isLinked() && !closing.signal.aborted;
    return { ...services, healthPort: probes?.port, url: api.url, token: api.token, link, gateway, close };
  } catch (error) {
    await close();
    throw error;
  }
}

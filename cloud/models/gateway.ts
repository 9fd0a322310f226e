import { keepLatest } from "@cellwright/host/keep-latest";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import type { GatewayAnswer, GatewayCall } from "@cellwright/protocol/models/wire";
import type { Core } from "../core.ts";
import { findEpisode } from "../episodes/queries.ts";
import type { Episode } from "../episodes/tables.ts";
import { cappedEnd } from "../jobs/deployment.ts";
import { programOfSlot, slotsOfPair } from "../jobs/pairs.ts";
import { findJob } from "../jobs/queries.ts";
import { maxLosses } from "../jobs/scoring.ts";
import { type DeploymentSpec, isTrial } from "../jobs/spec.ts";
import { storedProgram } from "../programs/stored.ts";
import type { Endpoint, Errand } from "./endpoint.ts";
import type { Models } from "./models.ts";
import { gatewayActor, Outages } from "./outages.ts";
import { type Outage, outage } from "./provider.ts";
import type { Account } from "./purse.ts";
import { sample } from "./sampling.ts";

const keptKinds = 256;
const forbidden = (message: string) => new CellwrightError("forbidden", message);

/** The cloud's own trouble, such as a full disk or a bucket that is away, is none of the program's doing. */
const toldToCell = (failure: Failure): Failure =>
  failure.code === "internal" || failure.code === "not_ready" ? { ...failure, code: "offline" } : failure;

interface Admitted extends Account {
  payer: Account["payer"] & { job: string };
  /** Its failure is an outage only if the model fails others too. */
  isDoubted: boolean;
}

/**
 * An outage is tried again without end, and a call can bring one about, as with an input that the server cannot
 * take. That would let a comparison's candidate erase its failures, and any candidate hold up its search. A
 * comparison's baseline is believed, since failing it wrongly would favour the candidate.
 */
function isDoubted(spec: DeploymentSpec, { slot, attempt }: Episode): boolean {
  if (!spec.pairs) return isTrial(spec) && (attempt ?? 1) >= maxLosses;
  return slotsOfPair(spec.pairs, Math.floor((slot ?? 0) / 2))[1] === slot;
}

/** Takes an outage for the call's own failure if the model answers a probe, unless it said that it is busy. */
async function unmasked(thrown: unknown, endpoint: Endpoint, errand: Errand): Promise<unknown> {
  const { code, message, details } = toFailure(thrown);
  const { status = 0 }: Outage = details ?? {};
  if (code !== "model_unavailable" || status === 408 || status === 429 || status > 500) return thrown;
  return endpoint.probe(errand).then(
    () => new CellwrightError("model_refused", `It answers other requests, and not this one. ${message}`),
    () => thrown,
  );
}

/** Serves the cells' model calls. What a call may do comes from the cloud's own record of its episode and job. */
export class Gateway {
  readonly #core: Core;
  readonly #models: Models;
  readonly #outages: Outages;
  /** By program hash. */
  readonly #isGraph = new Map<string, boolean>();
  readonly #calls = new Map<AbortController, Promise<unknown>>();

  constructor(core: Core, models: Models) {
    this.#core = core;
    this.#models = models;
    this.#outages = new Outages(core, models);
  }

  /** Never rejects: a failure is in the answer, beside what it cost. Aborting `cancel` ends the call. */
  call(cell: string, call: GatewayCall, cancel: AbortController): Promise<GatewayAnswer> {
    const answer = this.#admit(cell, call)
      .then((account) => this.#serve(call, { ...account, signal: cancel.signal, ...unspent() }))
      .catch((error) => ({ error: toldToCell(toFailure(error)), ...unspent() }))
      .finally(() => this.#calls.delete(cancel));
    this.#calls.set(cancel, answer);
    return answer;
  }

  /** Resolves when no probe of a model that is down is under way. */
  tick(): Promise<void> {
    this.#core.background("Recording the use of models", this.#models.purse.flush());
    return this.#outages.tick();
  }

  /** Resolves once the calls under way are cancelled and paid for. */
  async close(): Promise<void> {
    for (const cancel of this.#calls.keys())
      cancel.abort(new CellwrightError("offline", "The cloud is stopping."));
    await Promise.all(this.#calls.values());
    await this.#models.close();
  }

  async #admit(cell: string, call: GatewayCall): Promise<Admitted> {
    const { db } = this.#core.store;
    const episode = findEpisode(db, call.episode);
    if (episode?.cell !== cell || !episode.job || !episode.programHash) {
      throw forbidden(`No job has given ${cell} the episode ${call.episode}.`);
    }
    const { id, state, reason, spec } = findJob(db, episode.job);
    const hash = spec.pairs ? programOfSlot(spec, episode.slot ?? 0).hash : episode.programHash;
    if (!(await this.#graph(hash))) throw forbidden("Only a graph may call a model.");
    if (!spec.models) throw forbidden("This job allows no model. Deploy the graph with --model NAME.");
    // An episode's first call can overtake the record of its start, and one that was given up as lost may run still.
    if (state !== "running" || episode.state === "ended" || episode.state === "declined") {
      throw CellwrightError.from(
        reason?.code === "spend_cap"
          ? reason
          : { code: "halted", message: "The episode or its job is over." },
      );
    }
    const { names, spend } = spec.models;
    const language = names.find((name) => this.#models.find(name)?.settings.provider !== "remote");
    const model = call.type === "remote" ? call.name : (call.request.model ?? language);
    if (model === undefined || !names.includes(model)) {
      throw forbidden(`This job allows ${names.join(", ")}, and not ${model ?? "a language model"}.`);
    }
    const cause = { actor: `job:${id}`, trace: episode.trace };
    const payer = { model, job: id, parent: spec.parent };
    return { payer, cap: spend, cause, isDoubted: isDoubted(spec, episode) };
  }

  async #graph(hash: string): Promise<boolean> {
    const known = this.#isGraph.get(hash);
    if (known !== undefined) return known;
    const isGraph = (await storedProgram(this.#core.blobs, hash)).kind === "graph";
    keepLatest(this.#isGraph.set(hash, isGraph), keptKinds);
    return isGraph;
  }

  async #serve(call: GatewayCall, errand: Errand & Admitted): Promise<GatewayAnswer> {
    const { model, job } = errand.payer;
    const endpoint = this.#models.find(model);
    try {
      if (!endpoint) throw outage("It has been removed.");
      const reply = await (call.type === "model"
        ? sample(endpoint, call.request, errand)
        : endpoint.remote(call.inputs, errand));
      this.#outages.answered(model);
      return { model, reply, usage: errand.usage, cost: errand.cost };
    } catch (thrown) {
      const cause = endpoint && errand.isDoubted ? await unmasked(thrown, endpoint, errand) : thrown;
      const error = await this.#react(
        job,
        model,
        toFailure(errand.signal.aborted ? errand.signal.reason : cause),
      );
      return { model, error: toldToCell(error), usage: errand.usage, cost: errand.cost };
    }
  }

  /** Pauses or ends the job before the cell hears of the failure, so that no other episode is ordered. */
  async #react(id: string, model: string, { code, message }: Failure): Promise<Failure> {
    const { store, ledger } = this.#core;
    if (code === "model_unavailable") {
      const reason = { code, message: `The model ${model} is unavailable. ${message}` };
      await this.#outages.pause(id, model, reason);
      return reason;
    }
    if (code !== "spend_cap") return { code, message: `The call to ${model} failed. ${message}` };
    const reason = { code, message };
    await store.write(() => {
      const { state, trace, rollout } = findJob(store.db, id);
      const data = { id, ...cappedEnd(rollout, "spend", reason) };
      if (state === "running") ledger.addAct({ kind: "job.ended", data }, { actor: gatewayActor, trace });
    });
    return reason;
  }
}

const unspent = () => ({ usage: { input: 0, output: 0 }, cost: 0 });

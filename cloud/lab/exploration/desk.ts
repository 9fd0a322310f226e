import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { ProgramFiles } from "@cellwright/protocol/programs/program";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Cause } from "@cellwright/protocol/record/ids";
import type { Core } from "../../core.ts";
import { storeProgram } from "../../jobs/store-spec.ts";
import { obstacle } from "../../jobs/supervision.ts";
import { offeredTools } from "../assignments/offered-tools.ts";
import { Waiter } from "../assignments/waiter.ts";
import { toldOf } from "../reports/report.ts";
import { cancelRuns, secretScene } from "../runs.ts";
import type { ExplorationParts } from "./explorations.ts";
import { agentOf, type History, requireVersion, versionOf } from "./history.ts";
import { leftOf, promptsEach, requireRoom, requireWorking } from "./plan.ts";
import { ownEpisode } from "./results.ts";
import { orderOwnRun } from "./steps.ts";

/** The values with which a program was deployed go on applying to the parameters that its repair still declares. */
async function withOverrides(core: Core, repair: ProgramRef, deployed: ProgramRef): Promise<ProgramRef> {
  const defaults = (await storeProgram(core, { ...deployed, params: {} })).params;
  const overrides = Object.entries(deployed.params).filter(
    ([name, value]) => name in repair.params && value !== defaults[name],
  );
  return storeProgram(core, { ...repair, params: Object.fromEntries(overrides) });
}

/** What one exploration's agent can do. Each method enforces the phase and the caps. */
export class Desk {
  readonly history: () => History;
  /** Takes the cloud's own steps that are due, so that an answer is up to date. */
  readonly advance: () => Promise<void>;
  readonly waiter = new Waiter();
  readonly #parts: ExplorationParts;
  #lettingGo: Promise<void> | undefined;

  constructor(parts: ExplorationParts, history: () => History, advance: () => Promise<void>) {
    this.#parts = parts;
    this.history = history;
    this.advance = advance;
  }

  /** The cell's tools that the task allows. */
  offered() {
    const { cell, setting } = this.history().spec;
    return offeredTools(this.#parts.fleet.factsOf(cell), setting.task);
  }

  /** The agent's hand episode, if the cell has one open. */
  openEpisode(history = this.history()): string | undefined {
    const episode = this.#parts.fleet.presences.get(history.spec.cell)?.episode;
    return episode?.hand === agentOf(history) ? episode.id : undefined;
  }

  /** What keeps the cell from starting the next episode of a run, in a sentence. */
  hindrance({ spec: { cell }, attempts }: History): string | undefined {
    const { fleet } = this.#parts;
    const presence = fleet.presences.get(cell);
    const isAtWork = attempts.some(
      ({ id, phase }) => id === presence?.episode?.id && phase !== "awaiting_reset",
    );
    const why = isAtWork ? undefined : (fleet.unavailable(cell) ?? obstacle(presence));
    return why && `The cell is ${why}.`;
  }

  /** Resolves with the new episode once its scene is set, which may take an operator. */
  async reset(scene: string | undefined, cause: Cause): Promise<string> {
    const history = this.history();
    requireRoom(history, 1);
    const { cell, setting } = history.spec;
    const seed = scene === undefined ? secretScene(setting.task) : this.#seedOf(history, scene);
    return this.#parts.fleet.hands.reset(cell, { task: setting.task, seed }, cause).then(
      ({ episode }) => episode,
      (error) => Promise.reject(CellwrightError.from(toldOf(toFailure(error)))),
    );
  }

  async call(tool: string, args: unknown, cause: Cause): Promise<unknown> {
    const history = this.history();
    const { hands } = this.#parts.fleet;
    const { cell } = history.spec;
    // A cell takes no call until its scene is set, and meanwhile parks the arm.
    if (tool === "hold" && hands.isResetting(cell, cause.actor)) {
      await hands.stopParking(cell, cause);
      return hands.call(cell, { tool: "status", args: {} }, cause);
    }
    // A pause never stands in the way of a stop.
    if (tool !== "hold") requireWorking(history);
    if (tool !== "status") this.#requireOpen(history);
    // It would wait its turn, and then open an episode that has no scene.
    if (tool !== "status" && tool !== "hold" && hands.isChanging(cell))
      throw new CellwrightError("busy", "Nothing moved: your episode is ending.");
    if (tool === "request_operator" && promptsEach(history.spec) > 0 && leftOf(history).prompts === 0) {
      throw new CellwrightError("expired", "The cap on prompts leaves none for this.");
    }
    return hands.call(cell, { tool, args }, cause);
  }

  /** Resolves with the episode that it ended. */
  async finish(cause: Cause): Promise<string> {
    const history = this.history();
    requireWorking(history);
    this.#requireOpen(history);
    return (await this.#parts.fleet.hands.release(history.spec.cell, cause)).episode;
  }

  /** Source that was submitted before keeps its number. */
  async submit(files: ProgramFiles, message: string, cause: Cause) {
    const { core } = this.#parts;
    await this.advance();
    const { id, spec, versions } = this.#repairing();
    const program = await storeProgram(core, { name: spec.setting.task.name, files, params: {} });
    const ref = spec.from && versions[0] ? await withOverrides(core, program, versions[0].program) : program;
    return core.store.write(() => {
      const history = this.#repairing();
      const known = versionOf(history, ref.hash);
      if (known !== null) return { version: known, new: false };
      const version = history.versions.length + 1;
      core.ledger.addAct(
        { kind: "exploration.submitted", data: { id, version, program: ref, message } },
        cause,
      );
      return { version, new: true };
    });
  }

  /** Orders a run, ending the agent's hand episode first. */
  async run(wanted: { version?: number; episodes: number; scenes?: string[] }, cause: Cause): Promise<void> {
    const { core } = this.#parts;
    const termsOf = (history: History) => {
      const scenes = wanted.scenes?.map((episode) => this.#seedOf(history, episode));
      const episodes = scenes?.length ?? wanted.episodes;
      const { program } = requireVersion(history, wanted.version);
      requireRoom(history, episodes);
      return {
        program,
        terms: { purpose: "practice", episodes, scenes, caps: { prompts: leftOf(history).prompts } },
      } as const;
    };
    termsOf(this.#repairing());
    await this.letGo(cause);
    await core.store.write(() => {
      const history = this.#repairing();
      const { program, terms } = termsOf(history);
      orderOwnRun(core, history, program, terms, cause);
    });
  }

  async deploy(wanted: number | undefined, cause: Cause) {
    const { core } = this.#parts;
    const frozen = await core.store.write(() => {
      const history = this.#repairing();
      const { id, spec, runs, prompts } = history;
      const { version, program } = requireVersion(history, wanted);
      cancelRuns(core, runs, cause);
      const caps = { prompts: Math.max(0, spec.caps.prompts - prompts) };
      const terms = { purpose: "deploy", episodes: spec.deployEpisodes, caps } as const;
      const run = orderOwnRun(core, history, program, terms, cause);
      core.ledger.addAct({ kind: "exploration.frozen", data: { id, version, run } }, cause);
      return { version, episodes: spec.deployEpisodes };
    });
    await this.letGo(cause);
    return frozen;
  }

  /** Ends the agent's hand episode, if it has one, which halts the arm and frees the cell. */
  letGo(cause: Cause): Promise<void> {
    const history = this.history();
    const { hands } = this.#parts.fleet;
    if (!this.openEpisode(history) && !hands.isResetting(history.spec.cell, agentOf(history)))
      return Promise.resolve();
    this.#lettingGo ??= hands
      .release(history.spec.cell, cause, agentOf(history))
      .then(
        () => undefined,
        (error) => {
          if (this.openEpisode(history)) throw error;
        },
      )
      .finally(() => {
        this.#lettingGo = undefined;
      });
    return this.#lettingGo;
  }

  #requireOpen(history: History): void {
    if (this.openEpisode(history)) return;
    this.#parts.fleet.commands.presenceOf(history.spec.cell);
    requireRoom(history, 0);
    throw new CellwrightError("conflict", "You have no episode open. Call reset.");
  }

  #repairing(): History {
    const history = this.history();
    requireWorking(history);
    if (history.phase === "repair") return history;
    throw new CellwrightError(
      "forbidden",
      "Solve the task by hand first: reset, use the cell's tools, and finish.",
    );
  }

  #seedOf(history: History, episode: string): number {
    const { seed } = ownEpisode(this.#parts.core.store.db, history, episode);
    if (history.spec.repeatable) return seed;
    throw new CellwrightError(
      "invalid_input",
      "Only a simulated cell can set a scene again. Leave the scene out.",
    );
  }
}

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeDurably } from "@cellwright/host/files";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { isLoopback } from "@cellwright/protocol/loopback";
import { type ModelSettings, modelSettingsSchema, usualUrls } from "@cellwright/protocol/models/settings";
import { formatVersion } from "@cellwright/protocol/parse";
import type { Cause } from "@cellwright/protocol/record/ids";
import pLimit from "p-limit";
import { z } from "zod";
import type { Core } from "../core.ts";
import { Endpoint } from "./endpoint.ts";
import { Purse } from "./purse.ts";
import { spendOnModel } from "./spend.ts";

/** It goes in a header, and a library that refused a header would quote it. */
export const keySchema = z
  .string()
  .regex(/^[\x21-\x7e]{1,4096}$/, "a key is one line of printable ASCII, with no spaces");

const storedSchema = z.object({ settings: modelSettingsSchema, key: keySchema.optional() });
const fileSchema = z.object({ version: formatVersion(1), models: z.array(storedSchema) });
type Stored = z.infer<typeof storedSchema>;

function checkAccess({ settings: { provider, url }, key }: Stored): void {
  if (!usualUrls[provider]) return;
  if (!key) throw new CellwrightError("invalid_input", `A model from ${provider} needs a key.`);
  if (url && new URL(url).protocol === "http:" && !isLoopback(new URL(url).hostname)) {
    throw new CellwrightError("invalid_input", `A key for ${provider} leaves this machine only over https.`);
  }
}

export async function readStored(path: string): Promise<Stored[]> {
  if (!existsSync(path)) return [];
  const text = await readFile(path, "utf8");
  try {
    return fileSchema.parse(JSON.parse(text)).models;
  } catch {
    // The parser's own message could quote a key.
    const remedy = "Restore it, or remove it and add the models again.";
    throw new CellwrightError("corrupt_data", `${path} is damaged, or from a newer Cellwright. ${remedy}`);
  }
}

/** The cloud's models. Their keys are in one file that only its owner can read, and nowhere else. */
export class Models {
  readonly purse: Purse;
  readonly #core: Core;
  readonly #path: string;
  readonly #models = new Map<string, Stored & { endpoint: Endpoint }>();
  readonly #closing = new AbortController();
  /** Changes to the file go one at a time. */
  readonly #inTurn = pLimit(1);

  static async open(core: Core, data: string): Promise<Models> {
    const path = join(data, "models.json");
    return new Models(core, path, await readStored(path));
  }

  private constructor(core: Core, path: string, stored: Stored[]) {
    this.#core = core;
    this.#path = path;
    this.purse = new Purse(core);
    for (const each of stored)
      this.#models.set(each.settings.name, { ...each, endpoint: this.#connect(each) });
  }

  find(name: string): Endpoint | undefined {
    return this.#models.get(name)?.endpoint;
  }

  require(name: string): Endpoint {
    const endpoint = this.find(name);
    if (endpoint) return endpoint;
    throw new CellwrightError("not_found", `There is no model ${name}. Add one with: cellwright models add`);
  }

  requireAll(names: readonly string[] = []): void {
    for (const name of names) this.require(name);
  }

  async list() {
    await this.purse.flush();
    return [...this.#models.values()]
      .map(({ settings, key }) => ({
        ...settings,
        hasKey: Boolean(key),
        ...spendOnModel(this.#core.store.db, settings.name),
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Stores nothing unless the model answers. */
  async add(
    stored: { settings: ModelSettings; key?: string },
    { replace }: { replace: boolean },
    cause: Cause,
  ) {
    const { settings } = stored;
    const checkName = () => {
      if (replace || !this.#models.has(settings.name)) return;
      throw new CellwrightError(
        "conflict",
        `There is already a model ${settings.name}. Use --replace to change it.`,
      );
    };
    checkName();
    checkAccess(stored);
    const endpoint = this.#connect(stored);
    try {
      const tested = await this.test(endpoint, cause);
      await this.#change(settings.name, checkName, { ...stored, endpoint });
      await this.#core.ledger.record({ kind: "model.added", data: settings }, cause);
      return tested;
    } finally {
      if (this.find(settings.name) !== endpoint) await endpoint.close();
    }
  }

  async remove(name: string, cause: Cause): Promise<void> {
    await this.#change(name, () => this.require(name));
    await this.#core.ledger.record({ kind: "model.removed", data: { name } }, cause);
  }

  /** Asks it for a few tokens, which no job pays for. */
  async test(endpoint: Endpoint, cause: Cause) {
    const { name } = endpoint.settings;
    const { clock } = this.#core;
    const spent = { usage: { input: 0, output: 0 }, cost: 0 };
    const errand = { payer: { model: name }, cap: Infinity, cause, signal: this.#closing.signal, ...spent };
    const began = clock.now();
    await endpoint.probe(errand).catch((error) => {
      const { code, message } = toFailure(error);
      throw new CellwrightError(code, `${name} failed its test. ${message}`);
    });
    return { name, seconds: clock.now() - began, usage: errand.usage, cost: errand.cost };
  }

  async close(): Promise<void> {
    this.#closing.abort(new CellwrightError("offline", "The cloud is stopping."));
    await Promise.all([...this.#models.values()].map(({ endpoint }) => endpoint.close()));
    await this.purse.flush();
  }

  #connect({ settings, key }: Stored): Endpoint {
    return new Endpoint(settings, key, { clock: this.#core.clock, purse: this.purse });
  }

  #change(name: string, check: () => void, model?: Stored & { endpoint: Endpoint }): Promise<void> {
    const change = async () => {
      check();
      const others = [...this.#models.values()].filter(({ settings }) => settings.name !== name);
      const models = [...others, ...(model ? [model] : [])].map(({ settings, key }) => ({ settings, key }));
      await writeDurably(this.#path, JSON.stringify({ version: 1, models }));
      const old = this.find(name);
      if (model) this.#models.set(name, model);
      else this.#models.delete(name);
      await old?.close();
    };
    return this.#inTurn(change);
  }
}

import { report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import { type ModelSettings, modelSettingsSchema, money } from "@cellwright/protocol/models/settings";
import { parse, parseJson } from "@cellwright/protocol/parse";
import { ask } from "./ask.ts";
import { withCloud } from "./session.ts";
import { listText } from "./text.ts";

interface AddOptions extends Partial<Omit<ModelSettings, "name" | "price" | "config">> {
  config?: string;
  replace?: boolean;
  key: boolean;
  keyEnv?: string;
  priceIn?: number;
  priceOut?: number;
  free?: boolean;
}

const invalid = (message: string) => new CellwrightError("invalid_input", message);
const took = ({ seconds, cost }: { seconds: number; cost: number }) =>
  `${seconds.toFixed(2)} s, for ${money(cost)}`;

export async function list(): Promise<void> {
  const models = await withCloud(({ api }) => api.models.list.query());
  const rows = models.map(({ name, provider, id, url, price, requests, failures, usage, cost }) => [
    ...[name, provider, id ?? url ?? ""],
    price?.input || price?.output ? `$${price.input} / $${price.output}` : "free",
    ...[requests, failures, usage.input, usage.output].map(String),
    money(cost),
  ]);
  const heading = ["MODEL", "PROVIDER", "ID", "PRICE", "REQUESTS", "FAILED", "TOKENS IN", "OUT", "COST"];
  const empty =
    "There are no models. Add one with: cellwright models add NAME --provider PROVIDER --id MODEL";
  report(models, listText([heading, ...rows], empty));
}

async function readKey(variable: string | undefined): Promise<string> {
  if (variable === undefined) {
    return ask("Key", { secret: true }).catch(() => {
      throw invalid(
        "No key was given. Pipe it in, name it with --key-env, or use --no-key if the server needs none.",
      );
    });
  }
  // The variable is not named, in case the key itself was given by mistake.
  const key = process.env[variable];
  if (!key) throw invalid("The environment variable that --key-env names is not set.");
  return key;
}

export async function add(name: string, options: AddOptions): Promise<void> {
  const { replace, key: hasKey, keyEnv, priceIn, priceOut, free, config: given, ...rest } = options;
  const isPriced = priceIn !== undefined && priceOut !== undefined;
  if (!isPriced && !free && rest.provider !== "remote") {
    throw invalid(
      "No cap could hold without a price. Give --price-in and --price-out, in US dollars a million tokens, or --free.",
    );
  }
  const price =
    rest.provider === "remote" && !isPriced ? undefined : { input: priceIn ?? 0, output: priceOut ?? 0 };
  const config =
    given === undefined ? undefined : parseJson(modelSettingsSchema.shape.config, given, "--config");
  const settings = parse(modelSettingsSchema, { name, ...rest, price, config }, "model");
  const key = hasKey ? (await readKey(keyEnv)).trim() : undefined;
  const added = await withCloud(({ api }) => api.models.add.mutate({ settings, key, replace }));
  report(
    added,
    `Added ${name}, which answered in ${took(added)}. Allow it with: deploy GRAPH --model ${name}`,
  );
}

export async function test(name: string): Promise<void> {
  const tested = await withCloud(({ api }) => api.models.test.mutate({ name }));
  report(tested, `${name} answered in ${took(tested)}.`);
}

export async function remove(name: string): Promise<void> {
  report(await withCloud(({ api }) => api.models.remove.mutate({ name })), `Removed ${name} and its key.`);
}

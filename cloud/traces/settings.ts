import { CellwrightError } from "@cellwright/protocol/errors";

const protocols = ["http/protobuf", "http/json"] as const;

export interface SignalSettings {
  protocol: (typeof protocols)[number];
  intervalMs: number;
}

interface TelemetrySettings {
  traces: SignalSettings | undefined;
  metrics: SignalSettings | undefined;
}

type Environment = Record<string, string | undefined>;

const intervals = {
  TRACES: { name: "OTEL_BSP_SCHEDULE_DELAY", standard: 1000 },
  METRICS: { name: "OTEL_METRIC_EXPORT_INTERVAL", standard: 60_000 },
};
/** Node's timers take anything longer as 1 ms. */
const maxIntervalMs = 2 ** 31 - 1;

/** Which signals to export, by OpenTelemetry's standard variables. The exporters read the rest themselves. */
export function telemetrySettings(env: Environment): TelemetrySettings {
  if (env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true")
    return { traces: undefined, metrics: undefined };
  return { traces: signalSettings(env, "TRACES"), metrics: signalSettings(env, "METRICS") };
}

function signalSettings(env: Environment, signal: keyof typeof intervals): SignalSettings | undefined {
  /** The first of these variables that is set. An empty one is not. */
  const read = (...names: string[]) =>
    names.map((name) => ({ name, value: env[name]?.trim() ?? "" })).find(({ value }) => value !== "");
  const otlp = (setting: string) =>
    read(`OTEL_EXPORTER_OTLP_${signal}_${setting}`, `OTEL_EXPORTER_OTLP_${setting}`);

  const endpoint = otlp("ENDPOINT");
  const exporter = read(`OTEL_${signal}_EXPORTER`);
  const exporters = exporter?.value.toLowerCase().split(/\s*,\s*/) ?? ["otlp"];
  if (!endpoint || exporters.includes("none")) return undefined;
  if (!exporters.includes("otlp"))
    throw refusal(`${exporter?.name} is "${exporter?.value}". Use otlp or none.`);
  // The exporter would fall back on localhost without a word. An address may hold a secret, so it is not repeated.
  if (!/^https?:\/\//i.test(endpoint.value) || !URL.canParse(endpoint.value))
    throw refusal(`${endpoint.name} is not an http or https URL, such as http://127.0.0.1:4318.`);

  const asked = otlp("PROTOCOL");
  const protocol = protocols.find((known) => known === (asked?.value.toLowerCase() ?? "http/protobuf"));
  if (!protocol) {
    const remedy = `Use ${protocols.join(" or ")}, which collectors usually take on port 4318.`;
    throw refusal(`${asked?.name} is "${asked?.value}", which is not supported. ${remedy}`);
  }

  const { name, standard } = intervals[signal];
  const intervalMs = Number(read(name)?.value ?? standard);
  if (!(intervalMs >= 1 && intervalMs <= maxIntervalMs))
    throw refusal(`${name} must be a number of milliseconds from 1 to ${maxIntervalMs}.`);
  return { protocol, intervalMs };
}

function refusal(message: string): CellwrightError {
  return new CellwrightError("invalid_input", message);
}
